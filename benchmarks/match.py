"""How often the first match is right, beside the cosine and the pair's score alone."""

import random
from collections import Counter, defaultdict

import numpy as np

import likewise
from benchmarks import data, work_sets
from benchmarks.timing import print_table
from benchmarks.work_sets import LookUp

NEAREST = 32


def of_intents(name: str, phrasings: int, queries: int) -> LookUp:
    """An FAQ with so many phrasings of each intent, and so many queries for it."""
    rows, task, seen = (
        list(zip(*data.intents(name), strict=True)),
        LookUp([], [], [], []),
        Counter(),
    )
    random.Random(0).shuffle(rows)
    for text, intent in rows:
        seen[intent] += 1
        if seen[intent] <= phrasings:
            task.candidates.append(text)
            task.candidate_labels.append(intent)
        elif seen[intent] <= phrasings + queries:
            task.queries.append(text)
            task.query_labels.append(intent)
    return task


def of_pairs(pairs: list[tuple[str, str]]) -> LookUp:
    """Each pair is a query and its candidate. Either may be blank."""
    candidates = list(dict.fromkeys(right for _, right in pairs if right))
    queries, wanted = zip(*(pair for pair in pairs if all(pair)), strict=True)
    return LookUp(candidates, candidates, list(queries), list(wanted))


def name_lists() -> list[LookUp]:
    lists = defaultdict(list)
    for line in data.lines("dev/records/names.tsv.gz")[1:]:
        kind, name, variant = line.split("\t")
        lists[kind].append((variant, name))
    tasks = map(of_pairs, lists.values())
    return [x._replace(queries=x.queries[:300], query_labels=x.query_labels[:300]) for x in tasks]


def top_ones(task: LookUp) -> list[float]:
    """By the cosine, by the score, by `match`, and by `match` with the labels as answers."""
    model, queries, candidates = likewise.load(), task.queries, task.candidates
    cosines = model.embed(queries) @ model.embed(candidates).T
    nearest = np.argsort(-cosines, axis=1)[:, :NEAREST]
    scores = model.score(
        [query for query in queries for _ in range(NEAREST)],
        [candidates[row] for row in nearest.ravel()],
    )
    found = [
        nearest[:, 0],
        nearest[np.arange(len(queries)), scores.reshape(nearest.shape).argmax(axis=1)],
        *(
            likewise.match(queries, candidates, min_score=0, answers=answers).indices[:, 0]
            for answers in (None, task.candidate_labels)
        ),
    ]
    return [np.mean(np.array(task.candidate_labels)[rows] == task.query_labels) for rows in found]


def main() -> None:
    sets = {
        **{name: [work_sets.look_up(name)] for name in ("FAQ task", "stackfaq", "bugs")},
        "CLINC150, 5 phrasings": [of_intents("train/intents/clinc150.tsv.gz", 5, 10)],
        "HWU64, 10 phrasings": [of_intents("train/intents/hwu64.tsv.gz", 10, 20)],
        "products": [of_pairs(list(zip(*work_sets.columns("join_products"), strict=True)))],
        "names": name_lists(),
    }
    print_table(
        ["Top-1", "Cosine", "Score", "`match`", "With answers"],
        ([name, *np.mean([top_ones(x) for x in tasks], axis=0)] for name, tasks in sets.items()),
    )


if __name__ == "__main__":
    main()

"""Users' own kinds of work, for the fast, adapted and careful models beside their peers."""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np

import likewise
from benchmarks import data, rivals, work_sets
from benchmarks.timing import machine, medians, print_table
from likewise.scoring.kinds import DEFAULT_TRANSFORMER, MULTILINGUAL_TRANSFORMER


def characters() -> work_sets.System:
    def sides(lefts, rights):
        rows = rivals.tf_idf(lefts + rights)
        return rows[: len(lefts)], rows[len(lefts) :]

    def score(*texts):
        lefts, rights = sides(*texts)
        return np.asarray(lefts.multiply(rights).sum(axis=1)).ravel()

    def best(*texts):
        queries, candidates = sides(*texts)
        return (queries @ candidates.T).toarray().argmax(axis=1)

    return work_sets.System(score, best)


def work() -> None:
    first = likewise.load(Path(__file__).parents[1] / "models" / "likewise-1")
    systems = {
        likewise.load().name: work_sets.of_model(likewise.load()),
        "`--careful`": work_sets.of_model(likewise.load(careful=True)),
        "likewise-1": work_sets.of_model(first),
        "all-MiniLM-L6-v2": work_sets.of_vectors(rivals.minilm()),
        "WordLlama": work_sets.of_vectors(rivals.wordllama()),
        "Model2Vec": work_sets.of_vectors(rivals.model2vec()),
        "TF-IDF, characters": characters(),
    }
    found = {name: work_sets.figures(system) for name, system in systems.items()}
    print_table(["", *found["likewise-1"]], [[name, *row.values()] for name, row in found.items()])


def adapted() -> None:
    faq, (texts, _) = data.faq(), data.intents()
    used, start = {*faq.candidates, *faq.queries}, time.perf_counter()
    models = likewise.load(), likewise.adapt(rest := [text for text in texts if text not in used])
    title = f"Adapted to {len(rest):,} texts in {time.perf_counter() - start:.0f} s ({machine()}):"
    pairs = [side * 30 for side in data.dev()[:2]]
    times = medians({model.name: partial(model.score, *pairs) for model in models}, 11)
    rows = [
        [
            name,
            *(work_sets.figure(work_sets.of_model(model), x) for x in ("FAQ task", "STS dev")),
            len(pairs[0]) / times[model.name],
        ]
        for name, model in zip(("Before", "After"), models, strict=True)
    ]
    print_table(["", "FAQ task", "STS dev", "Dev pairs a second"], rows, title)


def careful() -> None:
    from sentence_transformers import SentenceTransformer

    models = {
        "alone": likewise.load(MULTILINGUAL_TRANSFORMER),
        "careful": likewise.load(MULTILINGUAL_TRANSFORMER, careful=True),
    }
    rows = [
        [name, work_sets.figure(work_sets.of_model(x), "sts_german")] for name, x in models.items()
    ]
    print_table([MULTILINGUAL_TRANSFORMER, "sts_german"], rows)
    pairs, theirs = (
        [side[::2] for side in data.dev()[:2]],
        SentenceTransformer(DEFAULT_TRANSFORMER, device="cpu"),
    )
    fresh = [likewise.load(careful=True) for _ in range(4)]  # A model remembers what it has read.
    times = medians(
        {
            "own": lambda: fresh.pop().score(*pairs),
            "other": partial(rivals.cosines, theirs.encode, *pairs),
        },
        3,
    )
    own, other = (len(pairs[0]) / took for took in times.values())
    print_table(
        ["`--careful`, pairs a second", "sentence-transformers", "Ratio"],
        [[own, other, own / other]],
    )


def conflicts() -> None:
    model, rows = likewise.load(), []
    sets = {name: work_sets.pairs(name) for name in ("questions", "tweets", "products", "STS dev")}
    for name, (lefts, rights, gold) in (sets | {"PAWS": data.paws()}).items():
        kinds, is_true = (
            model.judge(lefts, rights).conflicts,
            np.array(gold) >= (4 if name == "STS dev" else 1),
        )
        fires = [
            np.array([kind in each for each in kinds])
            for kind in ("negation", "number", "identifier", "opposite", "order")
        ]
        rows.append(
            [
                name,
                *(
                    f"{100 * x[is_true].mean():.1f} / {100 * x[~is_true].mean():.1f}"
                    for x in (*fires, kinds != "")
                ),
            ]
        )
    print_table(
        ["% of true / false pairs", "negation", "number", "identifier", "opposite", "order", "any"],
        rows,
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (work, adapted, careful, conflicts)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"Some of: {', '.join(parts)}. Default: all.")
    for name in parser.parse_args().parts or parts:
        parts[name]()

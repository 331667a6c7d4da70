"""Joins, related tickets and a semantic cache, beside what a user would otherwise take."""

import numpy as np
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

import likewise
from benchmarks import data, rivals, work_sets
from benchmarks.timing import print_table


def join() -> None:
    true_pairs = list(zip(*work_sets.columns("join_products"), strict=True))
    lefts, rights = (
        list(dict.fromkeys(filter(None, side))) for side in zip(*true_pairs, strict=True)
    )
    partnered, true = len({left for left, right in true_pairs if left and right}), set(true_pairs)

    def figures(partners) -> list[float]:
        joined = [
            (left, rights[row]) in true
            for left, row in zip(lefts, partners, strict=True)
            if row >= 0
        ]
        return [sum(joined) / partnered, float(np.mean(joined))]

    rows = [["`match`", *figures(likewise.match(lefts, rights, min_score=0).indices[:, 0])]]
    for least in (0, 1, 1.5, 2.5, 4):
        found = likewise.match(lefts, rights, min_score=least, one_to_one=True)
        rows.append([f"`--one-to-one --min-score {least}`", *figures(found.indices[:, 0])])
    vectors = rivals.tf_idf(lefts + rights)
    for name, scores in {
        "TF-IDF, characters": (vectors[: len(lefts)] @ vectors[len(lefts) :].T).toarray(),
        "RapidFuzz": process.cdist(lefts, rights, scorer=fuzz.token_set_ratio),
    }.items():
        partners, (chosen, taken) = np.full(len(lefts), -1), linear_sum_assignment(-scores)
        partners[chosen] = taken
        rows.append([f"{name}, assigned", *figures(partners)])
    print_table(["join_products", "True pairs found", "Precision"], rows)


def related() -> None:
    tickets = data.records("tickets")
    titles, bodies, groups = (
        [row[key] or "" for row in tickets] for key in ("title", "description", "group")
    )
    is_twin = np.tril(np.equal.outer(groups, groups), -1)
    words = rivals.tf_idf(
        list(map(" ".join, zip(titles, bodies, strict=True))), by_characters=False
    )
    found = {
        "`related`": likewise.related(titles, bodies, top_k=10).indices,
        "`related`, titles alone": likewise.related(titles, top_k=10).indices,
        "TF-IDF, words": np.argsort(-np.tril((words @ words.T).toarray(), -1))[:, :10],
    }
    hits = {
        name: np.take_along_axis(is_twin, rows, axis=1).any(axis=1) for name, rows in found.items()
    }
    print_table(
        ["tickets", "In the top 10"],
        [[name, float(x[is_twin.any(axis=1)].mean())] for name, x in hits.items()],
    )


def cache() -> None:
    """One question of a pair is in the cache. A hit on a pair that differs is false."""
    lefts, rights, gold = work_sets.pairs("questions")
    is_same, scores, rows = np.array(gold) == 1, likewise.load().score(lefts, rights), []
    cosines = rivals.cosines(rivals.minilm(), lefts, rights)
    merged = likewise.dedupe([*lefts, *rights], group_by=np.tile(np.arange(len(lefts)), 2))
    rules = {f"a score from {least:g}": scores >= least for least in (4, 4.3, 4.6)}
    for rule, is_hit in (rules | {"`dedupe`": ~merged.kept[len(lefts) :]}).items():
        hit, false = (float(np.mean(is_hit[side])) for side in (is_same, ~is_same))
        level = np.quantile(cosines[~is_same], 1 - false)
        rows.append([rule, hit, false, float(np.mean(cosines[is_same] > level))])
    print_table(["A hit is", "Hits", "False hits", "MiniLM's hits, with as many false"], rows)


if __name__ == "__main__":
    join()
    related()
    cache()

"""How often `dedupe` merges rows that differ, and how many true duplicates it still merges."""

import argparse
from collections import Counter

import numpy as np

import likewise
from benchmarks import data, merging_sets
from benchmarks.timing import print_table
from likewise.jobs.dedupe.marked import Marked

LOOSE_THRESHOLDS = (4.0, 3.7, 3.5, 3.4, 3.25, 3.0)


def removed(texts: list[str]) -> int:
    return int((~likewise.dedupe(texts).kept).sum())


def wrong_merges() -> None:
    lists = {
        "Diagnoses": [merging_sets.diagnoses()],
        "Wikipedia titles, 25 lists": merging_sets.name_lists(),
        "Unicode's character names": [merging_sets.character_names()],
    }
    print_table(
        ["List", "Rows", "Merged"],
        [[name, sum(map(len, own)), sum(map(removed, own))] for name, own in lists.items()],
        "Lists without duplicates, where every merge is wrong:",
    )


def right_merges() -> None:
    texts, intents = data.intents()
    kept_as = likewise.dedupe(texts).duplicate_of
    merged = np.flatnonzero(kept_as >= 0)
    same_intent = sum(intents[row] == intents[kept_as[row]] for row in merged)
    right, wrong = merging_sets.with_typos()
    group = likewise.dedupe(right + wrong).group
    mended = int((group[: len(right)] == group[len(right) :]).sum())
    print_table(
        ["Rows", "Of", "Merged", "Rightly"],
        [
            ["BANKING77, into a row of the same intent", len(texts), len(merged), same_intent],
            ["Sentences with one planted typo", len(right), mended, mended],
        ],
        "Lists with duplicates:",
    )


def rightly_removed(found: Marked, intents: list[str]) -> float:
    """The share of the removed rows that have their group's commonest intent."""
    counts: dict[int, Counter[str]] = {}
    for group, intent in zip(found.group.tolist(), intents, strict=True):
        counts.setdefault(group, Counter())[intent] += 1
    rows = np.flatnonzero(~found.kept)
    return np.mean([intents[row] == counts[found.group[row]].most_common(1)[0][0] for row in rows])


def loose_groups(careful: bool) -> None:
    task = data.faq()
    found, rows = likewise.dedupe(task.queries, loose=True, careful=careful), []
    for threshold in LOOSE_THRESHOLDS:
        at = found.at(threshold)
        name = f"{threshold:g}{' (default)' * (at is found)}"
        rows.append(
            [name, f"{1 - at.kept.mean():.1%}", f"{rightly_removed(at, task.query_intents):.1%}"]
        )
    print_table(
        ["Threshold", "Rows removed", "Rightly"],
        rows,
        f"The FAQ task's {len(task.queries):,} queries with --loose{' --careful' * careful}:",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--careful", action="store_true", help="also run --loose --careful")
    options = parser.parse_args()
    wrong_merges()
    right_merges()
    for careful in range(1 + options.careful):
        loose_groups(bool(careful))

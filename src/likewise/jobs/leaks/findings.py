"""What the steps of a search hand on: matches between test items and training texts."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.pairs import best_of_each
from likewise.collection.passages.runs import Numbers, hash_runs
from likewise.collection.words import Words, read_words
from likewise.text.columns import Column, as_column, utf8
from likewise.text.rows import NONE, Rows

KINDS = ("exact", "contained", "near", "overlap", "reworded")
EXACT, CONTAINED, NEAR, OVERLAP, REWORDED = range(5)
# How much a match says, the least first. All but the first are leaks.
CLEAR, PARAPHRASED, IN_PART, CONFLICTING, CLOSE, SAME_WORDS, SAME_TEXT = range(7)

MATCH = np.dtype(
    [
        ("item", "i8"),
        ("train", "i8"),  # The text within its batch; in `Findings`, the training row.
        ("start", "i8"),  # In the bytes of the batch.
        ("end", "i8"),
        ("kind", "u1"),
        ("grade", "u1"),
        ("value", "f4"),  # Orders those of a grade. For a scored pair, its closeness.
        ("limit", "f4"),  # The highest threshold at which it would be a leak.
        ("passage", "i8"),  # If the match may prove to be a stock phrase, its words in the item.
        ("hash", "i8"),  # Then also the training text's.
    ]
)
Matches = NDArray[Any]
NO_MATCHES: Matches = np.empty(0, MATCH)
ANY_THRESHOLD = 6  # The limit of a match that no score decides.
_CONTEXT_BYTES = 200
_MOST_QUOTED = 25  # For each item. Further leaks keep their row but no text, to bound the memory.


class Block(NamedTuple):
    """Some texts, read once for every step."""

    texts: Column
    words: Words
    runs: Numbers
    wholes: Numbers


def read_block(texts: Column) -> Block:
    words = read_words(texts)
    return Block(texts, words, *hash_runs(words))


def new_matches(items: Rows, trains: Rows, starts: Rows, ends: Rows, *verdict: Any) -> Matches:
    """`verdict` is the kind, grade and value: each one for all, or an array."""
    matches = np.zeros(len(items), MATCH)
    for name, values in zip(
        MATCH.names or (), (items, trains, starts, ends, *verdict), strict=False
    ):
        matches[name] = values
    matches["limit"], matches["passage"] = ANY_THRESHOLD, NONE
    return matches


def whole_matches(items: Rows, trains: Rows, texts: Column, *verdict: Any) -> Matches:
    offsets = utf8(texts).offsets
    return new_matches(items, trains, offsets[trains], offsets[trains + 1], *verdict)


def spans(texts: Column, starts: Rows, ends: Rows) -> Column:
    """A character that is cut in two is left out."""
    data = utf8(texts).data.data
    places = zip(starts.tolist(), ends.tolist(), strict=True)
    return as_column([str(data[start:end], "utf-8", "ignore") for start, end in places])


def best_for(groups: Rows, matches: Matches) -> Rows:
    """The position of each group's best match; among equals, the earliest."""
    return best_of_each(groups, _preferences(matches))


def ranked(groups: Sequence[Rows], matches: Matches) -> tuple[Rows, Rows]:
    """The positions by group, with each group's best first; and the rank of each in its group."""
    order, is_first = (
        np.lexsort([*groups, *_preferences(matches)][::-1]),
        np.zeros(len(matches), bool),
    )
    for keys in groups:
        is_first |= np.diff(keys[order], prepend=keys[order[:1]] ^ 1) != 0
    places = np.arange(len(order))
    return order, places - np.maximum.accumulate(places * is_first)


def _preferences(matches: Matches) -> list[NDArray[Any]]:
    grades = matches["grade"].astype(np.int8)
    return [-grades, -matches["value"], matches["kind"], matches["train"], matches["item"]]


class Findings(NamedTuple):
    """What some training rows hold. Any two can be merged, in any order."""

    closest: Matches  # For each item: its best leaks, or else its nearest miss.
    excerpts: NDArray[np.object_]  # For each of those: the text before its span, in it, and after.
    leaks: list[Matches]  # For each item and training text that leaks it.


NO_FINDINGS = Findings(NO_MATCHES, np.empty((0, 3), object), [])


def findings_of(matches: Matches, texts: Column, rows: Rows) -> Findings:
    """`rows` holds the training row of each of the texts."""
    matches = _each_pair_once(matches)
    closest, leaks = matches[_contenders(matches)], matches[matches["grade"] != CLEAR]
    offsets, starts, ends = utf8(texts).offsets, closest["start"], closest["end"]
    before = np.maximum(starts - _CONTEXT_BYTES, offsets[closest["train"]])
    after = np.minimum(ends + _CONTEXT_BYTES, offsets[closest["train"] + 1])
    parts = [spans(texts, *at) for at in ((before, starts), (starts, ends), (ends, after))]
    closest["train"], leaks["train"] = rows[closest["train"]], rows[leaks["train"]]
    excerpts = np.array([part.to_pylist() for part in parts], object).T
    return Findings(closest, excerpts, [leaks] if len(leaks) else [])


def merge_findings(parts: Iterable[Findings]) -> Findings:
    closest, excerpts, leaks = NO_MATCHES, NO_FINDINGS.excerpts, []
    for part in parts:
        closest = np.concatenate([closest, part.closest])
        kept = _contenders(closest)
        closest, excerpts = closest[kept], np.concatenate([excerpts, part.excerpts])[kept]
        leaks += part.leaks
    return Findings(closest, excerpts, leaks)


def moved(findings: Findings, rows: int) -> Findings:
    """The same, for training data that comes after so many other rows."""
    copies = [matches.copy() for matches in (findings.closest, *findings.leaks)]
    for matches in copies:
        matches["train"] += rows
    return Findings(copies[0], findings.excerpts, copies[1:])


def _each_pair_once(matches: Matches) -> Matches:
    """The best of each item and text, with their highest limit. Passages in doubt stay apart."""
    order, ranks = ranked([matches[name] for name in ("item", "train", "passage")], matches)
    firsts = np.flatnonzero(ranks == 0)
    best = matches[order[firsts]]
    best["limit"] = np.maximum.reduceat(matches["limit"][order], firsts)
    return best


def _contenders(matches: Matches) -> Rows:
    """The best for each item, and the best for each of its passages that is yet in doubt."""
    order, ranks = ranked([matches["item"], matches["passage"]], matches)
    return order[(ranks == 0) | ((ranks < _MOST_QUOTED) & (matches["grade"][order] != CLEAR))]

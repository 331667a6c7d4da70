"""Decides by the full score which of the proposed matches are leaks."""

from typing import Any

import numpy as np

from likewise.collection import copies, thresholds
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.pairs import Pairs, verify
from likewise.jobs.leaks.findings import (
    ANY_THRESHOLD,
    CLEAR,
    CLOSE,
    CONFLICTING,
    EXACT,
    NEAR,
    SAME_TEXT,
    Matches,
    spans,
)
from likewise.jobs.leaks.items import Items, plain
from likewise.scoring.explanation import Explanation
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column, as_column


class Grader:
    def __init__(self, model: Model, items: Items, min_score: float) -> None:
        self._items, self._plain, self._min_score = items, plain(items.texts), min_score
        self.embedded = _embedded(model, items.bodies.texts)
        self._is_readable = copies.is_readable(self.embedded.vectors)

    def graded(self, model: Model, matches: Matches, texts: Column) -> Matches:
        """Copies of a text are scored once, and equal texts not at all."""
        if not len(matches):
            return matches
        places = pack_pairs(matches["start"], matches["end"] - matches["start"])
        _, firsts, which = np.unique(places, return_index=True, return_inverse=True)
        quoted = spans(texts, matches["start"][firsts], matches["end"][firsts])
        firsts, numbers = copies.number_rows([quoted])
        quoted, trains = quoted.take(firsts), numbers[which]
        keys = pack_pairs(matches["item"], trains)
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        items, trains = matches["item"][firsts], trains[firsts]

        is_same = copies.are_equal(self._plain.take(items), plain(quoted).take(trains))
        grades, values = np.full(len(items), CLEAR), np.full(len(items), -1, np.float32)
        grades[is_same], values[is_same] = CLOSE, 5
        rest = np.flatnonzero(~is_same & self._is_readable[items])
        theirs = _embedded(model, self._items.strip(quoted))
        pairs = verify(model, self.embedded, theirs, items[rest], trains[rest])
        values[rest] = self._past_conflicts(model, pairs, theirs.texts)
        is_plain = (pairs.scores >= self._min_score) & (pairs.conflicts == 0)
        grades[rest] = np.where(is_plain, CLOSE, CONFLICTING * (values[rest] >= self._min_score))

        matches = matches.copy()
        matches["grade"], matches["value"] = grades[which], values[which]
        matches["limit"] = np.where(is_same, ANY_THRESHOLD, values)[which]
        is_exact = is_same[which] & (matches["kind"] == NEAR)
        matches["grade"][is_exact], matches["kind"][is_exact] = SAME_TEXT, EXACT
        return matches[matches["value"] >= 0]

    def _past_conflicts(self, model: Model, pairs: Pairs, trains: Column) -> Any:
        """The scores that the pairs would have without their conflicts."""
        is_close = pairs.closeness >= self._min_score - thresholds.REPORT_MARGIN
        closeness, held = pairs.scores.copy(), np.flatnonzero((pairs.conflicts != 0) & is_close)
        lefts, rights = self.embedded.texts.take(pairs.lefts[held]), trains.take(pairs.rights[held])
        explained = map(model.explain, lefts.to_pylist(), rights.to_pylist())
        theirs = _embedded(model, as_column(map(_reconciled, explained)))
        again = verify(model, self.embedded, theirs, pairs.lefts[held], np.arange(len(held)))
        without = np.where(again.conflicts, again.closeness, again.scores)
        closeness[held] = np.maximum(closeness[held], without)
        return closeness


def _embedded(model: Model, texts: Column) -> Embedded:
    return Embedded(texts, embed_for_search(model, texts))


def _reconciled(explanation: Explanation) -> str:
    """The right text, with the left one's words wherever the two conflict."""
    text, end = explanation.right, len(explanation.right)
    for conflict in sorted(explanation.conflicts, key=lambda conflict: -conflict.right.start):
        if conflict.right.end <= end:
            end = conflict.right.start
            text = text[:end] + conflict.left.text + text[conflict.right.end :]
    return text

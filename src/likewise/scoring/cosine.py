"""Scorers whose score is a straight-line map of the cosine."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.explanation import Explanation
from likewise.scoring.scorer import Embedded, Scorer, Verdicts, saved_threshold
from likewise.scoring.tally import ALL_READ, Tally
from likewise.text.columns import Texts, as_column
from likewise.text.rows import Rows, Vectors

UNFITTED = (5.0, 0.0)
_BLOCK_PAIRS = 16_384

# The unit vectors of a block of pairs' left texts and right texts.
Sides = Callable[[slice], tuple[Vectors, Vectors, Tally]]


class CosineScorer(Scorer):
    """score = slope * cosine + intercept, kept within 0 and 5.

    A subclass gives `embed` and `contents`, with the `line` among its settings.
    """

    line: tuple[float, float] = UNFITTED

    def judge(self, lefts: Texts, rights: Texts) -> tuple[Verdicts, Tally]:
        cosines, blank, tally = self._text_cosines(lefts, rights)
        return self._verdicts(cosines, blank), tally

    def judge_rows(
        self, left: Embedded, right: Embedded, lefts: Rows, rights: Rows
    ) -> tuple[Verdicts, Tally]:
        def sides(block: slice) -> tuple[Vectors, Vectors, Tally]:
            return left.vectors[lefts[block]], right.vectors[rights[block]], ALL_READ

        cosines, blank, _ = _cosines(sides, len(lefts))
        return self._verdicts(cosines, blank), ALL_READ

    def explain(self, left: str, right: str) -> tuple[Explanation, Tally]:
        cosines, blank, tally = self._text_cosines([left], [right])
        score = self._verdicts(cosines, blank).scores[0]
        return Explanation(left, right, float(score), float(cosines[0])), tally

    def signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        return self._text_cosines(lefts, rights)[0][:, None]

    def scale(self) -> NDArray[np.float32]:
        return np.array(self.line, np.float32)

    def _set_scale(self, scale: NDArray[np.float32]) -> None:
        self.line = (float(scale[0]), float(scale[1]))

    def restore(self, settings: Mapping[str, Any]) -> None:
        """Take the line and the threshold from a folder that is being opened."""
        slope, intercept = map(float, settings.get("line", self.line))
        self.line, self.threshold = (slope, intercept), saved_threshold(settings)

    def _embed_sides(self, lefts: Texts, rights: Texts) -> tuple[Vectors, Vectors, Tally]:
        (left, tally), (right, more) = self.embed(lefts), self.embed(rights)
        return left, right, tally + more

    def _text_cosines(
        self, lefts: Texts, rights: Texts
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_], Tally]:
        if len(lefts) > _BLOCK_PAIRS:  # So that an error names the position in the whole list.
            lefts, rights = as_column(lefts), as_column(rights)
        return _cosines(lambda block: self._embed_sides(lefts[block], rights[block]), len(lefts))

    def _verdicts(self, cosines: NDArray[np.float32], blank: NDArray[np.bool_]) -> Verdicts:
        slope, intercept = self.line
        scores = np.where(blank, 0, np.clip(slope * cosines + intercept, 0, 5)).astype(np.float32)
        return Verdicts(scores, np.zeros(len(scores), np.uint8), np.zeros_like(scores), blank)


def _cosines(sides: Sides, count: int) -> tuple[NDArray[np.float32], NDArray[np.bool_], Tally]:
    """Row-by-row cosines, and which pairs have a blank text."""
    cosines, blank, total = np.empty(count, np.float32), np.empty(count, np.bool_), ALL_READ
    for start in range(0, count, _BLOCK_PAIRS):
        block = slice(start, start + _BLOCK_PAIRS)
        left, right, tally = sides(block)
        blank[block] = ~(left.any(axis=1) & right.any(axis=1))
        equal = (left == right).all(axis=1) & ~blank[block]
        cosines[block] = np.where(equal, 1, (left * right).sum(axis=1))
        total += tally
    return cosines, blank, total

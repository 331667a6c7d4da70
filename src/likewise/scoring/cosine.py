"""Models whose score is a straight-line map of the cosine."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.explanation import Explanation
from likewise.scoring.model import Embedded, Model, Verdicts
from likewise.text.columns import Texts, as_column
from likewise.vectors.folder import Folder

_BLOCK_PAIRS = 16_384


class CosineModel(Model):
    """score = slope * cosine + intercept, kept within 0 and 5. A subclass embeds and saves."""

    _line: tuple[float, float] = (5.0, 0.0)

    def _judge(self, lefts: Texts, rights: Texts) -> Verdicts:
        return self._verdicts(*self._text_cosines(lefts, rights))

    def _judge_rows(
        self,
        left: Embedded,
        right: Embedded,
        left_rows: NDArray[np.integer],
        right_rows: NDArray[np.integer],
    ) -> Verdicts:
        def vectors(block: slice) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
            return left.vectors[left_rows[block]], right.vectors[right_rows[block]]

        return self._verdicts(*_cosines(vectors, len(left_rows)))

    def _explain(self, left: str, right: str) -> Explanation:
        cosines, blank = self._text_cosines([left], [right])
        score = self._verdicts(cosines, blank).scores[0]
        return Explanation(left, right, float(score), float(cosines[0]))

    def _signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        return self._text_cosines(lefts, rights)[0][:, None]

    def _scale(self) -> NDArray[np.float32]:
        return np.array(self._line, np.float32)

    def _rescaled(self, scale: NDArray[np.float32], threshold: float | None) -> Model:
        model = copy.copy(self)
        model._line, model.threshold = (float(scale[0]), float(scale[1])), threshold
        return model

    def _calibration(self) -> dict[str, Any]:
        """The settings that `_save` stores, and `_restore_calibration` reads."""
        return {"line": list(self._line), "threshold": self.threshold}

    def _restore_calibration(self, folder: Folder) -> None:
        slope, intercept = map(float, folder.settings.get("line", self._line))
        threshold = folder.settings.get("threshold")
        self._line = (slope, intercept)
        self.threshold = None if threshold is None else float(threshold)

    def _text_cosines(
        self, lefts: Texts, rights: Texts
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        if len(lefts) > _BLOCK_PAIRS:  # So that an error names the position in the whole list.
            lefts, rights = as_column(lefts), as_column(rights)
        return _cosines(
            lambda block: (self._embed(lefts[block]), self._embed(rights[block])), len(lefts)
        )

    def _verdicts(self, cosines: NDArray[np.float32], blank: NDArray[np.bool_]) -> Verdicts:
        slope, intercept = self._line
        scores = np.where(blank, 0, np.clip(slope * cosines + intercept, 0, 5)).astype(np.float32)
        return Verdicts(scores, np.zeros(len(scores), np.uint8), np.zeros_like(scores), blank)


def _cosines(vectors: Any, count: int) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Row-by-row cosines of the unit vectors that `vectors(block)` gives, and the blank pairs."""
    cosines, blank = np.empty(count, np.float32), np.empty(count, np.bool_)
    for start in range(0, count, _BLOCK_PAIRS):
        block = slice(start, start + _BLOCK_PAIRS)
        left, right = vectors(block)
        blank[block] = ~(left.any(axis=1) & right.any(axis=1))
        equal = (left == right).all(axis=1) & ~blank[block]
        cosines[block] = np.where(equal, 1, (left * right).sum(axis=1))
    return cosines, blank

"""Pairs of rows that may be duplicates, with all that the groups are settled from."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.pairs import YES
from likewise.text.rows import Rows

NEVER = -1.0  # The limit of a pair that merges at no threshold.


class ClosePairs(NamedTuple):
    """One pair at each position of these arrays."""

    lefts: Rows
    rights: Rows
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]
    differences: NDArray[np.float32]  # As in `Pairs`, like the next two.
    closeness: NDArray[np.float32]
    decisions: NDArray[np.int8]
    # The highest threshold at which the pair merges. Judging it, which is slow, may lower that.
    limits: NDArray[np.float32]
    is_judged: NDArray[np.bool_]
    by_passages: NDArray[np.bool_]  # It was compared as documents are.
    fuller: NDArray[np.int8]  # 1 if only the right row may go, and -1 if only the left one.

    def where(self, chosen: NDArray[Any]) -> "ClosePairs":
        return ClosePairs(*(array[chosen] for array in self))

    def put(self, places: NDArray[Any], others: "ClosePairs") -> None:
        arrays: Iterable[Any] = self
        for array, values in zip(arrays, others, strict=True):
            array[places] = values

    def turned(self, is_turned: NDArray[np.bool_]) -> "ClosePairs":
        """With the two rows of some pairs in each other's place."""
        return self._replace(
            lefts=np.where(is_turned, self.rights, self.lefts),
            rights=np.where(is_turned, self.lefts, self.rights),
            fuller=np.where(is_turned, -self.fuller, self.fuller),
        )

    def can_merge(self, min_score: float) -> NDArray[np.bool_]:
        """Whether the left row may go for the right one. A person's decision overrules all."""
        is_close = (self.limits >= np.float32(min_score)) & (self.fuller <= 0)
        return np.where(self.decisions, self.decisions == YES, is_close)


def unrelated(lefts: Rows, rights: Rows) -> ClosePairs:
    """These pairs, with a score of 0."""
    kinds = ("f4", "u1", "f4", "f4", "i1", "f4", "?", "?", "i1")
    pairs = ClosePairs(lefts, rights, *(np.zeros(len(lefts), kind) for kind in kinds))
    pairs.limits[:], pairs.is_judged[:] = NEVER, True
    return pairs


def join_close(parts: Iterable[ClosePairs]) -> ClosePairs:
    none = unrelated(np.empty(0, np.int64), np.empty(0, np.int64))
    return ClosePairs(*map(np.concatenate, zip(none, *parts, strict=True)))

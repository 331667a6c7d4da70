"""Gives proposed pairs their full score."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.candidates.nearest import cosines_of
from likewise.scoring.model import Model, judge_rows
from likewise.scoring.scorer import Embedded
from likewise.text.columns import utf8
from likewise.text.rows import Rows

YES, NO = 1, -1
_BLOCK_PAIRS = 32_768
_BLOCK_BYTES = 1 << 26


class Pairs(NamedTuple):
    """Scored pairs, one at each position of these arrays."""

    lefts: Rows
    rights: Rows
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]
    differences: NDArray[np.float32]
    # How alike the texts look, on the score's scale, even where one word holds the score down.
    closeness: NDArray[np.float32]
    decisions: NDArray[np.int8]  # A person's YES or NO, which overrules all of these; or 0.

    def where(self, chosen: NDArray[Any]) -> "Pairs":
        return Pairs(*(array[chosen] for array in self))


NO_PAIRS = Pairs(*(np.empty(0, kind) for kind in ("i8", "i8", "f4", "u1", "f4", "f4", "i1")))


def join_pairs(parts: Iterable[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(NO_PAIRS, *parts, strict=True)))


def verify(model: Model, left: Embedded, right: Embedded, lefts: Rows, rights: Rows) -> Pairs:
    """Score the chosen rows of two collections, in bounded memory."""

    def verify_block(lefts: Rows, rights: Rows) -> Pairs:
        scores, conflicts, differences, _ = judge_rows(model, left, right, lefts, rights)
        closeness = scores.copy()
        if len(held := np.flatnonzero(conflicts | (differences > 0))):
            cosines = cosines_of(left.vectors, right.vectors, lefts[held], rights[held])
            looks = thresholds.closeness(cosines, conflicts[held] != 0, differences[held])
            closeness[held] = np.clip(looks, scores[held], 5)
        undecided = np.zeros(len(lefts), np.int8)
        return Pairs(lefts, rights, scores, conflicts, differences, closeness, undecided)

    if not len(lefts):
        return NO_PAIRS
    sizes = _sizes(left, lefts) + _sizes(right, rights) + _BLOCK_BYTES // _BLOCK_PAIRS
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _BLOCK_BYTES)) + 1
    return join_pairs(map(verify_block, np.split(lefts, cuts), np.split(rights, cuts)))


def _sizes(embedded: Embedded, rows: Rows) -> Rows:
    offsets = utf8(embedded.texts).offsets
    return offsets[rows + 1] - offsets[rows]


def best_of_each(groups: Rows, preferences: Sequence[NDArray[Any]]) -> Rows:
    """The position in each group with the lowest first preference; among equals, the next."""
    order = np.lexsort([*preferences[::-1], groups])
    return order[np.diff(groups[order], prepend=-1) != 0]


def pick(values: NDArray[Any], positions: Rows, missing: object) -> NDArray[Any]:
    """`values[positions]`, with `missing` where a position is NONE."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), missing, values.dtype)])[
        positions
    ]

"""Scores chosen pairs of rows for a ranking: rows of several columns, and long texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import cosines_of
from likewise.collection.passages.scores import is_long, long_scores
from likewise.collection.passages.sizes import LONG, byte_sizes
from likewise.progress import progress
from likewise.scoring.model import Model, judge_rows
from likewise.scoring.scorer import Embedded
from likewise.text.rows import Rows

_BLOCK_PAIRS, _BLOCK_BYTES = 1 << 16, 1 << 25


class Scored(NamedTuple):
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]


def score_rows(
    model: Model, left: Sequence[Embedded], right: Sequence[Embedded], lefts: Rows, rights: Rows
) -> Scored:
    """A pair scores what its least alike column does. Cells that are empty in both rows agree."""
    found = Scored(np.full(len(lefts), 5, np.float32), np.zeros(len(lefts), np.uint8))
    for own, other in zip(left, right, strict=True):
        scores, conflicts = _score_column(model, own, other, lefts, rights)
        if len(left) > 1:
            zeros = np.flatnonzero(scores == 0)
            ours = pc.utf8_trim_whitespace(own.texts.take(lefts[zeros]))
            theirs = pc.utf8_trim_whitespace(other.texts.take(rights[zeros]))
            scores[zeros[copies.are_equal(ours, theirs)]] = 5
        found = Scored(np.minimum(found.scores, scores), found.conflicts | conflicts)
    return found


def _score_column(
    model: Model, left: Embedded, right: Embedded, lefts: Rows, rights: Rows
) -> Scored:
    found = Scored(np.empty(len(lefts), np.float32), np.zeros(len(lefts), np.uint8))
    own_sizes, other_sizes = byte_sizes(left.texts)[lefts], byte_sizes(right.texts)[rights]
    are_long = np.minimum(own_sizes, other_sizes) >= 2 * LONG - 1
    are_long &= model.scorer.aligns_words
    for side, rows in ((left, lefts), (right, rights)):
        if are_long.any():
            distinct, places = np.unique(rows[are_long], return_inverse=True)
            are_long[are_long] = is_long(side.texts.take(distinct))[places]
    ends = np.cumsum(own_sizes + other_sizes + _BLOCK_BYTES // _BLOCK_PAIRS)
    start = 0
    with progress("Scoring", len(lefts)) as show:
        while start < len(lefts):
            block = np.arange(start, ends.searchsorted(ends[start] + _BLOCK_BYTES))
            if len(short := block[~are_long[block]]):
                verdicts = judge_rows(model, left, right, lefts[short], rights[short])
                found.scores[short], found.conflicts[short] = verdicts.scores, verdicts.conflicts
            if len(long := block[are_long[block]]):
                cosines = cosines_of(left.vectors, right.vectors, lefts[long], rights[long])
                found.scores[long] = long_scores(
                    left.texts, right.texts, lefts[long], rights[long], cosines
                )
            show(start := start + len(block))
    return found

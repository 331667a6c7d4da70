"""Chooses how to search, and turns what is found into pairs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from likewise.collection.candidates.lists import (
    ROUNDS,
    SAMPLE_PER_LIST,
    compare_in_lists,
    list_count,
)
from likewise.collection.candidates.nearest import (
    Allowed,
    all_allowed,
    compare_all,
    compare_some,
    none_nearest,
)
from likewise.collection.candidates.rare_words import RareWords
from likewise.collection.candidates.sketches import Sketches
from likewise.scoring.scorer import Embedded
from likewise.text.rows import NONE, Rows

# A query that may see no more candidates than this sees them all, for less than lists would cost.
_FEW_CANDIDATES = 4_096
# From this many on, a lone query meets only those whose sketches are near its own.
_MANY_CANDIDATES = 100_000
# Where even the last of a query's nearest has this cosine, they may have crowded out a better one.
CROWDED = 0.7


class Reach(NamedTuple):
    """How far a task looks."""

    nearest: int  # The candidates that each query takes by cosine.
    floor: float  # The lowest cosine worth a score.
    probes: int  # The k-means lists that each query searches.
    exact_pairs: float  # Up to this many pairs, every one's cosine is computed.


class Candidates:
    """Embedded texts, none of them blank, to be searched."""

    def __init__(
        self, embedded: Embedded, among_themselves: bool = False, lasting: bool = False
    ) -> None:
        """`lasting` ones will be asked often enough to repay their sketches."""
        self.embedded = embedded
        self._among_themselves, self._lasting = among_themselves, lasting

    def propose(
        self, queries: Embedded, reach: Reach, allowed: Allowed | None = None, exact: bool = False
    ) -> tuple[Rows, Rows]:
        """Positions of queries and of their candidates, sorted, each pair once."""
        vectors, total = self.embedded.vectors, len(queries.vectors)
        allowed = allowed or all_allowed(total, len(vectors))
        found = none_nearest(total, max(min(reach.nearest, len(vectors)), 1), reach.floor)
        widths = allowed.stops - allowed.starts
        by_lists = widths > _FEW_CANDIDATES
        by_lists &= not exact and _lists_pay(widths[by_lists], len(vectors), reach)
        if self._lasting and total == 1 and len(vectors) >= _MANY_CANDIDATES:
            near = self._sketches.near(queries.vectors[0], reach.nearest)
            compare_some(queries.vectors, np.arange(1), vectors, near, allowed, found)
        else:
            compare_all(queries.vectors, np.flatnonzero(~by_lists), vectors, allowed, found)
        if by_lists.any():
            asking = np.flatnonzero(by_lists)
            compare_in_lists(queries.vectors, asking, vectors, allowed, found, reach.probes)
        pairs = [_packed(np.arange(total), found.rows)]
        is_crowded = (found.rows[:, 0] != NONE) & (found.cosines[:, 0] >= CROWDED)
        asking = np.flatnonzero(by_lists | (is_crowded & (widths > reach.nearest)))
        if len(asking):
            rows = self._rare_words.best(queries, asking, allowed, reach.floor)
            pairs.append(_packed(asking, rows))
        return unpack_pairs(np.concatenate(pairs))

    @cached_property
    def _sketches(self) -> Sketches:
        return Sketches(self.embedded.vectors)

    @cached_property
    def _rare_words(self) -> RareWords:
        return RareWords(self.embedded, self._among_themselves)


def _lists_pay(widths: Rows, candidates: int, reach: Reach) -> bool:
    """Whether lists would save at least half of the cosines, and there are enough to matter."""
    pairs = widths.sum()
    if pairs <= reach.exact_pairs:
        return False
    lists = list_count(candidates, reach.probes)
    building = lists * (lists * SAMPLE_PER_LIST * ROUNDS + candidates + len(widths))
    return bool(2 * (building + pairs * reach.probes / lists) < pairs)


def _packed(asking: Rows, rows: np.ndarray) -> Rows:
    return pack_pairs(asking[:, None], rows)[rows != NONE]


def pack_pairs(lefts: Rows, rights: Rows) -> Rows:
    """Each pair as one number, which sorts by left and then by right."""
    return (lefts << 32) | rights


def unpack_pairs(packed: Rows) -> tuple[Rows, Rows]:
    """The distinct pairs, sorted."""
    packed = np.sort(packed)
    packed = packed[np.diff(packed, prepend=-1) != 0]
    return packed >> 32, packed & 0xFFFFFFFF

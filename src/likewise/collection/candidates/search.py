"""The one search for candidates: it chooses how to look, and turns what is found into pairs."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.hamming import BITS
from likewise.collection.candidates.nearest import (
    NO_FLOOR,
    Allowed,
    Nearest,
    all_allowed,
    compare_all,
    cosines_of,
    none_nearest,
)
from likewise.collection.candidates.rare_words import RareWords
from likewise.collection.candidates.sketches import ROWS_PER_PROBE, Sketches
from likewise.native.threads import in_blocks
from likewise.scoring.scorer import Embedded
from likewise.text.rows import NONE, Rows, Vectors

# A query that may see no more candidates than this gets the cosine of each.
_FEW_CANDIDATES = 2_048
# For each nearest row that is wanted, this many get a cosine; and more in an index, whose time goes
# elsewhere. `python -m benchmarks.jobs recall` shows what that finds.
_COSINES_PER_NEAREST, _FEWEST_COSINES, _MORE_IF_LASTING = 4, 28, 384
# Lists are made once they spare a query all but one in so many rows, and so many rows more, which
# take as long as finding its lists.
_LISTS_PAY, _LISTS_COST = 4, 24_576
# Where even the last of a query's nearest has this cosine, they may have crowded out a better one.
CROWDED = 0.7
# Such a query looks at so many rows that share its rare words, and takes the nearest of those.
_CROWD_MET, _CROWD_TAKEN = 24, 4
_BLOCK_QUERIES = 2_048


class Reach(NamedTuple):
    """How far a job looks."""

    nearest: int  # The candidates that each query takes by cosine.
    floor: float = NO_FLOOR  # The lowest cosine worth a score.
    probes: int = 4  # Among very many rows, a query meets ROWS_PER_PROBE for each of these.
    exact_pairs: float = 1.5e7  # Up to this many pairs, every one's cosine is computed.
    by_words: int = 0  # The further candidates that each query takes for their rare words.


class Proposals(NamedTuple):
    """Pairs of a query and a candidate, sorted by query and then by candidate, each once."""

    lefts: Rows
    rights: Rows
    cosines: NDArray[np.float32]

    def where(self, chosen: NDArray[Any]) -> "Proposals":
        return Proposals(self.lefts[chosen], self.rights[chosen], self.cosines[chosen])


class Candidates:
    """Embedded texts, none of them blank, to be searched."""

    def __init__(self, embedded: Embedded, lasting: bool = False) -> None:
        """`lasting` ones will be asked often enough to repay their sketches."""
        self.embedded, self._lasting = embedded, lasting

    def propose(
        self, queries: Embedded, reach: Reach, allowed: Allowed | None = None, exact: bool = False
    ) -> tuple[Rows, Rows]:
        """`near`, without the cosines."""
        return self.near(queries, reach, allowed, exact)[:2]

    def near(
        self, queries: Embedded, reach: Reach, allowed: Allowed | None = None, exact: bool = False
    ) -> Proposals:
        """Each query's likely candidates. `exact` computes the cosine of every allowed pair."""
        total = len(queries.vectors)
        allowed = allowed or all_allowed(total, len(self.embedded.vectors))
        found = self._by_cosine(queries.vectors, reach, allowed, exact)
        has_more = allowed.stops - allowed.starts > reach.nearest
        is_crowded = has_more & (found.rows[:, 0] != NONE) & (found.cosines[:, 0] >= CROWDED)
        # Which queries look for their rare words, how many rows each meets, and how many it takes.
        looks = [
            (has_more & (reach.by_words > 0), reach.by_words, reach.by_words),
            (is_crowded, _CROWD_MET, _CROWD_TAKEN),
        ]
        looks = [look for look in looks if look[0].any()]
        rare_words, parts = self._rare_words if looks else None, {}

        def finish_block(start: int, stop: int) -> None:
            tables = [(np.arange(start, stop), found.rows[start:stop], found.cosines[start:stop])]
            for is_looking, met, taken in looks:
                asking = start + np.flatnonzero(is_looking[start:stop])
                bounds = Allowed(allowed.starts[asking], allowed.stops[asking])
                rows = rare_words.best(queries.texts.take(asking), bounds, met)  # type: ignore[union-attr]
                tables.append((asking, *self._nearest_of(queries.vectors, asking, rows, taken)))
            parts[start] = _as_proposals(tables, reach.floor)

        in_blocks(finish_block, total, _BLOCK_QUERIES)
        return Proposals._make(
            map(np.concatenate, zip(*map(parts.get, sorted(parts)), strict=True))
        )

    def _by_cosine(self, queries: Vectors, reach: Reach, allowed: Allowed, exact: bool) -> Nearest:
        vectors, widths = self.embedded.vectors, allowed.stops - allowed.starts
        count = max(min(reach.nearest, len(vectors)), 1)
        found = none_nearest(len(queries), count, reach.floor)
        wanted = max(_COSINES_PER_NEAREST * count, _FEWEST_COSINES)
        wanted += _MORE_IF_LASTING * self._lasting
        is_wide = widths > max(_FEW_CANDIDATES, 4 * wanted)
        pairs = int(widths[is_wide].sum())
        # Sketching a row costs as much as BITS cosines.
        is_wide &= not exact and (
            self._lasting or pairs > max(reach.exact_pairs, BITS * len(vectors))
        )
        compare_all(queries, np.flatnonzero(~is_wide), vectors, allowed, found)
        if is_wide.any():
            most_met = reach.probes * ROWS_PER_PROBE
            has_lists = len(vectors) > _LISTS_PAY * most_met + _LISTS_COST
            has_lists &= pairs > most_met * len(vectors)
            by_lists = is_wide & (widths > most_met) & has_lists
            scanning, probing = np.flatnonzero(is_wide & ~by_lists), np.flatnonzero(by_lists)
            self._sketches.compare(queries, scanning, allowed, found, wanted)
            self._sketches.compare(queries, probing, allowed, found, wanted, reach.probes)
        return found

    def _nearest_of(
        self, queries: Vectors, asking: Rows, rows: NDArray[np.int32], taken: int
    ) -> Nearest:
        """For each query in `asking`, the `taken` nearest of its `rows`."""
        cosines, cells = np.full(rows.shape, NO_FLOOR, np.float32), np.nonzero(rows != NONE)
        theirs = self.embedded.vectors
        cosines[cells] = cosines_of(queries, theirs, asking[cells[0]], rows[cells].astype(int))
        if taken == rows.shape[1]:
            return Nearest(rows, cosines)
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :taken]
        return Nearest(np.take_along_axis(rows, best, 1), np.take_along_axis(cosines, best, 1))

    @cached_property
    def _sketches(self) -> Sketches:
        return Sketches(self.embedded.vectors)

    @cached_property
    def _rare_words(self) -> RareWords:
        return RareWords(self.embedded.texts)


def _as_proposals(tables: list[tuple[Rows, NDArray[np.int32], Vectors]], floor: float) -> Proposals:
    """Each table has some queries, and for each a row of candidates and one of their cosines."""
    pairs = np.concatenate(
        [pack_pairs(own[:, None], rows.astype(int)).ravel() for own, rows, _ in tables]
    )
    cosines = np.concatenate([table[2].ravel() for table in tables])
    is_near = cosines > np.float32(floor)
    pairs, firsts = np.unique(pairs[is_near], return_index=True)
    return Proposals(pairs >> 32, pairs & 0xFFFFFFFF, cosines[is_near][firsts])


def pack_pairs(lefts: Rows, rights: Rows) -> Rows:
    """Each pair as one number, which sorts by left and then by right."""
    return (lefts << 32) | rights


def unpack_pairs(packed: Rows) -> tuple[Rows, Rows]:
    """The distinct pairs, sorted."""
    packed = np.sort(packed)
    packed = packed[np.diff(packed, prepend=-1) != 0]
    return packed >> 32, packed & 0xFFFFFFFF

"""Puts each query's scored candidates in order."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import NO_FLOOR, NONE, Allowed, Rows
from likewise.collection.candidates.search import Candidates, Reach, pack_pairs, unpack_pairs
from likewise.collection.pairs import NO, YES, Pairs, pick
from likewise.errors import InputError
from likewise.jobs.dedupe.resolution import Check
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column, utf8

# The candidates that get a full score for each query.
SHORTLIST = 32
# Queries of this mean size get just a few more than they ask for, since each score costs so much.
_DOCUMENT_BYTES, _DOCUMENT_SPARE = 8_192, 6
# A query's best candidate may be far from it, so lists must be searched more widely than for
# duplicates, and are put off for longer.
_PROBES = 16
_EXACT_PAIRS = 3e7
_BLOCK_PAIRS = 1 << 20
_MISSING = (NONE, np.nan, 0, False)


class Ranking(NamedTuple):
    """A row for each query and a column for each rank: NONE and NaN where there are too few."""

    indices: Rows
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]
    confirmed: NDArray[np.bool_]  # A person has said yes to the pair.

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self

    def of_rows(self, rows: Rows) -> "Ranking":
        """These rows, of which any may be NONE."""
        return Ranking(*(pick(a, rows, x) for a, x in zip(self.arrays, _MISSING, strict=True)))

    def of_ranks(self, ranks: Rows) -> "Ranking":
        """For each row its own ranks, of which any may be NONE."""
        chosen = (np.take_along_axis(array, ranks, axis=1) for array in self.arrays)
        return Ranking(
            *(
                np.where(ranks == NONE, a.dtype.type(x), a)
                for a, x in zip(chosen, _MISSING, strict=True)
            )
        )


class Places(NamedTuple):
    """Distinct text `i` stands at the positions `rows[starts[i] : starts[i + 1]]`."""

    rows: Rows
    starts: Rows


def places_of(numbers: Rows) -> Places:
    """`numbers` says which distinct text each row is, or NONE."""
    starts = np.cumsum(np.bincount(numbers + 1, minlength=1))
    return Places(np.argsort(numbers, kind="stable"), starts)


def check_top_k(top_k: object) -> int:
    if isinstance(top_k, bool) or not isinstance(top_k, Integral) or int(top_k) < 1:
        raise InputError(f"top_k is {top_k!r}. Give a whole number, 1 or more.")
    return int(top_k)


def reach_for(top_k: int) -> Reach:
    return Reach(
        max(SHORTLIST, min(2 * top_k, top_k + SHORTLIST // 2)), NO_FLOOR, _PROBES, _EXACT_PAIRS
    )


def empty_ranking(queries: int, top_k: int) -> Ranking:
    shape = (queries, top_k)
    kinds = zip(_MISSING, ("i8", "f4", "u1", "?"), strict=True)
    return Ranking(*(np.full(shape, missing, kind) for missing, kind in kinds))


def rank(
    queries: Embedded,
    candidates: Candidates,
    places: Places,
    top_k: int,
    check: Check,
    exact: bool = False,
    allowed: Allowed | None = None,
    more: tuple[Rows, Rows] | None = None,
) -> Ranking:
    """The best candidates by `check`, among those that the search proposes, and `more` pairs."""
    count, embedded, reach = len(queries.vectors), candidates.embedded, reach_for(top_k)
    if utf8(queries.texts).offsets[-1] > _DOCUMENT_BYTES * count:
        reach = reach._replace(nearest=top_k + _DOCUMENT_SPARE)
    ranking = empty_ranking(count, top_k)
    lefts, rights = candidates.propose(queries, reach, allowed, exact)
    if more is not None and len(more[0]):
        lefts, rights = unpack_pairs(np.append(pack_pairs(lefts, rights), pack_pairs(*more)))
    step = max(_BLOCK_PAIRS // reach.nearest, 1)
    cuts = lefts.searchsorted(range(step, count, step))
    for block in zip(np.split(lefts, cuts), np.split(rights, cuts), strict=True):
        pairs = check(*block)
        has_place = places.starts[pairs.rights + 1] > places.starts[pairs.rights]
        pairs = pairs.where(has_place & (pairs.decisions != NO))
        fill(ranking, pairs, by_score(pairs, queries.texts, embedded.texts), places)
    return ranking


def by_score(pairs: Pairs, queries: Column, candidates: Column) -> Rows:
    """The pairs' order: query by query, best first. Among scores of 5, the very twin leads."""
    is_other = np.ones(len(pairs.lefts), np.bool_)
    if len(tops := np.flatnonzero(pairs.scores == 5)):
        texts = queries.take(pairs.lefts[tops]), candidates.take(pairs.rights[tops])
        is_other[tops] = ~copies.are_equal(*texts)
    return np.lexsort([is_other, -pairs.scores, -pairs.decisions, pairs.lefts])


def fill(ranking: Ranking, pairs: Pairs, order: Rows, places: Places) -> None:
    """Enter the pairs in that order. Each copy of a text takes a rank of its own."""
    top_k, starts = ranking.indices.shape[1], places.starts
    order = order[count_within(pairs.lefts[order]) < top_k]
    rights = pairs.rights[order]
    order = order.repeat(np.minimum(starts[rights + 1] - starts[rights], top_k))
    rows = places.rows[starts[pairs.rights[order]] + count_within(order)]
    ranks = count_within(pairs.lefts[order])
    order, rows, ranks = (array[ranks < top_k] for array in (order, rows, ranks))
    cells = pairs.lefts[order], ranks
    ranking.indices[cells], ranking.scores[cells] = rows, pairs.scores[order]
    ranking.conflicts[cells] = pairs.conflicts[order]
    ranking.confirmed[cells] = pairs.decisions[order] == YES


def count_within(runs: Rows) -> Rows:
    """0, 1, 2 and so on, anew for each run of equal values."""
    positions = np.arange(len(runs))
    return positions - np.maximum.accumulate(positions * (np.diff(runs, prepend=-1) != 0))

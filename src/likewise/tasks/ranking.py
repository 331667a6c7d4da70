"""Puts each query's scored candidates in order."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.scoring.scorer import Embedded
from likewise.tasks import copies
from likewise.tasks.candidates.nearest import NO_FLOOR, NONE, Rows
from likewise.tasks.candidates.search import Candidates, Reach
from likewise.tasks.pairs import Pairs, verify
from likewise.text.columns import Column

# The candidates that get a full score for each query.
SHORTLIST = 32
# A query's best candidate may be far from it, so lists must be searched more widely than for
# duplicates, and are put off for longer.
_PROBES = 32
_EXACT_PAIRS = 4e9
_BLOCK_PAIRS = 1 << 20


class Ranking(NamedTuple):
    """A row for each query and a column for each rank: NONE and NaN where there are too few."""

    indices: Rows
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]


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
    return Reach(max(SHORTLIST, 2 * top_k), NO_FLOOR, _PROBES, _EXACT_PAIRS)


def empty_ranking(queries: int, top_k: int) -> Ranking:
    shape = (queries, top_k)
    return Ranking(np.full(shape, NONE), np.full(shape, np.nan, "f4"), np.zeros(shape, "u1"))


def rank(
    model: Model,
    queries: Embedded,
    candidates: Candidates,
    places: Places,
    top_k: int,
    exact: bool = False,
) -> Ranking:
    """The best candidates by score, among those that the search proposes."""
    count, embedded, reach = len(queries.vectors), candidates.embedded, reach_for(top_k)
    ranking = empty_ranking(count, top_k)
    lefts, rights = candidates.propose(queries, reach, exact=exact)
    step = max(_BLOCK_PAIRS // reach.nearest, 1)
    cuts = lefts.searchsorted(range(step, count, step))
    for block in zip(np.split(lefts, cuts), np.split(rights, cuts), strict=True):
        pairs = verify(model, queries, embedded, *block)
        fill(ranking, pairs, by_score(pairs, queries.texts, embedded.texts), places)
    return ranking


def by_score(pairs: Pairs, queries: Column, candidates: Column) -> Rows:
    """The pairs' order: query by query, best first. Among scores of 5, the very twin leads."""
    is_other = np.ones(len(pairs.lefts), np.bool_)
    if len(tops := np.flatnonzero(pairs.scores == 5)):
        texts = queries.take(pairs.lefts[tops]), candidates.take(pairs.rights[tops])
        is_other[tops] = ~copies.are_equal(*texts)
    return np.lexsort([is_other, -pairs.scores, pairs.lefts])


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


def count_within(runs: Rows) -> Rows:
    """0, 1, 2 and so on, anew for each run of equal values."""
    positions = np.arange(len(runs))
    return positions - np.maximum.accumulate(positions * (np.diff(runs, prepend=-1) != 0))

"""Gives each query a candidate of its own, so that the squared merits add up to the most.

Squares keep a sure pair from being broken up for the sake of two poor ones.

It is the Hungarian method, by shortest augmenting paths. SciPy's sparse solver cannot be stopped
with Ctrl-C, and takes time that grows with the square of the queries, since it must serve them all.
Here a query may always go without, which ends nearly every path after a few steps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.ranking import Places, Ranking, Shortlists, count_within, empty_ranking
from likewise.native.jit import inline, kernel, part
from likewise.native.memory import pointers
from likewise.progress import progress
from likewise.text.rows import NONE, Rows

_STEPS = 1_000  # Gains are whole numbers, so that rounding cannot lead a path in circles.
_HIGHEST_SQUARED = 40  # Above it are only the bonuses of equal texts and yeses, which must fit.
_FAR = 1 << 30
_PAIRS_PER_CALL = 1 << 24  # Looked at before Python can hear a Ctrl-C again.
_LOW_BITS = (1 << 32) - 1


class _Market(NamedTuple):
    """The pairs on offer, and who has which so far."""

    firsts: Rows  # Query `i` has the pairs from `firsts[i]` up to before `firsts[i + 1]`.
    lefts: Rows
    rights: Rows
    gains: Rows
    seats: Rows  # Candidate `i` has the seats from `seats[i]` up to before `seats[i + 1]`,
    taken: Rows  # of which the first so many are taken,
    holders: Rows  # each by this query.
    prices: Rows  # Of each candidate; 0 while it has a free seat.
    chosen: Rows  # Each query's pair, or NONE,
    seated: Rows  # and its seat.


class _Paths(NamedTuple):
    """One search for the cheapest way to seat a query."""

    losses: Rows  # On the way to each candidate; _FAR between searches.
    last_pairs: Rows  # Of that way.
    reached: Rows
    heap: Rows  # A loss, and a candidate in the low bits.


def with_runners_up(chosen: Shortlists, lists: Shortlists, queries: int, places: Places) -> Ranking:
    """Each query's chosen pair, and then its best other candidate in `lists`."""
    chosen = chosen.where(np.lexsort([chosen.lefts, chosen.rights]))
    partners = np.full(queries, NONE)
    partners[chosen.lefts] = chosen.rights
    others = np.flatnonzero(lists.rights != partners[lists.lefts])
    seconds = lists.where(others[count_within(lists.lefts[others]) == 0])
    found = empty_ranking(queries, 2)
    for rank, pairs, copies in ((0, chosen, count_within(chosen.rights)), (1, seconds, 0)):
        pairs._replace(rights=places.rows[places.starts[pairs.rights] + copies]).enter(found, rank)
    return found


def assign(lists: Shortlists, room: Rows) -> Rows:
    """The positions of the chosen pairs. Candidate `i` is in no more than `room[i]` of them."""
    queries, candidates = int(lists.lefts.max(initial=NONE)) + 1, len(room)
    merits = np.maximum(lists.merits, 0, dtype=float)
    market = _Market(
        firsts=lists.lefts.searchsorted(np.arange(queries + 1)),
        lefts=lists.lefts,
        rights=lists.rights,
        gains=1 + np.rint(_STEPS * merits * np.minimum(merits, _HIGHEST_SQUARED)).astype(np.int64),
        seats=np.append(0, np.cumsum(room)),
        taken=np.zeros(candidates, np.int64),
        holders=np.empty(room.sum(), np.int64),
        prices=np.zeros(candidates, np.int64),
        chosen=np.full(queries, NONE),
        seated=np.full(queries, NONE),
    )
    paths = _Paths(
        losses=np.full(candidates, _FAR),
        last_pairs=np.empty(candidates, np.int64),
        reached=np.empty(candidates, np.int64),
        heap=np.empty(len(lists.lefts), np.int64),
    )
    done = 0
    with progress("Assigning", queries) as show:
        while done < queries:
            show(done := _seat_some(market, paths, done))
    return market.chosen[market.chosen != NONE]


@inline
def _push(heap: NDArray[np.int64], size: int, value: int) -> None:
    while size and heap[(size - 1) >> 1] > value:
        heap[size], size = heap[(size - 1) >> 1], (size - 1) >> 1
    heap[size] = value


@inline
def _pop(heap: NDArray[np.int64], size: int) -> int:
    lowest, last, place = heap[0], heap[size - 1], 0
    while 2 * place + 2 < size:
        child = 2 * place + 1
        if heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= last:
            break
        heap[place], place = heap[child], child
    heap[place] = last
    return lowest


@kernel
def _seat_some(market: _Market, paths: _Paths, query: int) -> int:
    """Seat the queries from this one on, for a while. Gives the first that is still to do."""
    work = 0
    while query < len(market.chosen) and work < _PAIRS_PER_CALL:
        work += _seat(pointers(market), pointers(paths), query)
        query += 1
    return query


@part
def _seat(market: _Market, paths: _Paths, newcomer: int) -> int:
    """Dijkstra's search for the chain of moves that loses least. Gives the pairs that it saw.

    A chain ends at a free seat, or with a query that goes without: at worst the newcomer.
    """
    least, free, leaver = 0, NONE, newcomer
    size = reached = work = loss = 0
    candidate, seat, last_seat = NONE, 0, 1
    while True:
        for place in range(seat, last_seat):
            query, so_far = newcomer, 0
            if candidate != NONE:
                query = market.holders[place]
                so_far = loss + market.gains[market.chosen[query]] - market.prices[candidate]
                if so_far < least:
                    least, free, leaver = so_far, NONE, query
            work += market.firsts[query + 1] - market.firsts[query]
            for pair in range(market.firsts[query], market.firsts[query + 1]):
                other = market.rights[pair]
                further = so_far + market.prices[other] - market.gains[pair]
                if further < min(least, paths.losses[other]):
                    if paths.losses[other] == _FAR:
                        paths.reached[reached], reached = other, reached + 1
                    paths.losses[other], paths.last_pairs[other] = further, pair
                    if market.seats[other] + market.taken[other] < market.seats[other + 1]:
                        least, free = further, other
                    else:
                        _push(paths.heap, size, further << 32 | other)
                        size += 1
        if size == 0 or paths.heap[0] >> 32 >= least:
            break
        nearest, size = _pop(paths.heap, size), size - 1
        loss, candidate = nearest >> 32, nearest & _LOW_BITS
        seat = market.seats[candidate]
        last_seat = seat + market.taken[candidate] * (loss == paths.losses[candidate])
    for at in range(reached):
        other = paths.reached[at]
        market.prices[other] += max(least - paths.losses[other], 0)
        paths.losses[other] = _FAR
    if free != NONE:
        market.taken[free] += 1
        _move_up(market, paths, free, market.seats[free] + market.taken[free] - 1)
    elif leaver != newcomer:
        left, market.chosen[leaver] = market.rights[market.chosen[leaver]], NONE
        _move_up(market, paths, left, market.seated[leaver])
    return work


@part
def _move_up(market: _Market, paths: _Paths, candidate: int, seat: int) -> None:
    """Fill a candidate's free seat, then the seat that this frees, and so on to the newcomer."""
    while True:
        pair = paths.last_pairs[candidate]
        query = market.lefts[pair]
        before, freed = market.chosen[query], market.seated[query]
        market.chosen[query], market.seated[query], market.holders[seat] = pair, seat, query
        if before == NONE:
            return
        candidate, seat = market.rights[before], freed

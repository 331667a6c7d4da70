"""Groups rows whose scores are high on average: average linkage, on a sparse graph.

Two groups join if the mean score between their rows reaches the threshold, and no two of their
rows are in conflict. So one close pair never pulls two groups together, and nothing chains.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.collection.pairs import pick
from likewise.native.jit import kernel
from likewise.text.rows import NONE, Rows

# The scores of pairs of rows; minus infinity for two that must not be in one group.
Grade = Callable[[Rows, Rows], NDArray[np.float32]]

_SAMPLED = 6  # So many rows of each group give the mean that decides which groups to try.
_CHECKED = 200  # A row that joins a group is checked against this many of its rows.
# In one round, a group joins a neighbour that is this close to its best. Waiting for the very best
# would take ten times the rounds, and gives the same groups of BANKING77's queries.
_SLACK = 0.1
_BLOCK_PAIRS = 1 << 20


def link(count: int, lefts: Rows, rights: Rows, grade: Grade, min_score: float) -> Rows:
    """For each of `count` rows, the lowest row of its group. The given pairs are neighbours."""
    leaders, grade = np.arange(count), _remembering(grade)
    means, is_changed = np.zeros(len(lefts), np.float32), np.ones(count, np.bool_)
    while len(lefts):
        groups = _Groups(leaders)
        lefts, rights, means = _between_groups(leaders[lefts], leaders[rights], means)
        stale = np.flatnonzero(is_changed[lefts] | is_changed[rights])
        means[stale] = groups.means(lefts[stale], rights[stale], grade)
        # A group that grows is no closer to a third than the closer of its parts, so these can go.
        order = np.argsort(-means, kind="stable")[: np.count_nonzero(means >= min_score)]
        lefts, rights, means = lefts[order], rights[order], means[order]

        hosts, edges = _choose_hosts(lefts, rights, means, groups.sizes)
        refused = groups.refused(hosts, grade, min_score)
        hosts[refused], means[edges[refused]] = NONE, -np.inf
        is_left = means > -np.inf
        lefts, rights, means = lefts[is_left], rights[is_left], means[is_left]

        guests, lowest = np.flatnonzero(hosts != NONE), np.arange(count)
        np.minimum.at(lowest, hosts[guests], guests)
        lowest[guests] = lowest[hosts[guests]]
        leaders, is_changed = lowest[leaders], np.zeros(count, np.bool_)
        is_changed[lowest[guests]] = True
    return leaders


def _between_groups(
    lefts: Rows, rights: Rows, means: NDArray[np.float32]
) -> tuple[Rows, Rows, NDArray[np.float32]]:
    """Each pair of different groups once."""
    apart = np.flatnonzero(lefts != rights)
    packed = pack_pairs(np.maximum(lefts, rights), np.minimum(lefts, rights))[apart]
    packed, firsts = np.unique(packed, return_index=True)
    return packed >> 32, packed & 0xFFFFFFFF, means[apart[firsts]]


class _Groups:
    """The rows of each group, which is known by its lowest row."""

    def __init__(self, leaders: Rows) -> None:
        self._leaders, self._rows = leaders, np.argsort(leaders, kind="stable")
        self.sizes = np.bincount(leaders, minlength=len(leaders))
        self._starts = np.cumsum(self.sizes) - self.sizes

    def means(self, lefts: Rows, rights: Rows, grade: Grade) -> NDArray[np.float32]:
        """The mean score between a few rows of each of two groups."""
        heights, widths = (np.minimum(self.sizes[side], _SAMPLED) for side in (lefts, rights))
        sums = np.zeros(len(lefts))
        for block in _blocks(heights * widths):
            pairs, cells = _spread((heights * widths)[block])
            pairs = block[pairs]
            ours = self._sampled(lefts[pairs], cells // widths[pairs], heights[pairs])
            theirs = self._sampled(rights[pairs], cells % widths[pairs], widths[pairs])
            sums += np.bincount(pairs, grade(ours, theirs), len(lefts))
        return (sums / (heights * widths)).astype(np.float32)

    def _sampled(self, groups: Rows, places: Rows, counts: Rows) -> Rows:
        return self._rows[self._starts[groups] + places * self.sizes[groups] // counts]

    def refused(self, hosts: Rows, grade: Grade, min_score: float) -> Rows:
        """The guests that, on a full check, are too far from the group that they would join.

        That group is the host's rows, and then those of the guests before.
        """
        is_host = np.zeros(len(hosts), np.bool_)
        is_host[hosts[hosts != NONE]] = True
        rows = self._rows[(is_host | (hosts != NONE))[self._leaders[self._rows]]]
        own = self._leaders[rows]
        joined = np.where(is_host[own], own, hosts[own])
        order = np.lexsort((own, ~is_host[own], joined))
        rows, own, joined = rows[order], own[order], joined[order]
        starts, own_starts = _run_starts(joined), _run_starts(own)
        counts = np.minimum(own_starts - starts, _CHECKED)
        sums = np.zeros(len(hosts))
        for block in _blocks(counts):
            places, cells = _spread(counts[block])
            places = block[places]
            scores = grade(rows[places], rows[starts[places] + cells])
            sums += np.bincount(own[places], scores - np.float32(min_score), len(hosts))
        return np.flatnonzero(sums < 0)


def _run_starts(values: Rows) -> Rows:
    """For each value, where its run of equal ones starts."""
    return np.maximum.accumulate(np.arange(len(values)) * (np.diff(values, prepend=NONE) != 0))


def _spread(counts: Rows) -> tuple[Rows, Rows]:
    """Each position `counts` times, and beside it the numbers from 0 up to that."""
    places = np.repeat(np.arange(len(counts)), counts)
    return places, np.arange(len(places)) - (np.cumsum(counts) - counts)[places]


def _blocks(counts: Rows) -> list[Rows]:
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _BLOCK_PAIRS)) + 1
    return np.split(np.arange(len(counts)), cuts)


def _choose_hosts(
    lefts: Rows, rights: Rows, means: NDArray[np.float32], sizes: Rows
) -> tuple[Rows, Rows]:
    """For each group, the one that it is to join, or NONE; and the edge by which it does."""
    best = np.full(len(sizes), -np.inf, np.float32)
    np.maximum.at(best, lefts, means)
    np.maximum.at(best, rights, means)
    is_due = means >= np.maximum(best[lefts], best[rights]) - _SLACK
    hosts, edges = np.full(len(sizes), NONE), np.full(len(sizes), NONE)
    _pair_off(lefts, rights, is_due, sizes, np.zeros_like(sizes), hosts, edges)
    return hosts, edges


@kernel
def _pair_off(
    lefts: Rows,
    rights: Rows,
    is_due: NDArray[np.bool_],
    sizes: Rows,
    taken: Rows,
    hosts: Rows,
    edges: Rows,
) -> None:
    """Best edges first. A host takes one guest, or several that add up to half its rows."""
    for edge in range(len(lefts)):
        guest, host = lefts[edge], rights[edge]
        if sizes[guest] > sizes[host]:
            guest, host = host, guest
        is_free = hosts[guest] == NONE and hosts[host] == NONE and taken[guest] == 0
        has_room = taken[host] == 0 or 2 * (taken[host] + sizes[guest]) <= sizes[host]
        if is_due[edge] and is_free and has_room:
            hosts[guest], edges[guest] = host, edge
            taken[host] += sizes[guest]


def _remembering(grade: Grade) -> Grade:
    """The same rows stand for their groups round after round."""
    known, scores = np.empty(0, np.int64), np.empty(0, np.float32)

    def remembered(lefts: Rows, rights: Rows) -> NDArray[np.float32]:
        nonlocal known, scores
        wanted = pack_pairs(np.maximum(lefts, rights), np.minimum(lefts, rights))
        new = unpack_pairs(wanted[pick(known, known.searchsorted(wanted), NONE) != wanted])
        places = known.searchsorted(pack_pairs(*new))
        known = np.insert(known, places, pack_pairs(*new))
        scores = np.insert(scores, places, grade(*new))
        return scores[known.searchsorted(wanted)]

    return remembered

"""Joins one to one: a query whose likely candidates all go to others looks again."""

from collections.abc import Iterator

import numpy as np

from likewise.collection.ranking import (
    SHORTLIST,
    Ranking,
    Shortlists,
    count_within,
    join_shortlists,
    places_of,
)
from likewise.jobs.match.assignment import assign, with_runners_up
from likewise.jobs.match.sides import Facing
from likewise.progress import progress
from likewise.text.rows import NONE, Rows

# Whenever a round serves under half of its queries, the next looks four times as deep.
_FIRST_DEPTH, _DEEPER, _DEEPEST = 2, 4, 128
_ROUND_PAIRS = 1 << 17  # Queries wait for a later round, rather than have more pairs scored.
_KEPT_PAIRS = 8  # Of a query in a later round, beside its partner. More slow the assignment.


class Joining:
    """The scored pairs of a join, in which each copy of a query is a query of its own."""

    def __init__(self, facing: Facing) -> None:
        self._facing, self._places = facing, places_of(facing.right.numbers)
        self._joins: dict[float, Ranking] = {}
        numbers = facing.left.numbers
        rows = np.flatnonzero(numbers != NONE)
        first = _for_each_row(facing.shortlists(_FIRST_DEPTH), rows, numbers)
        rounds = [first]
        for found, chosen in self._look_again(first, self._assign(first), min_score=0):
            is_kept = count_within(found.lefts) < _KEPT_PAIRS
            is_kept[chosen] = True
            rounds.append(found.where(is_kept))
        self.shortlists = first if len(rounds) == 1 else join_shortlists(rounds).in_order()

    def at(self, min_score: float) -> Ranking:
        """Each query's partner and runner-up. Those that lose out look among what is left."""
        if min_score not in self._joins:
            offered = self.shortlists.where(self.shortlists.reach(min_score))
            pairs = self._assign(offered)
            later = [x.where(chosen) for x, chosen in self._look_again(offered, pairs, min_score)]
            self._joins[min_score] = with_runners_up(
                chosen=join_shortlists([pairs, *later]),
                lists=self.shortlists,
                queries=len(self._facing.left.numbers),
                places=self._places,
            )
        return self._joins[min_score]

    def _assign(self, offered: Shortlists) -> Shortlists:
        return offered.where(assign(offered, np.diff(self._places.starts)))

    def _look_again(
        self, offered: Shortlists, taken: Shortlists, min_score: float
    ) -> Iterator[tuple[Shortlists, Rows]]:
        """Rounds for the queries whose offers went to others: the pairs, and which are chosen.

        A query looks until it has a partner, or finds no free candidate that reaches `min_score`.
        """
        room = np.diff(self._places.starts)
        room -= np.bincount(taken.rights, minlength=len(room))
        waiting = np.setdiff1d(offered.lefts, taken.lefts)
        depth, most, total = _FIRST_DEPTH, len(waiting), len(waiting)
        with progress("Joining the rest", total) as show:
            while len(waiting) and room.any():
                found = self._among_free(waiting[:most], room, depth, min_score)
                chosen = assign(found, room)
                yield found, chosen
                room -= np.bincount(found.rights[chosen], minlength=len(room))
                losers = np.setdiff1d(found.lefts, found.lefts[chosen])
                settled = min(most, len(waiting)) - len(losers)
                waiting = np.append(losers, waiting[most:])
                if settled < len(losers):
                    depth = min(_DEEPER * depth, _DEEPEST)
                most = _ROUND_PAIRS // depth
                if depth == _DEEPEST:  # They all want the same rows, so few can be served at once.
                    most = min(most, max(_DEEPEST, settled + settled // 2))
                show(total - len(waiting))

    def _among_free(self, rows: Rows, room: Rows, depth: int, min_score: float) -> Shortlists:
        numbers = self._facing.left.numbers
        queries = np.unique(numbers[rows])
        depth = max(depth, len(rows) // len(queries))
        found = self._facing.shortlists(depth, among=(queries, np.flatnonzero(room)))
        return _for_each_row(found.where(found.reach(min_score)), rows, numbers)


def _for_each_row(found: Shortlists, rows: Rows, numbers: Rows) -> Shortlists:
    """Many copies of a query would cost their square, so each gets its own part of a long list."""
    texts = numbers[rows]
    order, copies = np.argsort(texts, kind="stable"), np.empty(len(rows), np.int64)
    copies[order] = count_within(texts[order])
    starts, stops = found.lefts.searchsorted(texts), found.lefts.searchsorted(texts, "right")
    is_late = copies >= SHORTLIST
    starts = np.where(is_late, np.clip(stops - SHORTLIST, starts, starts + copies), starts)
    stops = np.where(is_late, np.minimum(stops, starts + SHORTLIST), stops)
    owners = np.arange(len(rows)).repeat(stops - starts)
    return found.where(starts[owners] + count_within(owners))._replace(lefts=rows[owners])

"""Scores enough pairs that every query of a one-to-one join can have a candidate of its own."""

import numpy as np

from likewise.collection.ranking import SHORTLIST, Places, Shortlists, count_within, join_shortlists
from likewise.jobs.match.assignment import assign
from likewise.jobs.match.sides import Facing
from likewise.text.rows import NONE, Rows

_FIRST_DEPTH = 2
# The queries that are left look four times as deep whenever a round serves under half of them, as
# long as that round scores no more pairs than the first did, or than _FEW_PAIRS.
_MOST_ROUNDS, _DEEPER, _FEW_PAIRS = 8, 4, 1 << 19


def enough_for_all(facing: Facing, places: Places) -> Shortlists:
    """Shortlists for the rows of the queries, each copy of a query with its own.

    A query whose whole shortlist goes to others looks again, among the candidates that are left.
    """
    numbers, room = facing.left.numbers, np.diff(places.starts)
    asking, depth = np.flatnonzero(numbers != NONE), _FIRST_DEPTH
    rounds = [_for_each_row(facing.shortlists(depth), asking, numbers)]
    while len(rounds) < _MOST_ROUNDS:
        latest = rounds[-1]
        chosen = latest.where(assign(latest, room))
        room = room - np.bincount(chosen.rights, minlength=len(room))
        asking = np.setdiff1d(latest.lefts, chosen.lefts)
        if not (len(asking) and room.any()):
            break
        queries = np.unique(numbers[asking])
        if len(chosen.lefts) < len(asking):
            affordable = max(len(rounds[0].lefts), _FEW_PAIRS) // len(queries)
            depth = max(min(_DEEPER * depth, affordable), _FIRST_DEPTH)
        deepest = max(depth, len(asking) // len(queries))
        found = facing.shortlists(deepest, among=(queries, np.flatnonzero(room)))
        rounds.append(_for_each_row(found, asking, numbers))
    return rounds[0] if len(rounds) == 1 else join_shortlists(rounds).in_order()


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

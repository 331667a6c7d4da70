"""What becomes of each row at one threshold: its group, its partner, and on what ground."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.pairs import NO, YES, best_of_each, pick
from likewise.errors import warn
from likewise.jobs.dedupe.close_pairs import ClosePairs
from likewise.jobs.dedupe.grounds import Ground
from likewise.jobs.dedupe.keeping import Keep, Renumbered, Repeats, by_claim
from likewise.jobs.dedupe.resolution import Checker, resolve, roots
from likewise.text.rows import NONE, Rows

# For --loose. From the usual number of each row, the pairs and each row's leader, the new leaders.
Regroup = Callable[[Rows, ClosePairs, Rows], Rows]


class Settled(NamedTuple):
    """For each row."""

    duplicate_of: Rows
    partners: Rows  # The row that the next three are about, or NONE.
    grounds: NDArray[np.uint8]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]


class Settling(NamedTuple):
    """How a table's rows are settled from the close pairs of its distinct rows."""

    repeats: Repeats
    checker: Checker
    keep: Keep | None
    min_score: float  # For plain duplicates.
    regroup: Regroup | None = None
    loose_score: float = 0

    def settle(self, pairs: ClosePairs, warns: bool) -> Settled:
        stays = by_claim(self.repeats, self.keep, pairs)
        checker = Renumbered(self.checker, self.repeats.numbers[stays])
        pairs, chosen = resolve(checker.pairs(pairs), len(stays), self.min_score, checker)
        leaders = roots(pick(pairs.rights, chosen, NONE))
        if self.regroup:
            leaders = self.regroup(checker.order, pairs, leaders)
        if warns:
            _warn_of_broken(pairs.where(pairs.decisions == YES), leaders, stays)
        distinct = self._name_partners(pairs, chosen, leaders, checker)
        claims = pick(np.argsort(checker.order), self.repeats.numbers, NONE)
        return _spread(distinct, stays, claims)

    def _name_partners(
        self, pairs: ClosePairs, chosen: Rows, leaders: Rows, checker: Checker
    ) -> Settled:
        is_kept = leaders == np.arange(len(leaders))
        best = np.where(is_kept, self._nearest_misses(pairs, leaders), chosen)
        settled = Settled(
            duplicate_of=np.where(is_kept, NONE, leaders),
            partners=pick(pairs.rights, best, NONE),
            grounds=pick(self._grounds(pairs, leaders), best, Ground.NOTHING),
            scores=pick(pairs.scores, best, np.nan),
            conflicts=pick(pairs.conflicts, best, 0),
        )
        if self.regroup:
            is_moved = (settled.partners != leaders) & (settled.grounds != Ground.DECIDED_SAME)
            rows = np.flatnonzero(~is_kept & is_moved)
            settled.partners[rows], settled.grounds[rows] = leaders[rows], Ground.REWORDED
            settled.scores[rows] = checker.score(rows, leaders[rows]).scores
        return settled

    def _nearest_misses(self, pairs: ClosePairs, leaders: Rows) -> Rows:
        """For each row, the pair that came nearest to removing it, or NONE."""
        is_near = pairs.closeness >= np.float32(self.min_score - thresholds.REVIEW_MARGIN)
        is_near |= pairs.limits >= self.min_score
        if self.regroup:
            is_near |= pairs.scores >= self.loose_score
        is_no = pairs.decisions == NO
        places = np.flatnonzero(
            (is_near | (pairs.decisions == YES)) & (leaders[pairs.lefts] == pairs.lefts)
        )
        close = pairs.where(places)
        # A person has answered for the whole group of a row that was said to differ.
        is_answered = np.isin(
            pack_pairs(close.lefts, leaders[close.rights]),
            pack_pairs(pairs.lefts[is_no], leaders[pairs.rights[is_no]]),
        )
        # A kept partner comes first, since it is still there after the duplicates are dropped.
        # Long shared text makes many equally close, and then the least different one says most.
        is_removed = leaders[close.rights] != close.rights
        preferences = [is_answered, is_answered & ~is_no[places], is_removed, -close.closeness]
        best = places[best_of_each(close.lefts, [*preferences, close.differences, close.rights])]
        found = np.full(len(leaders), NONE)
        found[pairs.lefts[best]] = best
        return found

    def _grounds(self, pairs: ClosePairs, leaders: Rows) -> NDArray[np.uint8]:
        """For each pair, if it is the one that its left row names."""
        is_kept, sizes = leaders[pairs.lefts] == pairs.lefts, np.bincount(leaders)[leaders]
        is_outvoted = (pairs.scores >= self.loose_score) & (pairs.conflicts == 0)
        is_outvoted &= np.maximum(sizes[pairs.lefts], sizes[pairs.rights]) > 1
        cases = {
            Ground.DECIDED_APART: pairs.decisions == NO,
            Ground.CHAINED: is_kept & pairs.can_merge(self.min_score),
            Ground.DECIDED_SAME: pairs.decisions == YES,
            Ground.DOCUMENT: pairs.by_passages,
            Ground.OUTVOTED: is_kept & is_outvoted & bool(self.regroup),
            Ground.HELD: is_kept,
        }
        return np.select(list(cases.values()), list(cases), Ground.COPY).astype(np.uint8)


def _warn_of_broken(yeses: ClosePairs, leaders: Rows, stays: Rows) -> None:
    if len((apart := yeses.where(leaders[yeses.lefts] != leaders[yeses.rights])).lefts):
        first, second = sorted(stays[[apart.rights[0], apart.lefts[0]]] + 1)
        warn(
            f"rows {first:,} and {second:,} were said to be the same, but other decisions keep "
            f"them apart. Such pairs: {len(apart.lefts):,}."
        )


def _spread(distinct: Settled, stays: Rows, claims: Rows) -> Settled:
    """From the distinct rows, by their claim, to all rows.

    A repeat of a removed row follows it. A repeat of a kept row is its duplicate.
    """
    settled = Settled(
        duplicate_of=pick(pick(stays, distinct.duplicate_of, NONE), claims, NONE),
        partners=pick(pick(stays, distinct.partners, NONE), claims, NONE),
        grounds=pick(distinct.grounds, claims, Ground.NOTHING),
        scores=pick(distinct.scores, claims, np.nan),
        conflicts=pick(distinct.conflicts, claims, 0),
    )
    is_repeat = (claims != NONE) & (settled.duplicate_of == NONE)
    is_repeat[stays] = False
    settled.duplicate_of[is_repeat] = settled.partners[is_repeat] = stays[claims[is_repeat]]
    settled.grounds[is_repeat], settled.conflicts[is_repeat] = Ground.REPEAT, 0
    settled.scores[is_repeat] = 5
    return settled

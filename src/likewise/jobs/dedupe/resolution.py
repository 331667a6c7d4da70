"""From close pairs to groups of duplicates, without chains. It reads no text and no vector.

Rows are numbered here by their claim to stay: in every pair, the left row has the weaker one.
"""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.collection.pairs import NO, YES, pick
from likewise.jobs.dedupe.close_pairs import ClosePairs, join_close
from likewise.jobs.dedupe.proposing import is_close
from likewise.native.jit import kernel
from likewise.text.rows import NONE, Rows

# Each round asks about far fewer pairs than the last. Stopping early only leaves a row unmerged.
_MOST_ROUNDS = 8
# A row's best pair is judged alone so many times. After that, all its pairs are judged at once.
_LONE_ROUNDS = 2


class Checker(Protocol):
    """Whoever has the texts: this machine, or a cluster's workers."""

    def score(self, lefts: Rows, rights: Rows) -> ClosePairs: ...

    def judge(self, lefts: Rows, rights: Rows, min_score: float) -> NDArray[np.float32]: ...


def resolve(
    pairs: ClosePairs, count: int, min_score: float, checker: Checker
) -> tuple[ClosePairs, Rows]:
    """All pairs that were looked at; and for each row, the one of them that removes it, or NONE.

    In a large group, a row's nearest are all removed rows, and the kept one is not among them.
    So the checker is asked about the rows that they were merged into.
    """
    pairs = _by_preference(pairs)
    known = np.sort(pack_pairs(pairs.lefts, pairs.rights))
    chosen = _judged_merges(pairs, count, min_score, checker)
    for _ in range(_MOST_ROUNDS):
        keepers = pick(pairs.rights, chosen, NONE)
        is_stranded = (keepers[pairs.lefts] == NONE) & (keepers[pairs.rights] != NONE)
        judge_some(pairs, min_score, checker, among=is_stranded)
        stranded = pairs.where(is_stranded & pairs.can_merge(min_score))
        lefts, rights = _unknown(stranded.lefts, keepers[stranded.rights], known)
        if not len(lefts):
            break
        # If these merge, whatever hangs on them is stranded next. Asking now saves rounds.
        keepers[lefts] = rights
        rows = np.flatnonzero(keepers != NONE)
        lefts, rights = _unknown(
            np.append(lefts, rows), np.append(rights, roots(keepers)[rows]), known
        )
        known = np.sort(np.append(known, pack_pairs(lefts, rights)))
        new = checker.score(lefts, rights)
        pairs = _by_preference(join_close([pairs, new.where(is_close(new, min_score))]))
        chosen = _judged_merges(pairs, count, min_score, checker)
    return pairs, chosen


def roots(parents: Rows) -> Rows:
    """For each row, the one at the end of its line of parents."""
    found = np.where(parents == NONE, np.arange(len(parents)), parents)
    while ((further := found[found]) != found).any():
        found = further
    return found


def _by_preference(pairs: ClosePairs) -> ClosePairs:
    """Row by row. Within a row: each no, each yes, and then the highest scores, earliest first."""
    decided = np.select([pairs.decisions == NO, pairs.decisions == YES], [0, 1], 2)
    return pairs.where(np.lexsort((pairs.rights, -pairs.scores, decided, pairs.lefts)))


def _judged_merges(pairs: ClosePairs, count: int, min_score: float, checker: Checker) -> Rows:
    """As if every pair had been judged, though only those are that a row would merge by."""
    rounds = 0
    while True:
        chosen, can_merge = np.full(count, NONE), pairs.can_merge(min_score)
        _merge(pairs.lefts, pairs.rights, can_merge, pairs.decisions, chosen, np.arange(count))
        is_asked = np.zeros(len(can_merge), np.bool_)
        is_asked[chosen[chosen != NONE]] = True
        is_asked &= ~pairs.is_judged & (pairs.decisions == 0)
        if not is_asked.any():
            return chosen
        rounds += 1
        if rounds > _LONE_ROUNDS:
            is_asked = can_merge & np.isin(pairs.lefts, pairs.lefts[is_asked])
        judge_some(pairs, min_score, checker, among=is_asked)


def judge_some(
    pairs: ClosePairs, min_score: float, checker: Checker, among: NDArray[np.bool_] | bool = True
) -> None:
    """Lower the limits that reach the threshold to what the differences allow, in place."""
    if len(places := np.flatnonzero(among & ~pairs.is_judged & (pairs.limits >= min_score))):
        limits = checker.judge(pairs.lefts[places], pairs.rights[places], min_score)
        # Only a pair whose differences are all harmless may merge above its score.
        highest = np.where(limits < 5, pairs.scores[places], pairs.limits[places])
        pairs.limits[places], pairs.is_judged[places] = np.minimum(highest, limits), True


@kernel
def _merge(
    lefts: Rows,
    rights: Rows,
    can_merge: NDArray[np.bool_],
    decisions: NDArray[np.int8],
    chosen: Rows,
    leaders: Rows,
) -> None:
    """A row merges only into a row that is kept, so nothing chains but what a person said.

    Nor does it join a group that has a row from which it was said to differ.
    """
    first = 0  # The row's first pair. Its noes start there.
    for pair in range(len(lefts)):
        row, partner = lefts[pair], rights[pair]
        first = first if lefts[first] == row else pair
        is_open = chosen[partner] == NONE or decisions[pair] == YES
        if can_merge[pair] and chosen[row] == NONE and is_open:
            no = first
            while decisions[no] == NO and leaders[rights[no]] != leaders[partner]:
                no += 1
            if decisions[no] != NO:
                chosen[row], leaders[row] = pair, leaders[partner]


def _unknown(lefts: Rows, rights: Rows, known: Rows) -> tuple[Rows, Rows]:
    wanted = pack_pairs(lefts, rights)
    return unpack_pairs(wanted[pick(known, known.searchsorted(wanted), NONE) != wanted])

"""From scored pairs to groups of duplicates. Needs no texts and no vectors.

In every pair the left row is the later one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.collection.pairs import NO, YES, Pairs, best_of_each, join_pairs, pick
from likewise.native.jit import kernel
from likewise.text.rows import NONE, Rows

Check = Callable[[Rows, Rows], Pairs]  # Scores the given later and earlier rows.

# Each round asks about far fewer pairs than the last. Stopping early only leaves a row unmerged.
_MOST_ROUNDS = 8


class Settled(NamedTuple):
    """For each row, what became of it, and the score and conflicts of the pair that says why."""

    duplicate_of: Rows
    review_with: Rows
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]


def can_merge(pairs: Pairs, min_score: float) -> NDArray[np.bool_]:
    is_close = (pairs.scores >= min_score) & (pairs.conflicts == 0)
    is_close &= pairs.differences <= thresholds.difference_limit(min_score)
    return np.where(pairs.decisions, pairs.decisions == YES, is_close)


def worth_keeping(pairs: Pairs, min_score: float) -> Pairs:
    return pairs.where(
        (pairs.closeness >= min_score - thresholds.REPORT_MARGIN) | (pairs.decisions != 0)
    )


def by_preference(pairs: Pairs) -> Pairs:
    """Row by row; within a row, a yes, then the highest score, then the earliest partner."""
    return pairs.where(np.lexsort((pairs.rights, -pairs.scores, -pairs.decisions, pairs.lefts)))


def merges(pairs: Pairs, count: int, min_score: float) -> Rows:
    """For each row, the position of the pair that removes it, or NONE. Needs `by_preference`."""
    chosen = np.full(count, NONE)
    _merge(pairs.lefts, pairs.rights, can_merge(pairs, min_score), pairs.decisions, chosen)
    return chosen


@kernel
def _merge(
    lefts: Rows,
    rights: Rows,
    mergeable: NDArray[np.bool_],
    decisions: NDArray[np.int8],
    chosen: Rows,
) -> None:
    """A row merges only into a row that is kept, so nothing chains but what a person said."""
    for pair in range(len(lefts)):
        is_open = chosen[rights[pair]] == NONE or decisions[pair] == YES
        if mergeable[pair] and chosen[lefts[pair]] == NONE and is_open:
            chosen[lefts[pair]] = pair


def complete(pairs: Pairs, count: int, min_score: float, check: Check) -> Pairs:
    """Add the pairs that the search could not know to propose. Gives all, `by_preference`.

    In a large group, a row's nearest are all removed rows, and the kept one is not among them.
    So `check` is asked about the rows that they were merged into.
    """
    pairs = by_preference(pairs)
    known = np.sort(pack_pairs(pairs.lefts, pairs.rights))
    for _ in range(_MOST_ROUNDS):
        keepers = pick(pairs.rights, merges(pairs, count, min_score), NONE)
        stranded = pairs.where(can_merge(pairs, min_score) & (keepers[pairs.lefts] == NONE))
        lefts, rights = _unknown(stranded.lefts, keepers[stranded.rights], known)
        if not len(lefts):
            break
        # If these merge, whatever hangs on them is stranded next. Asking now saves rounds.
        keepers[lefts] = rights
        rows = np.flatnonzero(keepers != NONE)
        lefts, rights = _unknown(
            np.append(lefts, rows), np.append(rights, _roots(keepers)[rows]), known
        )
        known = np.sort(np.append(known, pack_pairs(lefts, rights)))
        pairs = by_preference(join_pairs([pairs, worth_keeping(check(lefts, rights), min_score)]))
    return pairs


def _unknown(lefts: Rows, rights: Rows, known: Rows) -> tuple[Rows, Rows]:
    wanted = pack_pairs(lefts, rights)
    return unpack_pairs(wanted[pick(known, known.searchsorted(wanted), NONE) != wanted])


def _roots(parents: Rows) -> Rows:
    roots = np.where(parents == NONE, np.arange(len(parents)), parents)
    while ((further := roots[roots]) != roots).any():
        roots = further
    return roots


def settle(pairs: Pairs, count: int, min_score: float) -> Settled:
    """Decide on `count` rows from pairs that are sorted `by_preference`."""
    chosen = merges(pairs, count, min_score)
    is_kept = chosen == NONE
    is_near = pairs.closeness >= min_score - thresholds.REVIEW_MARGIN
    near = np.flatnonzero(is_near & is_kept[pairs.lefts] & (pairs.decisions != NO))
    # A kept partner comes first, since it is still there after the duplicates are dropped.
    # Long shared text makes many equally close, and then the least different one says most.
    close = pairs.where(near)
    preferences = [~is_kept[close.rights], -close.closeness, close.differences, close.rights]
    best, review = near[best_of_each(close.lefts, preferences)], np.full(count, NONE)
    review[pairs.lefts[best]] = best
    reason = np.where(is_kept, review, chosen)
    return Settled(
        np.where(is_kept, NONE, _roots(pick(pairs.rights, chosen, NONE))),
        pick(pairs.rights, review, NONE),
        pick(pairs.scores, reason, np.nan),
        pick(pairs.conflicts, reason, 0),
    )

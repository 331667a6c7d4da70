"""Finds the rows that repeat an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies, thresholds
from likewise.collection.candidates.nearest import Allowed
from likewise.collection.candidates.search import Candidates, Reach, pack_pairs, unpack_pairs
from likewise.collection.decisions import Decision, locate
from likewise.collection.fields import distinct_rows, joined, verify_rows
from likewise.collection.pairs import NO, Pairs, join_pairs, pick
from likewise.errors import warn
from likewise.jobs.dedupe import resolution
from likewise.jobs.dedupe.against import twins_in
from likewise.jobs.dedupe.resolution import Check, Settled
from likewise.jobs.index.index import Index
from likewise.scoring.model import Model
from likewise.scoring.results import Result, kind_names
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

# `python -m benchmarks.dedupe` shows the recall that these give.
_NEAREST = 8
_PROBES = 4
_EXACT_PAIRS = 5e7
_BLOCK_PAIRS = 1 << 20


class Found(NamedTuple):
    """The distinct rows that are not blank, and the close pairs among them."""

    firsts: Rows  # Where each first occurs.
    numbers: Rows  # For each row, which of them it is, or NONE.
    pairs: Pairs


class Evidence(NamedTuple):
    """The close pairs, from which other thresholds can be tried."""

    pairs: Pairs  # Sorted by preference.
    rows: int
    repeats: int  # Rows that are equal to an earlier one, and go at any threshold.

    def merged_at(self, min_score: float) -> NDArray[np.bool_]:
        """For each row, whether one of the pairs removes it."""
        return resolution.merges(self.pairs, self.rows, min_score) != NONE

    def removed_at(self, min_score: float) -> int:
        return self.repeats + int(self.merged_at(min_score).sum())


@dataclass(frozen=True, eq=False)
class Marked(Result):
    """For each text, in order. `scores` and `conflicts` are of the pair that the row names."""

    duplicate_of: NDArray[np.int64]  # The position of the kept text; -1 if this one is kept.
    scores: NDArray[np.float32]  # NaN where the row names no other.
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    review_with: NDArray[np.int64]  # An earlier text that was close but not merged, or -1.
    min_score: float
    evidence: Evidence = field(repr=False)
    indexed: list[int | str | None] | None = None  # With `against`: each text's twin there.

    @property
    def kept(self) -> NDArray[np.bool_]:
        """True for each text that is not a duplicate."""
        is_new = True if self.indexed is None else np.array([x is None for x in self.indexed], bool)
        return (self.duplicate_of == NONE) & is_new


def doubtful_rows(found: Marked) -> Rows:
    """The near misses that are worth a person's time: two kept rows that all but merge."""
    is_close = found.scores >= found.min_score - thresholds.DOUBT_MARGIN
    are_kept = pick(found.kept, found.review_with, False)
    return np.flatnonzero(is_close & are_kept & (found.conflicts == ""))


def find_duplicates(
    model: Model,
    columns: list[Column],
    keys: list[pa.Array],
    *,
    min_score: float,
    exact: bool,
    against: Index | None,
    decided: list[Decision],
) -> Marked:
    """The whole decision, on one machine. Only rows whose `keys` are equal are compared."""
    found, check = find_pairs(model, columns, keys, min_score, exact, decided)
    if against is None:
        return decide(found, min_score, check)
    twins = twins_in(against, model, columns[0].take(found.firsts), min_score, decided)
    is_new = twins.positions == NONE
    new_pairs = found.pairs.where(is_new[found.pairs.lefts] & is_new[found.pairs.rights])
    result = decide(found._replace(pairs=new_pairs), min_score, check)
    rows = np.flatnonzero(pick(~is_new, found.numbers, False))
    repeats = result.evidence.repeats - int((result.duplicate_of[rows] != NONE).sum())
    result.duplicate_of[rows], result.scores[rows] = NONE, twins.scores[found.numbers[rows]]
    indexed = pick(twins.ids, found.numbers, None).tolist()
    return replace(result, evidence=result.evidence._replace(repeats=repeats), indexed=indexed)


def find_pairs(
    model: Model,
    columns: list[Column],
    keys: list[pa.Array],
    min_score: float,
    exact: bool,
    decisions: Sequence[Decision] = (),
) -> tuple[Found, Check]:
    """The close pairs, and a function that scores any others."""
    keys = [copies.tidy(key) if key.type == pa.large_string() else key for key in keys]
    distinct = distinct_rows(model, columns, copies.number_rows(keys)[1] if keys else None)
    fields, groups, firsts, numbers = distinct
    rows, decided = joined(fields), locate(list(decisions), distinct, distinct)
    reach = Reach(_NEAREST, thresholds.cosine_floor(min_score), _PROBES, _EXACT_PAIRS)
    earlier = Allowed(groups.searchsorted(groups), np.arange(len(firsts)))
    proposed = Candidates(rows, among_themselves=True).propose(rows, reach, earlier, exact)
    if decisions:
        proposed = unpack_pairs(np.append(pack_pairs(*proposed), pack_pairs(*decided[:2])))

    def check(lefts: Rows, rights: Rows) -> Pairs:
        return decided.applied(verify_rows(model, fields, fields, lefts, rights))

    cuts = range(_BLOCK_PAIRS, len(proposed[0]), _BLOCK_PAIRS)
    scored = map(check, *(np.split(side, cuts) for side in proposed))
    pairs = join_pairs(resolution.worth_keeping(block, min_score) for block in scored)
    return Found(firsts, numbers, pairs), check


def decide(found: Found, min_score: float, check: Check) -> Marked:
    """Settle the groups. This reads no text and no vector, except through `check`."""
    firsts, numbers, count = found.firsts, found.numbers, len(found.firsts)
    copies.warn_of_blanks(numbers == NONE, "texts", "kept, and compared with nothing")
    pairs = resolution.complete(found.pairs, count, min_score, check)
    distinct = resolution.settle(pairs, count, min_score)
    _warn_of_broken(pairs.where(pairs.decisions != 0), distinct.duplicate_of, firsts)
    settled = _spread(distinct, firsts, numbers, check)
    pairs = pairs._replace(lefts=firsts[pairs.lefts], rights=firsts[pairs.rights])
    evidence = Evidence(pairs, len(numbers), int((numbers != NONE).sum()) - count)
    kinds = kind_names(settled.conflicts)
    return Marked(
        settled.duplicate_of, settled.scores, kinds, settled.review_with, min_score, evidence
    )


def _warn_of_broken(said: Pairs, duplicate_of: Rows, firsts: Rows) -> None:
    leaders = np.where(duplicate_of == NONE, np.arange(len(firsts)), duplicate_of)
    is_met, is_no = leaders[said.lefts] == leaders[said.rights], said.decisions == NO
    if len((apart := said.where(~is_met & ~is_no)).lefts):
        rows = firsts[[apart.rights[0], apart.lefts[0]]] + 1
        warn(
            "rows {:,} and {:,} were said to be the same, but other decisions keep them apart. "
            "Such pairs: {:,}.".format(*rows, len(apart.lefts))
        )
    if len((met := said.where(is_met & is_no)).lefts):
        rows = firsts[[met.rights[0], met.lefts[0], leaders[met.lefts[0]]]] + 1
        warn(
            "rows {:,} and {:,} were said to differ, but both lead to row {:,}. Decide on each "
            "against that row. Such pairs: {:,}.".format(*rows, len(met.lefts))
        )


def _spread(distinct: Settled, firsts: Rows, numbers: Rows, check: Check) -> Settled:
    """From the distinct rows to all rows.

    A repeat of a removed row follows it. A repeat of a kept row is its duplicate.
    """
    duplicate_of = pick(pick(firsts, distinct.duplicate_of, NONE), numbers, NONE)
    review_with = pick(pick(firsts, distinct.review_with, NONE), numbers, NONE)
    scores, conflicts = pick(distinct.scores, numbers, np.nan), pick(distinct.conflicts, numbers, 0)
    is_repeat = (numbers != NONE) & (duplicate_of == NONE)
    is_repeat[firsts] = False
    repeated, which = np.unique(numbers[is_repeat], return_inverse=True)
    duplicate_of[is_repeat] = firsts[repeated][which]
    scores[is_repeat] = check(repeated, repeated).scores[which]
    review_with[is_repeat], conflicts[is_repeat] = NONE, 0
    return Settled(duplicate_of, review_with, scores, conflicts)

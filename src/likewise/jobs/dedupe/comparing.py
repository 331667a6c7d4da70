"""Scores pairs of rows, and finds the highest threshold at which each may merge."""

from functools import cached_property, reduce
from itertools import compress

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies, thresholds
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import as_one
from likewise.collection.pairs import Pairs, verify
from likewise.jobs.dedupe.close_pairs import NEVER, ClosePairs, unrelated
from likewise.jobs.dedupe.sides import Rules, Side
from likewise.sameness import surface
from likewise.sameness.documents import Documents, Kind
from likewise.sameness.judge import Costs, costs_of
from likewise.scoring.model import Model
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import Rows

# One letter that costs more of the score than this has made another word, as in "cython".
_LOWEST_SLIP = 3.0
# The aligner takes a little off for "can" in place of "do". Where that is all, and the weight of
# the unshared words is that of one synonym at most, so much of the score is given back.
_ALLOWANCE, _ONE_SYNONYM = 0.3, 0.5
_BLOCK_JUDGED = 8_192
_ROUNDING = 1e-4  # So that a cost of 0.3 is met at 4.2, whatever float32 makes of either.


def _verify_column(
    model: Model, left: Embedded, right: Embedded, lefts: Rows, rights: Rows
) -> Pairs:
    """Score one column of some rows. Cells that are empty in both rows agree."""
    pairs = verify(model, left, right, lefts, rights)
    zeros = np.flatnonzero(pairs.scores == 0)
    ours, theirs = (
        pc.utf8_trim_whitespace(side.texts.take(rows[zeros]))
        for side, rows in ((left, lefts), (right, rights))
    )
    agreeing = zeros[copies.are_equal(ours, theirs)]
    pairs.scores[agreeing] = pairs.closeness[agreeing] = 5
    return pairs


def _least_alike(one: Pairs, other: Pairs) -> Pairs:
    """Rows are only as close as their least alike column."""
    return one._replace(
        scores=np.minimum(one.scores, other.scores),
        conflicts=one.conflicts | other.conflicts,
        differences=np.maximum(one.differences, other.differences),
        closeness=np.minimum(one.closeness, other.closeness),
    )


class Comparer:
    """Compares rows of `left` with rows of `right`, which may be the same side."""

    def __init__(self, rules: Rules, left: Side, right: Side, groups: Rows | None = None) -> None:
        self.rules, self.left, self.right = rules, left, right
        self.documents = Documents(left.joined, None if right is left else right.joined, groups)
        self._costs: dict[bool, dict[int, float]] = {False: {}, True: {}}  # Rough ones apart.

    def score(self, lefts: Rows, rights: Rows) -> ClosePairs:
        """Each pair's score, and a limit that `judge` can only lower."""
        pairs = unrelated(lefts, rights)
        short = np.flatnonzero(~(self.left.is_long[lefts] | self.right.is_long[rights]))
        pairs.put(short, self._score_short(lefts[short], rights[short]))
        self._compare_passages(pairs)
        return pairs

    def judge(self, lefts: Rows, rights: Rows, min_score: float) -> NDArray[np.float32]:
        """The limit that the differences of short rows set, whatever their scores.

        It is 5 if all are harmless. One that is below `min_score` may be given too high.
        """
        if self.left is self.right:
            lefts, rights = np.maximum(lefts, rights), np.minimum(lefts, rights)
        roughly = min_score >= self.rules.default
        known, keys = self._costs[roughly], pack_pairs(lefts, rights).tolist()
        new = np.array([key not in known for key in keys], np.bool_)
        costs = self._costs_of(lefts[new], rights[new], roughly).costs
        known.update(zip(compress(keys, new), costs.tolist(), strict=True))
        return self._limits(np.array([known[key] for key in keys], np.float32))

    def _limits(self, costs: NDArray[np.float32]) -> NDArray[np.float32]:
        lowered = np.maximum(self.rules.default - costs + _ROUNDING, NEVER)
        return np.where(costs > 0, lowered, 5).astype(np.float32)

    def _score_short(self, lefts: Rows, rights: Rows) -> ClosePairs:
        columns = [
            _verify_column(self.rules.model, ours, theirs, lefts, rights)
            for ours, theirs in zip(self.left.embedded, self.right.embedded, strict=True)
        ]
        found = reduce(_least_alike, columns)
        pairs = unrelated(lefts, rights)._replace(
            scores=found.scores,
            conflicts=found.conflicts,
            differences=found.differences,
            closeness=found.closeness if len(columns) == 1 else self._but_for_blanks(columns),
            limits=np.where(found.conflicts, NEVER, found.scores).astype(np.float32),
            is_judged=found.conflicts != 0,
        )
        if self.rules.has_own_scale:
            default = self.rules.default
            is_near = (pairs.limits >= default - _ALLOWANCE) & (pairs.limits < default)
            pairs.limits[is_near & (pairs.differences <= _ONE_SYNONYM)] = default
        self._raise_respellings(pairs)
        return pairs

    def _but_for_blanks(self, columns: list[Pairs]) -> NDArray[np.float32]:
        """How close rows are in the columns that both fill. That flags them, but merges none."""
        closeness = np.full(len(columns[0].lefts), np.inf, np.float32)
        for pairs, ours, theirs in zip(columns, *self._are_filled, strict=True):
            is_filled = ours[pairs.lefts] & theirs[pairs.rights]
            closeness[is_filled] = np.minimum(closeness, pairs.closeness)[is_filled]
        return np.nan_to_num(closeness, posinf=0)

    @cached_property
    def _are_filled(self) -> list[list[NDArray[np.bool_]]]:
        sides = self.left.embedded, self.right.embedded
        return [[copies.is_readable(field.vectors) for field in side] for side in sides]

    def _raise_respellings(self, pairs: ClosePairs) -> None:
        """The same words merge at the default threshold, even if markup or a slip hides that."""
        left, right, default = self.left, self.right, self.rules.default
        is_alike = left.letter_keys[pairs.lefts] == right.letter_keys[pairs.rights]
        near = np.flatnonzero(pairs.limits >= _LOWEST_SLIP)
        is_alike[near] |= surface.are_one_slip_apart(
            left.joined, right.joined, pairs.lefts[near], pairs.rights[near]
        )
        places = np.flatnonzero(is_alike & (pairs.limits < default))
        places = places[
            self._costs_of(pairs.lefts[places], pairs.rights[places], roughly=True).is_respelling
        ]
        pairs.limits[places], pairs.conflicts[places], pairs.is_judged[places] = default, 0, True
        pairs.closeness[places] = np.maximum(pairs.closeness[places], default)

    def _costs_of(self, lefts: Rows, rights: Rows, roughly: bool) -> Costs:
        """Rows must be the same both whole and cleaned, unless they are respellings when whole."""
        ours, theirs = self.left.texts, self.right.texts
        found = self._dearest(ours.complete, theirs.complete, lefts, rights, roughly)
        if ours.has_wholes or theirs.has_wholes:
            rest = np.flatnonzero(np.isfinite(found.costs) & ~found.is_respelling)
            cleaned = self._dearest(ours.fields, theirs.fields, lefts[rest], rights[rest], roughly)
            found.costs[rest] = np.maximum(found.costs[rest], cleaned.costs)
        return found

    def _dearest(
        self, ours: list[Column], theirs: list[Column], lefts: Rows, rights: Rows, roughly: bool
    ) -> Costs:
        """A pair costs what its dearest column does."""
        found = Costs(np.zeros(len(lefts), np.float32), np.ones(len(lefts), np.bool_))
        for start in range(0, len(lefts), _BLOCK_JUDGED):
            block = np.arange(start, min(start + _BLOCK_JUDGED, len(lefts)))
            for left, right in zip(ours, theirs, strict=True):
                block = block[np.isfinite(found.costs[block])]
                part = costs_of(
                    left.take(lefts[block]), right.take(rights[block]), self.rules.usage, roughly
                )
                found.costs[block] = np.maximum(found.costs[block], part.costs)
                found.is_respelling[block] &= part.is_respelling
        return found

    def _compare_passages(self, pairs: ClosePairs) -> None:
        """Long rows are decided by their passages. Middling ones may merge by either route."""
        verdicts, rules = self.documents.judge(pairs.lefts, pairs.rights), self.rules
        is_long = self.left.is_long[pairs.lefts] | self.right.is_long[pairs.rights]
        merges = verdicts.merges(rules.loose)
        # Middling rows with the same words are for the closer look.
        merges &= is_long | (verdicts.kinds != Kind.REFORMATTED)
        if self.left.texts.has_wholes or self.right.texts.has_wholes:
            places = np.flatnonzero(merges)
            whole = self._whole_documents.judge(pairs.lefts[places], pairs.rights[places])
            merges[places] = whole.merges(rules.loose) & (
                whole.fuller * verdicts.fuller[places] >= 0
            )
            verdicts.fuller[places] = np.where(whole.fuller, whole.fuller, verdicts.fuller[places])
        places = np.flatnonzero(is_long | merges)
        scores = verdicts.scores[places]
        pairs.scores[places] = pairs.closeness[places] = scores
        pairs.conflicts[places], pairs.is_judged[places], pairs.by_passages[places] = 0, True, True
        pairs.limits[places] = np.where(merges[places], np.maximum(scores, rules.default), NEVER)
        pairs.fuller[merges] = verdicts.fuller[merges] * rules.keeps_fuller
        # An edited copy is always worth a look.
        edited = places[verdicts.kinds[places] == Kind.EDITED]
        pairs.closeness[edited] += thresholds.REVIEW_MARGIN

    @cached_property
    def _whole_documents(self) -> Documents:
        ours, theirs = (as_one(side.texts.complete) for side in (self.left, self.right))
        return Documents(ours, None if self.right is self.left else theirs)

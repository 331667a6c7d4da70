"""Finds the pairs of rows that are worth a score, for any threshold."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.candidates.nearest import Allowed, are_highest
from likewise.collection.candidates.search import (
    Candidates,
    Proposals,
    Reach,
    pack_pairs,
    unpack_pairs,
)
from likewise.collection.decisions import Decided
from likewise.collection.fields import joined
from likewise.collection.pairs import pick
from likewise.collection.passages.sizes import byte_sizes
from likewise.jobs.dedupe.close_pairs import ClosePairs, join_close
from likewise.jobs.dedupe.comparing import Comparer
from likewise.jobs.dedupe.sides import blanked
from likewise.native.threads import in_blocks
from likewise.sameness import surface
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

# `python -m benchmarks.jobs recall` shows the recall that these give.
_NEAREST, _NEAREST_IF_LOOSE = 8, 16
_PROBES = 1  # A duplicate is so near that it lies in one of the nearest lists.
# With the bundled model, a pair needs so much more cosine than `cosine_floor` asks, by the bytes of
# its longer text: in a short one, a single word is much of the vector. Chosen on
# BANKING77 and 100,000 mixed sentences, where it halves the scores and loses hardly a merge.
_BYTES, _NARROWING = (32, 48), np.array([0.05, 0.15, 0.22], np.float32)
_BLOCK_PAIRS, _BLOCK_ROWS = 1 << 20, 1 << 14


class Proposer:
    """The close pairs among the rows of one side, the later row on the left.

    What it gives for a threshold does not depend on what it was asked before. So a page that tries
    many thresholds shows what a run at each would do, and no pair is scored twice.
    """

    def __init__(self, comparer: Comparer, groups: Rows, decided: Decided, exact: bool) -> None:
        """`groups` are in ascending order. Only rows of one group are compared."""
        self._comparer, self._groups, self._decided, self._exact = comparer, groups, decided, exact
        self._searches: dict[float, _Search] = {}

    def close_pairs(self, min_score: float) -> ClosePairs:
        """Those that merge at this threshold, or come near enough to be reviewed."""
        floor = thresholds.search_floor(min_score)
        if floor not in self._searches:
            self._searches[floor] = self._search(floor)
        return self._searches[floor].close_pairs(min_score)

    def score(self, lefts: Rows, rights: Rows) -> ClosePairs:
        """Any pairs, with the decisions on them."""
        is_turned = lefts < rights
        pairs = self._comparer.score(np.maximum(lefts, rights), np.minimum(lefts, rights))
        return self._decided.applied(pairs).turned(is_turned)  # type: ignore[arg-type, attr-defined]

    def judge(self, lefts: Rows, rights: Rows, min_score: float) -> NDArray[np.float32]:
        return self._comparer.judge(lefts, rights, min_score)

    def _search(self, floor: float) -> "_Search":
        side, rules = self._comparer.left, self._comparer.rules
        firsts = self._groups.searchsorted(self._groups)
        earlier = Allowed(firsts, np.where(side.is_long, firsts, np.arange(len(firsts))))
        nearest = _NEAREST_IF_LOOSE if rules.loose else _NEAREST
        reach = Reach(nearest, floor, _PROBES)
        near = self._candidates.near(self._candidates.embedded, reach, earlier, self._exact)
        lefts, rights, cosines = near.where(~side.is_long[near.rights])
        if isinstance(rules.model.scorer, AligningScorer) and len(side.embedded) == 1:
            cosines = _narrowed(side.joined, Proposals(lefts, rights, cosines))
        packed = pack_pairs(lefts, rights)
        places = packed.searchsorted(self._certain)
        is_new = np.ones(len(packed), np.bool_)
        is_new[places[pick(packed, places, NONE) == self._certain]] = False
        lefts, rights = (
            np.append(certain, own[is_new])
            for certain, own in zip(unpack_pairs(self._certain), (lefts, rights), strict=True)
        )
        cosines = np.append(np.full(len(self._certain), np.inf, np.float32), cosines[is_new])
        return _Search(self, Proposals(lefts, rights, cosines))

    @cached_property
    def _candidates(self) -> Candidates:
        side = self._comparer.left
        texts, vectors = joined(side.embedded)
        return Candidates(Embedded(blanked(texts, side.is_long), vectors))

    @cached_property
    def _certain(self) -> Rows:
        """Packed pairs that need no cosine: decided ones, documents, and equal letters."""
        keys, groups = self._comparer.left.letter_keys, self._groups
        order = np.lexsort((keys, groups)) if groups.any() else np.argsort(keys, kind="stable")
        is_first = (np.diff(keys[order], prepend=0) != 0) | (
            np.diff(groups[order], prepend=-1) != 0
        )
        later = np.flatnonzero(~is_first)
        firsts = np.flatnonzero(is_first)[np.cumsum(is_first)[later] - 1]
        packed = [
            pack_pairs(order[later], order[firsts]),
            pack_pairs(order[later], order[later - 1]),
            pack_pairs(self._decided.lefts, self._decided.rights),
            pack_pairs(*self._comparer.documents.propose()),
        ]
        return np.unique(np.concatenate(packed))


def _narrowed(texts: Column, near: Proposals) -> NDArray[np.float32]:
    """The cosines, each less what its pair needs more."""
    cosines, kinds = (
        near.cosines.copy(),
        np.searchsorted(_BYTES, byte_sizes(texts)).astype(np.uint8),
    )

    def narrow_block(start: int, stop: int) -> None:
        pairs = slice(*near.lefts.searchsorted([start, stop]))
        lefts, rights, own = near.lefts[pairs], near.rights[pairs], near.cosines[pairs]
        sizes = np.maximum(kinds[lefts], kinds[rights])
        # A slip, a short form or an amount in other words can leave a copy's cosine low.
        is_spared = are_highest(lefts, own, 1) & (sizes < len(_BYTES))
        is_spared |= surface.are_one_slip_apart(texts, texts, lefts, rights)
        cosines[pairs] -= _NARROWING[sizes] * ~is_spared

    in_blocks(narrow_block, len(texts), _BLOCK_ROWS)
    return cosines


class _Search:
    """Proposed pairs, which are scored once a threshold is low enough for their cosines."""

    def __init__(self, proposer: Proposer, proposed: Proposals) -> None:
        self._proposer, self._waiting = proposer, proposed
        self._scored, self._cosines = join_close([]), np.empty(0, np.float32)

    def close_pairs(self, min_score: float) -> ClosePairs:
        floor = thresholds.cosine_floor(min_score)
        is_due = self._waiting.cosines >= floor
        if is_due.any():
            lefts, rights, cosines = self._waiting.where(is_due)
            self._waiting = self._waiting.where(~is_due)
            parts = (slice(at, at + _BLOCK_PAIRS) for at in range(0, len(lefts), _BLOCK_PAIRS))
            blocks = (self._proposer.score(lefts[part], rights[part]) for part in parts)
            self._scored = join_close([self._scored, *blocks])
            self._cosines = np.append(self._cosines, cosines)
        return self._scored.where((self._cosines >= floor) & is_close(self._scored, min_score))


def is_close(pairs: ClosePairs, min_score: float) -> NDArray[np.bool_]:
    is_near = pairs.closeness >= np.float32(min_score - thresholds.REVIEW_MARGIN)
    return is_near | (pairs.limits >= min_score) | (pairs.decisions != 0)

"""The queries and the candidates of one `match`, and the steps from them to scored shortlists."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import Allowed, cosines_of
from likewise.collection.candidates.search import (
    Candidates,
    Proposals,
    Reach,
    pack_pairs,
    unpack_pairs,
)
from likewise.collection.contrast import contrast_of
from likewise.collection.decisions import Decision, locate
from likewise.collection.fields import distinct_rows, joined
from likewise.collection.pairs import NO, YES
from likewise.collection.ranking import (
    SHORTLIST,
    Shortlists,
    depth_among,
    reach_for,
    with_merits,
    worth_scoring,
)
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows


class Facing:
    """Two sides, embedded. In all its pairs, a number stands for one of a side's distinct rows."""

    def __init__(
        self,
        model: Model,
        sides: list[list[Column]],
        groups: Sequence[Rows | None],
        decisions: list[Decision],
        top_k: int,
        exact: bool,
    ) -> None:
        self.model, self._exact = model, exact
        all_scored = 2 * len(sides[1][0]) <= SHORTLIST * len(sides[0][0])
        self.left = distinct_rows(model, sides[0], groups[0], all_scored)
        self.right = distinct_rows(model, sides[1], groups[1], all_scored)
        copies.warn_of_blanks(self.left.numbers == NONE, "queries", "left unmatched")
        copies.warn_of_blanks(self.right.numbers == NONE, "candidates", "left out of the search")
        self.decided = locate(decisions, self.left, self.right, most_yeses=top_k)
        self.queries, self.candidates = joined(self.left.fields), joined(self.right.fields)
        self._contrast = contrast_of(self.candidates)

    def has_yes(self) -> NDArray[np.bool_]:
        """For each row of the queries, whether a person has chosen a candidate for it."""
        return np.isin(self.left.numbers, self.decided.lefts[self.decided.decisions == YES])

    def shortlists(self, depth: int, among: tuple[Rows, Rows] | None = None) -> Shortlists:
        """Enough scored pairs for `depth` ranks. `among` are some queries and some candidates."""
        depth = depth_among(len(self.right.firsts if among is None else among[1]), depth)
        near = self.near(reach_for(depth), among)
        likeness = self.likeness(near)
        chosen = worth_scoring(near, likeness, depth) | self._said(near, YES)
        return self.scored(near.where(chosen), likeness[chosen]).in_order()

    def near(self, reach: Reach, among: tuple[Rows, Rows] | None = None) -> Proposals:
        """The likely pairs: with those that a person has said yes to, and without their noes."""
        queries, candidates = self.queries, self.candidates
        own, theirs = self.left.groups, self.right.groups
        if among is not None:
            queries, candidates = queries.take(among[0]), candidates.take(among[1])
            own, theirs = own[among[0]], theirs[among[1]]
        allowed = Allowed(theirs.searchsorted(own), theirs.searchsorted(own, "right"))
        # Each no takes a candidate away, so one more is looked at.
        noes = np.bincount(self.decided.lefts[self.decided.decisions == NO]).max(initial=0)
        reach = reach._replace(nearest=reach.nearest + int(noes))
        near = Candidates(candidates).near(queries, reach, allowed, self._exact)
        if among is not None:
            near = Proposals(among[0][near.lefts], among[1][near.rights], near.cosines)
        elif len(self.decided.lefts):
            said = pack_pairs(self.decided.lefts, self.decided.rights)
            lefts, rights = unpack_pairs(np.append(pack_pairs(near.lefts, near.rights), said))
            cosines = cosines_of(queries.vectors, candidates.vectors, lefts, rights)
            near = Proposals(lefts, rights, cosines)
        is_refused = self._said(near, NO)
        return near.where(~is_refused) if is_refused.any() else near

    def likeness(self, near: Proposals) -> NDArray[np.float32]:
        return self._contrast.likeness(self.queries, self.candidates, near.lefts, near.rights)

    def scored(self, near: Proposals, likeness: NDArray[np.float32]) -> Shortlists:
        fields = self.left.fields, self.right.fields
        return with_merits(self.model, *fields, near, likeness, confirmed=self._said(near, YES))

    def _said(self, near: Proposals, decision: int) -> NDArray[np.bool_]:
        if not (len(self.decided.lefts) or len(self.decided.unanswered)):
            return np.zeros(len(near.lefts), bool)
        return self.decided.of(near.lefts, near.rights) == decision

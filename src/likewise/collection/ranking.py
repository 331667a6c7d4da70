"""The one ranking of `match`, `search`, `related` and an index. See docs/internals/ranking.md.

A candidate's merit is its pair's score, plus what `Contrast` finds that it shares with the query.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import are_highest
from likewise.collection.candidates.search import Proposals, Reach
from likewise.collection.pairs import pick
from likewise.collection.row_scores import score_rows
from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.scoring.scorer import Embedded
from likewise.text.rows import NONE, Rows

# For the first ranks, a query looks at so many candidates by their cosine and their rare words.
_NEAREST, _BY_WORDS = 24, 8
# Of those, it scores as many as it needs ranks and _SPARE more, by the rest of their merit; and
# _SPARE by their cosine, as the likeliest to reach a threshold. Scoring all is no more accurate.
_SPARE = 4
# Among so few candidates, every pair is scored.
SHORTLIST = 32
# A query's best candidate may be far from it, so it meets more rows than a search for duplicates.
_PROBES = 16
# Added to a merit. The first two outweigh all that comes after them; the last breaks a tie.
_CONFIRMED, _SAME_SCORE, _SAME_SPELLING = 1_000, 200, 1
_SAME_COSINE = 0.9999  # Of texts that may be equal.
_MISSING = (NONE, np.nan, np.nan, 0, False)


class Ranking(NamedTuple):
    """A row for each query and a column for each rank: NONE and NaN where there are too few."""

    indices: Rows
    merits: NDArray[np.float32]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]
    confirmed: NDArray[np.bool_]  # A person has said yes to the pair.

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self

    def of_rows(self, rows: Rows) -> "Ranking":
        """These rows, of which any may be NONE."""
        return Ranking(*(pick(a, rows, x) for a, x in zip(self.arrays, _MISSING, strict=True)))

    def of_ranks(self, ranks: Rows) -> "Ranking":
        """For each row its own ranks."""
        return Ranking(*(np.take_along_axis(array, ranks, axis=1) for array in self.arrays))


class Places(NamedTuple):
    """Distinct text `i` stands at the positions `rows[starts[i] : starts[i + 1]]`."""

    rows: Rows
    starts: Rows


class Shortlists(NamedTuple):
    """Scored pairs of a query and a candidate: query by query, the highest merit first."""

    lefts: Rows
    rights: Rows
    merits: NDArray[np.float32]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]
    confirmed: NDArray[np.bool_]

    def where(self, chosen: NDArray[Any]) -> "Shortlists":
        return Shortlists._make(array[chosen] for array in self)

    def in_order(self) -> "Shortlists":
        """Ties keep their order. One sort of packed keys is many times faster than `lexsort`."""
        bits = self.merits.astype(np.float32).view(np.int32).astype(np.int64)
        rising = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)  # In the order of the floats.
        return self.where(np.argsort((self.lefts << 32) - rising, kind="stable"))

    def reach(self, min_score: float) -> NDArray[np.bool_]:
        """Which pairs may be a match."""
        return (self.scores >= min_score) | self.confirmed

    def ranking(
        self, queries: int, depth: int, min_score: float = 0, places: Places | None = None
    ) -> Ranking:
        """Those that reach `min_score` come first. Each of a text's `places` takes a rank."""
        order = np.argsort(2 * self.lefts + ~self.reach(min_score), kind="stable")
        order = order[count_within(self.lefts) < depth]
        rows = self.rights[order]
        if places is not None:
            order = order.repeat(np.minimum(places.starts[rows + 1] - places.starts[rows], depth))
            rows = places.rows[places.starts[self.rights[order]] + count_within(order)]
        ranks = count_within(self.lefts[order])
        order, rows, ranks = (array[ranks < depth] for array in (order, rows, ranks))
        found = empty_ranking(queries, depth)
        self.where(order)._replace(rights=rows).enter(found, ranks)
        return found

    def enter(self, ranking: Ranking, ranks: Rows | int) -> None:
        """Write each pair into its query's row."""
        for table, values in zip(ranking.arrays, self[1:], strict=True):
            table[self.lefts, ranks] = values


def join_shortlists(parts: Sequence[Shortlists]) -> Shortlists:
    return Shortlists._make(map(np.concatenate, zip(*parts, strict=True)))


def places_of(numbers: Rows) -> Places:
    """`numbers` says which distinct text each row is, or NONE."""
    starts = np.cumsum(np.bincount(numbers + 1, minlength=1))
    return Places(np.argsort(numbers, kind="stable"), starts)


def check_top_k(top_k: object) -> int:
    if isinstance(top_k, bool) or not isinstance(top_k, Integral) or int(top_k) < 1:
        raise InputError(f"top_k is {top_k!r}. Give a whole number, 1 or more.")
    return int(top_k)


def depth_among(candidates: int, ranks: int) -> int:
    """The ranks to work out, where so many are wanted."""
    return max(ranks, SHORTLIST) if candidates <= SHORTLIST else ranks


def reach_for(depth: int) -> Reach:
    """How far to look for so many ranks."""
    nearest = max(_NEAREST, min(2 * depth, depth + _NEAREST))
    return Reach(nearest, probes=_PROBES, by_words=max(_BY_WORDS, min(depth, SHORTLIST)))


def empty_ranking(queries: int, depth: int) -> Ranking:
    kinds = zip(_MISSING, ("i8", "f4", "f4", "u1", "?"), strict=True)
    return Ranking(*(np.full((queries, depth), missing, kind) for missing, kind in kinds))


def worth_scoring(near: Proposals, likeness: NDArray[np.float32], depth: int) -> NDArray[np.bool_]:
    """The pairs that may be among their query's first `depth`, or be its highest score."""
    by_likeness = are_highest(near.lefts, likeness, depth + _SPARE)
    by_cosine = are_highest(near.lefts, near.cosines, _SPARE)
    return by_likeness | by_cosine | (near.cosines >= _SAME_COSINE)


def with_merits(
    model: Model,
    queries: Sequence[Embedded],
    candidates: Sequence[Embedded],
    near: Proposals,
    likeness: NDArray[np.float32],
    confirmed: NDArray[np.bool_] | None = None,
) -> Shortlists:
    """Score pairs of rows of one or more columns. They are left in the order given.

    The highest merit goes to a pair that a person has `confirmed`, and the next to equal texts.
    """
    lefts, rights, _ = near
    confirmed = np.zeros(len(lefts), bool) if confirmed is None else confirmed
    scores, conflicts = score_rows(model, queries, candidates, lefts, rights)
    merits = scores + likeness
    if len(tops := np.flatnonzero(scores == 5)):
        is_twin = np.ones(len(tops), bool)
        for own, other in zip(queries, candidates, strict=True):
            is_twin &= copies.are_equal(own.texts.take(lefts[tops]), other.texts.take(rights[tops]))
        merits[tops] += _SAME_SCORE + _SAME_SPELLING * is_twin
    merits[confirmed] += _CONFIRMED
    return Shortlists(lefts, rights, merits, scores, conflicts, confirmed)


def count_within(runs: Rows) -> Rows:
    """0, 1, 2 and so on, anew for each run of equal values."""
    positions = np.arange(len(runs))
    is_first = np.ones(len(runs), bool)
    is_first[1:] = runs[1:] != runs[:-1]
    return positions - np.maximum.accumulate(positions * is_first)

"""Turns scored shortlists into matches, at any minimum score."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.pairs import pick
from likewise.collection.ranking import Ranking, Shortlists, count_within, places_of
from likewise.jobs.match.joining import Joining
from likewise.scoring.results import Result, kind_names
from likewise.text.rows import NONE, Rows


@dataclass(frozen=True, eq=False)
class Ranked(Result):
    """A row for each query and a column for each rank. As a table, a row for each of both."""

    indices: NDArray[np.int64]  # The candidate's position; -1 for no match.
    # Also of a candidate that fell short of the minimum. NaN where there was none.
    scores: NDArray[np.float32]
    runner_up_scores: NDArray[np.float32]  # Of the next rank.
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    # For each query: its match may well be wrong, by its score and its lead over the runner-up.
    close_calls: NDArray[np.bool_]
    ranking: Ranking = field(repr=False)
    choice: "Choice" = field(repr=False)  # Gives the result at any other minimum score.

    def _columns(self) -> dict[str, NDArray[Any]]:
        queries, ranks = np.indices(self.indices.shape)
        columns: dict[str, Any] = {
            "query_index": queries,
            "match_index": self.indices,
            "rank": ranks + 1,
            "score": self.scores,
            "runner_up_score": self.runner_up_scores,
            "conflicts": self.conflicts,
        }
        return {name: array.reshape(-1) for name, array in columns.items()}


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice:
    """All that was scored. No threshold had a say in it, so any can be tried afterwards."""

    shortlists: Shortlists
    # For each row of the queries, and of the candidates: its number in the shortlists, or NONE.
    queries: Rows
    candidates: Rows
    groups: Sequence[Rows | None] = (None, None)  # Likewise, where only equal ones may match.
    top_k: int = 1
    joining: Joining | None = None  # It may score further pairs for another threshold.
    sure: bool = False

    @property
    def one_to_one(self) -> bool:
        return self.joining is not None

    def at(self, min_score: float) -> Ranked:
        """A match is the best of the candidates that reach the minimum."""
        lists, places = self.shortlists, places_of(self.candidates)
        count = int(self.queries.max(initial=NONE)) + 1
        is_outranked = np.zeros(count, bool)
        if self.joining is not None:
            ranking = self.joining.at(min_score)
        else:
            ranking = lists.ranking(count, self.top_k + 1, min_score, places)
            is_outranked[
                lists.lefts[(count_within(lists.lefts) == 0) & ~lists.reach(min_score)]
            ] = True
        ranking = ranking.of_rows(self.queries)
        # The last rank serves only as the runner-up of the one before.
        is_match = ((ranking.scores >= min_score) | ranking.confirmed)[:, :-1]
        is_doubtful = _has_small_lead(ranking, self.candidates) | pick(
            is_outranked, self.queries, False
        )
        is_close = is_doubtful & is_match[:, 0]
        is_match &= ~(is_close & self.sure)[:, None]
        return Ranked(
            indices=np.where(is_match, ranking.indices[:, :-1], NONE),
            scores=ranking.scores[:, :-1].copy(),
            runner_up_scores=ranking.scores[:, 1:].copy(),
            conflicts=kind_names(ranking.conflicts[:, :-1] * is_match),
            close_calls=is_close,
            ranking=ranking,
            choice=self,
        )


def _has_small_lead(ranking: Ranking, numbers: Rows) -> NDArray[np.bool_]:
    """`numbers` is equal for equal candidates. A copy of the match is no rival to it."""
    (best, second), rivals = ranking.scores[:, :2].T, pick(numbers, ranking.indices[:, :2], NONE)
    lead = np.where(rivals[:, 0] == rivals[:, 1], thresholds.LEAD, best - np.nan_to_num(second))
    is_close = (lead < np.float32(thresholds.LEAD)) | (best + lead < thresholds.SURE)
    return is_close & (best < 5) & ~ranking.confirmed[:, 0]

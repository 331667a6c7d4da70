"""The best candidates for each query."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model import Model
from likewise.scoring.results import Result, kind_names
from likewise.tasks import copies, thresholds
from likewise.tasks.candidates.nearest import NONE
from likewise.tasks.candidates.search import Candidates
from likewise.tasks.pairs import pick
from likewise.tasks.ranking import Ranking, check_top_k, places_of
from likewise.tasks.ranking import rank as rank_embedded
from likewise.text.columns import Column, as_column


@dataclass(frozen=True, slots=True, eq=False)
class Matches(Result):
    """A row for each query and a column for each rank. As a table, a row for each of both."""

    indices: NDArray[np.int64]  # The candidate's position; -1 for no match.
    # Also of a candidate that fell short of the minimum. NaN where there was none.
    scores: NDArray[np.float32]
    runner_up_scores: NDArray[np.float32]  # Of the next rank.
    conflicts: NDArray[np.object_]  # Their kinds, as text.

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


def match(
    queries: Iterable[Any],
    candidates: Iterable[Any],
    top_k: int = 1,
    min_score: float = 0,
    *,
    exact: bool = False,
    model: ModelChoice = None,
) -> Matches:
    """For each query, the `top_k` best candidates that score at least `min_score`.

    `exact` takes candidates from every pair's cosine, however many there are.
    """
    top_k, min_score = check_top_k(top_k), thresholds.check_min_score(min_score)
    ranking = rank(as_model(model), as_column(queries), as_column(candidates), top_k + 1, exact)
    return matches(ranking, min_score)


def rank(model: Model, queries: Column, candidates: Column, depth: int, exact: bool) -> Ranking:
    embedded, _, numbers = copies.distinct_texts(model, queries)
    copies.warn_of_blanks(numbers == NONE, "queries", "left unmatched")
    offered, _, places = copies.distinct_texts(model, candidates)
    copies.warn_of_blanks(places == NONE, "candidates", "left out of the search")
    ranking = rank_embedded(model, embedded, Candidates(offered), places_of(places), depth, exact)
    return Ranking(
        pick(ranking.indices, numbers, NONE),
        pick(ranking.scores, numbers, np.nan),
        pick(ranking.conflicts, numbers, 0),
    )


def matches(ranking: Ranking, min_score: float) -> Matches:
    """The last rank serves only as the runner-up of the one before."""
    is_match = ranking.scores[:, :-1] >= min_score
    return Matches(
        np.where(is_match, ranking.indices[:, :-1], NONE),
        ranking.scores[:, :-1].copy(),
        ranking.scores[:, 1:].copy(),
        kind_names(ranking.conflicts[:, :-1] * is_match),
    )

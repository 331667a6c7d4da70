"""The best candidates for each query."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies, thresholds
from likewise.collection.candidates.nearest import Allowed
from likewise.collection.candidates.search import Candidates
from likewise.collection.decisions import Decision, locate
from likewise.collection.fields import as_columns, as_keys, distinct_rows, joined, verify_rows
from likewise.collection.labels import as_labels
from likewise.collection.pairs import NO, YES, Pairs, pick
from likewise.collection.ranking import SHORTLIST, Ranking, places_of, rank
from likewise.errors import warn
from likewise.jobs.match.assignment import one_each
from likewise.scoring.model import Model
from likewise.scoring.results import Result, kind_names
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

Sides = tuple[Iterable[Any], Iterable[Any]]  # A column of the queries, and one of the candidates.
_MOST_PHRASINGS = 256  # The ranks that are searched for distinct answers.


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
    withheld: NDArray[np.bool_] = field(repr=False)  # By `sure`, at any minimum score.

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


def find_matches(
    model: Model,
    sides: list[list[Column]],
    *,
    top_k: int = 1,
    min_score: float = 0,
    exact: bool = False,
    one_to_one: bool = False,
    group_by: Sides | None = None,
    answers: Iterable[Any] | None = None,
    sure: bool = False,
    decisions: Sequence[Decision] = (),
) -> Ranked:
    """`sides` are the text columns of the queries, and those of the candidates."""
    search = _Search(model, sides, _groups(group_by, sides), list(decisions), exact)
    if one_to_one:
        ranking = one_each(search.ranking, search.left.numbers, len(sides[1][0]), min_score)
        _warn_of_lost(np.flatnonzero(search.has_yes & ~ranking.confirmed[:, 0]))
    elif answers is not None:
        ranking = _by_answer(search, _entries(answers, sides[1]), top_k + 1)
    else:
        ranking = search.ranking(top_k + 1)
    return matches(ranking, min_score, search.right.numbers, sure)


def _warn_of_lost(queries: Rows) -> None:
    if len(queries):
        warn(
            f"query {queries[0] + 1:,} lacks the candidate that you said yes to, since another "
            f"query has it. Keep one yes for each candidate. Such queries: {len(queries):,}."
        )


def _groups(group_by: Sides | None, sides: list[list[Column]]) -> Sequence[Rows | None]:
    if group_by is None:
        return None, None
    keys = [
        key.to_pylist() if isinstance(key, pa.Array | pa.ChunkedArray) else list(key)
        for key in group_by
    ]
    for columns, own in zip(sides, keys, strict=True):
        as_columns(columns, pa.nulls(len(own)))
    return np.split(as_keys(keys[0] + keys[1]).to_numpy(), [len(keys[0])])


class _Search:
    def __init__(
        self,
        model: Model,
        sides: list[list[Column]],
        groups: Sequence[Rows | None],
        decisions: list[Decision],
        exact: bool,
    ) -> None:
        self._model, self._exact = model, exact
        all_scored = 2 * len(sides[1][0]) <= SHORTLIST * len(sides[0][0])
        self.left, self.right = (
            distinct_rows(model, *x, all_scored) for x in zip(sides, groups, strict=True)
        )
        copies.warn_of_blanks(self.left.numbers == NONE, "queries", "left unmatched")
        copies.warn_of_blanks(self.right.numbers == NONE, "candidates", "left out of the search")
        self._decided = decided = locate(decisions, self.left, self.right)
        self.refused = [side[decided.decisions == NO] for side in decided[:2]]
        self.has_yes = np.isin(self.left.numbers, decided.lefts[decided.decisions == YES])

    def ranking(self, depth: int, asking: Rows | None = None, taken: Rows | None = None) -> Ranking:
        """Of the queries `asking`, or all; among the candidates that are not `taken`."""
        numbers, offered = self.left.numbers, self.right.numbers.copy()
        queries, candidates = joined(self.left.fields), joined(self.right.fields)
        lefts, rights = np.arange(len(queries.vectors)), np.arange(len(candidates.vectors))
        more: tuple[Rows, Rows] | None = self._decided[:2]
        if asking is not None:
            offered[taken], more = NONE, None
            lefts, numbers = np.unique(numbers[asking], return_inverse=True)
            rights = np.unique(offered[offered != NONE])
            offered = np.where(offered == NONE, NONE, rights.searchsorted(offered))
            queries, candidates = queries.take(lefts), candidates.take(rights)

        def check(some: Rows, others: Rows) -> Pairs:
            fields = self.left.fields, self.right.fields
            pairs = verify_rows(self._model, *fields, lefts[some], rights[others], False)
            return self._decided.applied(pairs)._replace(lefts=some, rights=others)

        own, theirs = self.left.groups[lefts], self.right.groups[rights]
        allowed = Allowed(theirs.searchsorted(own), theirs.searchsorted(own, "right"))
        places = places_of(offered)
        found = rank(
            queries, Candidates(candidates), places, depth, check, self._exact, allowed, more
        )
        return found.of_rows(numbers)


def _entries(answers: Iterable[Any], candidates: list[Column]) -> Rows:
    """A number for each candidate's answer. One without an answer is an entry of its own."""
    labels, numbers = as_labels(answers, "answer"), dict[Any, int]()
    as_columns(candidates, pa.nulls(len(labels)))
    found = [row if x is None else numbers.setdefault(x, row) for row, x in enumerate(labels)]
    return np.array(found, np.int64)


def _by_answer(search: _Search, answers: Rows, depth: int) -> Ranking:
    phrasings = int(np.bincount(answers).max(initial=1))
    ranking = search.ranking(max(min(depth * phrasings, _MOST_PHRASINGS), depth))
    found = pick(answers, ranking.indices, NONE)
    for query, candidate in zip(*search.refused, strict=True):  # A no is to the whole entry.
        rows, entries = search.left.numbers == query, answers[search.right.numbers == candidate]
        found[rows] = np.where(
            np.isin(found[rows], entries) & ~ranking.confirmed[rows], NONE, found[rows]
        )
    order = np.argsort(found, axis=1, kind="stable")
    is_first = np.zeros(found.shape, bool)
    is_new = np.diff(np.take_along_axis(found, order, axis=1), axis=1, prepend=NONE) != 0
    np.put_along_axis(is_first, order, is_new, axis=1)
    ranks = np.argsort(~is_first, axis=1, kind="stable")[:, :depth]
    return ranking.of_ranks(np.where(np.take_along_axis(is_first, ranks, axis=1), ranks, NONE))


def close_calls(ranking: Ranking, numbers: Rows) -> NDArray[np.bool_]:
    """`numbers` is equal for equal candidates. A copy of the match is no rival to it."""
    (best, second), rivals = ranking.scores[:, :2].T, pick(numbers, ranking.indices[:, :2], NONE)
    lead = np.where(rivals[:, 0] == rivals[:, 1], thresholds.LEAD, best - np.nan_to_num(second))
    is_close = (lead < np.float32(thresholds.LEAD)) | (best + lead < thresholds.SURE)
    return is_close & (best < 5) & ~ranking.confirmed[:, 0]


def matches(ranking: Ranking, min_score: float, numbers: Rows, sure: bool = False) -> Ranked:
    """The last rank serves only as the runner-up of the one before."""
    is_match = ((ranking.scores >= min_score) | ranking.confirmed)[:, :-1]
    is_doubtful = close_calls(ranking, numbers)
    is_close = is_doubtful & is_match[:, 0]
    is_match &= ~(is_close & sure)[:, None]
    return Ranked(
        np.where(is_match, ranking.indices[:, :-1], NONE),
        ranking.scores[:, :-1].copy(),
        ranking.scores[:, 1:].copy(),
        kind_names(ranking.conflicts[:, :-1] * is_match),
        is_close,
        ranking,
        is_doubtful & sure,
    )

"""Labels as users have them: queries with their right answers, or rows with a group id."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.fields import as_columns
from likewise.collection.labels import as_labels
from likewise.collection.pairs import pick
from likewise.errors import InputError
from likewise.jobs.match.finding import find_matches
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

DEPTHS = (1, 3, 5, 10)


@dataclass(frozen=True, slots=True)
class Retrieval:
    """How well the right answers are found."""

    queries: int
    answerable: int  # The queries that have a right answer.
    recall: dict[int, float]  # For each k, the share of those with one among their top k.
    min_score: float
    answered: int  # The queries that have a candidate that reaches `min_score`,
    precision: float | None  # and how often the first such is right.
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Shortlists(NamedTuple):
    """A row for each query, and a column for each of its best candidates."""

    queries: Column
    candidates: Column
    indices: Rows
    scores: NDArray[np.floating]
    likeness: NDArray[np.floating]  # What the ranking adds to each score.
    is_right: NDArray[np.bool_]
    is_answerable: NDArray[np.bool_]  # For each query.

    def take(self, rows: Rows) -> "Shortlists":
        arrays: Any = self[2:]
        return Shortlists(self.queries.take(rows), self.candidates, *(x[rows] for x in arrays))


def shortlists(
    model: Model, texts: Iterable[Any], answers: Iterable[Any] | None, groups: Iterable[Any] | None
) -> Shortlists:
    """A blank answer or group means that the text has none."""
    if (answers is None) == (groups is None):
        raise InputError("give pairs and their gold; or texts, with either answers or groups.")
    if answers is not None:
        queries, given = as_columns((texts, answers))
        given = copies.tidy(given)
        candidates = given.unique().filter([bool(text) for text in given.unique().to_pylist()])
        wanted, offered = copies.first_equal(given, candidates), np.arange(len(candidates))
    else:
        labels, numbers = as_labels(groups, "group"), {None: NONE}
        wanted = offered = np.array([numbers.setdefault(x, len(numbers) - 1) for x in labels], int)
        queries = candidates = as_columns([texts], pa.nulls(len(labels)))[0]
    is_answerable = pick(np.bincount(offered[offered != NONE]), wanted, 0) > (groups is not None)
    if not is_answerable.any():
        raise InputError("no text has an answer, or shares its group. Check the columns.")
    ranking = find_matches(model, [[queries], [candidates]], top_k=DEPTHS[-1]).ranking
    is_self = (ranking.indices == np.arange(len(queries))[:, None]) & (groups is not None)
    ranking = ranking.of_ranks(np.argsort(is_self, axis=1, kind="stable")[:, :-1])
    is_right = (pick(offered, ranking.indices, NONE) == wanted[:, None]) & is_answerable[:, None]
    likeness = ranking.merits - ranking.scores
    return Shortlists(
        queries, candidates, ranking.indices, ranking.scores, likeness, is_right, is_answerable
    )


def retrieval(found: Shortlists, min_score: float, signature: str) -> Retrieval:
    order = np.argsort(-(found.scores + found.likeness), axis=1, kind="stable")
    is_right = np.take_along_axis(found.is_right, order, axis=1)
    reaches = np.take_along_axis(found.scores, order, axis=1) >= min_score
    is_answered, answers = reaches.any(axis=1), reaches.argmax(axis=1)
    recall = {k: float(is_right[found.is_answerable, :k].any(axis=1).mean()) for k in DEPTHS}
    precision = (
        float(is_right[is_answered, answers[is_answered]].mean()) if is_answered.any() else None
    )
    counts = len(found.indices), int(found.is_answerable.sum())
    return Retrieval(*counts, recall, min_score, int(is_answered.sum()), precision, signature)

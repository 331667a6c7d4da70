"""The new columns that search, dedupe and match write. Rows are numbered from 1."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import NONE, Rows
from likewise.jobs.dedupe.job import Duplicates
from likewise.jobs.index.hits import Hits
from likewise.jobs.match.job import Matches
from likewise.scoring.model import Model
from likewise.tables.columns import add_columns
from likewise.text.columns import Column, as_column


def row_numbers(positions: Rows) -> NDArray[Any]:
    return np.ma.masked_equal(positions + 1, NONE + 1)


def conflict_words(
    model: Model,
    lefts: Sequence[Column],
    rights: Sequence[Column],
    partners: Rows,
    has_conflict: NDArray[np.bool_],
) -> Column:
    """The conflicts of each left row with `partners[row]`, in all columns; null where none."""

    @lru_cache(4_096)
    def words(left: str, right: str) -> list[str]:
        return [str(conflict) for conflict in model.explain(left, right).conflicts]

    rows = np.flatnonzero(has_conflict)
    columns = [
        map(words, left.take(rows).to_pylist(), right.take(partners[rows]).to_pylist())
        for left, right in zip(lefts, rights, strict=True)
    ]
    cells = np.full(len(partners), None)
    cells[rows] = [
        "; ".join(c for found in row for c in found) for row in zip(*columns, strict=True)
    ]
    return pa.array(cells, pa.large_string())


class Marks(NamedTuple):
    """What dedupe found for some rows."""

    duplicate_of: Rows
    review_with: Rows
    scores: NDArray[np.float32]
    has_conflict: NDArray[np.bool_]


def marked_table(
    model: Model,
    table: pa.Table,
    own: Sequence[Column],
    others: Sequence[Column],
    partners: Rows,
    marks: Marks,
    drop: bool,
) -> pa.Table:
    """Every row with dedupe's columns or, with `drop`, the kept rows as they are.

    `own` are the rows' texts. The row that each is to be reviewed with is `partners` of `others`.
    """
    if drop:
        return table.filter(marks.duplicate_of == NONE)
    columns = {
        "duplicate_of": row_numbers(marks.duplicate_of),
        "score": marks.scores,
        "conflicts": conflict_words(model, own, others, partners, marks.has_conflict),
        "review_with": row_numbers(marks.review_with),
    }
    return add_columns(table, columns)


def dedupe_table(
    model: Model, table: pa.Table, fields: Sequence[Column], found: Duplicates, drop: bool
) -> pa.Table:
    if drop:
        return table.filter(found.kept)
    marks = Marks(found.duplicate_of, found.review_with, found.scores, found.conflicts != "")
    partners = np.maximum(found.duplicate_of, found.review_with)
    table = marked_table(model, table, fields, fields, partners, marks, False)
    return (
        table
        if found.indexed is None
        else add_columns(table, {"in_index": id_column(found.indexed)})
    )


def id_column(ids: Sequence[Any]) -> pa.Array:
    """Of numbers if all are, and else of texts."""
    if any(isinstance(id, str) for id in ids):
        return pa.array([None if id is None else str(id) for id in ids], pa.large_string())
    return pa.array(ids, pa.int64())


def _written(matches: Matches) -> NDArray[np.bool_]:
    return (matches.indices != NONE) | (np.arange(matches.indices.shape[1]) == 0)


def with_close_calls(table: pa.Table, matches: Matches) -> pa.Table:
    """`table` is from `match_table`."""
    is_close = matches.close_calls[np.nonzero(_written(matches))[0]]
    return add_columns(
        table, {"close_call": pa.array(["yes"] * len(is_close), pa.large_string(), ~is_close)}
    )


def hit_columns(model: Model, query: str, hits: Hits) -> dict[str, Any]:
    texts, rows = as_column(hits.texts), np.arange(len(hits))
    queries = as_column([query] * len(hits))
    return {
        "row": row_numbers(hits.indices),
        "score": hits.scores,
        "conflicts": conflict_words(model, [queries], [texts], rows, hits.conflicts != ""),
    }


def match_table(
    model: Model,
    queries: pa.Table,
    query_fields: Sequence[Column],
    candidates: pa.Table,
    candidate_fields: Sequence[Column],
    candidate_texts: Column,
    matches: Matches,
) -> pa.Table:
    """A row for each match, and one for each query without any. `candidates` lacks its texts."""
    is_written = _written(matches)
    rows, ranks = np.nonzero(is_written)
    found = matches.indices[is_written]
    taken = pa.array(found, mask=found == NONE)
    has_conflict = matches.conflicts[is_written] != ""
    texts = [column.take(rows) for column in query_fields]
    columns = [
        ("match_row", row_numbers(found)),
        ("match_text", candidate_texts.take(taken)),
        ("rank", ranks + 1),
        ("score", matches.scores[is_written]),
        ("runner_up_score", matches.runner_up_scores[is_written]),
        ("conflicts", conflict_words(model, texts, candidate_fields, found, has_conflict)),
    ]
    others = zip(candidates.column_names, candidates.columns, strict=True)
    columns += [(f"match_{name}", column.take(taken)) for name, column in others]
    return add_columns(queries.take(rows), columns)

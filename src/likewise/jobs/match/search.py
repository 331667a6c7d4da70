"""`likewise.search`."""

from dataclasses import dataclass, field, fields
from typing import Any, Unpack

import numpy as np

from likewise.collection import thresholds
from likewise.errors import InputError
from likewise.jobs.index.as_input import index_rows, is_index, open_index, refuse_columns
from likewise.jobs.index.hits import Hits
from likewise.jobs.index.index import Index, entries_at
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, TableOptions, TextsOrTable
from likewise.running.request import Request
from likewise.running.result import JobResult
from likewise.running.wording import conflict_words, counted, row_numbers
from likewise.tables.writing import check_output
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows


@dataclass(frozen=True, eq=False, kw_only=True)
class Found(Hits, JobResult):
    """The rows that are closest to a query, best first."""

    query: str = field(repr=False)  # As it was compared.
    compared: Column = field(repr=False)  # The hits' texts, likewise.
    min_score: float = field(repr=False)
    rows: list[int] = field(repr=False)  # Of `given`, which has only the hits of an index.

    def summary(self) -> str:
        if not len(self):
            return f"No row of {self.given.name} scores {self.min_score:g} or more."
        return f"The closest {counted(len(self), 'row')} of {self.given.name}, best first."

    def _rows(self) -> Rows:
        return np.array(self.rows, np.int64)

    def _rows_of_arrays(self) -> Rows:
        return self._rows()

    def _new_columns(self) -> list[tuple[str, Any]]:
        conflicts = conflict_words(
            self.request.model,
            lefts=[as_column([self.query] * len(self))],
            rights=[self.compared],
            partners=np.arange(len(self)),
            has_conflict=self.conflicts != "",
        )
        return [
            ("row", row_numbers(self.indices)),
            ("score", self.scores),
            ("conflicts", conflicts),
        ]


@job("texts")
def search(
    texts: TextsOrTable | Index,
    query: str,
    top_k: int = 5,
    *,
    column: ColumnChoice = None,
    min_score: float = 0,
    **options: Unpack[TableOptions],
) -> Found:
    """Find the rows that are closest in meaning to one query, best first.

    Args:
        texts: Texts, a table or an index. For many queries, keep an `Index`.
        query: The text to look for.
        top_k: The most rows to give.
        column: A table's text column, or several. By default, the obvious one.
        min_score: The lowest score to give.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> search(["Refund my order", "Reset my password"], "forgotten password", 1).texts.tolist()
    ['Reset my password']
    """
    request, given = Request(options), None
    thresholds.check_min_score(min_score)
    if not isinstance(query, str) or not query.strip():
        raise InputError("the query is blank. Give a text to look for.")
    if is_index(texts):
        refuse_columns(column)
        check_output(request.output)
        index = open_index(request, texts)  # type: ignore[arg-type]
    else:
        given = request.read(texts, column=column, is_written_back=False)  # type: ignore[arg-type]
        with busy("Reading"):
            index = Index(model=request.model, clean=request.clean)
            index.add_rows(given.texts, None, None, given.name)
        request.preparer.check_language(given.texts, given.name)
    asked = index.prepare(as_column([query]), request.clean, "the query")
    request.preparer.check_language(asked, "the query")
    hits = index.search_prepared(query, asked, top_k, min_score)
    return Found(
        *(getattr(hits, each.name) for each in fields(hits)),
        request=request,
        given=given or index_rows(index, hits.indices),
        rows=hits.indices.tolist() if given else list(range(len(hits))),
        query=asked.to_pylist()[0],
        compared=entries_at(index, hits.indices).texts,
        min_score=min_score,
    ).delivered()

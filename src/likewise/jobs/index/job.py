"""`likewise.index`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from likewise.collection.fields import as_one
from likewise.errors import InputError
from likewise.jobs.index import store
from likewise.jobs.index.as_input import load_index, note_own_cleaning
from likewise.jobs.index.index import Id, Index
from likewise.jobs.index.preparation import Preparation
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.given import Given
from likewise.running.models import report_coverage
from likewise.running.options import ColumnChoice, PathLike, ReadingOptions, TextsOrTable
from likewise.running.request import Request, as_path
from likewise.tables.cells import as_text
from likewise.tables.names import distinct
from likewise.text.whole_file import check_writable

_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".parquet", ".xlsx")


@dataclass(frozen=True, slots=True)
class Indexed:
    """What `likewise.index` did."""

    index: Index
    ids: list[Id]  # Of the rows that were added.
    path: Path | None

    def summary(self) -> str:
        """The line that the command prints."""
        where = self.path or "the index"
        return f"Added {len(self.ids):,} to {where}, which now has {len(self.index):,}."


@job("texts")
def index(
    texts: TextsOrTable,
    output: PathLike | None = None,
    *,
    column: ColumnChoice = None,
    id_column: str | int | None = None,
    replace: bool = False,
    **options: Unpack[ReadingOptions],
) -> Indexed:
    """Keep a table's rows in an index, which `search`, `match` and `dedupe` take.

    Args:
        texts: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        output: The index's file, to make or to add to. Without one, it is only in memory.
        column: A table's text column, or several. The other columns are kept as text.
        id_column: The column of each row's id. By default, ids are running numbers.
        replace: Replace the rows whose ids the index has, in place of refusing them.
        options: Those that all jobs share, such as `model` and `clean`.

    >>> rows = [{"id": "pw", "question": "How do I reset my password?"}]
    >>> index(rows, column="question", id_column="id").index.search("forgot my password")[0].id
    'pw'
    """
    request, path = Request(options), as_path(output)
    if path is not None:
        if str(path) == "-" or path.suffix.lower() in _TABLE_ENDINGS:
            raise InputError(f"{path} would be taken for a table. Give the index another ending.")
        check_writable(path)
    if replace and id_column is None:
        raise InputError("--replace goes by ids. Name their column with --id-column.")
    keys = [] if id_column is None else [(str(id_column), "--id-column")]
    given = request.read(texts, column=column, keys=keys, is_written_back=False)
    request.check_output(path)
    ids = [_as_id(x, row) for row, x in enumerate(given.keys[0].to_pylist(), 1)] if keys else None
    cells = _cells(given, id_column, with_texts=bool(request.clean))
    while True:
        kept = _opened(request, path)
        with busy("Indexing"):
            added = _add(kept, given, ids, cells, replace)
            try:
                if path is not None:
                    kept.save(path)
            except store.OvertakenError:
                continue  # Another process was quicker, so these rows go after its own.
        request.preparer.check_language(as_one(given.originals), given.name)
        report_coverage(request.model)
        return Indexed(kept, added, path)


def _opened(request: Request, path: Path | None) -> Index:
    if path is not None and not store.is_vacant(path):
        kept = load_index(request, path)
        if request.clean is not None and kept.preparation == Preparation(None):
            kept.preparation = Preparation(request.clean)
        note_own_cleaning(request, kept)
        return kept
    kept = Index(model=request.model, clean=request.clean)
    if path is not None:
        kept.expect_vacant(path)
    return kept


def _add(
    kept: Index, given: Given, ids: list[Id] | None, cells: list[str], replace: bool
) -> list[Id]:
    # The program that made the index may have given 7 as a text.
    if ids and replace:
        kept.remove([form for id in ids for form in (id, str(id)) if form in kept])
    elif ids:
        ids = [str(id) if str(id) in kept else id for id in ids]
    return kept.add_rows(as_one(given.originals), ids, cells, name=given.name)


def _cells(given: Given, id_column: str | int | None, with_texts: bool) -> list[str]:
    """The rest of each row, as JSON."""
    table = given.table if with_texts else given.without_texts()
    cells = {
        name: as_text(column).to_pylist()
        for name, column in zip(distinct(table.column_names), table.columns, strict=True)
        if name != id_column
    }
    rows = zip(*cells.values(), strict=True)
    return [json.dumps(dict(zip(cells, row, strict=True))) for row in rows]


def _as_id(cell: str, row: int) -> Id:
    """7 is a number, whatever the file's format; 007 stays a text."""
    if not cell.strip():
        raise InputError(f"row {row:,} has no id. Give every row one, or leave --id-column out.")
    is_number = cell.isascii() and cell.isdecimal() and len(cell) < 19 and str(int(cell)) == cell
    return int(cell) if is_number else cell

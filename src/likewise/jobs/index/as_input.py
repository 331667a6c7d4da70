"""An index where a job takes a table."""

import json
import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from likewise.collection.fields import as_one
from likewise.errors import InputError
from likewise.jobs.index.index import Index, entries_at, entries_of
from likewise.jobs.index.segments import Entries
from likewise.jobs.index.store import is_database
from likewise.running.given import Given, Keys
from likewise.running.options import PathLike
from likewise.running.request import Request
from likewise.running.wording import id_column
from likewise.tables import columns
from likewise.tables.cells import as_text
from likewise.text.rows import Rows


def is_index(value: Any) -> bool:
    """An `Index`, or the `Path` of a saved one."""
    is_file = isinstance(value, os.PathLike) and str(value) != "-"
    return isinstance(value, Index) or (is_file and is_database(Path(value)))


def load_index(request: Request, path: PathLike) -> Index:
    """With its own model, unless the job names another. That then becomes the job's model."""
    if request.names_model and not request.asks_only_for_care:
        return Index.load(path, model=request.model)
    index = Index.load(path)
    if request.asks_only_for_care and not _is_careful(index):
        request.will_compare(entries_of(index).texts)
        return Index.load(path, model=request.model)
    request.model = index.model
    return index


def _is_careful(index: Index) -> bool:
    return bool(index.model.origin and index.model.origin.careful)


def open_index(request: Request, index: Index | PathLike) -> Index:
    """The index's own model becomes the job's, unless the job names another."""
    if not isinstance(index, Index):
        if not isinstance(index, str | os.PathLike):
            raise InputError(f"got a {type(index).__name__}, not an index. Give one, or its path.")
        request.protect(index)
        index = load_index(request, index)
    if not request.names_model or (request.asks_only_for_care and _is_careful(index)):
        request.model = index.model
    note_own_cleaning(request, index)
    return index


def note_own_cleaning(request: Request, index: Index) -> None:
    """Say so if the index's own setting decides, and is not the one that was asked for."""
    own, cleaner = index.preparation
    if cleaner and not request.clean:
        note = "The index compares cleaned texts, so these are cleaned too. To turn that off, "
        logging.getLogger("likewise").info("%sbuild it with --no-clean.", note)
    elif own is False and request.clean:
        note = "The index compares texts as they are, so these are not cleaned. To change that, "
        logging.getLogger("likewise").info("%sbuild it with --clean.", note)


def prepared_for(index: Index, request: Request, asked: Given) -> Given:
    """A job's queries, as one text for each row, prepared as the index's texts were."""
    given = as_one(asked.originals)
    texts = index.prepare(given, request.clean, asked.name)
    request.preparer.check_language(texts, asked.name)
    return replace(asked, originals=[given], fields=[texts])


def index_rows(index: Index, positions: Rows | None = None, keys: Keys = ()) -> Given:
    """All entries, or those at these positions, as the table that a job was given."""
    entries = entries_of(index) if positions is None else entries_at(index, positions)
    table = _table(index, entries)
    for key, option in keys:
        if key not in table.column_names:
            known = ", ".join(table.column_names)
            raise InputError(f'the index has no column "{key}". Give {option} one of {known}.')
    texts, cells = [as_text(table["text"])], [as_text(table[key]) for key, _ in keys]
    return Given(
        "the index", table, [table.column_names.index("text")], texts, [entries.texts], cells
    )


def _table(index: Index, entries: Entries) -> pa.Table:
    """The id and the text of each entry, and the cells that were stored with it."""
    cells = [json.loads(each or "{}") for each in entries.cells]
    names = dict.fromkeys(name for row in cells for name in row)
    found = {"index_id" if "id" in names else "id": id_column(entries.ids.tolist())}
    found["text"] = index.as_given(entries)
    more = ((name, pa.array([row.get(name) for row in cells], pa.large_string())) for name in names)
    return columns.add_columns(pa.table(found), more)


def refuse_columns(column: object) -> None:
    if column:
        raise InputError("an index has one text column. Choose no columns in it.")

"""Reads the files that --decisions names. docs/review.md gives their format."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from likewise.collection import copies
from likewise.collection.decisions import COLUMNS, DECISIONS_VERSION, Decision, as_decisions
from likewise.collection.fields import as_one
from likewise.errors import InputError
from likewise.running.given import Given
from likewise.running.request import Request
from likewise.tables import columns
from likewise.tables.frames import is_frame
from likewise.tables.options import ReadOptions
from likewise.text.columns import as_column
from likewise.text.rows import NONE


def read_decisions(request: Request, given: Any, *tables: Given) -> list[Decision]:
    """`given` is one file or several, a table, or triples of two texts and yes or no.

    A decision may name the rows of `tables` as they were before cleaning, or after.
    """
    rows = read_decision_rows(request, given, COLUMNS)
    # In a table, a row without a label is yet to be decided.
    decisions = as_decisions(given if rows is None else (row for row in rows if row[2].strip()))
    cleaned = ((as_one(table.originals), table.texts) for table in tables)
    texts = [text for *pair, _ in decisions for text in pair]
    for before, after in cleaned if decisions else ():
        rows = copies.first_equal(as_column(texts), before).tolist()
        texts = [
            x if row == NONE else after[row].as_py() for x, row in zip(texts, rows, strict=True)
        ]
    return [(texts[2 * n], texts[2 * n + 1], said) for n, (*_, said) in enumerate(decisions)]


def read_decision_rows(request: Request, given: Any, names: Sequence[str]) -> list[Any] | None:
    """These columns' cells, row by row. None if `given` is neither files nor a table."""
    several = [] if given is None else [given] if isinstance(given, str | os.PathLike) else given
    if isinstance(several, list | tuple) and all(isinstance(x, str | os.PathLike) for x in several):
        return [row for file in several for row in _read(request, Path(file), names)]
    return _read(request, given, names) if is_frame(given) else None


def _read(request: Request, table: Any, names: Sequence[str]) -> list[Any]:
    with request.open(table, names, reading=ReadOptions(), name="the decisions") as source:
        places = [columns.locate(source.name, source.names, x, "") for x in (*names, "version")]
        if None in places[:-1]:
            raise InputError(
                f"{source.name} is no file of decisions for this job. {columns.listing(source)} "
                f"Give it the columns {', '.join(names[:-1])} and {names[-1]}."
            )
        positions = [place for place in places if place is not None]
        rows = source.read(positions)
    cells = [columns.texts(source, rows, position).to_pylist() for position in positions]
    versions = [x for column in cells[len(names) :] for x in column if x.isdecimal()]
    if any(int(version) > DECISIONS_VERSION for version in versions):
        raise InputError(f"{source.name} has the decisions of a newer likewise. Upgrade it.")
    return list(zip(*cells[: len(names)], strict=True))

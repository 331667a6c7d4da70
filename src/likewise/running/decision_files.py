"""Reads the files that --decisions names. docs/review.md gives their format."""

import os
from pathlib import Path
from typing import Any

from likewise.collection import copies
from likewise.collection.decisions import COLUMNS, Decision, as_decisions
from likewise.collection.fields import as_one
from likewise.errors import InputError
from likewise.pages.work_page import DECISIONS_VERSION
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
    several = [given] if isinstance(given, str | os.PathLike) else given
    is_list = isinstance(several, list | tuple)
    if is_list and all(isinstance(each, str | os.PathLike) for each in several):
        decisions = [decision for file in several for decision in _read(request, Path(file))]
    elif not is_list and is_frame(given):
        decisions = _read(request, given)
    else:
        decisions = as_decisions(given)
    cleaned = ((as_one(table.originals), table.texts) for table in tables)
    texts = [text for *pair, _ in decisions for text in pair]
    for before, after in cleaned if decisions else ():
        rows = copies.first_equal(as_column(texts), before).tolist()
        texts = [
            x if row == NONE else after[row].as_py() for x, row in zip(texts, rows, strict=True)
        ]
    return [(texts[2 * n], texts[2 * n + 1], said) for n, (*_, said) in enumerate(decisions)]


def _read(request: Request, table: Any) -> list[Decision]:
    with request.open(table, COLUMNS, reading=ReadOptions(), name="the decisions") as source:
        places = [columns.locate(source.name, source.names, x, "") for x in (*COLUMNS, "version")]
        if None in places[:3]:
            raise InputError(
                f"{source.name} is no file of decisions. {columns.listing(source)} Give it the "
                "columns text1, text2 and label."
            )
        positions = [place for place in places if place is not None]
        rows = source.read(positions)
    cells = [columns.texts(source, rows, position).to_pylist() for position in positions]
    if any(x.isdecimal() and int(x) > DECISIONS_VERSION for column in cells[3:] for x in column):
        raise InputError(f"{source.name} has the decisions of a newer likewise. Upgrade it.")
    try:  # A row without a label is yet to be decided.
        return as_decisions(row for row in zip(*cells[:3], strict=True) if row[2].strip())
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None

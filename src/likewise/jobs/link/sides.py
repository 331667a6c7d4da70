"""Reads the one or two tables of a call, and finds the rows that its decisions name."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.collection.decisions import Decision, locate
from likewise.collection.fields import DistinctRows
from likewise.errors import InputError
from likewise.jobs.link.fields import Cells
from likewise.jobs.link.records import Answered
from likewise.running import given
from likewise.running.given import Given
from likewise.running.request import Request, frame_of, is_table, sheet_name
from likewise.scoring.scorer import Embedded
from likewise.tables.writing import check_output
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows


@dataclass(frozen=True)
class Sides:
    """The tables, with every column that was given as text."""

    tables: list[Given]
    cleaned: list[Given] | None = None

    @property
    def first_rows(self) -> int | None:
        """The length of the first table, if there are two."""
        return len(self.tables[0].table) if len(self.tables) == 2 else None

    @cached_property
    def places(self) -> list[dict[str, int]]:
        """Each table's columns by name. A name that recurs gets its column's number."""
        found: list[dict[str, int]] = [{} for _ in self.tables]
        for places, table in zip(found, self.tables, strict=True):
            for place in table.positions:
                name = table.table.column_names[place]
                places[f"{name} ({place + 1})" if name in places else name] = place
        return found

    @property
    def cells(self) -> list[Cells]:
        pairs = zip(self.places, self.cleaned or self.tables, strict=True)
        return [dict(zip(places, table.fields, strict=True)) for places, table in pairs]


def read_sides(
    request: Request,
    table: Any,
    other: Any,
    wanted: list[str],
    other_wanted: list[str],
    other_sheet: str | int | None,
) -> Sides:
    """Without `other_wanted`, the second table has the `wanted` columns or, lacking one, all."""
    if other is None and other_wanted:
        raise InputError("--other-column is for a second table. Give one, or leave it out.")
    if other_wanted and wanted and len(other_wanted) != len(wanted):
        raise InputError(
            f"got {len(wanted)} of --column but {len(other_wanted)} of --other-column. Give "
            "one for each, in the same order."
        )
    if _has_columns(table):
        with request.open(table, wanted, is_written_back=True) as source:
            check_output(request.output, source)
            tables = [given.of_source(source, _positions(source, wanted), [], frame_of(table))]
    else:
        tables = [request.read(table, column=wanted)]
    if other is None:
        return Sides(tables)
    if not _has_columns(other):
        name, option = "the other texts", "--other-column"
        return Sides(
            [*tables, request.read_other(other, name=name, option=option, column=other_wanted)]
        )
    reading = request.reading._replace(sheet=sheet_name(other_sheet))
    with request.open(other, other_wanted, reading=reading, name="the other table") as source:
        shared = tables[0].shared_names(source) if wanted else []
        names = other_wanted or (shared if len(shared) == len(wanted) else [])
        positions = _positions(source, names, "--other-column")
        return Sides([*tables, given.of_source(source, positions, [], frame_of(other))])


def find_answered(sides: Sides, decisions: list[Decision]) -> Answered:
    if not decisions:
        return Answered.none()
    texts = _whole_numbers(as_column([text for *pair, _ in decisions for text in pair])).to_pylist()
    decisions = [(texts[2 * n], texts[2 * n + 1], said) for n, (*_, said) in enumerate(decisions)]
    rows = [_as_rows(_whole_numbers(table.texts)) for table in sides.tables]
    decided = locate(decisions, rows[0], rows[-1])
    return Answered(decided.lefts, decided.rights + (sides.first_rows or 0), decided.decisions > 0)


def _has_columns(table: Any) -> bool:
    """A list of dicts is a table here even if it could be a list of chats' turns."""
    is_rows = isinstance(table, list | tuple) and bool(table) and isinstance(table[0], dict)
    return is_rows or is_table(table)


def _positions(source: Any, wanted: list[str], option: str = "--column") -> list[int]:
    return (
        given.choose_columns(source, wanted, option) if wanted else list(range(len(source.names)))
    )


def _whole_numbers(texts: Column) -> Column:
    """A decision names a row whether it writes a year as 2002 or, as pandas does, as 2002.0."""
    return pc.replace_substring_regex(texts, r"(\d)\.0(\n|$)", r"\1\2")


def _as_rows(texts: pa.Array) -> DistinctRows:
    rows: Rows = np.arange(len(texts))
    return DistinctRows([Embedded(texts, np.empty((0, 0), np.float32))], 0 * rows, rows, rows)

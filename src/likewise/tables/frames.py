"""Tables that a program holds in memory, to Arrow and back to their own kind."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.tables.cells import MIXED, Cell, Kind, mixed_column, to_cell
from likewise.tables.one_type import in_one_type
from likewise.tables.schemas import selectable, table_of
from likewise.tables.source import Batch, Source
from likewise.text.chats import role_of

_UNCONVERTED = (pa.ArrowException, OverflowError, TypeError, ValueError)


class FrameSource(Source):
    """A table in memory, read as a file would be."""

    def __init__(self, name: str, frame: Any) -> None:
        self.name, self.resources = name, ExitStack()
        self._table = _without_views(_to_arrow(frame))
        self.schema = self._table.schema
        self._take_sample(self._table)

    def fraction_read(self) -> float | None:
        return None

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        yield Batch(self._table)


def is_path(value: Any) -> bool:
    """One `Path`, or a list of them. A string is a text."""
    several = value if isinstance(value, list | tuple) and value else [value]
    return all(isinstance(each, os.PathLike) for each in several)


def is_frame(value: Any, has_columns: bool = False) -> bool:
    """Whether this is a table in memory. Turns of a chat are texts, unless a column is named."""
    if isinstance(value, list | tuple):
        if not value:
            return has_columns
        are_rows = all(isinstance(row, Mapping) for row in value)
        return are_rows and (has_columns or not all(map(role_of, value)))
    return hasattr(type(value), "columns") or hasattr(type(value), "column_names")


def library_of(value: Any) -> str:
    """Such as "pandas", found without importing it."""
    homes = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((home for home in homes if home in ("pandas", "polars")), "")


def snapshot(table: Any) -> Any:
    """The rows as they stand now, whatever the caller sorts or drops later. No cell is copied."""
    if library_of(table):
        return table.copy(deep=False) if library_of(table) == "pandas" else table.clone()
    return list(table)


def as_frame(texts: Any) -> Any:
    """A Series, or a pandas Index, as a DataFrame of its library. None for any other texts."""
    if not (library_of(texts) and hasattr(texts, "to_frame")):
        return None
    return texts.to_frame(name="text" if texts.name in (None, "") else texts.name)


def index_columns(frame: Any) -> dict[str, Any]:
    """The named levels of a pandas index. They are data, such as ids, so they count as columns."""
    if library_of(frame) != "pandas":
        return {}
    taken = set(map(_name, frame.columns))
    return {
        _name(name): _column(frame.index.get_level_values(level).to_series())
        for level, name in enumerate(frame.index.names)
        if name is not None and _name(name) not in taken
    }


def with_plain_types(table: pa.Table) -> pa.Table:
    """A column whose cells each have a type, as from JSON or a workbook, gets one for all."""
    columns = [in_one_type(column) if column.type == MIXED else column for column in table.columns]
    return pa.Table.from_arrays(columns, names=table.column_names)


def extended(frame: Any, rows: NDArray[np.int64] | None, new: pa.Table) -> Any:
    """These rows of a DataFrame or list of dicts, or all, with new columns. It is a copy."""
    if library_of(frame) == "pandas":
        taken = frame.copy() if rows is None else frame.take(rows)
        lower_levels = ("",) * (frame.columns.nlevels - 1)
        for name, column in like(frame, new).items():
            taken[(name, *lower_levels) if lower_levels else name] = column.array
        return taken
    if library_of(frame) == "polars":
        import polars

        taken = frame if rows is None else frame[rows]
        return taken.with_columns(polars.Series(name, new[name]) for name in new.column_names)
    taken = frame if rows is None else [frame[row] for row in rows.tolist()]
    cells = new.to_pylist() if new.num_columns else [{}] * len(taken)
    return [{**row, **more} for row, more in zip(taken, cells, strict=True)]


def like(frame: Any, table: pa.Table) -> Any:
    """A new table, as the kind that `frame` is: a DataFrame, a list of dicts, or else Arrow."""
    table = with_plain_types(table)
    if library_of(frame) == "pandas":
        import pandas

        whole_numbers = {pa.int64(): pandas.Int64Dtype()}  # Or blanks would make them floats.
        return table.to_pandas(types_mapper=whole_numbers.get)
    if library_of(frame) == "polars":
        import polars

        return polars.from_arrow(table)
    return table if frame is None else table.to_pylist()


def _to_arrow(frame: Any) -> pa.Table:
    if isinstance(frame, list | tuple):
        keys = dict.fromkeys(key for row in frame for key in row) or {"text": None}
        columns = [_column([row.get(key) for row in frame]) for key in keys]
        return pa.Table.from_arrays(columns, names=list(map(str, keys)))
    if library_of(frame) == "pandas":
        index = index_columns(frame)  # Last, so that the columns keep their numbers.
        columns = [*(_column(series) for _, series in frame.items()), *index.values()]
        return pa.Table.from_arrays(columns, names=[*map(_name, frame.columns), *index])
    if hasattr(frame, "to_arrow") and library_of(frame) == "polars":
        return frame.to_arrow()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(
            f"a {type(frame).__name__} cannot be read as a table. Collect it into a DataFrame, an "
            "Arrow table or a list of dicts."
        )
    return pa.table(frame)


def _without_views(table: pa.Table) -> pa.Table:
    """Arrow cannot choose rows from its views, which Polars and DuckDB may hand over."""
    schema = selectable(table.schema)
    if schema == table.schema:
        return table
    parts = (table_of(batch.columns, schema) for batch in table.to_batches())
    return pa.concat_tables([schema.empty_table(), *parts])


def _name(label: Any) -> str:
    """A pandas column of several levels, such as ("body", "first"), is "body.first"."""
    return ".".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)


def _column(values: Any) -> pa.Array | pa.ChunkedArray:
    with suppress(*_UNCONVERTED):
        column = pa.array(values, from_pandas=True)
        if "pandas." not in str(column.type):  # A month would be written as its count from 1970.
            return column
    return mixed_column(map(_cell, values))


def _cell(value: Any) -> Cell:
    is_missing = value is None or type(value).__name__ in ("NAType", "NaTType")
    if is_missing or (isinstance(value, float) and np.isnan(value)):
        return None
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str | int | float | list | tuple | dict | date | time | timedelta):
        with suppress(TypeError):  # JSON's keys are strings or numbers.
            return to_cell(value)
    return str(value), Kind.TEXT

"""Columns in which each cell has a type of its own, as in workbooks and JSON.

Such a column is an Arrow struct of the cell's text and its kind, so that it can be sliced, filtered
and reordered like any other, and each writer can restore what its format is able to hold.
"""

import base64
import json
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from enum import IntEnum
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from likewise.tables.buffers import TEXT, in_one_piece, text_scalar


class Kind(IntEnum):
    TEXT = 0
    JSON = 1  # A number, truth value, list or object, in JSON's spelling.
    NULL = 2  # JSON's null. A key that is absent is a null struct.
    DATE = 3
    DATETIME = 4
    TIME = 5
    DURATION = 6


Cell = tuple[str, Kind] | None

MIXED = pa.struct([("likewise_text", TEXT), ("likewise_kind", pa.int8())])


def _duration(text: str) -> timedelta:
    hours, minutes, seconds = map(float, text.removeprefix("-").split(":"))
    return timedelta(hours=hours, minutes=minutes, seconds=seconds) * (-1 if "-" in text else 1)


_PARSERS: dict[int, Callable[[str], Any]] = {
    Kind.TEXT: str,
    Kind.JSON: json.loads,
    Kind.NULL: lambda _: None,
    Kind.DATE: date.fromisoformat,
    Kind.DATETIME: datetime.fromisoformat,
    Kind.TIME: time.fromisoformat,
    Kind.DURATION: _duration,
}


def to_cell(value: Any) -> Cell:
    """For the values that a workbook holds."""
    if isinstance(value, str):
        return (value, Kind.TEXT) if value else None
    if isinstance(value, datetime):
        return value.isoformat(" "), Kind.DATETIME
    if isinstance(value, date | time):
        return value.isoformat(), Kind.DATE if isinstance(value, date) else Kind.TIME
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return "-" * (value < timedelta(0)) + clock, Kind.DURATION
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        value = int(value)  # A workbook keeps 7 as 7.0.
    return json.dumps(value), Kind.JSON


def mixed_column(cells: Iterable[Cell]) -> pa.Array:
    return pa.array(cells, MIXED)


def cells_of(column: pa.Array | pa.ChunkedArray) -> list[Cell]:
    texts, kinds = (part.to_pylist() for part in in_one_piece(column).flatten())
    return [None if kind is None else (text, kind) for text, kind in zip(texts, kinds, strict=True)]


def values_of(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    """The cells of any column, as Python values."""
    if column.type != MIXED:
        return list(column.to_pylist())
    return [cell and _PARSERS[cell[1]](cell[0]) for cell in cells_of(column)]


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as one large_string array, spelled as in a CSV. Missing values are empty."""
    column = in_one_piece(column)
    if pa.types.is_dictionary(column.type):
        return as_text(as_text(column.dictionary).take(column.indices))
    if column.type == MIXED:
        column = column.flatten()[0]
    elif pa.types.is_duration(column.type):
        values = column.cast(pa.duration("us"), safe=False).to_pylist()
        column = pa.array([(to_cell(v) or [""])[0] if v is not None else "" for v in values], TEXT)
    elif pa.types.is_timestamp(column.type):
        column = pc.replace_substring_regex(column.cast(TEXT), r"\.0+($|[Z+-])", r"\1")
    try:
        column = column.cast(TEXT)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        column = pa.array([_spelled(value) for value in column.to_pylist()], TEXT)
    return column.fill_null(text_scalar("")) if column.null_count else column


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_spelled)


def _spelled(value: Any) -> str | None:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, list | tuple | dict):
        return to_json(value)
    return None if value is None else str(value)

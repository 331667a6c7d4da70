"""Columns in which each cell has a type of its own, as in workbooks and JSON.

Such a column is an Arrow struct of the cell's text and its kind, so that it can be sliced, filtered
and reordered like any other, and each writer can restore what its format is able to hold.
"""

import base64
import json
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.tables import names
from likewise.tables.buffers import TEXT, in_one_piece, text_scalar
from likewise.text.chats import Number


class Kind(IntEnum):
    """What a mixed cell holds."""

    TEXT = 0
    JSON = 1  # A number, truth value, list or object, in JSON's spelling.
    NULL = 2  # JSON's null. A key that is absent is a null struct.
    DATE = 3
    DATETIME = 4
    TIME = 5
    DURATION = 6


Cell = tuple[str, Kind] | None

MIXED = pa.struct([("likewise_text", TEXT), ("likewise_kind", pa.int8())])
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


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
    """A Python value as a mixed cell. An empty text is no cell."""
    if isinstance(value, str):
        return (value, Kind.TEXT) if value else None
    if isinstance(value, datetime):
        return value.isoformat(" "), Kind.DATETIME
    if isinstance(value, date | time):
        return value.isoformat(), Kind.DATE if isinstance(value, date) else Kind.TIME
    if isinstance(value, timedelta):
        return _clock(round(value.total_seconds() * 1000), 3), Kind.DURATION
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        value = int(value)  # A workbook keeps 7 as 7.0.
    return to_json(value), Kind.JSON


def mixed_column(cells: Iterable[Cell]) -> pa.Array:
    """A column of cells that each have a kind of their own."""
    return pa.array(cells, MIXED)


def cells_of(column: pa.Array | pa.ChunkedArray) -> list[Cell]:
    """The inverse of `mixed_column`."""
    texts, kinds = (part.to_pylist() for part in in_one_piece(column).flatten())
    return [None if kind is None else (text, kind) for text, kind in zip(texts, kinds, strict=True)]


def values_of(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    """The cells of any column, as Python values."""
    if column.type != MIXED:
        return list(column.to_pylist())
    return [cell and _PARSERS[cell[1]](cell[0]) for cell in cells_of(column)]


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as one large_string array, spelled as in a CSV. Missing values are empty."""
    column = _bare(in_one_piece(column))
    kind = column.type
    if kind == MIXED:
        column = column.flatten()[0]
    elif pa.types.is_nested(kind):
        column = pa.array([v if v is None else to_json(v) for v in plain_values(column)], TEXT)
    elif pa.types.is_duration(kind):
        counts = column.cast(pa.int64()).to_pylist()
        column = pa.array([c if c is None else _clock(c, _DIGITS[kind.unit]) for c in counts], TEXT)
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        column = _calendar_text(column)
    try:
        column = column.cast(TEXT)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        column = pa.array(map(_spelled, column.to_pylist()), TEXT)
    return column.fill_null(text_scalar("")) if column.null_count else column


def plain_values(column: pa.Array | pa.ChunkedArray, for_reading: bool = False) -> list[Any]:
    """The cells of any column in JSON's terms. `to_pylist` fails on dates that Python lacks.

    `for_reading`: a map is an object, not a list of pairs, bytes stay bytes, and what Arrow holds
    as JSON is decoded.
    """
    is_json = getattr(column.type, "extension_name", "") == "arrow.json"
    column = _bare(in_one_piece(column))
    if is_json and for_reading:
        return [text and _from_json(text) for text in column.to_pylist()]
    kind, values = column.type, list[Any]()
    if kind == MIXED:
        return [cell and _plain_cell(*cell) for cell in cells_of(column)]
    if pa.types.is_struct(kind):
        keys = names.distinct([field.name for field in kind])
        members = [plain_values(column.field(n), for_reading) for n in range(len(keys))]
        values = [dict(zip(keys, row, strict=True)) for row in zip(*members, strict=True)]
        values = values or [{}] * len(column)
    elif pa.types.is_map(kind):
        pairs = column.cast(pa.list_(pa.struct([kind.key_field, kind.item_field])))
        for entries in plain_values(pairs, for_reading):
            found = [list(entry.values()) for entry in entries or ()]
            values.append({str(key): item for key, item in found} if for_reading else found)
    elif is_list(kind):
        values = _lists(column, for_reading)
    elif pa.types.is_union(kind):
        cells = (pa.repeat(cell.value, 1) if cell.is_valid else pa.nulls(1) for cell in column)
        return [plain_values(cell, for_reading)[0] for cell in cells]
    elif pa.types.is_floating(kind):  # JSON has no NaN.
        numbers = column.cast(pa.float64()).to_pylist()
        return [v if v is not None and math.isfinite(v) else None for v in numbers]
    elif is_string(kind) or pa.types.is_integer(kind) or kind in (pa.bool_(), pa.null()):
        return list(column.to_pylist())
    elif not for_reading:
        values = as_text(column).to_pylist()
    elif "binary" in str(kind):
        return list(column.to_pylist())
    else:
        values = list(map(Number, as_text(column).to_pylist()))
    if not column.null_count:
        return values
    present = column.is_valid().to_pylist()
    return [value if is_there else None for value, is_there in zip(values, present, strict=True)]


def _lists(column: pa.Array, for_reading: bool) -> list[Any]:
    """Arrow's `flatten` fails on some types of item."""
    sizes = [size or 0 for size in pc.list_value_length(column).to_pylist()]
    if pa.types.is_fixed_size_list(column.type):
        starts = [(column.offset + row) * column.type.list_size for row in range(len(column))]
    else:
        starts = column.offsets.to_pylist()[: len(column)]
    spans = [(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    first, last = min(starts, default=0), max((stop for _, stop in spans), default=0)
    items = plain_values(column.values[first:last], for_reading)
    return [items[start - first : stop - first] for start, stop in spans]


def json_cells(column: pa.Array | pa.ChunkedArray) -> list[Cell]:
    """Any column as cells of kinds of their own."""
    if column.type == MIXED:
        return cells_of(column)
    column = _bare(in_one_piece(column))
    kind, texts, null = column.type, as_text(column).to_pylist(), ("", Kind.NULL)
    cells: list[Cell]
    if pa.types.is_floating(kind):
        cells = [
            null if "n" in t else (t + ".0" * t.lstrip("-").isdigit(), Kind.JSON) for t in texts
        ]
    else:
        tests = (pa.types.is_nested, pa.types.is_boolean, pa.types.is_integer, pa.types.is_decimal)
        cell_kind = Kind.JSON if any(test(kind) for test in tests) else Kind.TEXT
        cells = [(text, cell_kind) for text in texts]
    present = column.is_valid().to_pylist()
    return [cell if is_there else null for cell, is_there in zip(cells, present, strict=True)]


def is_string(kind: pa.DataType) -> bool:
    return kind in (TEXT, pa.string(), pa.string_view())


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_nested(kind) and hasattr(kind, "value_field") and kind.num_fields == 1)


def to_json(value: Any) -> str:
    """A value in JSON's spelling, with what JSON lacks as text."""
    return json.dumps(value, ensure_ascii=False, default=_in_json)


def _bare(column: pa.Array) -> pa.Array:
    """The values themselves, without a dictionary or an extension type around them."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _bare(column.dictionary).take(column.indices)
    if not isinstance(kind, pa.BaseExtensionType):
        return column
    if kind.extension_name in ("arrow.uuid", "arrow.bool8"):
        return pa.array([v if isinstance(v, bool) else _spelled(v) for v in column.to_pylist()])
    return _bare(column.storage)


def _from_json(text: str) -> Any:
    """Arrow does not check that its JSON is valid. What is not stays text."""
    try:
        return json.loads(text, parse_int=Number, parse_float=Number, parse_constant=Number)
    except ValueError:
        return text


def _plain_cell(text: str, kind: Kind) -> Any:
    if kind == Kind.JSON:
        return _from_json(text)
    return None if kind == Kind.NULL else text if kind == Kind.TEXT else Number(text)


def _clock(count: int, digits: int) -> str:
    """A duration of `count` units, with `digits` decimals to the second."""
    seconds, part = divmod(abs(count), 10**digits)
    decimals = f".{part:0{digits}}".removesuffix("000").removesuffix("000") if part else ""
    return (
        f"{'-' * (count < 0)}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimals}"
    )


def _calendar_text(column: pa.Array) -> pa.Array:
    """Arrow spells the years up to 32,767, in the zones that this machine knows."""
    zone = "Z" if getattr(column.type, "tz", None) else ""
    with suppress(pa.ArrowInvalid):
        texts = column.cast(TEXT)
        if not pc.any(pc.starts_with(texts, "<")).as_py():
            return pc.replace_substring_regex(texts, r"\.0+($|[Z+-])", r"\1")
    if pa.types.is_date(column.type):
        column = column.cast(pa.date32(), safe=False)
    unit = getattr(column.type, "unit", "D")
    counts = column.cast(pa.int32() if unit == "D" else pa.int64()).to_pylist()
    spelled = (c if c is None else f"{np.array(c, f'M8[{unit}]')}{zone}" for c in counts)
    return pa.array([t and re.sub(r"\.0+(?=Z?$)", "", t.replace("T", " ")) for t in spelled], TEXT)


def _in_json(value: Any) -> Any:
    """pandas holds the lists inside its cells as NumPy arrays."""
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else _spelled(value)


def _spelled(value: Any) -> str | None:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return None if value is None else str(value)

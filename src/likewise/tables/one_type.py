"""Finds the one Arrow type that holds a column of mixed cells exactly.

Throughout, None stands for "only text holds them all".
"""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import pyarrow as pa

from likewise.tables.cells import as_text, values_of


def in_one_type(column: pa.ChunkedArray) -> pa.Array:
    """A whole column of mixed cells, in the type that holds them all."""
    kind = widened(pa.null(), column)
    return as_type(column, kind if holds_all(kind, [column]) else None)


def widened(known: pa.DataType | None, column: pa.ChunkedArray) -> pa.DataType | None:
    """The type for earlier cells, which are of the type `known`, together with these."""
    if known is None:
        return None
    values = values_of(column)
    classes = set(map(type, values)) - {type(None)}
    if len(classes) > 1 and classes not in ({int, float}, {date, datetime}):
        return None
    try:
        found = pa.array(_with_times(values) if datetime in classes else values).type
        if {known, found} == {pa.date32(), pa.timestamp("us")}:
            return pa.timestamp("us")
        schemas = [pa.schema({"cell": kind}) for kind in (known, found)]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pa.ArrowException, OverflowError):
        return None


def holds_all(kind: pa.DataType | None, parts: Iterable[pa.Array]) -> bool:
    """Check a widened type: a float cannot hold a long id, nor Parquet an object without keys."""
    if kind is None or not (pa.types.is_floating(kind) or pa.types.is_nested(kind)):
        return True
    try:
        for part in parts:
            pa.array(values_of(part), kind)
    except (pa.ArrowException, OverflowError):
        return False
    return "struct<>" not in str(kind)


def as_type(column: pa.ChunkedArray, kind: pa.DataType | None) -> pa.Array:
    """Mixed cells in a type that holds them all."""
    values = values_of(column)
    if kind is None:
        pairs = zip(as_text(column).to_pylist(), values, strict=True)
        return pa.array([None if value is None else text for text, value in pairs], pa.string())
    return pa.array(_with_times(values) if pa.types.is_timestamp(kind) else values, kind)


def _with_times(values: list[Any]) -> list[Any]:
    """A workbook gives midnight as a plain date."""
    return [datetime(v.year, v.month, v.day) if type(v) is date else v for v in values]

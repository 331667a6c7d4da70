"""Finds a table's columns, reads their texts, and adds new ones."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.errors import InputError
from likewise.tables import limits, names
from likewise.tables.buffers import from_numbers, to_bytes
from likewise.tables.cells import as_text
from likewise.tables.source import Source

_NEW = {b"likewise": b"new"}
_MOST_LISTED = 30


def find_column(source: Source, wanted: str, option: str = "--column") -> int:
    """The position of a column given by name, or by its number from 1."""
    for spelling in (str, str.strip, names.plain):
        found = [at for at, name in enumerate(source.names) if spelling(name) == spelling(wanted)]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " or ".join(str(position + 1) for position in found)
            raise InputError(
                f'{source.name} has {len(found)} columns named "{wanted}". Give {option} the '
                f"number of one: {numbers}."
            )
    if wanted.strip().isdecimal() and 1 <= int(wanted) <= len(source.names):
        return int(wanted) - 1
    raise InputError(
        f'{source.name} has no column "{wanted}". {listing(source)} Choose one with {option}, by '
        "name or by number from 1."
    )


def describe(source: Source, position: int) -> str:
    name = _shown(source.names[position])
    is_clear = source.has_header and name and source.names.count(source.names[position]) == 1
    return f'"{name}"' if is_clear else str(position + 1)


def listing(source: Source) -> str:
    """A sentence that lists the columns."""
    if source.has_header:
        shown = [_shown(name) or f"{at + 1} (no name)" for at, name in enumerate(source.names)]
    else:
        first = source.sample[0] if source.sample else [""] * len(source.names)
        shown = [f'{at + 1} ("{_shown(cell)}")' for at, cell in enumerate(first)]
    more = f" and {len(shown) - _MOST_LISTED} more" if len(shown) > _MOST_LISTED else ""
    start = "Its columns are" if len(shown) > 1 else "Its only column is"
    return f"{start} {', '.join(shown[:_MOST_LISTED])}{more}."


def texts(source: Source, table: pa.Table, position: int, first_row: int = 0) -> pa.Array:
    """A column as the kernels read it. `first_row` counts the rows before this table."""
    column = table.column(position)
    if pa.types.is_floating(column.type):
        column = pa.array(column.to_numpy(), from_pandas=True)  # NaN is pandas' empty cell.
    column = as_text(column)
    sizes = np.diff(to_bytes(column)[1])
    if sizes.max(initial=0) > limits.TEXT_BYTES:
        row = int(np.argmax(sizes > limits.TEXT_BYTES))
        raise InputError(
            f"{source.name}, row {first_row + row + 1}: the text in column "
            f"{describe(source, position)} has {sizes[row]:,} bytes, and the limit is "
            f"{limits.TEXT_BYTES // 10**6} MB. Split or shorten it."
        )
    return column


def add_columns(table: pa.Table, new: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> pa.Table:
    """Put columns after the table's own, with the prefix `likewise_` where a name is taken.

    A NumPy float32 array holds scores: they get six decimals, the same in every format, and NaN
    becomes an empty cell. So do the masked items of a masked array.
    """
    for name, values in new.items() if isinstance(new, Mapping) else new:
        taken = set(map(names.plain, table.column_names))
        while names.plain(name) in taken:
            name = f"likewise_{name}"
        column = _as_arrow(values)
        is_theirs = isinstance(values, pa.Array | pa.ChunkedArray) and column.type == pa.float64()
        field = pa.field(name, column.type, metadata=None if is_theirs else _NEW)
        table = table.append_column(field, column)
    return table


def new_table(new: Mapping[str, Any]) -> pa.Table:
    """A table of nothing but new columns."""
    columns = {name: _as_arrow(values) for name, values in new.items()}
    fields = [pa.field(name, column.type, metadata=_NEW) for name, column in columns.items()]
    return pa.Table.from_arrays(list(columns.values()), schema=pa.schema(fields))


def is_new(field: pa.Field) -> bool:
    """Whether likewise computed this column."""
    return bool(field.metadata == _NEW)


def _as_arrow(values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, np.ndarray) and values.dtype == np.float32:
        scores = np.ma.filled(values, np.nan) if hasattr(values, "mask") else values
        return from_numbers(scores.astype(np.float64).round(6), np.isnan(scores))
    column = pa.array(values)
    is_untyped = isinstance(values, Sequence) and column.type == pa.null()
    return column.cast(pa.string()) if is_untyped else column


def _shown(text: str) -> str:
    """Short, on one line, and with nothing that a terminal would obey."""
    text = " ".join(text[:200].split())
    text = "".join(character if character.isprintable() else "\ufffd" for character in text)
    return text if len(text) <= 40 else f"{text[:37]}..."

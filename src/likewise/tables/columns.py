"""Finds a table's columns, reads their texts, and adds new ones."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.errors import InputError, warn
from likewise.tables import limits, names
from likewise.tables.buffers import from_numbers, text_scalar, to_bytes
from likewise.tables.cells import plain_values, to_json
from likewise.tables.source import SAMPLE_ROWS, Source
from likewise.tables.turns import Pieces, joined, merged, pieces
from likewise.text.routes import Route, follow, is_role, parse_route

_NEW = {b"likewise": b"new"}
_MOST_LISTED = 30


class Inside(int):
    """The position of a column, with a path into its nested values."""

    route: Route
    spelling: str  # Of the path, as the user gave it.


def find_column(source: Source, wanted: str, option: str = "--column") -> int:
    """The position of a column given by name or by its number from 1, perhaps with a path."""
    position = locate(source.name, source.names, wanted, option)
    if position is None:
        raise InputError(
            f'{source.name} has no column "{wanted}". {listing(source)} Choose one with {option}, '
            "by name or by number from 1."
        )
    if isinstance(position, Inside) and source.sample:
        _check_route(source, position, option)
    return position


def locate(table_name: str, known: Sequence[str], wanted: str, option: str) -> int | None:
    """As `find_column`, among any names. None if there is no such column."""
    for spelling in (str, str.strip, names.plain):
        found = [at for at, name in enumerate(known) if spelling(name) == spelling(wanted)]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " or ".join(str(position + 1) for position in found)
            raise InputError(
                f'{table_name} has {len(found)} columns named "{wanted}". Give {option} the '
                f"number of one: {numbers}."
            )
    if wanted.strip().isdecimal() and 1 <= float(wanted) <= len(known):
        return int(wanted) - 1
    cut = max(map(wanted.rfind, ".["))
    route = parse_route(wanted[cut:]) if cut > 0 else None
    outer = None if route is None else locate(table_name, known, wanted[:cut], option)
    if outer is None or route is None:
        return None
    inside = Inside(outer)
    inside.route = route_of(outer) + route
    inside.spelling = _path_of(outer) + wanted[cut:]
    return inside


def route_of(position: int) -> Route:
    """The path into a column's nested values that came with its position, if any."""
    return position.route if isinstance(position, Inside) else ()


def describe(source: Source, position: int) -> str:
    """A column as a message names it: by its name if that is clear, or else by its number."""
    name = _shown(source.names[position])
    is_clear = source.has_header and name and source.names.count(source.names[position]) == 1
    path = _path_of(position)
    return f'"{name}{path}"' if is_clear else f"{position + 1}{path}"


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
    return joined_texts(source, table, [position], first_row)


def joined_texts(
    source: Source, table: pa.Table, positions: Sequence[int], first_row: int = 0
) -> pa.Array:
    """One text for each row. Line breaks join the columns, and the texts of a nested value."""
    column, *others = (joined(table.column(at), route_of(at)) for at in positions)
    for other in others:
        both = pc.binary_join_element_wise(column, other, text_scalar("\n"))
        column = pc.utf8_trim(both, "\n")
    where = "column " + " with ".join(describe(source, position) for position in positions)
    check_sizes(source.name, where, column, np.arange(first_row, first_row + len(column)))
    return column


def turns(source: Source, table: pa.Table, positions: Sequence[int], first_row: int = 0) -> Pieces:
    """Each turn, item or cell that holds text, and its row, counted on from `first_row`."""
    found, rows = merged([pieces(table.column(at), route_of(at)) for at in positions])
    check_sizes(source.name, "it", found, rows + first_row)
    return found, rows + first_row


def check_sizes(name: str, where: str, column: pa.Array, rows: NDArray[Any]) -> None:
    """Refuse a text that is past the limit. `rows` holds the row of each text."""
    sizes = np.diff(to_bytes(column)[1])
    if sizes.max(initial=0) > limits.TEXT_BYTES:
        first = int(np.argmax(sizes > limits.TEXT_BYTES))
        raise InputError(
            f"{name}, row {rows[first] + 1}: the text in {where} has {sizes[first]:,} bytes, and "
            f"the limit is {limits.TEXT_BYTES // 10**6} MB. Split or shorten it."
        )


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


def _path_of(position: int) -> str:
    return position.spelling if isinstance(position, Inside) else ""


def _check_route(source: Source, position: Inside, option: str) -> None:
    """A mistyped path would make every text blank."""
    if source.first_rows is None:
        values = [row[position] for row in source.sample]
    else:
        values = plain_values(source.first_rows.column(position), for_reading=True)
    if any(follow(value, position.route) is not None for value in values):
        return
    problem = (
        f"{source.name} has nothing at {describe(source, position)} in its first "
        f"{len(values):,} rows."
    )
    # A role, or a turn that far down, may first come in a later row.
    known = tuple(step for step in position.route if not (is_role(step) or isinstance(step, int)))
    if len(values) >= SAMPLE_ROWS and any(follow(value, known) for value in values):
        warn(problem)
        return
    example = next(filter(None, values), "")
    raise InputError(
        f"{problem} That column begins {_shown(to_json(example), 100)}. Give {option} a key or a "
        "role that it has, or no path."
    )


def _as_arrow(values: Any) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    if isinstance(values, np.ndarray) and values.dtype == np.float32:
        scores = np.ma.filled(values, np.nan) if hasattr(values, "mask") else values
        return from_numbers(scores.astype(np.float64).round(6), np.isnan(scores))
    column = pa.array(values)
    is_untyped = isinstance(values, Sequence) and column.type == pa.null()
    return column.cast(pa.string()) if is_untyped else column


def _shown(text: str, most: int = 40) -> str:
    """Short, on one line, and with nothing that a terminal would obey."""
    text = " ".join(text[:200].split())
    text = "".join(character if character.isprintable() else "\ufffd" for character in text)
    return text if len(text) <= most else f"{text[: most - 3]}..."

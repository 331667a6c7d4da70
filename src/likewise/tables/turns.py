"""The texts of a column whose cells may be nested: joined for each row, or each by itself."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.tables.buffers import TEXT, from_bytes, from_numbers, in_one_piece, to_bytes
from likewise.tables.cells import MIXED, as_text, is_list, is_string, plain_values
from likewise.text import chats, nested
from likewise.text.routes import Route, follow

# Texts, none of them empty, and the row of each, ascending.
Pieces = tuple[pa.Array, NDArray[np.int64]]


def joined(column: pa.Array | pa.ChunkedArray, route: Route = (), whole: bool = True) -> pa.Array:
    """One text for each cell. `whole`: numbers, tools and pictures inside it count too."""
    column = in_one_piece(column)
    if pa.types.is_floating(column.type):  # NaN is pandas' empty cell.
        column = pc.if_else(pc.is_nan(column.cast(pa.float64())), pa.nulls(len(column)), column)
    if not route and (column.type == MIXED or not _is_nested(column.type)):
        texts = as_text(column)
        starts = ("[", "{", *chats.CHAT_STARTS) if column.type == MIXED else chats.CHAT_STARTS
        if not _any_starts(texts, starts):
            return texts
    cells = [follow(value, route) for value in plain_values(column, for_reading=True)]
    return _strings([nested.whole_text(cell) if whole else _only_texts(cell) for cell in cells])


def pieces(column: pa.Array | pa.ChunkedArray, route: Route = ()) -> Pieces:
    """Each text of each cell by itself, and its row."""
    column = in_one_piece(column)
    if column.type in (pa.binary(), pa.large_binary()):  # Some writers store text so.
        with suppress(pa.ArrowInvalid):
            column = column.cast(TEXT)
    found = None if route else _regular_pieces(column)
    if found is None or _any_starts(found[0], (*chats.CHAT_STARTS, *nested.STORED_STARTS)):
        return pieces_of_values(plain_values(column, for_reading=True), route)
    return found


def pieces_of_values(values: Sequence[Any], route: Route = ()) -> Pieces:
    """As `pieces`, for cells that are Python values."""
    found = [nested.texts_in(follow(value, route)) for value in values]
    rows = np.repeat(np.arange(len(found)), np.fromiter(map(len, found), np.int64))
    return _strings([text for texts in found for text in texts]), rows


def merged(parts: Sequence[Pieces]) -> Pieces:
    """Row by row, and within a row in the order of the parts."""
    parts = [part for part in parts if len(part[1])]
    if len(parts) < 2:
        return parts[0] if parts else (from_bytes(b"", np.zeros(1)), np.zeros(0, np.int64))
    rows = np.concatenate([rows for _, rows in parts])
    order = np.argsort(rows, kind="stable")
    return pa.concat_arrays([texts for texts, _ in parts]).take(from_numbers(order)), rows[order]


def _only_texts(cell: Any) -> str:
    if isinstance(cell, list | dict):
        return "\n".join(nested.texts_in(cell))
    return nested.whole_text(cell)


def _regular_pieces(column: pa.Array) -> Pieces | None:
    """What `nested.texts_in` gives, a column at a time. None if each cell must be looked at."""
    kind = column.type
    if is_string(kind):
        texts = as_text(column)
        rows = np.flatnonzero(np.diff(to_bytes(texts)[1]))
        return texts if len(rows) == len(texts) else texts.take(from_numbers(rows)), rows
    if _has_no_text(column):
        return merged([])
    if is_list(kind) and not pa.types.is_map(kind):
        if (items := _regular_pieces(column.flatten())) is None:
            return None
        lengths = pc.list_value_length(column).cast(pa.int64())
        counts = np.from_dlpack(lengths.fill_null(0) if lengths.null_count else lengths)
        return items[0], np.repeat(np.arange(len(column)), counts.astype(int))[items[1]]
    if pa.types.is_struct(kind) and kind != MIXED:
        members = _regular_members(column)
        parts = [part for part in map(_regular_pieces, members or ()) if part is not None]
        if members is not None and len(parts) == len(members):
            found = merged(parts)
            return None if _any_starts(found[0], ("data:",)) else found
    return None


def _regular_members(column: pa.Array) -> list[pa.Array] | None:
    """The members of objects that hold text, if they are the same for every object."""
    members = dict(zip((field.name for field in column.type), column.flatten(), strict=True))
    if len(members) < column.type.num_fields or any(" " in name for name in members):
        return None
    if members.keys().isdisjoint(nested.TELLING_KEYS):
        return list(members.values())
    strings = {name: member for name, member in members.items() if not _has_no_text(member)}
    if not all(is_string(member.type) for member in strings.values()):
        return None
    for key, said in chats.TURN_KEYS.items():
        if key in strings and said in strings and _are_roles(strings[key], column.null_count):
            others = [name for name in strings if name not in (key, said)]
            if all(nested.is_bookkeeping(name) and _are_words(strings[name]) for name in others):
                return [strings[said]]
    return None


def _are_roles(column: pa.Array, missing_turns: int) -> bool:
    roles = pc.unique(column).drop_null().to_pylist()
    return column.null_count == missing_turns and all(r.casefold() in chats.ROLES for r in roles)


def _are_words(column: pa.Array) -> bool:
    return not pc.any(pc.match_substring(as_text(column), " ")).as_py()


def _has_no_text(column: pa.Array) -> bool:
    """Whether it is known to hold none. A type that is not known may hold some."""
    is_figures = pa.types.is_primitive(column.type) or pa.types.is_decimal(column.type)
    return bool(is_figures or column.null_count == len(column))


def _is_nested(kind: pa.DataType) -> bool:
    is_json = getattr(kind, "extension_name", "") == "arrow.json"
    return bool(is_json or pa.types.is_nested(getattr(kind, "storage_type", kind)))


def _any_starts(texts: pa.Array, starts: Sequence[str]) -> bool:
    """Whether a text begins with one of `starts`."""
    data, offsets = to_bytes(texts)
    firsts = data.take(offsets[:-1], mode="clip").tobytes() if len(data) else b""
    return any(ord(s[0]) in firsts and pc.any(pc.starts_with(texts, s)).as_py() for s in starts)


def _strings(texts: list[str]) -> pa.Array:
    try:
        return pa.array(texts, TEXT)
    except UnicodeError:  # JSON can spell half of a surrogate pair, and crawled text has some.
        return pa.array([text.encode(errors="replace") for text in texts], TEXT)

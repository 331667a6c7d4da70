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
from likewise.text import nested
from likewise.text.nested import Route

# Texts, none of them empty, and the row of each, ascending.
Pieces = tuple[pa.Array, NDArray[np.int64]]


def joined(column: pa.Array | pa.ChunkedArray, route: Route = (), numbers: bool = True) -> pa.Array:
    """One text for each cell. `numbers`: those inside nested values count too."""
    column = in_one_piece(column)
    if pa.types.is_floating(column.type):  # NaN is pandas' empty cell.
        column = pc.if_else(pc.is_nan(column.cast(pa.float64())), pa.nulls(len(column)), column)
    if not route and (column.type == MIXED or not _is_nested(column.type)):
        texts = as_text(column)
        if not _any_starts(texts, ("[", "{") if column.type == MIXED else ()):
            return texts
    cells = [nested.follow(value, route) for value in plain_values(column, for_reading=True)]
    found = (nested.texts_in(c, numbers or not isinstance(c, list | dict)) for c in cells)
    return _strings(["\n".join(texts) for texts in found])


def pieces(column: pa.Array | pa.ChunkedArray, route: Route = ()) -> Pieces:
    column = in_one_piece(column)
    if column.type in (pa.binary(), pa.large_binary()):  # Some writers store text so.
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.large_string())
    found = None if route else _regular_pieces(column)
    if found is None or _any_starts(found[0]):
        return pieces_of_values(plain_values(column, for_reading=True), route)
    return found


def pieces_of_values(values: Sequence[Any], route: Route = ()) -> Pieces:
    found = [nested.texts_in(nested.follow(value, route)) for value in values]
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


def _regular_pieces(column: pa.Array) -> Pieces | None:
    """What `nested.texts_in` gives, a column at a time. None if each cell must be looked at."""
    kind = column.type
    if is_string(kind):
        texts = as_text(column)
        rows = np.flatnonzero(np.diff(to_bytes(texts)[1]))
        return texts if len(rows) == len(texts) else texts.take(from_numbers(rows)), rows
    if column.null_count == len(column):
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
        return merged(parts) if members is not None and len(parts) == len(members) else None
    return None if _is_nested(kind) or pa.types.is_dictionary(kind) else merged([])


def _regular_members(column: pa.Array) -> list[pa.Array] | None:
    """Those that may hold text, if they are the same for every cell."""
    members = dict(zip((field.name for field in column.type), column.flatten(), strict=True))
    if len(members) < column.type.num_fields:
        return None
    for key, said in nested.TURN_KEYS.items():
        if key in members and said in members and is_string(members[key].type):
            roles = np.count_nonzero(np.diff(to_bytes(as_text(members[key]))[1]))
            if roles == len(column) - column.null_count:
                return [members[name] for name in nested.SAID if name in members]
    is_plain = members.keys().isdisjoint([*nested.TURN_KEYS, "type", "arguments"])
    return list(members.values()) if is_plain else None


def _is_nested(kind: pa.DataType) -> bool:
    return bool(pa.types.is_nested(getattr(kind, "storage_type", kind)))


def _any_starts(texts: pa.Array, starts: Sequence[str] = ()) -> bool:
    """Whether a text begins like a chat in one string, or with any of `starts`."""
    data, offsets = to_bytes(texts)
    starts = [*starts, *nested.CHAT_STARTS]
    firsts = data.take(offsets[:-1], mode="clip").tobytes() if len(data) else b""
    return any(ord(s[0]) in firsts and pc.any(pc.starts_with(texts, s)).as_py() for s in starts)


def _strings(texts: list[str]) -> pa.Array:
    try:
        return pa.array(texts, TEXT)
    except UnicodeError:  # JSON can spell half of a surrogate pair, and crawled text has some.
        return pa.array([text.encode(errors="replace") for text in texts], TEXT)

"""Reads JSON Lines, and JSON arrays of objects.

Rows that will be written back go through Python's decoder. Arrow's turns text that looks like a
date into a timestamp and long numbers into floats, and refuses a key whose values differ in type.
It is several times as fast, though, so it reads the regular blocks where only texts are wanted.
"""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from json.encoder import encode_basestring
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from likewise.errors import InputError
from likewise.tables import limits, names
from likewise.tables.buffers import TEXT
from likewise.tables.cells import Cell, Kind, mixed_column, to_json
from likewise.tables.decoding import Stretch, TextFile
from likewise.tables.json_shapes import Shape
from likewise.tables.spooling import check_keys
from likewise.text.chats import Number, is_chat

Records = list[dict[str, Any]]

_TOKEN = re.compile(r"[^\s,]")
_LINE_END = re.compile(r"[ \t\r,]*\n?")
_LESSON_BYTES = 1 << 15  # The first rows, from which the shape of the others is learnt.


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep only the last value of a repeated key."""
    found = dict(members)
    if len(found) == len(members):
        return found
    keys, values = zip(*members, strict=True)
    return dict(zip(names.distinct(keys), values, strict=True))


_DECODER = json.JSONDecoder(
    parse_float=Number, parse_int=Number, parse_constant=Number, object_pairs_hook=_object
)


class Block(NamedTuple):
    """The rows of a piece of the file, and that piece's text."""

    rows: Records | pa.Table
    stretch: Stretch
    line: int  # On which it begins.


class JsonFile:
    """A file of JSON rows. It can be read once: as `tables`, `rows` or `stretches`."""

    def __init__(self, file: TextFile, ending: str) -> None:
        self.name, self.file = file.name, file
        self.is_array = file.head.lstrip().startswith("[")
        self._may_wrap = ending not in (".jsonl", ".ndjson")
        self._depth = 0

    def tables(self) -> Iterator[pa.Table]:
        """Every value as the file spells it. Each table has the keys of its own rows."""
        return (self._table(block) for block in self._blocks(None) if block.rows)

    def rows(self) -> Iterator[Records | pa.Table]:
        """Quickly, and with nothing exact but the strings."""
        return (block.rows for block in self._blocks(Shape()) if len(block.rows))

    def stretches(self) -> Iterator[Stretch]:
        for block in self._blocks(Shape(), whole_lines=True):
            if isinstance(block.rows, list):
                yield block.stretch
            else:
                assert isinstance(block.stretch.text, bytes)
                codes = np.frombuffer(block.stretch.text, np.uint8)
                ends = (np.flatnonzero(codes == ord("\n")) + 1).tolist()
                yield Stretch(block.stretch.text, [0, *ends[:-1]], ends)

    def _blocks(self, shape: Shape | None, whole_lines: bool = False) -> Iterator[Block]:
        """`whole_lines`: Arrow may read only blocks in which each line is one row."""
        blocks = self.file.blocks()
        first = next(blocks, b"")
        starts = [first[:_LESSON_BYTES], first[_LESSON_BYTES:]] if shape else [first]
        pending, line, count, only = b"", 1, 0, None
        for part in chain(starts, blocks, [None]):
            data = pending + (part or b"")
            lines = data if part is None else data[: data.rfind(b"\n") + 1 or None]
            table = shape.read(lines, whole_lines) if shape and not self._depth else None
            if table is not None:
                block, used = Block(table, Stretch(lines), line), len(lines)
            else:
                block, used = self._decode(lines, line, is_last=part is None)
                only = block.rows[0] if block.rows else only
                if shape:
                    shape.learn(block.rows)
            yield block
            pending, count = data[used:], count + len(block.rows)
            line += data.count(b"\n", 0, used)
            if len(pending) > limits.ROW_BYTES:
                raise limits.row_too_long(self.name, line)
        if self._depth:
            raise self._malformed(line, "the array is never closed")
        if count == 1 and only and self._may_wrap and not self.is_array:
            _refuse_wrapper(self.name, only)

    def _decode(self, data: bytes, line: int, is_last: bool) -> tuple[Block, int]:
        """The rows that are whole, and the number of bytes that they take."""
        try:
            text, used = codecs.utf_8_decode(data, "strict", is_last)
        except UnicodeDecodeError as error:
            raise self.file.undecodable(error, line) from None
        records, starts, ends, at, cause = [], [], [], 0, None
        while found := _TOKEN.search(text, at):
            at = found.start()
            if found[0] == "[]"[self._depth]:
                at, self._depth = at + 1, 1 - self._depth
                continue
            try:
                record, end = _DECODER.raw_decode(text, at)
                cause = None if isinstance(record, dict) else "a value that is not an object"
            except json.JSONDecodeError as error:
                may_go_on = error.pos > len(text) - 16 or error.msg.startswith("Unterminated")
                if may_go_on and not is_last:
                    break
                cause = error.msg.removesuffix(" at")
            except RecursionError:
                cause = "nested too deeply"
            if cause:
                raise self._malformed(line + text.count("\n", 0, at), cause)
            if not self._depth and (rest := _LINE_END.match(text, end)):
                end = rest.end()
            if record:
                records.append(record)
                starts.append(at)
                ends.append(end)
            at = end
        else:
            at = len(text)
        block = Block(records, Stretch(text[:at], starts, ends), line)
        return block, used - len(text[at:].encode())

    def _table(self, block: Block) -> pa.Table:
        records, columns = block.rows, {}
        keys = dict.fromkeys(chain.from_iterable(records))
        check_keys(self.name, len(keys), sum(map(len, records)), len(records))
        try:
            for key in keys:
                values = [record.get(key, ...) for record in records]
                is_plain = set(map(type, values)) == {str}
                columns[key] = (
                    pa.array(values, TEXT) if is_plain else mixed_column(map(_cell, values))
                )
            return pa.table(columns)
        except (UnicodeError, RecursionError):
            bad = next((at for at, record in enumerate(records) if not _is_storable(record)), 0)
            line = block.line + str(block.stretch.text).count("\n", 0, block.stretch.starts[bad])
            raise InputError(
                f"{self.name}, line {line}: this object holds half of a \\u surrogate pair, or is "
                "nested too deeply. Mend or delete it."
            ) from None

    def _malformed(self, line: int, cause: str) -> InputError:
        return InputError(
            f"{self.name}, line {line}: this is not a row in JSON ({cause}). Write one object for "
            'each row, such as {"text1": "...", "text2": "..."}.'
        )


def _cell(value: Any) -> Cell:
    if value is ...:
        return None
    if value is None:
        return "", Kind.NULL
    return (value, Kind.TEXT) if type(value) is str else (_spelled(value), Kind.JSON)


def _spelled(value: Any) -> str:
    if isinstance(value, str):
        return str(value) if isinstance(value, Number) else encode_basestring(value)
    if isinstance(value, list):
        return f"[{', '.join([_spelled(item) for item in value])}]"
    if isinstance(value, dict):
        members = [f"{encode_basestring(key)}: {_spelled(item)}" for key, item in value.items()]
        return f"{{{', '.join(members)}}}"
    return to_json(value)


def _refuse_wrapper(name: str, only: dict[str, Any]) -> None:
    """An API's answer, such as {"tickets": [...], "count": 2}, is not a table of one row."""
    if any(is_chat(value) or (type(value) is str and " " in value) for value in only.values()):
        return
    if len(only) > 1 and all(isinstance(value, dict) for value in only.values()):
        raise InputError(
            f"{name} is one object of objects, not a list of rows. Save an array with an object "
            'for each row, as pandas does with orient="records".'
        )
    for key, value in only.items():
        if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
            raise InputError(
                f"{name} is one object, with its rows inside {key[:40]!r}. Save that array alone."
            )


def _is_storable(record: dict[str, Any]) -> bool:
    try:
        return bool(_spelled(record).encode())
    except (UnicodeError, RecursionError):
        return False

"""JSON Lines, and JSON arrays of objects.

Arrow's reader is not used: it turns text that looks like a date into a timestamp and long numbers
into floats, and refuses a key whose values differ in type.
"""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa

from likewise.errors import InputError
from likewise.tables import limits, names
from likewise.tables.buffers import TEXT
from likewise.tables.cells import MIXED, Cell, Kind, as_text, cells_of, mixed_column, to_json
from likewise.tables.decoding import TextFile
from likewise.tables.source import BATCH_ROWS, Batch, Source, sample_of

_TOKEN = re.compile(r"[^\s,]")


class _Number(str):
    """A number as the file spells it."""


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep only the last value of a repeated key."""
    found = dict(members)
    if len(found) == len(members):
        return found
    keys, values = zip(*members, strict=True)
    return dict(zip(names.distinct(keys), values, strict=True))


_DECODER = json.JSONDecoder(
    parse_float=_Number, parse_int=_Number, parse_constant=_Number, object_pairs_hook=_object
)
_quoted = json.encoder.encode_basestring


class JsonSource(Source):
    """Any row may bring a new key, so the rows wait in a scratch file until all keys are known."""

    def __init__(self, file: TextFile, scratch: BinaryIO) -> None:
        self.name, self._scratch = file.name, scratch
        self._ends: list[int] = []
        self._done = 0
        keys: dict[str, None] = {}
        all_text: set[str] | None = None  # The keys that have a string in every row.
        for records in _records(file):
            table = self._table(records)
            keys.update(dict.fromkeys(table.column_names))
            texts = {field.name for field in table.schema if field.type == TEXT}
            all_text = texts if all_text is None else all_text & texts
            with pa.ipc.new_stream(scratch, table.schema) as writer:
                writer.write_table(table)
            self._ends.append(scratch.tell())
        kinds = {key: TEXT if key in (all_text or ()) else MIXED for key in keys}
        self.schema = pa.schema(kinds or {"text": TEXT})
        self.sample = sample_of(self._load(0)) if self._ends else []
        if len(self._ends) == len(self.sample) == 1:
            _refuse_wrapper(self.name, records[0][1])

    def fraction_read(self) -> float | None:
        return self._done / max(len(self._ends), 1)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        for number in range(len(self._ends)):
            self._done = number + 1
            yield Batch(self._load(number))

    def _table(self, records: list[tuple[int, dict[str, Any]]]) -> pa.Table:
        columns = {}
        try:
            for key in {key: None for _, record in records for key in record}:
                values = [record.get(key, ...) for _, record in records]
                is_plain = set(map(type, values)) == {str}
                columns[key] = (
                    pa.array(values, TEXT) if is_plain else mixed_column(map(_cell, values))
                )
            return pa.table(columns)
        except (UnicodeError, RecursionError):
            line = next(line for line, record in records if not _is_storable(record))
            raise InputError(
                f"{self.name}, line {line}: this object holds half of a \\u surrogate pair, or is "
                "nested too deeply. Mend or delete it."
            ) from None

    def _load(self, number: int) -> pa.Table:
        start = self._ends[number - 1] if number else 0
        self._scratch.seek(start)
        table = pa.ipc.open_stream(self._scratch.read(self._ends[number] - start)).read_all()
        columns = []
        for field in self.schema:
            if field.name not in table.column_names:
                columns.append(pa.nulls(table.num_rows, field.type))
            elif table[field.name].type != field.type:
                columns.append(mixed_column(map(_cell, table[field.name].to_pylist())))
            else:
                columns.append(table[field.name])
        return pa.Table.from_arrays(columns, schema=self.schema)


class JsonWriter:
    def __init__(self, file: BinaryIO, as_array: bool) -> None:
        self._file, self._as_array, self._has_rows = file, as_array, False

    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None:
        keys = [f"{_quoted(key)}: " for key in names.distinct(table.column_names)]
        for batch in table.to_batches(BATCH_ROWS):
            members = [
                [value and key + value for value in _json_values(column)]
                for key, column in zip(keys, batch.columns, strict=True)
            ]
            rows = ["{" + ", ".join(filter(None, row)) + "}" for row in zip(*members, strict=True)]
            if rows and self._as_array:
                self._file.write(b",\n" if self._has_rows else b"[\n")
                self._file.write(",\n".join(rows).encode())
            elif rows:
                self._file.write(("\n".join(rows) + "\n").encode())
            self._has_rows |= bool(rows)

    def finish(self) -> None:
        if self._as_array:
            self._file.write(b"\n]\n" if self._has_rows else b"[]\n")


def _json_values(column: pa.Array) -> list[str | None]:
    """Each cell in JSON's spelling; None where the key is to be left out."""
    kind = column.type
    if kind == MIXED:
        spell = {Kind.JSON: str, Kind.NULL: lambda _: "null"}
        return [cell and spell.get(cell[1], _quoted)(cell[0]) for cell in cells_of(column)]
    if pa.types.is_dictionary(kind):
        return _json_values(column.dictionary_decode())
    if pa.types.is_nested(kind) or pa.types.is_boolean(kind):
        return [to_json(value) for value in column.to_pylist()]
    texts = as_text(column).to_pylist()
    if pa.types.is_floating(kind):  # JSON has no NaN.
        texts = ["null" if "n" in t else t + ".0" * t.lstrip("-").isdigit() for t in texts]
    elif not (pa.types.is_integer(kind) or pa.types.is_decimal(kind)):
        texts = list(map(_quoted, texts))
    present = column.is_valid().to_pylist()
    return [text if is_present else "null" for text, is_present in zip(texts, present, strict=True)]


def _cell(value: Any) -> Cell:
    if value is ...:
        return None
    if value is None:
        return "", Kind.NULL
    return (value, Kind.TEXT) if type(value) is str else (_spelled(value), Kind.JSON)


def _spelled(value: Any) -> str:
    if isinstance(value, _Number):
        return str(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_quoted(k)}: {_spelled(v)}' for k, v in value.items())}}}"
    return to_json(value)


def _refuse_wrapper(name: str, only: dict[str, Any]) -> None:
    """An API's answer, such as {"tickets": [...], "count": 2}, is not a table of one row."""
    if len(only) > 1 and all(isinstance(value, dict) for value in only.values()):
        raise InputError(
            f"{name} is one object of objects, not a list of rows. Save an array with an object "
            'for each row, as pandas does with orient="records".'
        )
    if any(type(value) is str and " " in value for value in only.values()):
        return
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


def _records(file: TextFile) -> Iterator[list[tuple[int, dict[str, Any]]]]:
    """The objects of each block, with the lines on which they begin."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    text, line, depth = "", 1, 0
    for block in chain(file.blocks(), [None]):
        try:
            text += decoder.decode(block or b"", final=block is None)
        except UnicodeDecodeError as error:
            raise file.undecodable(error, line + text.count("\n")) from None
        records, at, counted = [], 0, 0
        while found := _TOKEN.search(text, at):
            at = found.start()
            line, counted = line + text.count("\n", counted, at), at
            if found[0] == "[]"[depth]:
                at, depth = at + 1, 1 - depth
                continue
            try:
                record, at = _DECODER.raw_decode(text, at)
            except json.JSONDecodeError as error:
                may_go_on = error.pos > len(text) - 16 or error.msg.startswith("Unterminated")
                if block is not None and may_go_on:
                    break
                raise _malformed(file.name, line, error.msg.removesuffix(" at")) from None
            except RecursionError:
                raise _malformed(file.name, line, "nested too deeply") from None
            if not isinstance(record, dict):
                raise _malformed(file.name, line, "a value that is not an object")
            if record:
                records.append((line, record))
        else:
            at = len(text)
        line, text = line + text.count("\n", counted, at), text[at:]
        if len(text) > limits.ROW_BYTES:
            raise limits.row_too_long(file.name, line)
        if records:
            yield records
    if depth:
        raise _malformed(file.name, line, "the array is never closed")


def _malformed(name: str, line: int, cause: str) -> InputError:
    return InputError(
        f"{name}, line {line}: this is not a row in JSON ({cause}). Write one object for each "
        'row, such as {"text1": "...", "text2": "..."}.'
    )

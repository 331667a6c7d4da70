"""Writes JSON Lines, or a JSON array of objects."""

from json.encoder import encode_basestring
from typing import BinaryIO

import pyarrow as pa

from likewise.tables import names
from likewise.tables.cells import Kind, json_cells
from likewise.tables.source import BATCH_ROWS


class JsonWriter:
    """Writes a table's parts as JSON, with an object for each row."""

    def __init__(self, file: BinaryIO, as_array: bool) -> None:
        self._file, self._as_array, self._has_rows = file, as_array, False

    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None:
        keys = [f"{encode_basestring(key)}: " for key in names.distinct(table.column_names)]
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

    def close(self) -> None:
        if self._as_array:
            self._file.write(b"\n]\n" if self._has_rows else b"[]\n")


def _json_values(column: pa.Array) -> list[str | None]:
    """Each cell in JSON's spelling; None where the key is to be left out."""
    spell = {Kind.JSON: str, Kind.NULL: lambda _: "null"}
    return [cell and spell.get(cell[1], encode_basestring)(cell[0]) for cell in json_cells(column)]

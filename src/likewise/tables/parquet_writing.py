"""Writes a table as one Parquet file."""

import tempfile
from contextlib import ExitStack
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from likewise.errors import InputError
from likewise.tables import names
from likewise.tables.cells import MIXED
from likewise.tables.columns import is_new
from likewise.tables.one_type import as_type, holds_all, widened
from likewise.tables.source import BATCH_ROWS

_ROW_GROUP_BYTES = 32 << 20


class ParquetWriter:
    """Writes a table's parts as one Parquet file.

    A column whose cells have types of their own gets the one type that holds them all.

    That is only known after the last row, so such tables wait in a scratch file.
    """

    def __init__(self, file: BinaryIO, resources: ExitStack, **settings: Any) -> None:
        self._file, self._resources, self._settings = file, resources, settings
        self._writer: pq.ParquetWriter | None = None
        self._group: list[pa.Table] = []
        self._types: dict[int, pa.DataType | None] = {}  # None: only text holds them all.
        self._waiting: pa.ipc.RecordBatchStreamWriter | None = None

    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None:
        if MIXED not in table.schema.types:
            self._add(table)
            return
        if self._waiting is None:
            self._scratch = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._waiting = pa.ipc.new_stream(self._scratch, table.schema)
        self._waiting.write_table(table, BATCH_ROWS)
        for position, column in enumerate(table.columns):
            if column.type == MIXED:
                self._types[position] = widened(self._types.get(position, pa.null()), column)

    def close(self) -> None:
        if self._waiting is not None:
            self._waiting.close()
            for position, kind in self._types.items():
                if not holds_all(kind, (batch.column(position) for batch in self._waited())):
                    self._types[position] = None
            self._add(self._settled(self._waited().schema.empty_table()))
            for batch in self._waited():
                self._add(self._settled(pa.Table.from_batches([batch])))
        self._flush()
        if self._writer:
            self._writer.close()

    def _waited(self) -> pa.ipc.RecordBatchStreamReader:
        self._scratch.seek(0)
        return pa.ipc.open_stream(self._scratch)

    def _settled(self, table: pa.Table) -> pa.Table:
        for position, kind in self._types.items():
            column = as_type(table.column(position), kind)
            table = table.set_column(position, table.field(position).with_type(column.type), column)
        return table

    def _add(self, table: pa.Table) -> None:
        self._group.append(table)
        if sum(part.nbytes for part in self._group) >= _ROW_GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        if not self._group:
            return
        table, self._group = pa.concat_tables(self._group), []
        fields = [
            (field.remove_metadata() if is_new(field) else field).with_name(name)
            for field, name in zip(table.schema, names.distinct(table.column_names), strict=True)
        ]
        schema = pa.schema(fields, table.schema.metadata)
        if self._writer is None:
            for field in schema:
                _check_storable(field)
            writer = pq.ParquetWriter(self._file, schema, **self._settings)
            self._writer = self._resources.enter_context(writer)
        self._writer.write_table(pa.Table.from_arrays(table.columns, schema=schema))


def _check_storable(field: pa.Field) -> None:
    try:
        pq.ParquetWriter(pa.BufferOutputStream(), pa.schema([field])).close()
    except pa.ArrowException:
        raise InputError(
            f"Parquet cannot hold the column {field.name!r}, of type {field.type}. Write .jsonl "
            "instead."
        ) from None

"""Reads Arrow's own files and streams, which Feather and Hugging Face's `save_to_disk` write."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import pyarrow as pa

from likewise.errors import InputError
from likewise.tables.schemas import range_index, selectable, table_of, with_index
from likewise.tables.source import BATCH_ROWS, Batch, Source

_BATCH_BYTES = 4 << 20


class ArrowSource(Source):
    """An Arrow file or stream, read as a table."""

    def __init__(self, name: str, file: BinaryIO) -> None:
        self.name, self._file = name, file
        self.is_stream = file.read(6) != b"ARROW1"
        self._size = file.seek(0, 2)
        with self._open() as (self.stored, batches):  # With the types that the file gives.
            index = range_index(self.stored)
            if index and not index.is_numbering():
                index = range_index(self.stored, sum(map(len, batches)))
        self._index = None if index is None or index.is_numbering() else index
        if self._index:
            self.stored = with_index(self.stored, self._index)
        self.schema = selectable(self.stored)
        self._take_sample(next(self.batches()))

    def fraction_read(self) -> float | None:
        return self._file.tell() / max(self._size, 1)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        """A file's own batches may be of one row, or of millions."""
        waiting: list[pa.Table] = []
        start = size = 0
        with self._open() as (_, batches):
            for batch in batches:
                batch.validate(full=True)
                ids = [self._index.column(start, len(batch))] if self._index else []
                waiting.append(table_of(batch.columns + ids, self.schema))
                start, size = start + len(batch), size + batch.get_total_buffer_size()
                if size >= _BATCH_BYTES:
                    yield from _cut(waiting)
                    waiting, size = [], 0
            yield from _cut(waiting)

    @contextmanager
    def _open(self) -> Iterator[tuple[pa.Schema, Iterator[pa.RecordBatch]]]:
        self._file.seek(0)
        try:
            if self.is_stream:
                reader = pa.ipc.open_stream(self._file)
                yield reader.schema, iter(reader)
            else:
                reader = pa.ipc.open_file(self._file)
                yield reader.schema, map(reader.get_batch, range(reader.num_record_batches))
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(
                f"{self.name} is not a whole Arrow file ({str(error).strip()[:200]}). Copy or "
                "save it again."
            ) from None


def _cut(tables: list[pa.Table]) -> Iterator[Batch]:
    table = pa.concat_tables(tables) if tables else pa.table({})
    return (Batch(table.slice(start, BATCH_ROWS)) for start in range(0, len(table), BATCH_ROWS))

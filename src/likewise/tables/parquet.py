"""Reads Parquet files, one or several, as one table."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from likewise.errors import InputError
from likewise.tables.schemas import RangeIndex, range_index, selectable, table_of, with_index
from likewise.tables.source import BATCH_ROWS, SAMPLE_ROWS, Batch, Source

_BATCH_BYTES = 16 << 20
_CODECS = {"UNCOMPRESSED": "NONE"} | {c: c for c in ("SNAPPY", "GZIP", "BROTLI", "LZ4", "ZSTD")}


class _Group(NamedTuple):
    """A row group."""

    file: Path | BinaryIO
    number: int
    start: int  # Its first row, within the file.
    rows: int
    size: int  # In bytes, unpacked.
    ids: RangeIndex | None


class ParquetSource(Source):
    """Parquet files, read as one table."""

    first_row = 0  # Of a part, within the whole.
    _unit = "ns"  # In which INT96 times are read.

    def __init__(self, name: str, files: Sequence[Path | BinaryIO], is_whole: bool = True) -> None:
        """Without `is_whole`, the files are only some shards, which may number their rows on."""
        self.name, self._files = name, files
        self._groups: list[_Group] = []
        self.rows = self._done = 0
        self.settings: dict[str, Any] = {}  # For a writer of files like these.
        if not all(map(self._fits_nanoseconds, files)):
            self._unit = "us"
        schemas, indices = [], []
        for file in files:
            with self._open(file) as parquet:
                schemas.append(parquet.schema_arrow)
                index = range_index(schemas[-1], parquet.metadata.num_rows)
                if index and not index.is_numbering(self.rows if is_whole else index.ids.start):
                    indices.append((schemas[-1], index))
                self._list_groups(file, parquet.metadata, index)
        self.stored = self._unified(schemas)  # With the types that the files give.
        self._width = len(self.stored)
        if indices and indices[0][1].name not in self.stored.names:
            self.stored = with_index(
                self.stored.with_metadata(indices[0][0].metadata), indices[0][1]
            )
        self.has_index = len(self.stored) > self._width
        self.schema = selectable(self.stored)
        first = next(self._tables(range(self._width), SAMPLE_ROWS), None)
        self._take_sample(self.schema.empty_table() if first is None else first)

    @property
    def file(self) -> Path | BinaryIO:
        """The first, or that of a part."""
        return self._files[0]

    def parts(self, most_rows: int, most_bytes: int) -> list[Self]:
        """At least one. Each is some row groups of a file, and can be sent to another process."""
        runs: list[list[_Group]] = []
        rows = size = 0
        for group in self._groups:
            if (
                not runs
                or group.file != runs[-1][0].file
                or rows >= most_rows
                or size >= most_bytes
            ):
                runs.append([])
                rows = size = 0
            runs[-1].append(group)
            rows, size = rows + group.rows, size + group.size
        starts = accumulate((sum(group.rows for group in run) for run in runs), initial=0)
        return [self._part(run, start) for run, start in zip(runs or [[]], starts, strict=False)]

    def fraction_read(self) -> float | None:
        return self._done / max(self.rows, 1)

    def _part(self, groups: list[_Group], first_row: int) -> Self:
        part = copy.copy(self)
        file = groups[0].file if groups else self.file
        if not isinstance(file, Path):
            assert self.shards[0].path
            file = self.shards[0].path.absolute()
        part._files, part._groups = [file], [group._replace(file=file) for group in groups]
        part.first_row, part.rows = first_row, sum(group.rows for group in groups)
        part.sample, part.first_rows, part.shards, part.resources = [], None, (), ExitStack()
        return part

    def _list_groups(self, file: Path | BinaryIO, metadata: Any, index: RangeIndex | None) -> None:
        start = 0
        for number in range(metadata.num_row_groups):
            group = metadata.row_group(number)
            if rows := group.num_rows:
                self._groups.append(_Group(file, number, start, rows, group.total_byte_size, index))
                if not start and group.num_columns:
                    self.settings["compression"] = _CODECS.get(group.column(0).compression, "ZSTD")
                start += rows
        self.rows += start

    def _unified(self, schemas: list[pa.Schema]) -> pa.Schema:
        for file, schema in zip(self._files, schemas, strict=True):
            if sorted(schema.names) != sorted(schemas[0].names):
                raise InputError(f"{file} has other columns than {self._files[0]}. Move it away.")
        if all(schema.equals(schemas[0]) for schema in schemas):
            return schemas[0]
        try:
            return pa.unify_schemas(list(map(selectable, schemas)), promote_options="permissive")
        except pa.ArrowException as error:
            raise InputError(
                f"the files in {self.name} differ ({error}). Save them alike."
            ) from None

    def _fits_nanoseconds(self, file: Path | BinaryIO) -> bool:
        """Arrow reads Spark's INT96 times so, and wraps a date such as 9999-12-31 round."""
        with self._open(file) as parquet:
            columns = map(parquet.schema.column, range(len(parquet.schema)))
            times = [column.path for column in columns if column.physical_type == "INT96"]
            if not times:
                return True
            self.settings["use_deprecated_int96_timestamps"] = True
            with pq.ParquetFile(file, coerce_int96_timestamp_unit="us") as coarser:
                batches = (
                    each.iter_batches(BATCH_ROWS, None, times) for each in (parquet, coarser)
                )
                pairs = zip(*batches, strict=True)
                return all(fine.cast(wide.schema, safe=False) == wide for fine, wide in pairs)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        self._done = 0
        for table in self._tables(range(self._width) if whole_rows else needed, BATCH_ROWS):
            self._done += table.num_rows
            yield Batch(table)

    def _tables(self, needed: Sequence[int], most_rows: int) -> Iterator[pa.Table]:
        names = self.names[: self._width]
        # Arrow chooses columns by name, and takes a dot for a path.
        is_plain = len(set(names)) == len(names) and not any("." in name for name in names)
        chosen = [name for at, name in enumerate(names) if at in needed] or names
        for file, groups in groupby(self._groups, lambda group: group.file):
            with self._open(file) as parquet:
                for group in groups:  # All at once, Arrow would keep them.
                    count = min(most_rows, 1 + _BATCH_BYTES * group.rows // max(group.size, 1))
                    start = group.start
                    for batch in parquet.iter_batches(
                        count, [group.number], chosen if is_plain else None, use_threads=False
                    ):
                        batch.validate(full=True)
                        yield self._table(batch, group.ids, start)
                        start += batch.num_rows

    def _table(self, batch: pa.RecordBatch, index: RangeIndex | None, start: int) -> pa.Table:
        columns, count = batch.columns, batch.num_rows
        if batch.schema.names != self.names[: self._width]:
            read = dict(zip(batch.schema.names, columns, strict=True))
            fields = list(self.schema)[: self._width]
            columns = [read[f.name] if f.name in read else pa.nulls(count, f.type) for f in fields]
        if self.has_index:
            columns.append(index.column(start, count) if index else pa.nulls(count, pa.int64()))
        return table_of(columns, self.schema)

    @contextmanager
    def _open(self, file: Path | BinaryIO) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(
                file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=self._unit
            ) as parquet:
                yield parquet
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(
                f"{file if isinstance(file, Path) else self.name} is not a whole Parquet file "
                f"({str(error).strip()[:200]}). Copy or export it again."
            ) from None

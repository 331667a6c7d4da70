"""Cuts Parquet files into the parts that workers read for themselves."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from likewise.errors import InputError
from likewise.tables.columns import texts
from likewise.tables.parquet import ParquetSource
from likewise.tables.source import Batch, Source
from likewise.text.columns import Column

# A partition is whole row groups, and ends once it has this much: about a second's scoring.
_ROWS = 250_000
_BYTES = 128 << 20


class Partition(ParquetSource):
    """Some row groups of one file, as a table of their own."""

    def __init__(
        self, whole: Source, file: Path, groups: list[int], first_row: int, rows: int
    ) -> None:
        self.name, self.schema, self.sample = whole.name, whole.schema, []
        self.resources = ExitStack()
        self.first_row, self.rows = first_row, rows
        self._file, self._groups = file.absolute(), groups

    def fraction_read(self) -> None:
        return None

    def texts(self, table: pa.Table, position: int) -> Column:
        return texts(self, table, position, self.first_row)

    def columns(self, positions: Sequence[int]) -> list[Column]:
        """Reads just these columns, as texts."""
        table = self.read(positions, whole_rows=False)
        return [self.texts(table, position) for position in positions]

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        if not self._file.exists():
            raise unseen(self._file)
        names = self.names
        is_plain = len(set(names)) == len(names) and not any("." in name for name in names)
        wanted = range(len(names)) if whole_rows or not is_plain else sorted(set(needed))
        with self._open(self._file) as parquet:
            chosen = None if len(wanted) == len(names) else [names[at] for at in wanted]
            table = parquet.read_row_groups(self._groups, chosen, use_threads=False)
            table.validate(full=True)
            read = dict(zip(wanted, table.columns, strict=True))
            columns = [
                read[at] if at in read else pa.nulls(len(table), kind)
                for at, kind in enumerate(self.schema.types)
            ]
            yield Batch(pa.Table.from_arrays(columns, schema=self.schema))


def unseen(path: Path) -> InputError:
    return InputError(
        f"a worker cannot see {path}. Use a folder that every machine has at the same path."
    )


def check_parquet(source: Source) -> None:
    if not isinstance(source, ParquetSource) or source.path is None:
        raise InputError(
            f"--cluster reads Parquet files, which {source.name} is not. Name a folder of them, or "
            "leave --cluster out."
        )


def partitions_of(source: Source) -> list[Partition]:
    """At least one, in the order of the rows. They do not depend on the cluster, nor do results."""
    assert isinstance(source, ParquetSource)
    assert source.path
    files = [file if isinstance(file, Path) else source.path for file in source._files]
    found, first_row = [], 0
    for file in files:
        with source._open(file) as parquet:
            sizes = [parquet.metadata.row_group(group) for group in range(parquet.num_row_groups)]
        groups, rows, size = [], 0, 0
        for group, described in enumerate(sizes):
            groups.append(group)
            rows, size = rows + described.num_rows, size + described.total_byte_size
            if rows and (rows >= _ROWS or size >= _BYTES or group == len(sizes) - 1):
                found.append(Partition(source, file, groups, first_row, rows))
                first_row, groups, rows, size = first_row + rows, [], 0, 0
    return found or [Partition(source, files[0], [], 0, 0)]

"""Cuts Parquet files into the parts that workers read for themselves."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from likewise.errors import InputError
from likewise.tables.columns import texts
from likewise.tables.parquet import ParquetSource
from likewise.tables.source import Source
from likewise.text.columns import Column

# A partition is whole row groups, and ends once it has this much: about a second's scoring.
_ROWS = 250_000
_BYTES = 128 << 20

Preparing = Mapping[int, Callable[[Column], Column]]  # By the position of a column.


class Partition:
    """Some row groups of one file."""

    def __init__(self, part: ParquetSource, prepare: Preparing) -> None:
        self._prepare = prepare
        self._part, self.first_row, self.rows = part, part.first_row, part.rows

    @property
    def source(self) -> Source:
        """The rows, as a table of their own."""
        if isinstance(self._part.file, Path) and not self._part.file.exists():
            raise unseen(self._part.file)
        return self._part

    def read(self, needed: Sequence[int] = (), whole_rows: bool = True) -> pa.Table:
        return self.source.read(needed, whole_rows)

    def texts(self, table: pa.Table, position: int) -> Column:
        found = texts(self._part, table, position, self.first_row)
        return self._prepare[position](found) if position in self._prepare else found

    def columns(self, positions: Sequence[int]) -> list[Column]:
        """Reads just these columns, as texts."""
        table = self.read(positions, whole_rows=False)
        return [self.texts(table, position) for position in positions]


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


def partitions_of(source: Source, prepare: Preparing | None = None) -> list[Partition]:
    """At least one, in the order of the rows. They do not depend on the cluster, nor do results."""
    assert isinstance(source, ParquetSource)
    return [Partition(part, prepare or {}) for part in source.parts(_ROWS, _BYTES)]

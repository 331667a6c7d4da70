"""An open table, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import pyarrow as pa

from likewise.tables.shards import Shard
from likewise.tables.turns import joined

SAMPLE_ROWS = 500
BATCH_ROWS = 16_384


@dataclass(slots=True)
class Dialect:
    """How a delimited file was saved."""

    separator: str | None = ","  # None: the whole line is one cell.
    # Whether quotes enclose cells or are part of the text. None until a tab-separated file shows.
    quoted: bool | None = True
    padded: bool = False  # Spaces stand between a separator and an opening quote.
    newline: str = "\n"
    encoding: str = "utf-8"
    bom: bool = False
    announced: bool = False  # The first line is Excel's "sep=;".
    decimal_comma: bool = False


class Batch(NamedTuple):
    """Some rows and, where the reader has them, the same rows as the file spells them.

    Each of `lines` but the first begins with the line end of the row before it, so that they
    are views of the bytes that were read, and new cells can follow each directly.
    """

    table: pa.Table
    lines: pa.Array | None = None
    fraction_read: float | None = None  # With this batch.


class Source(ABC):
    """A table that can be read once, whole or in batches. Columns are known by position."""

    name: str  # For messages.
    path: Path | None = None  # The file, or the folder of the shards. None for standard input.
    shards: Sequence[Shard] = ()
    ending: str = ""  # In lower case, without .gz.
    schema: pa.Schema
    sample: list[list[str]]  # The first data rows, as text.
    first_rows: pa.Table | None = None  # The same, where cells have types.
    has_header: bool = True
    dialect: Dialect | None = None
    sheet: str | None = None
    other_tables: Sequence[str] = ()  # The sheets that could have been meant as well.
    left_out: Sequence[str] = ()  # What else the file holds, which writing over it would lose.
    resources: ExitStack

    @property
    def names(self) -> list[str]:
        return list(self.schema.names)

    def stream(self, needed: Sequence[int] = (), whole_rows: bool = True) -> Iterator[Batch]:
        """At least one batch. A row that ends before a `needed` column is an error.

        Without `whole_rows`, cells in other columns than the needed ones may be left out.
        """
        empty = True
        for batch in self._batches(needed, whole_rows):
            if batch.table.num_rows:
                empty = False
                yield batch._replace(fraction_read=self.fraction_read())
        if empty:
            yield Batch(self.schema.empty_table())

    def batches(self, needed: Sequence[int] = (), whole_rows: bool = True) -> Iterator[pa.Table]:
        return (batch.table for batch in self.stream(needed, whole_rows))

    def read(self, needed: Sequence[int] = (), whole_rows: bool = True) -> pa.Table:
        with self:
            return pa.concat_tables(list(self.batches(needed, whole_rows)))

    @abstractmethod
    def fraction_read(self) -> float | None:
        """From 0 to 1, or None if the length is unknown."""

    @abstractmethod
    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]: ...

    def _take_sample(self, table: pa.Table) -> None:
        self.first_rows = table.slice(0, SAMPLE_ROWS)
        columns = [joined(column, whole=False).to_pylist() for column in self.first_rows.columns]
        self.sample = [list(row) for row in zip(*columns, strict=True)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()

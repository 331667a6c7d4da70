"""What a job was given: its rows, and the columns that it is to compare."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection.fields import as_columns, as_one
from likewise.tables import columns, frames
from likewise.tables.choosing import text_column
from likewise.tables.names import distinct, plain
from likewise.tables.source import Source
from likewise.text.columns import Column

# Further columns that a job needs, each with the option that named it.
Keys = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Given:
    name: str  # For messages.
    table: pa.Table
    positions: list[int]  # Of the text columns.
    originals: list[Column]  # Their texts.
    fields: list[Column]  # The same, as they are compared. `Request.prepare` cleans them.
    keys: list[Column]
    source: Source | None = None  # None for bare texts.
    frame: Any = None  # The DataFrame or list of dicts that the rows came as.

    @property
    def texts(self) -> Column:
        """Each row's fields as one text."""
        return as_one(self.fields)

    def without_texts(self) -> pa.Table:
        """Several text columns stay, since their joined text could not be taken apart again."""
        if len(self.positions) > 1:
            return self.table
        return self.table.remove_column(self.positions[0])

    def shared_names(self, other: Source) -> list[str]:
        """The names of those text columns that the other table has too."""
        if not (self.source and self.source.has_header and other.has_header):
            return []
        theirs = [plain(name) for name in other.names]
        ours = [self.source.names[position] for position in self.positions]
        return [name for name in ours if theirs.count(plain(name)) == 1]

    def as_it_came(self, rows: NDArray[np.int64] | None, table: pa.Table) -> Any:
        """`table` is these rows, or all, with new columns. Gives it as the kind that was given."""
        if self.frame is None:
            return frames.with_plain_types(table)
        new = table.select(range(self.table.num_columns, table.num_columns))
        return frames.extended(self.frame, rows, frames.with_plain_types(new))


class Unread:
    """Stands for a `Given` that may be too large for this machine, and reads it on first use."""

    def __init__(self, read: Callable[[], Given]) -> None:
        self._read = read

    @cached_property
    def _given(self) -> Given:
        return self._read()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Pickle asks for its hooks, which is no reason to read.
            raise AttributeError(name)
        return getattr(self._given, name)


def of_texts(name: str, given: Sequence[Any]) -> Given:
    """Bare columns of texts, as a table with the columns text, text_2 and so on."""
    texts = as_columns(given)
    names = ["text", *(f"text_{number}" for number in range(2, len(texts) + 1))]
    table, frame = pa.table(texts, names=names), frames.as_frame(given[0])
    if frame is not None:
        table = table.rename_columns(distinct([str(frame.columns[0]), *names[1:]]))
        frame = frames.extended(frame, None, table.remove_column(0))
        for level, ids in frames.index_columns(frame).items():
            table = table.append_column(level, ids)
    return Given(name, table, list(range(len(texts))), texts, texts, keys=[], frame=frame)


def of_source(source: Source, positions: list[int], keys: list[int], frame: Any = None) -> Given:
    """Read the whole table. `positions` are those of its texts."""
    table = source.read(positions + keys)
    texts = [columns.texts(source, table, position) for position in positions]
    cells = [columns.texts(source, table, position) for position in keys]
    return Given(source.name, table, positions, texts, texts, cells, source, frame)


def choose_columns(
    source: Source,
    wanted: Sequence[str],
    option: str = "--column",
    no_keys: bool = False,
    taken: Sequence[int] = (),
) -> list[int]:
    """The positions of the named columns, each once; or else that of the obvious one."""
    if wanted:
        positions = [columns.find_column(source, name, option) for name in wanted]
        return list({(int(at), columns.route_of(at)): at for at in positions}.values())
    position = text_column(source, None, option, no_keys, taken)
    if len(source.names) > 1 or source.has_header:
        described = columns.describe(source, position)
        logging.getLogger("likewise").info("Using column %s of %s.", described, source.name)
    return [position]

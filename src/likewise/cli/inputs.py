"""Reads a command's table, with its texts as they are to be compared."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from likewise.cleaning.preparing import Preparer
from likewise.cli.options import open_model
from likewise.cli.table_options import choose_columns
from likewise.cli.task_options import shared_name
from likewise.collection.fields import as_one
from likewise.jobs.index.index import Index
from likewise.jobs.index.store import is_database
from likewise.native.threads import set_threads
from likewise.scoring.model import Model
from likewise.tables import columns
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.source import Source
from likewise.tables.writing import check_output
from likewise.text.columns import Column


class Input(NamedTuple):
    source: Source
    table: pa.Table
    positions: list[int]
    originals: list[Column]
    fields: list[Column]  # The same, as they are compared.
    keys: list[Column]

    @property
    def texts(self) -> Column:
        return as_one(self.fields)

    def without_texts(self) -> pa.Table:
        """Several text columns stay, since their joined text could not be taken apart again."""
        if len(self.positions) > 1:
            return self.table
        return self.table.select(
            [n for n in range(self.table.num_columns) if n not in self.positions]
        )


def read_input(
    file: str,
    options: ReadOptions,
    wanted: Sequence[str] | None,
    preparer: Preparer,
    output: Path | None = None,
    *,
    keys: Sequence[tuple[str, str]] = (),
    option: str = "--column",
    like: Input | None = None,
    no_keys: bool = False,
) -> Input:
    """`keys` are further columns, each with the option that named it. Unless others are wanted,
    the text columns are those with the names that `like` has."""
    with open_table(file, options, [*(wanted or ()), *(name for name, _ in keys)]) as source:
        if like is None:
            check_output(output, source)
        elif not wanted:
            wanted = [
                name for at in like.positions if (name := shared_name(source, like.source, at))
            ]
        others = [columns.find_column(source, *key) for key in keys]
        positions = choose_columns(source, wanted, option, no_keys)
        table = source.read(positions + others)
    texts = [columns.texts(source, table, position) for position in positions + others]
    originals = texts[: len(positions)]
    fields = [preparer.prepare(each, source.name, n) for n, each in enumerate(originals)]
    return Input(source, table, positions, originals, fields, texts[len(positions) :])


def is_index(file: str) -> bool:
    return file != "-" and is_database(Path(file))


def open_index(
    file: str, model: str | None, recipe: str | None, threads: int | None, careful: bool
) -> Index:
    """With its own model, unless the options name another."""
    set_threads(threads)
    chosen: Model | None = None
    if model or recipe or careful:
        chosen = open_model(model, recipe, threads, careful)
    return Index.load(file, model=chosen)

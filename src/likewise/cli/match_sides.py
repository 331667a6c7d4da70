"""The candidates of `match`, from a table or an index, and how they face the queries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from likewise.cleaning.preparing import Preparer
from likewise.cli.inputs import Input, index_table, read_input
from likewise.collection import copies
from likewise.collection.candidates.nearest import Rows
from likewise.errors import InputError
from likewise.jobs.index.index import Index
from likewise.tables.cells import as_text
from likewise.tables.options import ReadOptions
from likewise.text.columns import Column

Keys = Sequence[tuple[str, str]]  # As `read_input` takes them.


class Offered(NamedTuple):
    originals: list[Column]
    fields: list[Column]
    keys: list[Column]
    others: pa.Table  # All columns but the texts.


def of_table(
    file: str,
    options: ReadOptions,
    wanted: list[str] | None,
    preparer: Preparer,
    keys: Keys,
    asked: Input,
) -> Offered:
    read = read_input(
        file, options, wanted, preparer, keys=keys, option="--candidate-column", like=asked
    )
    return Offered(read.originals, read.fields, read.keys, read.without_texts())


def of_index(index: Index, name: str, keys: Keys) -> Offered:
    table = index_table(index)
    for key, option in keys:
        if key not in table.column_names:
            known = ", ".join(table.column_names)
            raise InputError(f'{name} has no column "{key}". Give {option} one of {known}.')
    texts = [as_text(table["text"])]
    return Offered(
        texts, texts, [as_text(table[key]) for key, _ in keys], table.drop_columns("text")
    )


def facing(asked: Input, offered: Offered) -> list[tuple[Column, Column]]:
    if len(asked.fields) != len(offered.fields):
        raise InputError(
            f"the queries have {len(asked.fields)} text columns, and the candidates "
            f"{len(offered.fields)}. Give one --candidate-column for each --column."
        )
    return list(zip(asked.fields, offered.fields, strict=True))


def groups(asked: Input, offered: Offered) -> tuple[Rows, Rows] | None:
    if len(asked.keys) != len(offered.keys):
        raise InputError(
            "the sides have other groups. Give one --candidate-group-by for each --group-by."
        )
    if not asked.keys:
        return None
    both = [pa.concat_arrays(pair) for pair in zip(asked.keys, offered.keys, strict=True)]
    queries, candidates = np.split(copies.group_numbers(both), [len(asked.table)])
    return queries, candidates

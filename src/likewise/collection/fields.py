"""Rows of one or more text columns: how they are embedded, grouped and scored."""

from collections.abc import Iterable, Sequence
from functools import reduce
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.errors import InputError
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows


class DistinctRows(NamedTuple):
    """The distinct rows that are not blank, group by group."""

    fields: list[Embedded]
    groups: Rows
    firsts: Rows  # Where each first occurs.
    numbers: Rows  # For each row, which of these it is, or NONE.


def as_columns(columns: Iterable[Iterable[Any]], *others: pa.Array) -> list[Column]:
    """The text columns of one table. `others` must be as long."""
    found = [as_column(column) for column in columns]
    for column in (*found, *others):
        if len(column) != len(found[0]):
            raise InputError(
                f"got {len(found[0]):,} texts but a further column of {len(column):,}. Give "
                "one value for each row."
            )
    return found


def distinct_rows(
    model: Model, columns: list[Column], groups: Rows | None, all_scored: bool = False
) -> DistinctRows:
    firsts, numbers = copies.number_rows(
        columns if groups is None else [*columns, pa.array(groups)]
    )
    groups = np.zeros(len(numbers), np.int64) if groups is None else groups
    order = np.argsort(groups[firsts], kind="stable")
    firsts, numbers = firsts[order], np.argsort(order)[numbers]
    fields, readable = embed_fields(
        model, [copies.take(column, firsts) for column in columns], all_scored
    )
    firsts, numbers = copies.keep_numbered(firsts, numbers, readable)
    return DistinctRows(fields, groups[firsts], firsts, numbers)


def as_one(columns: Sequence[Column]) -> Column:
    """Each row's cells as one text, with line breaks between them."""
    if len(columns) == 1:
        return columns[0]
    return pc.binary_join_element_wise(*columns, pa.scalar("\n", pa.large_string()))


def embed_fields(
    model: Model, columns: Sequence[Column], all_scored: bool = False
) -> tuple[list[Embedded], NDArray[np.bool_]]:
    """Each column embedded, without the rows that are blank in all; and which rows remain."""
    vectors = [embed_for_search(model, column, all_scored) for column in columns]
    readable = reduce(np.logical_or, map(copies.is_readable, vectors))
    fields = [
        Embedded(
            copies.take(column, np.flatnonzero(readable)), copies.keep_vectors(block, readable)
        )
        for column, block in zip(columns, vectors, strict=True)
    ]
    return fields, readable


def joined(fields: Sequence[Embedded]) -> Embedded:
    """Several columns as one, whose cosine is the mean of theirs."""
    if len(fields) == 1:
        return fields[0]
    vectors = np.hstack([column.vectors for column in fields])
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return Embedded(as_one([field.texts for field in fields]), vectors)


def as_keys(keys: Iterable[Any], name: str = "group_by") -> pa.Array:
    """Any hashable values as a column. Missing ones are equal to each other."""
    if isinstance(keys, str | bytes) or hasattr(keys, "columns") or not isinstance(keys, Iterable):
        raise InputError(
            f"{name} is a {type(keys).__name__}. Pass one column, with a key for each text."
        )
    if isinstance(keys, np.ndarray) and keys.ndim == 1 and keys.dtype.kind in "iu":
        return pa.array(keys)
    if isinstance(keys, pa.Array | pa.ChunkedArray):
        keys = keys.to_pylist()
    seen: dict[Any, int] = {}
    try:
        plain = (None if isinstance(key, Real) and key != key else key for key in keys)
        return pa.array([seen.setdefault(key, len(seen)) for key in plain], pa.int64())
    except TypeError as error:
        raise InputError(f"a key in {name} cannot be used: {error}. Use tuples.") from error

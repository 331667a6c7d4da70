"""Finds equal texts and blank ones, so that only distinct texts are searched."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.errors import warn
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

_BLOCK_ROWS = 16_384


class Distinct(NamedTuple):
    """The distinct texts of a collection, in order, without the blank ones."""

    embedded: Embedded
    firsts: Rows  # Where each first occurs in the collection.
    numbers: Rows  # For each text of the collection, which of these it is; NONE if blank.


def distinct_texts(model: Model, texts: Column) -> Distinct:
    firsts, numbers = number_rows([texts])
    vectors = embed_for_search(model, take(texts, firsts))
    readable = is_readable(vectors)
    firsts, numbers = keep_numbered(firsts, numbers, readable)
    return Distinct(Embedded(take(texts, firsts), keep_vectors(vectors, readable)), firsts, numbers)


def is_readable(vectors: Vectors) -> NDArray[np.bool_]:
    """False for a blank text: one in which the model found nothing."""
    return np.einsum("ij,ij->i", vectors, vectors) > 0


def number_rows(columns: Sequence[pa.Array]) -> tuple[Rows, Rows]:
    """Number the distinct rows in order. Gives where each first occurs, and each row's number."""
    numbers = _number(columns[0])
    for column in columns[1:]:
        numbers = _number(pa.array((numbers << 32) | _number(column)))
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1)), numbers


def _number(column: pa.Array) -> Rows:
    return pc.dictionary_encode(column).indices.to_numpy().astype(np.int64)


def keep_numbered(firsts: Rows, numbers: Rows, kept: NDArray[np.bool_]) -> tuple[Rows, Rows]:
    return firsts[kept], np.where(kept, np.cumsum(kept) - 1, NONE)[numbers]


def keep_vectors(vectors: Vectors, kept: NDArray[np.bool_]) -> Vectors:
    """`vectors[kept]`, moved up in place: a copy would double a task's memory."""
    rows = np.flatnonzero(kept)
    if len(rows) < len(vectors):
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = rows[start : start + _BLOCK_ROWS]
            vectors[start : start + len(block)] = vectors[block]
    return vectors[: len(rows)]


def take(texts: Column, rows: Rows) -> Column:
    """`texts.take(rows)`, without a copy if that is all of them."""
    is_all = len(rows) == len(texts) and (np.diff(rows) == 1).all()
    return texts if is_all else texts.take(rows)


def tidy(texts: Column) -> Column:
    """With one space between words, and one encoding for each letter."""
    words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFKD")))
    return pc.binary_join(words, pa.scalar(" ", pa.large_string()))


def group_numbers(keys: Sequence[Column]) -> Rows:
    """For the columns that --group-by names: one number for the rows that are equal in all."""
    tidied = [tidy(key) for key in keys]
    for key in tidied:
        _warn_of_spellings(key)
    return number_rows(tidied)[1]


def _warn_of_spellings(keys: Column) -> None:
    """Such keys stay apart, since two ids may differ in case alone; but they may be slips."""
    spellings: dict[str, str] = {}
    for key in keys.unique().to_pylist():
        if (other := spellings.setdefault(key.casefold().rstrip("."), key)) != key:
            warn(
                f"--group-by takes {other!r} and {key!r} as two groups. If they are one, spell "
                "them alike."
            )
            return


def first_equal(texts: Column, among: Column) -> Rows:
    """For each text, the position of the first equal one, or NONE."""
    return pc.index_in(texts, value_set=among).fill_null(NONE).to_numpy().astype(np.int64)


def are_equal(lefts: Column, rights: Column) -> NDArray[np.bool_]:
    return pc.equal(lefts, rights).to_numpy(zero_copy_only=False)


def warn_of_blanks(is_blank: NDArray[np.bool_], noun: str, outcome: str) -> None:
    if count := int(is_blank.sum()):
        verb = "is" if count == 1 else "are"
        warn(f"{count:,} of {len(is_blank):,} {noun} {verb} blank: {outcome}.")

"""Draws the texts that clustering works on, so that its cost does not grow with the file."""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from likewise.collection import copies
from likewise.collection.pairs import pick
from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

# The texts to embed at once: 16 MB of the bundled model's vectors.
BLOCK_TEXTS = 16_384


class Pool(NamedTuple):
    """Texts that the model can tell apart, none of them blank."""

    rows: Rows  # Where each first occurs.
    vectors: Vectors
    copies: Rows  # How many rows it stands for.
    members: Rows  # For each row, which of these it is. NONE if it is blank or was not drawn.


def draw_pool(model: Model, texts: Column, most: int, seed: int) -> Pool:
    """Up to `most` distinct texts. One with many copies is the likelier to be drawn."""
    firsts, numbers = copies.number_rows([texts])
    # Efraimidis and Spirakis's weighted sampling.
    waits = np.random.default_rng(seed).exponential(size=len(firsts)) / np.bincount(numbers)
    drawn = np.sort(np.argsort(waits)[:most])
    vectors = model.embed(texts.take(firsts[drawn]))
    readable = copies.is_readable(vectors)
    drawn, vectors = drawn[readable], vectors[readable]
    # Texts that differ only in case or spacing have one vector.
    seen: dict[bytes, int] = {}
    twins = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in vectors], np.int64)
    kept = np.unique(twins, return_index=True)[1]
    members = np.full(len(firsts), NONE)
    members[drawn] = twins
    members = pick(members, numbers, NONE)
    counts = np.bincount(members[members != NONE], minlength=len(kept))
    return Pool(firsts[drawn[kept]], vectors[kept], counts, members)


def check_whole(value: object, name: str, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"the {name} is {value!r}. Give a whole number, {least} or more.")
    return int(value)

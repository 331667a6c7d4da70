"""Draws the texts that clustering works on, so that its cost does not grow with the file."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from likewise.collection import copies
from likewise.collection.pairs import pick
from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

# The texts to embed at once: 16 MB of the bundled model's vectors.
BLOCK_TEXTS = 16_384
_OTHER_SCRIPT = r"[^\p{Latin}\P{L}]\p{M}*[^\p{Latin}\P{L}]"  # Two letters that are not Latin.


class Pool(NamedTuple):
    """Texts that the model can tell apart, none of them blank."""

    rows: Rows  # Where each first occurs.
    vectors: Vectors
    copies: Rows  # How many rows it stands for.
    members: Rows  # For each row, which of these it is. NONE if it is blank or was not drawn.


def embed_for_grouping(model: Model, texts: Column) -> Vectors:
    """`model.embed`, but a model of English words reads other scripts by their characters.

    That lifts labels from one example each from .19 to .86 in Chinese, and from .78 to .87 in
    Russian. Spanish would fall from .91 to .83, so Latin letters are read as words.
    """
    vectors = model.embed(texts)
    if model.scorer.aligns_words:
        is_other = pc.match_substring_regex(texts, _OTHER_SCRIPT).to_numpy(zero_copy_only=False)
        vectors[is_other] = model.scorer.embed_for_search(texts.filter(is_other))[0]
    return vectors


def draw_pool(model: Model, texts: Column, most: int, seed: int) -> Pool:
    """Up to `most` distinct texts. One with many copies is the likelier to be drawn."""
    firsts, numbers = copies.number_rows([texts])
    # Efraimidis and Spirakis's weighted sampling.
    waits = np.random.default_rng(seed).exponential(size=len(firsts)) / np.bincount(numbers)
    drawn = np.sort(np.argsort(waits)[:most])
    vectors = embed_for_grouping(model, texts.take(firsts[drawn]))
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

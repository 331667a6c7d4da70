"""Candidates that share a query's rarest words.

Among thousands of rows from one template, the highest cosines are those of rows with another
order number or name. The true duplicate is the row that has the same one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import Allowed, first_from
from likewise.collection.words import Words, read_words
from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.native.threads import in_blocks
from likewise.native.vectors import LANES, add_scaled, lane_sum, load, zeros
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors
from likewise.vectors.keys import mix

# A text has a key for each choice among its three rarest words, so that a word more or less does
# not hide it, and one for all its numbers together.
KEYS = 8
_MOST_SHARING = 24  # A key that more rows have is not rare.
_BLOCK_TEXTS = 4_096
_ROW_BITS = 32
_ROW_MASK = (1 << _ROW_BITS) - 1


class RareWords:
    def __init__(self, candidates: Embedded, among_themselves: bool) -> None:
        """Where the queries are the candidates, a word that occurs once can pair nothing."""
        self._vectors = candidates.vectors
        self._fewest = 2 if among_themselves else 1
        texts = candidates.texts
        self._counts = np.zeros(1 << min((32 * len(texts)).bit_length(), 24), np.int32)
        for start in range(0, len(texts), _BLOCK_TEXTS):
            _count(read_words(texts[start : start + _BLOCK_TEXTS]).hashes, self._counts)
        keys = self._keys(texts)
        self._postings = (keys | np.arange(len(texts))[:, None])[keys != 0]
        self._postings.sort()

    def best(
        self, queries: Embedded, asking: Rows, allowed: Allowed, floor: float
    ) -> NDArray[np.int32]:
        """For each query in `asking` and each of its keys, the nearest candidate, or NONE."""
        keys = self._keys(queries.texts.take(asking))
        rows = np.full(keys.shape, NONE, np.int32)
        index = _Index(self._postings, self._vectors.reshape(-1), self._vectors.shape[1])

        def look_up(start: int, stop: int) -> None:
            block = asking[start:stop]
            bounds = Allowed(allowed.starts[block], allowed.stops[block])
            vectors = queries.vectors[block].reshape(-1)
            _look_up(index, keys[start:stop], vectors, bounds, floor, rows[start:stop])

        in_blocks(look_up, len(asking), _BLOCK_TEXTS)
        return rows

    def _keys(self, texts: Column) -> NDArray[np.int64]:
        keys = np.zeros((len(texts), KEYS), np.int64)

        def fill(start: int, stop: int) -> None:
            _fill_keys(read_words(texts[start:stop]), self._counts, self._fewest, keys[start:stop])

        in_blocks(fill, len(texts), _BLOCK_TEXTS)
        return keys


class _Index(NamedTuple):
    postings: NDArray[np.int64]  # A key in the high bits, a row in the low ones; sorted.
    vectors: Vectors
    width: int


@inline
def _slot(word: int, slots: int) -> int:
    return (word >> 1) & (slots - 1)


@kernel
def _count(hashes: NDArray[np.int64], counts: NDArray[np.int32]) -> None:
    for word in hashes:
        counts[_slot(word, len(counts))] += 1


@inline
def _key(total: int) -> int:
    return mix(total, 0) & ~_ROW_MASK


@kernel
def _fill_keys(
    words: Words, counts: NDArray[np.int32], fewest: int, keys: NDArray[np.int64]
) -> None:
    """A rank is a word's count and then its hash, so that all texts break ties alike."""
    unset = (1 << 63) - 1
    for text in range(len(keys)):
        first = second = third = unset
        numbers = 0
        for word in words.hashes[words.firsts[text] : words.firsts[text + 1]]:
            numbers += (word >> 24) * (word & 1)  # Shifted, so that the sum cannot overflow.
            count = np.int64(counts[_slot(word, len(counts))])
            rank = (count << _ROW_BITS) | ((word >> _ROW_BITS) & _ROW_MASK)
            if count >= fewest and rank != first and rank != second:
                third = min(third, max(second, rank))
                first, second = min(first, rank), min(second, max(first, rank))
        keys[text, 0] = _key(numbers)
        for choice in range(
            1, 8 if third < unset else 4 if second < unset else 2 * (first < unset)
        ):
            total = first * (choice & 1) + second * (choice >> 1 & 1) + third * (choice >> 2)
            keys[text, choice] = _key(total)


@inline
def _dot(left: Vectors, at: int, right: Vectors, other_at: int, width: int) -> float:
    lanes = zeros()
    for column in range(0, width - LANES + 1, LANES):
        lanes = add_scaled(lanes, load(left, at + column), load(right, other_at + column))
    total = lane_sum(lanes)
    for column in range(width - width % LANES, width):
        total += left[at + column] * right[other_at + column]
    return total


@kernel
def _look_up(
    index: _Index,
    keys: NDArray[np.int64],
    queries: Vectors,
    allowed: Allowed,
    floor: float,
    rows: NDArray[np.int32],
) -> None:
    table, size, width = pointers(index), len(index.postings), index.width
    for query in range(len(keys)):
        for choice in range(KEYS):
            key, best = keys[query, choice], floor
            if key == 0:
                continue
            at = first_from(table.postings, size, key | allowed.starts[query])
            end = key | allowed.stops[query]
            if at + _MOST_SHARING < size and table.postings[at + _MOST_SHARING] < end:
                continue
            while at < size and table.postings[at] < end:
                row, at = table.postings[at] & _ROW_MASK, at + 1
                cosine = _dot(pointers(queries), query * width, table.vectors, row * width, width)
                if cosine > best:
                    rows[query, choice], best = row, cosine

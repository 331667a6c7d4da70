"""Finds the candidates that share a query's rare words.

Among thousands of rows from one template, the highest cosines are those of rows with another
order number or name. The true duplicate is the row that has the same one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import (
    Allowed,
    Nearest,
    first_from,
    none_nearest,
    replace_lowest,
)
from likewise.collection.passages.sizes import byte_sizes, map_blocks
from likewise.collection.rarity import SLOTS, rarity, zeros_for_slots
from likewise.collection.words import Words, read_words
from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.text.columns import Column
from likewise.text.rows import Rows
from likewise.vectors.keys import mix

# A word that more of the allowed rows have is not looked up, so a query's cost does not grow.
MOST_SHARING = 64
_MOST_MET = 1 << 14  # Rows, for one query.
_ROW_BITS, _KEY_BITS = 32, 31
_ROW_MASK, _KEY_MASK = (1 << _ROW_BITS) - 1, (1 << _KEY_BITS) - 1


class _Index(NamedTuple):
    postings: Rows  # A key, and a row that has it in the low bits; sorted.
    firsts: Rows  # Where the postings start for each value of `posting >> shift`.
    shift: int
    shares: NDArray[np.float32]  # Of each row: 1 / sqrt(its keys), so that long rows do not win.
    weights: NDArray[np.float32]  # Of a key, by the number of rows that have it.


class RareWords:
    """An inverted index.

    A text's keys are its words, all its numbers together, and its whole wording. In a script
    without spaces, where each character counts as a word, so is each pair of neighbours.
    """

    def __init__(self, texts: Column) -> None:
        sizes = np.empty(len(texts), np.float32)

        def read_block(block: slice) -> Rows:
            keys = _keys(texts[block])
            rows = keys >> _ROW_BITS
            sizes[block] = np.bincount(rows, minlength=block.stop - block.start)
            return (keys & _KEY_MASK) << _ROW_BITS | (rows + block.start)

        postings = np.concatenate(map_blocks(read_block, byte_sizes(texts)))
        postings.sort()
        buckets = len(postings).bit_length() * 7 // 8
        shift = _ROW_BITS + _KEY_BITS - max(buckets, 1)
        firsts = postings.searchsorted(np.arange(1 << max(buckets, 1)) << shift)
        self._index = _Index(
            postings,
            np.append(firsts, len(postings)),
            shift,
            shares=np.maximum(sizes, 1) ** np.float32(-0.5),
            weights=np.square(rarity(np.arange(MOST_SHARING + 1), max(len(texts), MOST_SHARING))),
        )

    def best(self, queries: Column, allowed: Allowed, count: int) -> NDArray[np.int32]:
        """For each query, the `count` rows that share most with it, in no order; or NONE."""
        found = none_nearest(len(queries), count, 0)

        def look_up(block: slice) -> None:
            bounds = Allowed(allowed.starts[block], allowed.stops[block])
            heaps = Nearest(found.rows[block], found.cosines[block]).flat()
            keys, met = _keys(queries[block]), np.empty(_MOST_MET, np.int64)
            _look_up(self._index, keys, bounds, zeros_for_slots("f4"), met, heaps, count)

        map_blocks(look_up, byte_sizes(queries))
        return found.rows


def _keys(texts: Column) -> Rows:
    """Each text's position, and one of its keys in the low bits; sorted, and each once."""
    words = read_words(texts)
    keys = np.empty(2 * (len(words.hashes) + len(texts)), np.int64)
    keys = keys[: _fill_keys(words, keys)]
    keys.sort()
    return keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]


@inline
def _add_key(keys: Rows, count: int, text: int, hashed: int) -> int:
    keys[count] = text << _ROW_BITS | (hashed >> _ROW_BITS) & _KEY_MASK
    return count + 1


@kernel
def _fill_keys(words: Words, keys: Rows) -> int:
    count = 0
    for text in range(len(words.firsts) - 1):
        first, numbers, total, whole = words.firsts[text], 0, 0, 0
        for at in range(first, words.firsts[text + 1]):
            word = words.hashes[at]
            count, whole = _add_key(keys, count, text, word), mix(whole, word)
            if word & 1:
                numbers, total = numbers + 1, total + (word >> 24)  # So that it cannot overflow.
            if at > first and words.ends[at - 1] == words.starts[at]:
                count = _add_key(keys, count, text, mix(words.hashes[at - 1] >> 1, word))
        if numbers > 1:
            count = _add_key(keys, count, text, mix(total, 0))
        if words.firsts[text + 1] - first > 1:
            count = _add_key(keys, count, text, whole)
    return count


@inline
def _position(index: _Index, posting: int) -> int:
    """Of the first posting that is not below this one."""
    bucket = posting >> index.shift
    return first_from(index.postings, index.firsts[bucket], index.firsts[bucket + 1], posting)


@kernel
def _look_up(
    index: _Index,
    keys: Rows,
    allowed: Allowed,
    sums: NDArray[np.float32],
    met: Rows,
    found: Nearest,
    size: int,
) -> None:
    """`sums` is all zeros before and after. Rows that are SLOTS apart share a place in it."""
    table, heaps, total, count = pointers(index), pointers(found), len(index.postings), 0
    for at in range(len(keys)):
        query, key = keys[at] >> _ROW_BITS, (keys[at] & _KEY_MASK) << _ROW_BITS
        first, end = _position(table, key | allowed.starts[query]), key | allowed.stops[query]
        is_rare = first + MOST_SHARING >= total or table.postings[first + MOST_SHARING] >= end
        if is_rare and count + MOST_SHARING <= len(met):
            last = first_from(table.postings, first, min(first + MOST_SHARING, total), end)
            for posting in range(first, last):
                row = met[count] = table.postings[posting] & _ROW_MASK
                count += sums[row % SLOTS] == 0
                sums[row % SLOTS] += table.weights[last - first]
        if at + 1 == len(keys) or keys[at + 1] >> _ROW_BITS != query:
            for row in met[:count]:
                evidence, sums[row % SLOTS] = sums[row % SLOTS] * table.shares[row], 0
                if evidence > heaps.cosines[query * size]:
                    replace_lowest(heaps, query * size, size, row, evidence)
            count = 0

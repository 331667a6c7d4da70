"""Says which texts are long enough to be compared by their passages."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection.words import read_words
from likewise.native.threads import in_blocks
from likewise.text.columns import Column, utf8
from likewise.text.rows import Rows

Part = TypeVar("Part")

# From this many words on, passages alone decide. Aligning words takes time that grows with the
# square of the length, and the model's score was fitted on sentences.
LONG = 100
# From this many on, a text may be a copy of another with a line more or less. In a shorter one,
# a further sentence is too much of what it says.
MIDDLING = 40
# A copy has at least this share of the fuller text's words, so the rest is "a little more".
LEAST_SHARE = 0.6
SHORTEST = int(MIDDLING * LEAST_SHARE)

_OPENING_BYTES = 8 * LONG  # These mostly hold LONG words, and then the rest need not be read.
_BLOCK_BYTES = 1 << 18  # A block's words then stay in the CPU's cache.


def byte_sizes(texts: Column) -> NDArray[np.int64]:
    return np.diff(utf8(texts).offsets)


def may_have(texts: Column, words: int) -> Rows:
    """The rows that have enough bytes for so many words. Only these need be read."""
    return np.flatnonzero(byte_sizes(texts) >= 2 * words - 1)


def is_long(texts: Column) -> NDArray[np.bool_]:
    """Whether each text has LONG words or more."""
    found, rows = np.zeros(len(texts), bool), may_have(texts, LONG)
    if len(rows):
        openings = pc.binary_slice(pc.cast(texts, pa.large_binary()), 0, _OPENING_BYTES)
        found[rows] = _count_words(openings, rows) >= LONG
        rows = np.flatnonzero(~found & (byte_sizes(texts) > _OPENING_BYTES))
        found[rows] = _count_words(texts, rows) >= LONG
    return found


def _count_words(texts: Column, rows: Rows) -> NDArray[np.int64]:
    def count_block(block: slice) -> NDArray[np.int64]:
        return np.diff(read_words(texts.take(rows[block])).firsts)

    return np.concatenate(map_blocks(count_block, byte_sizes(texts)[rows]))


def map_blocks(
    work: Callable[[slice], Part], sizes: NDArray[np.int64], block_size: int = _BLOCK_BYTES
) -> list[Part]:
    """Call `work` on all threads, for slices whose `sizes` add up to about `block_size`."""
    cuts = [0, *(np.flatnonzero(np.diff(np.cumsum(sizes) // block_size)) + 1), len(sizes)]
    parts: dict[int, Part] = {}

    def work_on(number: int, _: int) -> None:
        parts[number] = work(slice(cuts[number], cuts[number + 1]))

    in_blocks(work_on, len(cuts) - 1, 1)
    return [parts[number] for number in sorted(parts)]

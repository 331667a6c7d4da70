"""Hashes runs of words, and looks hashes up from kernels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.words import Words
from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.vectors.keys import mix

Numbers = NDArray[np.int64]

RUN = 4  # Words in a row.
_BITS_PER_KEY = 64  # Then the sieve turns away all but 2% of the other hashes.


class Table(NamedTuple):
    """Keys that end in the bits `i` are from `firsts[i]` up to before `firsts[i + 1]`."""

    sieve: NDArray[np.uint8]  # A bit for each key; small enough to stay in the CPU's cache.
    firsts: Numbers
    keys: Numbers
    places: Numbers  # Where each was among the keys that were given.
    sieve_mask: int
    mask: int


def index_keys(keys: Numbers) -> Table:
    size, bits = (
        1 << len(keys).bit_length(),
        np.zeros(_BITS_PER_KEY << len(keys).bit_length(), bool),
    )
    bits[(keys >> 24) & (len(bits) - 1)] = True
    slots = (keys >> 1) & (size - 1)
    order = np.argsort(slots, kind="stable")
    firsts = slots[order].searchsorted(np.arange(size + 1))
    sieve = np.packbits(bits, bitorder="little")
    return Table(sieve, firsts, keys[order], order, len(bits) - 1, size - 1)


@inline
def entries(table: Table, key: int) -> tuple[int, int]:
    """The range of `table.keys` in which any that equal `key` lie."""
    bit = (key >> 24) & table.sieve_mask
    if not table.sieve[bit >> 3] >> (bit & 7) & 1:
        return 0, 0
    slot = (key >> 1) & table.mask
    return table.firsts[slot], table.firsts[slot + 1]


def hash_runs(words: Words) -> tuple[Numbers, Numbers]:
    """The hash of the run that begins at each word, whatever text it ends in; and of each text."""
    runs, wholes = np.zeros(len(words.hashes), np.int64), np.empty(len(words.firsts) - 1, np.int64)
    _hash(words, runs, wholes)
    return runs, wholes


def owners_of(words: Words) -> Numbers:
    """The text of each word."""
    return np.repeat(np.arange(len(words.firsts) - 1), np.diff(words.firsts))


def ranges(starts: Numbers, stops: Numbers) -> tuple[Numbers, Numbers]:
    """Every number in some ranges, after the position of its range."""
    which = np.repeat(np.arange(len(starts)), stops - starts)
    return which, np.arange(len(which)) + (stops - np.cumsum(stops - starts))[which]


def equal_pairs(keys: Numbers, ordered: Numbers) -> tuple[Numbers, Numbers]:
    """The positions of all pairs of equal values. The second array is sorted."""
    return ranges(ordered.searchsorted(keys), ordered.searchsorted(keys, "right"))


@kernel
def _hash(words: Words, runs: Numbers, wholes: Numbers) -> None:
    hashes, out = pointers(words.hashes), pointers(runs)
    for start in range(len(runs) - RUN + 1):
        state = 0
        for word in range(RUN):
            state = mix(state, hashes[start + word])
        out[start] = state
    for text in range(len(wholes)):
        state = 0
        for word in range(words.firsts[text], words.firsts[text + 1]):
            state = mix(state, hashes[word])
        wholes[text] = state

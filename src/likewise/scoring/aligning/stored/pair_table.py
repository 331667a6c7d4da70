"""A hash table from two small numbers to a third, for kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel
from likewise.native.memory import address, prefetch
from likewise.vectors.keys import ABSENT, mix

BITS = 20
LIMIT = 1 << BITS  # All three numbers are below this.


class PairTable(NamedTuple):
    slots: NDArray[np.int64]  # first, second and value, BITS each; or ABSENT.
    mask: int


def pair_keys(firsts: NDArray[Any], seconds: NDArray[Any]) -> NDArray[np.int64]:
    keys: NDArray[np.int64] = firsts.astype(np.int64) << BITS | seconds
    return keys


def index_pairs(pairs: NDArray[Any], values: NDArray[Any]) -> PairTable:
    """`pairs` has two columns."""
    if len(pairs) and not all(0 <= each.min() <= each.max() < LIMIT for each in (pairs, values)):
        raise ValueError("a value is out of range")
    slots = np.full(1 << (3 * len(pairs)).bit_length(), ABSENT, np.int64)
    _fill(pair_keys(*pairs.T) << BITS | values, slots)
    return PairTable(slots, len(slots) - 1)


@inline
def _home(key: int, mask: int) -> int:
    return (mix(key, 0) >> 32) & mask


@kernel
def _fill(items: NDArray[np.int64], slots: NDArray[np.int64]) -> None:
    mask = len(slots) - 1
    for item in items:
        slot = _home(item >> BITS, mask)
        while slots[slot] != ABSENT:
            slot = (slot + 1) & mask
        slots[slot] = item


@inline
def expect(table: PairTable, first: int, second: int) -> None:
    """Start to fetch what `look_up` will need."""
    prefetch(address(table.slots, _home(first << BITS | second, table.mask)))


@inline
def look_up(table: PairTable, first: int, second: int) -> int:
    """The value, or ABSENT."""
    slots, key = table.slots, first << BITS | second
    slot = _home(key, table.mask)
    while min(slots[slot] + 1, (slots[slot] >> BITS) ^ key) > 0:  # One branch, seldom taken.
        slot = (slot + 1) & table.mask
    return ABSENT if slots[slot] == ABSENT else slots[slot] & (LIMIT - 1)

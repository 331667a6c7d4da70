"""A hash table from words to their positions, for kernels.

The hash only says where to look. A word is found when its bytes are equal, so a collision cannot
swap two words.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel, part
from likewise.native.memory import eight_bytes, on_cache_line, pointers
from likewise.native.wrapping import wrapping_product

# `find` reads this many bytes at a word's start, so buffers end with that much slack.
SLACK = 16
ABSENT = -1
_HEAD_BYTES = 15
_MIX_A = -0x61C8864680B583EB
_MIX_B = -0x3D4D51C2D82B14B1


class Keys(NamedTuple):
    """Key `i` is `data[offsets[i] : offsets[i + 1]]`."""

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    heads: NDArray[np.int64]  # Two for each key: its first 15 bytes and its length.
    slots: NDArray[np.int32]
    mask: int


def index_keys(data: NDArray[np.uint8], offsets: NDArray[np.integer]) -> Keys:
    """Index packed keys. Of equal keys the first wins; early keys are the quickest to find."""
    count = len(offsets) - 1
    if count < 0 or offsets[0] != 0 or offsets[-1] != len(data) or (np.diff(offsets) < 0).any():
        raise ValueError("the offsets do not fit the keys")
    size = 1 << (3 * count + 1).bit_length()
    keys = Keys(
        np.concatenate([data, np.zeros(SLACK, np.uint8)]),
        offsets.astype(np.int64),
        on_cache_line(2 * count, np.int64),
        np.full(size, ABSENT, np.int32),
        size - 1,
    )
    _fill(keys, count)
    return keys


def key_words(keys: Keys) -> list[str]:
    data, offsets = keys.data.tobytes(), keys.offsets.tolist()
    return [data[offsets[i] : offsets[i + 1]].decode() for i in range(len(offsets) - 1)]


@inline
def _head(data: NDArray[np.uint8], start: int, length: int) -> tuple[int, int]:
    low, high = eight_bytes(data, start), eight_bytes(data, start + 8)
    low_bits, high_bits = 8 * min(length, 8), 8 * min(max(length - 8, 0), 7)
    # Two shifts, since one of 64 bits is undefined.
    low &= ~((-1 << (low_bits >> 1)) << (low_bits >> 1))
    high &= ~(-1 << high_bits)
    return low, high | (min(length, 127) << 56)


@inline
def mix(state: int, value: int) -> int:
    """One step of a 64-bit hash."""
    state = wrapping_product(state ^ value, _MIX_A)
    return state ^ ((state >> 32) & 0xFFFFFFFF)


@inline
def hash_bytes(data: NDArray[np.uint8], start: int, length: int) -> int:
    low, high = _head(data, start, length)
    state = mix(low, wrapping_product(high, _MIX_B))
    for position in range(start + _HEAD_BYTES, start + length):
        state = mix(state, data[position])
    return state


@inline
def home(keys: Keys, data: NDArray[np.uint8], start: int, length: int) -> int:
    """The slot where the search for a key starts."""
    return (wrapping_product(hash_bytes(data, start, length), _MIX_B) >> 32) & keys.mask


@part
def same_bytes(
    first: NDArray[np.uint8], at: int, second: NDArray[np.uint8], other_at: int, length: int
) -> bool:
    position = 0
    while position < length and first[at + position] == second[other_at + position]:
        position += 1
    return position >= length


@inline
def find(keys: Keys, data: NDArray[np.uint8], start: int, length: int) -> int:
    """The position of the key `data[start : start + length]`, or ABSENT."""
    return find_from(keys, home(keys, data, start, length), data, start, length)


@inline
def find_from(keys: Keys, slot: int, data: NDArray[np.uint8], start: int, length: int) -> int:
    """`find`, for a caller that has the key's `home`."""
    low, high = _head(data, start, length)
    while True:
        key = np.int64(keys.slots[slot])
        if key == ABSENT:
            return ABSENT
        if (keys.heads[2 * key] ^ low) | (keys.heads[2 * key + 1] ^ high) == 0:
            if length <= _HEAD_BYTES:
                return key  # type: ignore[return-value]
            at = keys.offsets[key]
            if keys.offsets[key + 1] - at == length and same_bytes(
                keys.data, at, data, start, length
            ):
                return key  # type: ignore[return-value]
        slot = (slot + 1) & keys.mask


@kernel
def _fill(keys: Keys, count: int) -> None:
    table = pointers(keys)
    for key in range(count):
        start, length = table.offsets[key], table.offsets[key + 1] - table.offsets[key]
        table.heads[2 * key], table.heads[2 * key + 1] = _head(table.data, start, length)
        slot = home(table, table.data, start, length)
        while table.slots[slot] != ABSENT:
            slot = (slot + 1) & table.mask
        table.slots[slot] = key

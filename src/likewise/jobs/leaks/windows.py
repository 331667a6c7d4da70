"""Finds, in texts of any length, the stretch that holds the most of an item's words.

An item's words are its slots, each with a weight. A key is the hash of a word or of a run, and
fills the slots that it stands for. The cost is linear in the text and in the keys that it has.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.passages.runs import Numbers, Table, entries, index_keys
from likewise.native.jit import inline, kernel, part
from likewise.native.memory import pointers

Weights = NDArray[np.float64]

# `first` and `last` count the words of the block, and `low` and `high` the slots.
WINDOW = np.dtype(
    [
        *((name, "i8") for name in ("item", "train", "first", "last", "low", "high")),
        ("weight", "f8"),
    ]
)
_HIT = np.dtype([(name, "i8") for name in ("word", "slot", "next")])
# An item's hits in the text that it was last seen in, as a linked list.
_CHAIN = np.dtype([("train", "i8"), ("head", "i8"), ("tail", "i8"), ("weight", "f8")])
_END, _NO_ROOM = -1, -1
_NO_LIMIT = 1 << 62


class _Index(NamedTuple):
    items: Numbers  # These three are for each key of the table.
    slots: Numbers
    gains: Weights
    weights: Weights  # For each slot.
    needed: Weights  # These two are for each item.
    reach: Numbers
    width: int


class _Room(NamedTuple):
    hits: NDArray[Any]
    chains: NDArray[Any]
    touched: Numbers
    fills: NDArray[np.int32]  # For each slot, the hits in the window that fill it.
    found: NDArray[Any]


class Windows:
    def __init__(
        self,
        keys: Numbers,
        slots: Numbers,
        owners: Numbers,
        weights: Weights,
        needed: Weights,
        reach: Numbers,
        width: int = 1,
    ) -> None:
        """Each key fills `width` slots from its own on. `owners` names each slot's item.

        An item is found where slots of the `needed` weight are filled within `reach` words.
        """
        self._table = index_keys(keys)
        slots = slots[self._table.places]
        gains = np.sum([weights[slots + step] for step in range(width)], axis=0)
        self._index = _Index(owners[slots], slots, gains, weights, needed - 1e-6, reach, width)

    def find(self, firsts: Numbers, keys: Numbers, longest: int = _NO_LIMIT) -> NDArray[Any]:
        """A WINDOW for each text and item in it. Texts of over `longest` words are passed over."""
        items, size = len(self._index.needed), 1 << 12
        while len(self._index.slots):
            chains, fills = np.zeros(items, _CHAIN), np.zeros(len(self._index.weights), np.int32)
            chains["train"] = _END
            hits, found = np.empty(size, _HIT), np.empty(size, WINDOW)
            room = _Room(hits, chains, np.empty(items, np.int64), fills, found)
            count = _find(self._table, self._index, firsts, keys, longest, room)
            if count != _NO_ROOM:
                return found[:count].copy()
            size *= 8
        return np.empty(0, WINDOW)


@inline
def _fill(index: _Index, room: _Room, hit: int, step: int) -> float:
    """Let a hit into the window, or out of it. Returns the change in the window's weight."""
    change = 0.0
    for slot in range(room.hits[hit].slot, room.hits[hit].slot + index.width):
        room.fills[slot] += step
        if room.fills[slot] == (step > 0):
            change += step * index.weights[slot]
    return change


@part
def _slide(index: _Index, room: _Room, item: int, at: int) -> None:
    """Puts the item's heaviest window, the earliest of equals, in `found[at]`."""
    hits, best, weight = room.hits, room.found[at], 0.0
    oldest = newest = first = last = room.chains[item].head
    best.weight = 0
    while newest != _END:
        while hits[newest].word - hits[oldest].word > index.reach[item]:
            weight += _fill(index, room, oldest, -1)
            oldest = hits[oldest].next
        weight += _fill(index, room, newest, 1)
        if weight > best.weight + 1e-6:
            best.weight, first, last = weight, oldest, newest
        newest = hits[newest].next
    while oldest != _END:
        _fill(index, room, oldest, -1)
        oldest = hits[oldest].next
    best.item, best.first, best.last = item, hits[first].word, hits[last].word + index.width - 1
    low = high = hits[first].slot
    while first != last:
        first = hits[first].next
        low, high = min(low, hits[first].slot), max(high, hits[first].slot)
    best.low, best.high = low, high + index.width - 1


@kernel
def _find(
    all_keys: Table, whole: _Index, firsts: Numbers, words: Numbers, longest: int, space: _Room
) -> int:
    table, index, keys, room = pointers(all_keys), pointers(whole), pointers(words), pointers(space)
    size, count = len(space.hits), 0
    for text in range(len(firsts) - 1):
        if firsts[text + 1] - firsts[text] > longest:
            continue
        used = touched = 0
        for word in range(firsts[text], firsts[text + 1] - index.width + 1):
            start, stop = entries(table, keys[word])
            for entry in range(start, stop):
                if table.keys[entry] != keys[word]:
                    continue
                if used == size:
                    return _NO_ROOM
                hit, chain = room.hits[used], room.chains[index.items[entry]]
                hit.word, hit.slot, hit.next = word, index.slots[entry], _END
                if chain.train == text:
                    room.hits[chain.tail].next = used
                else:
                    chain.train, chain.head, chain.weight = text, used, 0.0
                    room.touched[touched] = index.items[entry]
                    touched += 1
                chain.tail, chain.weight = used, chain.weight + index.gains[entry]
                used += 1
        for place in range(touched):
            item = room.touched[place]
            if room.chains[item].weight >= index.needed[item]:
                if count == size:
                    return _NO_ROOM
                _slide(index, room, item, count)
                room.found[count].train = text
                count += room.found[count].weight >= index.needed[item]
    return count

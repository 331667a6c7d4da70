"""Finds where the words of short texts stand, in order, inside longer ones."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.pairs import best_of_each
from likewise.collection.passages.runs import (
    RUN,
    Numbers,
    Table,
    entries,
    hash_runs,
    index_keys,
    owners_of,
)
from likewise.collection.words import Words, read_words, word_shares
from likewise.jobs.leaks.findings import Block
from likewise.native.jit import kernel, part
from likewise.native.memory import pointers
from likewise.text.columns import Column, Utf8, utf8
from likewise.text.rows import NONE, Rows

FEWEST_WORDS = 6
WORDS_PER_EDIT = 8  # A quote may have one word in this many changed, added or left out.
_MOST_ANCHORS = 4
_MOST_SHARING = 16  # A run that more items have is no anchor, unless the item has no rarer one.

QUOTE = np.dtype([(name, "i8") for name in ("item", "train", "start", "end", "edits")])


class _Anchors(NamedTuple):
    table: Table
    items: Rows
    words: Rows  # Where each begins among the items' words.


class _Side(NamedTuple):
    texts: Utf8
    words: Words


class Quotes:
    """Items to look for. Each is indexed by the rarest run of words in each of its stretches."""

    def __init__(self, items: Column) -> None:
        self._items, self._words = items, read_words(items)
        firsts, owners = self._words.firsts, owners_of(self._words)
        places, sizes = np.arange(len(owners)) - firsts[owners], np.diff(firsts)[owners]
        # With one stretch more than it may have edits, a quote leaves one stretch whole.
        stretches = np.minimum(sizes // WORDS_PER_EDIT + 1, _MOST_ANCHORS)
        stretch = places * stretches // sizes
        fits = (places + RUN - 1) * stretches // sizes == stretch
        lengths = np.bincount(owners, word_shares(items, self._words), len(items))
        starts = np.flatnonzero(fits & (lengths[owners] >= FEWEST_WORDS))
        hashes = hash_runs(self._words)[0][starts]
        _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        counts, owners = counts[which], owners[starts]
        rarest = best_of_each(owners * _MOST_ANCHORS + stretch[starts], [counts])
        chosen = np.union1d(rarest[counts[rarest] <= _MOST_SHARING], best_of_each(owners, [counts]))
        table = index_keys(hashes[chosen])
        self._anchors = _Anchors(table, owners[chosen[table.places]], starts[chosen[table.places]])

    def find(self, block: Block) -> NDArray[Any]:
        """For each text, the closest QUOTE of each item in it; the earliest of equals.

        `start` and `end` are places in the bytes of the block's texts.
        """
        sides = _Side(utf8(self._items), self._words), _Side(utf8(block.texts), block.words)
        size = 1 << 12
        while True:
            found, latest = np.empty(size, QUOTE), np.full(len(self._items), NONE)
            if (count := _find(self._anchors, *sides, block.runs, latest, found)) != NONE:
                return found[:count].copy()
            size *= 8


@part
def _follow(
    item: NDArray[np.int64],
    at: int,
    end: int,
    text: NDArray[np.int64],
    there: int,
    text_end: int,
    step: int,
    most: int,
) -> tuple[int, int]:
    """Walk from equal words to the item's `end`. Returns the text's last word, and the edits."""
    edits = 0
    while at != end and edits <= most:
        left, room = (end - at) * step, (text_end - there) * step
        if room and item[at + step] == text[there + step]:
            at, there = at + step, there + step
            continue
        edits += 1
        if left > 1 and room > 1 and item[at + 2 * step] == text[there + 2 * step]:
            at, there = at + step, there + step
        elif room > 1 and item[at + step] == text[there + 2 * step]:
            there += step
        elif not room or (left > 1 and item[at + 2 * step] == text[there + step]):
            at += step
        else:
            at, there = at + step, there + step
    return there, edits


@part
def _shared_bytes(
    item: NDArray[np.uint8], at: int, text: NDArray[np.uint8], there: int, step: int, most: int
) -> int:
    """How far two texts agree from here on, in whole characters."""
    count = 0
    while count < most and item[at + count * step] == text[there + count * step]:
        count += 1
    while 0 < count < most and item[at + (count - (step < 0)) * step] & 0xC0 == 0x80:
        count -= 1
    return count


@part
def _mark(quote: Any, items: _Side, texts: _Side, start: int, end: int) -> None:
    """The item's own opening and closing marks belong to the quote, if they are there."""
    ours, theirs, item, text = items.texts, texts.texts, quote.item, quote.train
    at, start = items.words.starts[items.words.firsts[item]], texts.words.starts[start]
    room = min(at - ours.offsets[item], start - theirs.offsets[text])
    quote.start = start - _shared_bytes(ours.data, at - 1, theirs.data, start - 1, -1, room)
    at, end = items.words.ends[items.words.firsts[item + 1] - 1], texts.words.ends[end]
    room = min(ours.offsets[item + 1] - at, theirs.offsets[text + 1] - end)
    quote.end = end + _shared_bytes(ours.data, at, theirs.data, end, 1, room)


@kernel
def _find(
    anchors: _Anchors, items: _Side, texts: _Side, runs: Numbers, latest: Rows, found: NDArray[Any]
) -> int:
    """Returns the number of quotes, or NONE if they do not fit."""
    ours, theirs, table, count = items.words.hashes, texts.words.hashes, pointers(anchors.table), 0
    for text in range(len(texts.words.firsts) - 1):
        low, high, earlier = texts.words.firsts[text], texts.words.firsts[text + 1] - 1, count
        for there in range(low, high + 2 - RUN):
            run = pointers(runs)[there]
            anchors_start, anchors_stop = entries(table, run)
            for anchor in range(anchors_start, anchors_stop):
                if table.keys[anchor] != run:
                    continue
                item, at = anchors.items[anchor], anchors.words[anchor]
                first, last = items.words.firsts[item], items.words.firsts[item + 1] - 1
                is_new = latest[item] < earlier
                most = (
                    (last + 1 - first) // WORDS_PER_EDIT
                    if is_new
                    else found[latest[item]].edits - 1
                )
                if most < 0 or high - low <= last - first:
                    continue
                start, before = _follow(ours, at, first, theirs, there, low, -1, most)
                end, after = _follow(ours, at, last, theirs, there, high, 1, most - before)
                if before + after > most or (start == low and end == high):
                    continue
                if is_new:
                    if count == len(found):
                        return NONE
                    latest[item], count = count, count + 1
                quote = found[latest[item]]
                quote.item, quote.train, quote.edits = item, text, before + after
                _mark(quote, items, texts, start, end)
    return count

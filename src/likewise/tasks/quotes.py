"""Finds where the words of short texts stand, in order, inside longer ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel, part
from likewise.native.threads import in_blocks
from likewise.tasks.candidates.nearest import NONE, Rows
from likewise.tasks.pairs import best_of_each
from likewise.tasks.words import Words, read_words
from likewise.text.columns import Column, Utf8, utf8
from likewise.vectors.keys import mix

FEWEST_WORDS = 6
WORDS_PER_EDIT = 8  # A quote may have one word in this many changed, added or left out.
_RUN = 4  # An anchor is this many words in a row.
_MOST_ANCHORS = 4
_MOST_SHARING = 16  # A run that more items have is no anchor, unless the item has no rarer one.
_BLOCK_TEXTS = 1_024

QUOTE = np.dtype([(name, "i8") for name in ("item", "text", "start", "end", "edits")])


class _Anchors(NamedTuple):
    """Those whose hash ends in the bits `i` are from `firsts[i]` up to before `firsts[i + 1]`."""

    firsts: Rows
    hashes: NDArray[np.int64]
    items: Rows
    words: Rows  # Where each begins among the items' words.


class Quotes:
    """Items to look for. Each is indexed by the rarest run of words in each of its stretches."""

    def __init__(self, items: Column) -> None:
        self._items, self._words = items, read_words(items)
        firsts, lengths = self._words.firsts, np.diff(self._words.firsts)
        owners = np.repeat(np.arange(len(items)), lengths)
        places, sizes = np.arange(len(owners)) - firsts[owners], lengths[owners]
        # With one stretch more than it may have edits, a quote leaves one stretch whole.
        stretches = np.minimum(sizes // WORDS_PER_EDIT + 1, _MOST_ANCHORS)
        stretch = places * stretches // sizes
        fits = (places + _RUN - 1) * stretches // sizes == stretch
        starts = np.flatnonzero(fits & (sizes >= FEWEST_WORDS))
        hashes = np.empty(len(starts), np.int64)
        _hash_runs(self._words.hashes, starts, hashes)
        _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        counts, owners = counts[which], owners[starts]
        rarest = best_of_each(owners * _MOST_ANCHORS + stretch[starts], [counts])
        chosen = np.union1d(rarest[counts[rarest] <= _MOST_SHARING], best_of_each(owners, [counts]))
        size = 1 << (8 * len(chosen)).bit_length()
        chosen = chosen[np.argsort(hashes[chosen] & (size - 1), kind="stable")]
        slots = (hashes[chosen] & (size - 1)).searchsorted(np.arange(size + 1))
        self._anchors = _Anchors(slots, hashes[chosen], owners[chosen], starts[chosen])

    def find(self, texts: Column) -> NDArray[np.void]:
        """Each item's closest quote, the earliest of equals, as a QUOTE.

        `start` and `end` are places in the bytes of `texts`.
        """
        found = [np.empty(0, QUOTE)]

        def find_in_block(start: int, stop: int) -> None:
            block, best = texts[start:stop], np.empty(len(self._items), QUOTE)
            best["text"] = NONE
            items = utf8(self._items)
            _find(self._anchors, items, self._words, utf8(block), read_words(block), best)
            best = best[best["text"] != NONE]
            best["text"] += start
            found.append(best)

        in_blocks(find_in_block, len(texts), _BLOCK_TEXTS)
        quotes = np.concatenate(found)
        return quotes[best_of_each(quotes["item"], [quotes["edits"], quotes["text"]])]


@inline
def _hash_run(hashes: NDArray[np.int64], start: int) -> int:
    state = 0
    for word in range(start, start + _RUN):
        state = mix(state, hashes[word])
    return state


@kernel
def _hash_runs(hashes: NDArray[np.int64], starts: Rows, out: NDArray[np.int64]) -> None:
    for run in range(len(starts)):
        out[run] = _hash_run(hashes, starts[run])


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


@kernel
def _find(
    anchors: _Anchors,
    items: Utf8,
    item_words: Words,
    texts: Utf8,
    words: Words,
    best: NDArray[np.void],
) -> None:
    ours, theirs = item_words.hashes, words.hashes
    for text in range(len(words.firsts) - 1):
        low, high = words.firsts[text], words.firsts[text + 1] - 1
        for there in range(low, high + 2 - _RUN):
            run = _hash_run(theirs, there)
            slot = run & (len(anchors.firsts) - 2)
            for anchor in range(anchors.firsts[slot], anchors.firsts[slot + 1]):
                if anchors.hashes[anchor] != run:
                    continue
                item, at = anchors.items[anchor], anchors.words[anchor]
                first, last = item_words.firsts[item], item_words.firsts[item + 1] - 1
                quote = best[item]
                most = (
                    (last + 1 - first) // WORDS_PER_EDIT if quote.text == NONE else quote.edits - 1
                )
                if most < 0 or high - low <= last - first:
                    continue
                start, before = _follow(ours, at, first, theirs, there, low, -1, most)
                end, after = _follow(ours, at, last, theirs, there, high, 1, most - before)
                if before + after > most or (start == low and end == high):
                    continue
                quote.item, quote.text, quote.edits = item, text, before + after
                # The item's own opening and closing marks belong to the quote, if they are there.
                at, start = item_words.starts[first], words.starts[start]
                room = min(at - items.offsets[item], start - texts.offsets[text])
                quote.start = start - _shared_bytes(
                    items.data, at - 1, texts.data, start - 1, -1, room
                )
                at, end = item_words.ends[last], words.ends[end]
                room = min(items.offsets[item + 1] - at, texts.offsets[text + 1] - end)
                quote.end = end + _shared_bytes(items.data, at, texts.data, end, 1, room)

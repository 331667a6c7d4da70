"""Weighs words and runs of characters by how few texts of a collection have them (TF-IDF).

    terms = character_terms(texts)
    rows = Rarity(terms).weigh(terms)
    overlaps(rows, rows, lefts, rights)  # The cosines of some pairs; `rows.matrix()` for all.

A term is a hash below SLOTS, so no vocabulary is kept, and texts can be added and removed.
"""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.passages.sizes import byte_sizes, map_blocks
from likewise.collection.words import BREAK, PASSED_OVER, TABLED, letter_values, read_words
from likewise.native.jit import inline, kernel
from likewise.native.memory import CACHE_LINE, address, keep_scalar, pointers, prefetch
from likewise.native.threads import in_blocks
from likewise.native.wrapping import wrapping_product
from likewise.text.columns import Column, Utf8, utf8
from likewise.text.folding import decode
from likewise.text.rows import Rows

_SLOT_BITS = 20
SLOTS = 1 << _SLOT_BITS
_SPREAD = 0x2545F4914F6CDD1D  # Any odd number with well-mixed bits.
_LETTER_BITS = 21
_BLOCK_PAIRS = 32_768
_AHEAD = 3  # A text's terms are fetched from memory this many pairs before they are needed.
_scratch = threading.local()


class Terms(NamedTuple):
    """Text `i` has the distinct terms `slots[firsts[i] : firsts[i + 1]]`."""

    firsts: NDArray[np.int64]
    slots: NDArray[np.int32]
    weights: NDArray[np.float32]  # How often the text has each, until `Rarity.weigh` is applied.

    def matrix(self) -> Any:
        """As a sparse matrix, with a row for each text and a column for each slot."""
        from scipy.sparse import csr_array

        return csr_array((self.weights, self.slots, self.firsts), (len(self.firsts) - 1, SLOTS))


def rarity(sharing: Any, texts: int) -> Any:
    """The weight of something that `sharing` of so many texts have: above 0, and more if fewer."""
    return np.log((texts + 1) / np.maximum(sharing, 1), dtype=np.float32)


class Rarity:
    """How many texts of a collection have each term."""

    def __init__(self, *collections: Terms) -> None:
        self.texts, self.sharing = 0, np.zeros(SLOTS, np.int32)
        for terms in collections:
            self.count(terms)

    def count(self, terms: Terms, times: int = 1) -> None:
        """Add these texts to the collection; with `times=-1`, take them out again."""
        _count(terms.slots, times, self.sharing)
        self.texts += times * (len(terms.firsts) - 1)

    def weigh(self, terms: Terms) -> Terms:
        """Rows of length 1, in which a term weighs its rarity times 1 + log(its occurrences)."""
        weights = np.empty_like(terms.weights)

        def weigh_block(block: slice) -> None:
            firsts = terms.firsts[block.start : block.stop + 1]
            part = slice(firsts[0], firsts[-1])
            rarities = rarity(self.sharing.take(terms.slots[part]), max(self.texts, 1))
            weights[part] = (1 + np.log(terms.weights[part])) * rarities
            _make_unit(firsts, weights)

        map_blocks(weigh_block, np.diff(terms.firsts))
        return terms._replace(weights=weights)


def word_terms(texts: Column) -> Terms:
    """Each text's words, as `read_words` finds them."""

    def read_block(block: slice) -> Terms:
        words = read_words(texts[block])
        return _distinct(words.firsts, words.hashes)

    return join_terms(map_blocks(read_block, byte_sizes(texts)))


def character_terms(texts: Column) -> Terms:
    """Each text's runs of three characters, whatever their case, accents and punctuation.

    Chinese, Japanese and Korean say more with each character, and give runs of one and two.
    """

    def read_block(block: slice) -> Terms:
        encoded = utf8(texts, block.start, block.stop)
        most = int(encoded.offsets[-1] - encoded.offsets[0]) + len(encoded.offsets)
        firsts, runs = np.zeros(len(encoded.offsets), np.int64), np.empty(most, np.int64)
        _read_runs(encoded, letter_values(), firsts, runs)
        return _distinct(firsts, runs[: firsts[-1]])

    return join_terms(map_blocks(read_block, byte_sizes(texts)))


def join_terms(parts: Sequence[Terms]) -> Terms:
    """The texts of several collections, one after the other."""
    if len(parts) == 1:
        return parts[0]
    sizes = np.concatenate([[0], *(np.diff(part.firsts) for part in parts)])
    slots = np.concatenate([part.slots for part in parts])
    return Terms(np.cumsum(sizes), slots, np.concatenate([part.weights for part in parts]))


def overlaps(left: Terms, right: Terms, lefts: Rows, rights: Rows) -> NDArray[np.float32]:
    """The cosines of chosen pairs of weighed texts. It is fastest with `lefts` sorted."""
    found = np.empty(len(lefts), np.float32)
    lefts, rights = (np.ascontiguousarray(rows, np.int64) for rows in (lefts, rights))

    def compare_block(start: int, stop: int) -> None:
        block = slice(start, stop)
        _overlaps(left, right, lefts[block], rights[block], zeros_for_slots("f4"), found[block])

    in_blocks(compare_block, len(lefts), _BLOCK_PAIRS)
    return found


def _distinct(firsts: NDArray[np.int64], hashes: NDArray[np.int64]) -> Terms:
    size = len(hashes)
    terms = Terms(np.zeros_like(firsts), np.empty(size, np.int32), np.empty(size, np.float32))
    _tally(firsts, hashes, zeros_for_slots("i4"), terms)
    return Terms(terms.firsts, terms.slots[: terms.firsts[-1]], terms.weights[: terms.firsts[-1]])


def zeros_for_slots(kind: str) -> NDArray[Any]:
    """This thread's zero for each slot. Whoever writes to it leaves zeros again."""
    if kind not in vars(_scratch):
        vars(_scratch)[kind] = np.zeros(SLOTS, kind)
    return vars(_scratch)[kind]


@inline
def _slot(term: int) -> int:
    return (wrapping_product(term, _SPREAD) >> (64 - _SLOT_BITS)) & (SLOTS - 1)


@kernel
def _read_runs(
    texts: Utf8, letters: NDArray[np.int64], firsts: NDArray[np.int64], runs: NDArray[np.int64]
) -> None:
    """A text starts and ends with a break, and several breaks in a row count as one."""
    data, table, out, count = pointers(texts.data), pointers(letters), pointers(runs), 0
    for text in range(len(firsts) - 1):
        at, stop = texts.offsets[text], texts.offsets[text + 1]
        before = previous = BREAK
        while at <= stop:
            letter: Any = BREAK
            if at == stop:
                at += 1
            else:
                code, at = (
                    (np.int64(data[at]), at + 1) if data[at] < 128 else decode(data, at, stop)
                )
                letter = table[code] if code < TABLED else code
            if letter == PASSED_OVER or letter == previous == BREAK:
                continue
            pair = previous << _LETTER_BITS | letter
            if letter >= TABLED:
                out[count], out[count + 1], count = -letter, pair, count + 2
            elif before != BREAK or previous != BREAK:
                out[count], count = before << 2 * _LETTER_BITS | pair, count + 1
            before, previous = previous, letter
        firsts[text + 1] = count


@kernel
def _tally(
    firsts: NDArray[np.int64], hashes: NDArray[np.int64], times: NDArray[np.int32], terms: Terms
) -> None:
    values, seen, out, count = pointers(hashes), pointers(times), pointers(terms), 0
    for text in range(len(firsts) - 1):
        for at in range(firsts[text], firsts[text + 1]):
            slot = _slot(values[at])
            out.slots[count] = slot
            count += seen[slot] == 0
            seen[slot] += 1
        for at in range(out.firsts[text], count):
            out.weights[at], seen[out.slots[at]] = seen[out.slots[at]], 0
        out.firsts[text + 1] = count


@kernel
def _count(slots: NDArray[np.int32], times: int, sharing: NDArray[np.int32]) -> None:
    for slot in slots:
        sharing[slot] += times


@kernel
def _make_unit(firsts: NDArray[np.int64], weights: NDArray[np.float32]) -> None:
    values = pointers(weights)
    for text in range(len(firsts) - 1):
        total = np.float32(0)
        for at in range(firsts[text], firsts[text + 1]):
            total += values[at] * values[at]
        factor = np.float32(1) / np.sqrt(total)
        for at in range(firsts[text], firsts[text + 1]):
            values[at] *= factor


@kernel
def _overlaps(
    left: Terms,
    right: Terms,
    lefts: Rows,
    rights: Rows,
    table: NDArray[np.float32],
    found: NDArray[np.float32],
) -> None:
    own, other, spread = pointers(left), pointers(right), pointers(table)
    for pair in range(len(lefts)):
        text, partner = lefts[pair], rights[pair]
        if pair == 0 or lefts[pair - 1] != text:
            for at in range(own.firsts[text], own.firsts[text + 1]):
                spread[own.slots[at]] = own.weights[at]
        if pair + _AHEAD < len(lefts):
            coming = rights[pair + _AHEAD]
            for at in range(other.firsts[coming], other.firsts[coming + 1], CACHE_LINE // 4):
                prefetch(address(other.slots, at))
                prefetch(address(other.weights, at))
        first, stop = other.firsts[partner], other.firsts[partner + 1]
        even = odd = np.float32(0)  # Two sums, so that one addition need not wait for the last.
        for at in range(first, stop - 1, 2):
            keep_scalar()
            even += spread[other.slots[at]] * other.weights[at]
            odd += spread[other.slots[at + 1]] * other.weights[at + 1]
        if (stop - first) & 1:
            even += spread[other.slots[stop - 1]] * other.weights[stop - 1]
        found[pair] = even + odd
        if pair + 1 == len(lefts) or lefts[pair + 1] != text:
            for at in range(own.firsts[text], own.firsts[text + 1]):
                spread[own.slots[at]] = 0

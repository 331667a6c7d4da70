"""Compares texts by their runs of characters, where the lexicon does not know their words.

A run is two, three or four letters long, and the edge of a word counts as a letter. A Chinese
character says as much as three letters, and a kana as two.
"""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.read.scanning import SPACE, is_alphanumeric
from likewise.scoring.aligning.read.scripts import HAN, KANA, character_at, is_unspaced
from likewise.scoring.aligning.stored.lexicon import WIDTH
from likewise.scoring.aligning.workspace import MOST_RUN_SLOTS, SLOTS_PER_BYTE, Side
from likewise.text.folding import MARGIN
from likewise.vectors.keys import mix

_SHORTEST, _LENGTHS = 2, 3
# Long texts of one language share most short runs. Past this many bytes, and again at each four
# times as many, runs are a letter longer.
_SENTENCE_BYTES = 400
# The runs' share of the vector of a text with no Latin letters. For those, the table's pieces find
# more, in Spanish and in German.
_IN_SEARCH = 0.8


@inline
def _symbol_at(text: NDArray[np.uint8], at: int, size: int) -> tuple[int, int]:
    """A character, or one SPACE for all that parts two words; and where it ends."""
    if is_alphanumeric(text[at]):
        return character_at(text, at, size)
    while at <= size and not is_alphanumeric(text[at]):
        at += 1
    return SPACE, at


@inline
def _letters(text: NDArray[np.uint8], code: int, end: int, size: int, previous: int) -> int:
    """How many letters a symbol counts as. A space beside an unspaced script counts as none."""
    if code != SPACE:
        return 1 if code < KANA or not is_unspaced(code) else 2 if code < HAN else 3
    precedes = end < size and is_unspaced(character_at(text, end, size)[0])
    return 0 if precedes or is_unspaced(previous) else 1


@part
def _mark_runs(side: Side, seen: NDArray[np.uint8], longest: int, bit: int) -> tuple[int, int]:
    """Set `bit` for each of a text's runs. Returns how many differ, and how many were set before.

    `side.total` gets their sum as a vector, in which each run is 1 or -1 in one dimension.
    """
    text, size, mask = side.folded, side.tally[0].size, _slots(longest) - 1
    shortest = _SHORTEST
    while longest > _SENTENCE_BYTES:
        shortest, longest = shortest + 1, longest // 4
    for column in range(WIDTH):
        side.total[column] = 0
    distinct = shared = before = 0
    start = MARGIN - 1
    while start < size:
        first, following = _symbol_at(text, start, size)
        at, previous, state, letters, wanted = start, before, 0, 0, shortest
        while at <= size and wanted < shortest + _LENGTHS:
            code, at = _symbol_at(text, at, size)
            more, previous = _letters(text, code, at, size, previous), code
            if not more + letters:
                break
            state, letters = mix(state, code) if more else state, letters + more
            while wanted <= min(letters, shortest + _LENGTHS - 1):
                run = mix(mix(state, wanted), 0)
                slot, wanted = (run >> 24) & mask, wanted + 1
                if not seen[slot] & bit:
                    distinct, shared = distinct + 1, shared + (seen[slot] != 0)
                    seen[slot] |= bit
                    side.total[(run >> 52) & (WIDTH - 1)] += 1 if run < 0 else -1
        start, before = following, first
    return distinct, shared


@inline
def _word_bytes(side: Side) -> int:
    """A text's length, whatever its white space."""
    length = 0
    for at in range(side.tally[0].words):
        length += side.words[at].length
    return length


@inline
def _slots(longest: int) -> int:
    """It depends on the texts alone, since runs that collide add a little to the score."""
    slots = 1
    while slots < min(SLOTS_PER_BYTE * longest, MOST_RUN_SLOTS):
        slots *= 2
    return slots


@inline
def _clear(seen: NDArray[np.uint8], longest: int) -> None:
    for slot in range(_slots(longest)):
        seen[slot] = 0


@part
def score_characters(left: Side, right: Side, seen: NDArray[np.uint8]) -> float:
    """5 * (shared runs / sqrt(left runs * right runs)) ** overlap_power"""
    longest = max(_word_bytes(left), _word_bytes(right))
    _clear(seen, longest)
    runs = _mark_runs(left, seen, longest, 1)[0]
    right_runs, shared = _mark_runs(right, seen, longest, 2)
    overlap = shared / np.sqrt(max(runs * right_runs, 1))
    return 5 * overlap ** left.constants[0].overlap_power  # type: ignore[no-any-return]


@part
def blend_characters(
    side: Side, seen: NDArray[np.uint8], out: NDArray[np.float32], at: int
) -> None:
    """Turn the unit vector at `out[at]` towards the text's runs, as far as it is not Latin."""
    _clear(seen, _word_bytes(side))
    runs = _mark_runs(side, seen, _word_bytes(side), 1)[0]
    share, square = _IN_SEARCH * side.tally[0].not_latin, 1e-12
    factor = share / np.sqrt(max(runs, 1))
    for column in range(WIDTH):
        out[at + column] = (1 - share) * out[at + column] + factor * side.total[column]
        square += out[at + column] ** 2
    for column in range(WIDTH):
        out[at + column] /= np.sqrt(square)

"""Gives a vector to a word that has no row: the sum of its pieces, or else of noise rows."""

import numpy as np

from likewise.native.jit import inline, part
from likewise.native.memory import CACHE_LINE, address, prefetch
from likewise.scoring.aligning.stored.lexicon import NOISE_ROWS, NONE, WIDTH, Lexicon
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import ABSENT, find, hash_bytes, home, mix

NOISE_PIECES = 4


@inline
def add_piece(lexicon: Lexicon, side: Side, piece: int, row: int, factor: float) -> None:
    where = address(lexicon.vectors, row * WIDTH)
    for line in range(0, WIDTH, CACHE_LINE):
        prefetch(where + line)
    prefetch(address(lexicon.context.cue_rows, row))
    side.rows[piece], side.factors[piece], side.next_piece[piece] = where, factor, piece + 1


@part
def spell(lexicon: Lexicon, side: Side, start: int, length: int, first: int) -> tuple[int, float]:
    """Add a word's pieces from `first` on, longest match first. Returns their end and weight."""
    at, stop, piece, square = start, start + length, first, 0.0
    limits = lexicon.constants[0]
    for size in range(3, min(length, limits.longest_start + 1)):
        prefetch(address(lexicon.words.slots, home(lexicon.words, side.folded, start, size)))
    for size in range(3, min(length, limits.longest_start + 1)):
        likely = max(lexicon.words.slots[home(lexicon.words, side.folded, start, size)], 0)
        prefetch(address(lexicon.words.heads, 2 * likely))
    while at < stop and length <= limits.longest_spelled:
        row = NONE
        size = min(stop - at, limits.longest_start if at == start else limits.longest_ending) + 1
        while row == NONE and size > 1:
            size -= 1
            if at > start:
                row = find(lexicon.endings, side.folded, at, size)
            else:
                entry = find(lexicon.words, side.folded, at, size)
                if entry != ABSENT:
                    row = lexicon.entries[entry].row
        if row == NONE:
            break
        add_piece(lexicon, side, piece, row, lexicon.factors[row])
        square += lexicon.weights[row] ** 2
        at, piece = at + size, piece + 1
    if at == stop:
        return piece, np.sqrt(square)

    state = hash_bytes(side.folded, start, length)
    share = NOISE_ROWS // NOISE_PIECES  # Each piece has rows of its own, so none can cancel.
    for piece in range(NOISE_PIECES):
        state = mix(state, piece)
        row = lexicon.noise + piece * share + ((state >> 40) & (share - 1))
        sign = 0.5 if state & (1 << 20) else -0.5
        add_piece(lexicon, side, first + piece, row, sign * lexicon.factors[row])
    return first + NOISE_PIECES, 1.0

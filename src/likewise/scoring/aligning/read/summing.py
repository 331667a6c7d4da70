"""Adds a text's pieces up to its vector."""

import numpy as np

from likewise.native.jit import inline, part
from likewise.native.memory import address, keep_scalar
from likewise.native.vectors import LANES, add_scaled, lane_sum, load, load_at, store, zeros
from likewise.scoring.aligning.stored.context import add_cue, add_pairs, apply_gates, weigh_pairs
from likewise.scoring.aligning.stored.lexicon import WIDTH, Lexicon
from likewise.scoring.aligning.workspace import Side


@inline
def splice(side: Side, after: int, first: int) -> None:
    """Let the pieces from `first` on, which were just added, stand behind the piece `after`."""
    last = side.tally[0].pieces - 1
    for piece in range(first, last):
        side.next_piece[piece] = piece + 1
    if first <= last:
        side.next_piece[last], side.next_piece[after] = side.next_piece[after], first


@part
def list_terms(lexicon: Lexicon, side: Side) -> None:
    """The first of four steps. Each starts to fetch what the next needs, so that work on another
    text in between hides the wait for memory."""
    context, terms, table = lexicon.context, side.terms, address(lexicon.vectors, 0)
    tally, count, cued, piece, previous = side.tally[0], 0, 0, 0, 0
    for _ in range(tally.pieces):
        if side.factors[piece]:
            terms.rows[count], terms.factors[count] = side.rows[piece], side.factors[piece]
            row = (side.rows[piece] - table) // WIDTH
            # What is left of a corrected typo gives no context.
            is_whole = not tally.changed or side.factors[piece] == lexicon.factors[row]
            if row < context.rows and is_whole:
                add_cue(context, terms, cued, count, previous, row)
                cued, previous = cued + 1, row
            count += 1
        piece = side.next_piece[piece]
    tally.terms, tally.cued = count, cued


@part
def list_pairs(lexicon: Lexicon, side: Side) -> None:
    tally = side.tally[0]
    tally.pairs = add_pairs(lexicon.context, side.terms, tally.cued, tally.terms)


@part
def open_gates(lexicon: Lexicon, side: Side) -> None:
    store(side.total, 0, apply_gates(lexicon.context, side.terms, side.tally[0].cued))


@part
def sum_terms(lexicon: Lexicon, side: Side) -> np.float32:
    """Write the text's vector to `side.total`, and return the square of its length."""
    terms, count = side.terms, side.tally[0].terms + side.tally[0].pairs
    weigh_pairs(lexicon.context, terms, side.tally[0].terms, count)
    squares = zeros()
    for column in range(0, WIDTH, LANES):  # A whole row would not fit in the registers of AVX2.
        total = zeros() if column else load(side.total, 0)
        for term in range(count):
            row = load_at(lexicon.vectors, terms.rows[term] + column)
            total = add_scaled(total, row, terms.factors[term])
        store(side.total, column, total)
        squares = add_scaled(squares, total, total)
        keep_scalar()
    return lane_sum(squares)

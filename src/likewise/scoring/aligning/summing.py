"""Adds a text's pieces up to its vector."""

import numpy as np

from likewise.native.jit import inline, part
from likewise.native.memory import address
from likewise.native.vectors import LANES, add_scaled, lane_sum, load_at, store, zeros
from likewise.scoring.aligning.context import add_cue, add_pairs, apply_gates
from likewise.scoring.aligning.lexicon import WIDTH, Lexicon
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
def sum_text(lexicon: Lexicon, side: Side) -> np.float32:
    """Write the text's vector to `side.total`, and return the square of its length."""
    context, terms, table = lexicon.context, side.terms, address(lexicon.vectors, 0)
    count = cued = piece = previous = 0
    for _ in range(side.tally[0].pieces):
        if side.factors[piece]:
            terms.rows[count], terms.factors[count] = side.rows[piece], side.factors[piece]
            row = (side.rows[piece] - table) // WIDTH
            # What is left of a corrected typo gives no context.
            is_whole = not side.tally[0].changed or side.factors[piece] == lexicon.factors[row]
            if row < context.rows and is_whole:
                add_cue(context, terms, cued, count, previous, row)
                cued, previous = cued + 1, row
            count += 1
        piece = side.next_piece[piece]
    count = add_pairs(context, terms, cued, count)
    first, second, third, fourth = apply_gates(context, terms, cued), zeros(), zeros(), zeros()
    for term in range(count):
        where, factor = terms.rows[term], terms.factors[term]
        first = add_scaled(first, load_at(lexicon.vectors, where), factor)
        second = add_scaled(second, load_at(lexicon.vectors, where + LANES), factor)
        third = add_scaled(third, load_at(lexicon.vectors, where + 2 * LANES), factor)
        fourth = add_scaled(fourth, load_at(lexicon.vectors, where + 3 * LANES), factor)
    store(side.total, 0, first)
    store(side.total, LANES, second)
    store(side.total, 2 * LANES, third)
    store(side.total, 3 * LANES, fourth)
    squares = add_scaled(add_scaled(zeros(), first, first), second, second)
    return lane_sum(add_scaled(add_scaled(squares, third, third), fourth, fourth))

"""Spelling correction: guesses what a misspelt word stands for, with no other text to go by.

The score forgives a typo, but the pieces of "pasword" point nowhere near "password". Uncorrected, a
short text with a typo would never be proposed as a candidate.
"""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.read.spelling import add_piece
from likewise.scoring.aligning.read.summing import splice
from likewise.scoring.aligning.stored.lexicon import NONE, Lexicon
from likewise.scoring.aligning.stored.traits import CODE, DIGITS, NUMBER, UNLISTED
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import ABSENT, find

_A, _Z = ord("a"), ord("z")
_NO_GUESS = 1 << 62


@inline
def _better(lexicon: Lexicon, spelled: NDArray[np.uint8], length: int, guess: int) -> int:
    """The commoner of the guess so far and this spelling, if it is a word with a row."""
    entry = find(lexicon.words, spelled, 0, length)
    if entry == ABSENT or entry > guess:
        return guess
    listed = lexicon.entries[entry]
    return guess if listed.row == NONE or listed.traits & UNLISTED else entry


@inline
def _copy(text: NDArray[np.uint8], start: int, stop: int, out: NDArray[np.uint8], at: int) -> None:
    for offset in range(stop - start):
        out[at + offset] = text[start + offset]


@part
def _guess(
    lexicon: Lexicon, text: NDArray[np.uint8], start: int, length: int, spelled: NDArray[np.uint8]
) -> int:
    """The commonest word that is one slip away, by the slips that `variants` forgives."""
    guess, stop = _NO_GUESS, start + length
    for at in range(1, length + 1):
        _copy(text, start, stop, spelled, 0)
        if at < length:
            spelled[at - 1], spelled[at] = text[start + at], text[start + at - 1]
            guess = _better(lexicon, spelled, length, guess)
            spelled[at - 1] = text[start + at - 1]
            _copy(text, start + at + 1, stop, spelled, at)
            guess = _better(lexicon, spelled, length - 1, guess)
        for replaced in range(1 + (at < length)):
            _copy(text, start + at + replaced, stop, spelled, at + 1)
            for letter in range(_A, _Z + 1):
                spelled[at] = letter
                guess = _better(lexicon, spelled, length + 1 - replaced, guess)
    return guess


@part
def correct_spelling(lexicon: Lexicon, side: Side, spare: NDArray[np.uint8]) -> None:
    """Add to a text's pieces the words that its unknown ones are likeliest to stand for."""
    tally, constants, squares = side.tally[0], lexicon.constants[0], 0.0
    for at in range(tally.words):
        squares += side.words[at].weight ** 2
    for at in range(tally.words):
        word = side.words[at]
        if word.traits & (UNLISTED | CODE | NUMBER | DIGITS) != UNLISTED:
            continue
        if word.length > constants.longest_start:
            continue
        if word.weight**2 < constants.corrected_share * squares:
            continue
        guess = _guess(lexicon, side.folded, word.start, word.length, spare)
        if guess != _NO_GUESS:
            meant = lexicon.entries[guess]
            add_piece(lexicon, side, tally.pieces, meant.row, meant.factor)
            tally.pieces, tally.changed = tally.pieces + 1, True
            splice(side, word.last_piece - 1, tally.pieces - 1)
            for piece in range(word.first_piece, word.last_piece):
                side.factors[piece] *= constants.own_share

"""Reads a text: UTF-8 in; words, and the rows that make up their vectors, out."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.lexicon import HASH_KEY, NONE, Lexicon
from likewise.scoring.aligning.scanning import (
    APOSTROPHE,
    BYTE_KINDS,
    DIGIT,
    GLUE,
    LETTER,
    SPACE,
    STOP,
    SYMBOL,
    WELD,
    is_alphanumeric,
    is_letter,
    letters_end,
    number_end,
    short_word_end,
)
from likewise.scoring.aligning.spelling import add_piece, spell
from likewise.scoring.aligning.traits import (
    ACTOR,
    AFTER_STOP,
    CODE,
    CONTRACTION,
    DIGITS,
    GLUED,
    NUMBER,
    SPELLED,
    UNLISTED,
    UNRELATED,
    WELDED,
)
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import MARGIN, fold, is_space
from likewise.vectors.keys import ABSENT, find, hash_bytes


@inline
def _add_word(
    lexicon: Lexicon, side: Side, entry: int, start: int, stop: int, length: int, traits: int
) -> None:
    tally = side.tally[0]
    word, piece = side.words[tally.words], tally.pieces
    word.start, word.stop, word.length, word.entry = start, stop, length, entry
    word.best, word.partner, word.relation, word.first_piece = 0, NONE, UNRELATED, piece
    if entry == ABSENT:
        word.key = hash_bytes(side.folded, start, length) << 2 | HASH_KEY
        traits |= SPELLED | ACTOR | (0 if traits & NUMBER else UNLISTED if length > 2 else CODE)
    else:
        word.key = lexicon.entries[entry].key
        traits |= lexicon.entries[entry].traits
    if entry != ABSENT and lexicon.entries[entry].row != NONE:
        listed = lexicon.entries[entry]
        add_piece(lexicon, side, piece, listed.row, listed.factor)
        piece, word.weight = piece + 1, listed.weight
    else:
        piece, word.weight = spell(lexicon, side, start, length, piece)
    word.traits, word.last_piece = traits, piece
    tally.words, tally.pieces, tally.traits = tally.words + 1, piece, tally.traits | traits


@part
def _add_contraction(
    lexicon: Lexicon, side: Side, entry: int, start: int, stop: int, traits: int
) -> None:
    """The two words that a contraction stands for. Both span it."""
    for which in range(2):
        full = lexicon.relatives[lexicon.entries[entry].relatives + which] >> 4
        _add_word(lexicon, side, full, start, stop, 0, 0 if which else traits)


@part
def _read_punctuation(lexicon: Lexicon, side: Side, size: int) -> None:
    """In a text with no word, each run of punctuation is one."""
    start = MARGIN
    for at in range(MARGIN, size + 1):
        if is_space(side.folded[at]):
            if at > start:
                _add_word(lexicon, side, ABSENT, start, at, at - start, 0)
            start = at + 1


@part
def read(
    lexicon: Lexicon, data: NDArray[np.uint8], first: int, last: int, readable: int, side: Side
) -> None:
    """Read `data[first:last]` into a side. Bytes up to `readable` may be touched."""
    text, tally = side.folded, side.tally[0]
    size = fold(lexicon.folding, data, first, last, readable, text)
    tally.words = tally.pieces = tally.traits = tally.conflicts = tally.kinds = 0
    at, traits = MARGIN, 0
    while at < size:
        kind, entry = BYTE_KINDS[text[at]], ABSENT
        if kind == LETTER:
            stop = letters_end(text, at)
            length = stop - at
            if text[stop] != SPACE:
                if text[stop] == APOSTROPHE and is_letter(text[stop + 1]):
                    longer = letters_end(text, stop + 1)
                    if find(lexicon.words, text, at, longer - at) != ABSENT:
                        stop, length = longer, longer - at
                elif length == 1:
                    stop, length = short_word_end(text, at)
        elif kind == DIGIT:
            stop, length = number_end(text, at)
            traits |= NUMBER | DIGITS
        elif kind == SYMBOL:
            stop, length, traits = at + 1, 1, traits & AFTER_STOP
        else:
            stop = length = 0
            between = is_alphanumeric(text[at - 1]) and is_alphanumeric(text[at + 1])
            if text[at] == APOSTROPHE and is_letter(text[at + 1]):  # Perhaps 's or 'll.
                stop = letters_end(text, at + 1)
                length = (stop - at) * (find(lexicon.words, text, at, stop - at) != ABSENT)
            if not length:
                if between and (kind == GLUE or kind == WELD):  # noqa: SIM109
                    traits |= GLUED if kind == GLUE else GLUED | WELDED
                elif kind == GLUE or kind == STOP:  # noqa: SIM109
                    traits |= AFTER_STOP
                at += 1
                continue

        entry = find(lexicon.words, text, at, length)
        if entry != ABSENT and lexicon.entries[entry].traits & CONTRACTION:
            _add_contraction(lexicon, side, entry, at, stop, traits)
        else:
            _add_word(lexicon, side, entry, at, stop, length, traits)
        if text[stop] == SPACE:
            at, traits = stop + 1, 0
        else:
            at, traits = stop, GLUED if kind != SYMBOL and is_alphanumeric(text[stop]) else 0
    if not tally.words:
        _read_punctuation(lexicon, side, size)

"""Reads a text: UTF-8 in; words, and the rows that make up their vectors, out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.native.memory import CACHE_LINE, address, pointers, prefetch
from likewise.scoring.aligning.read.scanning import SLASH, scan, scan_punctuation
from likewise.scoring.aligning.read.scripts import foreignness, has_wide_characters, split_unspaced
from likewise.scoring.aligning.read.spelling import NOISE_PIECES, add_piece, spell
from likewise.scoring.aligning.stored.constants import SECOND_RULES
from likewise.scoring.aligning.stored.lexicon import HASH_KEY, NONE, Lexicon
from likewise.scoring.aligning.stored.traits import (
    ACTOR,
    CODE,
    CONTRACTION,
    EMOTICON,
    FILLER,
    FUNCTION,
    NUMBER,
    SPELLED,
    UNLISTED,
    UNRELATED,
)
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import fold
from likewise.vectors.keys import ABSENT, SLACK, find, find_from, hash_bytes

_WITHOUT = np.frombuffer(b"without" + bytes(SLACK), np.uint8)


@inline
def _add_word(
    lexicon: Lexicon, side: Side, entry: int, start: int, stop: int, length: int, traits: int
) -> None:
    tally = side.tally[0]
    word, piece = side.words[tally.words], tally.pieces
    word.start, word.stop, word.length, word.entry = start, stop, length, entry
    word.best, word.partner, word.relation, word.first_piece = 0, NONE, UNRELATED, piece
    word.is_firm = False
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
        if traits & EMOTICON:
            traits = traits & ~(ACTOR | CODE) | FUNCTION | FILLER
            word.weight = lexicon.constants[0].emoticon_weight
            for each in range(word.first_piece, piece):
                side.factors[each] *= word.weight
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


@inline
def _with_or_without(lexicon: Lexicon, side: Side, token: Any) -> int:
    """The entry that w/ or w/o stands for. Other tokens with a slash are bare punctuation."""
    if side.folded[token.start] != _WITHOUT[0]:
        return ABSENT
    return find(lexicon.words, pointers(_WITHOUT), 0, 4 if token.length == 2 else 7)


@part
def find_tokens(
    lexicon: Lexicon, data: NDArray[np.uint8], first: int, last: int, readable: int, side: Side
) -> None:
    """Start to read `data[first:last]` into a side. Bytes up to `readable` may be touched.

    A look-up waits for memory twice. This step and `expect_words` each start one of those fetches
    for every token, so that work on another text in between hides the wait.
    """
    text, tally, words = side.folded, side.tally[0], lexicon.words
    for line in range(1, 3):  # The next text.
        prefetch(address(data, last) + line * CACHE_LINE)
    tally.size = fold(lexicon.folding, data, first, last, readable, text)
    tally.tokens, tally.traits = scan(words, text, tally.size, side.tokens)
    if not tally.tokens:
        tally.tokens = scan_punctuation(words, text, tally.size, side.tokens)


@inline
def find_unspaced_words(lexicon: Lexicon, side: Side) -> None:
    """Only for pairs: an embedding must stay what it was when it was stored."""
    if side.constants[0].rules >= SECOND_RULES and has_wide_characters(side):
        split_unspaced(lexicon.words, side)


@part
def most_pieces(lexicon: Lexicon, side: Side) -> int:
    """The tokens give no more words, and no more pieces, than this."""
    pieces = 0
    for at in range(side.tally[0].tokens):
        token = side.tokens[at]
        entry = find_from(lexicon.words, token.slot, side.folded, token.start, token.length)
        if entry != ABSENT and lexicon.entries[entry].row != NONE:
            pieces += 1 + (lexicon.entries[entry].traits & CONTRACTION != 0)
        else:
            pieces += max(min(token.length, side.constants[0].longest_spelled), NOISE_PIECES)
    return pieces


@inline
def expect_words(lexicon: Lexicon, side: Side) -> None:
    for at in range(side.tally[0].tokens):
        likely = max(lexicon.words.slots[side.tokens[at].slot], 0)
        prefetch(address(lexicon.words.heads, 2 * likely))
        prefetch(address(lexicon.entries, likely))


@part
def add_words(lexicon: Lexicon, side: Side) -> None:
    """Look the tokens up."""
    text, tally, words = side.folded, side.tally[0], lexicon.words
    tally.words = tally.pieces = tally.spans = tally.links = 0
    tally.changed = tally.conflicts = tally.kinds = 0
    for at in range(tally.tokens):
        token = side.tokens[at]
        entry = find_from(words, token.slot, text, token.start, token.length)
        if entry == ABSENT and token.length > 1 and text[token.start + 1] == SLASH:
            entry = _with_or_without(lexicon, side, token)
        if entry != ABSENT and lexicon.entries[entry].traits & CONTRACTION:
            _add_contraction(lexicon, side, entry, token.start, token.stop, token.traits)
        else:
            _add_word(lexicon, side, entry, token.start, token.stop, token.length, token.traits)
    has_unknown = tally.traits & UNLISTED != 0 and side.constants[0].rules >= SECOND_RULES
    tally.foreign, tally.not_latin = foreignness(side) if has_unknown else (0.0, 0.0)
    for at in range(tally.words if tally.foreign else 0):
        if text[side.words[at].start] >= 128:  # A lone letter is a word, as в is, and no code.
            side.words[at].traits &= ~CODE

"""Reads texts that are not English: how foreign one is, and its words where it has no spaces."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.native.memory import eight_bytes, keep_scalar
from likewise.scoring.aligning.stored.traits import DIGITS, GLUED, UNLISTED, WELDED
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import MARGIN, decode
from likewise.vectors.keys import Keys, home

THAI, KANA, HAN = 0xE00, 0x3040, 0x3400  # The first character of each.
_HIGH_BITS = np.int64(-0x7F7F7F7F7F7F7F80)  # The highest bit of each of eight bytes.
# English has names and jargon, so Latin letters count from the third unknown word on, and in full
# from the fourth. Both texts of 99% of the English dev pairs have fewer.
_USUAL_UNKNOWN, _ENOUGH_UNKNOWN = 2, 4


@inline
def is_unspaced(code: int) -> bool:
    """Whether a character is of Thai, Lao, Burmese, Khmer, Japanese or Chinese."""
    if code < KANA:
        return THAI <= code < 0xF00 or 0x1000 <= code < 0x10A0 or 0x1780 <= code < 0x1800
    return code < 0x3100 or HAN <= code < 0xA000 or 0x20000 <= code < 0x40000


@inline
def character_at(text: NDArray[np.uint8], at: int, stop: int) -> tuple[int, int]:
    """A character's code, and where it ends."""
    if text[at] < 128:
        return np.int64(text[at]), at + 1  # type: ignore[return-value]
    return decode(text, at, stop)


@inline
def has_wide_characters(side: Side) -> bool:
    """Whether any character takes three bytes or more, as those of unspaced scripts do."""
    bits = 0
    for at in range(MARGIN, side.tally[0].size, 8):
        eight = eight_bytes(side.folded, at)
        bits |= eight & eight << 1 & eight << 2
        keep_scalar()
    return bits & _HIGH_BITS != 0


@part
def _piece_end(text: NDArray[np.uint8], at: int, stop: int) -> tuple[int, bool]:
    """The end of the unspaced character here, and True; or else of the other letters before one."""
    code, end = character_at(text, at, stop)
    if is_unspaced(code):
        return end, True
    while end < stop:
        code, following = character_at(text, end, stop)
        if is_unspaced(code):
            break
        end = following
    return end, False


@part
def split_unspaced(words: Keys, side: Side) -> None:
    """Make each character of a script without spaces a token, so that spacing changes nothing."""
    text, tokens, count, extra = side.folded, side.tokens, side.tally[0].tokens, 0
    for at in range(count):
        start, stop = tokens[at].start, tokens[at].start + tokens[at].length
        while start < stop:
            start, extra = _piece_end(text, start, stop)[0], extra + 1
        extra -= 1
    for at in range(count - 1, -1, -1):  # Out of the way of the pieces.
        tokens[at + extra] = tokens[at]
    kept, follows_unspaced = 0, False
    for at in range(extra, count + extra):
        start, traits, spanned = tokens[at].start, tokens[at].traits, tokens[at].stop
        stop = start + tokens[at].length
        while start < stop:
            end, is_alone = _piece_end(text, start, stop)
            token = tokens[kept]
            token.start, token.stop = start, end if end < stop else spanned
            token.length, token.slot = end - start, home(words, text, start, end - start)
            token.traits = traits & ~(GLUED | WELDED) if is_alone or follows_unspaced else traits
            start, traits, kept, follows_unspaced = end, 0, kept + 1, is_alone
    side.tally[0].tokens = kept


@inline
def _is_picture(text: NDArray[np.uint8], at: int) -> bool:
    return text[at] == 0xE2 or (text[at] == 0xF0 and text[at + 1] == 0x9F)  # type: ignore[no-any-return]


@part
def foreignness(side: Side) -> tuple[float, float]:
    """From 0, where the lexicon knows most of a text's letters, to 1, where it knows none; and the
    share of its letters that are not Latin."""
    text, constants = side.folded, side.constants[0]
    letters = unknown_letters = other_letters = unknown_words = 0
    for at in range(side.tally[0].words):
        word = side.words[at]
        if word.traits & DIGITS or _is_picture(text, word.start):
            continue
        letters += word.length
        if word.traits & UNLISTED:
            unknown_letters += word.length
            other_letters += word.length if text[word.start] >= 128 else 0
            unknown_words += _ENOUGH_UNKNOWN if text[word.start] >= 128 else 1
    if unknown_words <= _USUAL_UNKNOWN:
        return 0.0, 0.0
    share = (unknown_letters / letters - constants.known_below) / constants.foreign_span
    certainty = (unknown_words - _USUAL_UNKNOWN) / (_ENOUGH_UNKNOWN - _USUAL_UNKNOWN)
    return min(max(share, 0.0), 1.0) * min(certainty, 1.0), other_letters / letters

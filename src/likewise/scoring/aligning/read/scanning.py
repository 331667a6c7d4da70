"""Cuts a folded text into tokens: runs of letters, numbers and a few symbols."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.native.letters import STRIDE, leading_letters
from likewise.native.memory import address, prefetch
from likewise.scoring.aligning.read.pictures import adds_nothing, emoticon_end, mouth_of
from likewise.scoring.aligning.stored.traits import (
    AFTER_STOP,
    DIGITS,
    EMOTICON,
    GLUED,
    NUMBER,
    SIGNS,
    WELDED,
)
from likewise.text.folding import MARGIN, is_space
from likewise.vectors.keys import ABSENT, Keys, find, home

SPACE, APOSTROPHE, COMMA, HYPHEN, DOT, SLASH, ZERO = map(ord, " ',-./0")
PLUS, HASH, COLON = map(ord, "+#:")
_ORDINAL_ENDINGS = tuple(ord(a) << 8 | ord(b) for a, b in ("st", "nd", "rd", "th"))
_S, _BANG, _EQUALS, _BAR, _DOLLAR, _BACKSLASH, _BRACE, _TILDE, _CARET, _BRACKET = b"s!=|$\\}~^("
_W, _O, _U, _T = b"wout"
_FIRST_PICTURE = 0xE2  # No emoji starts with a lower byte.

# What each byte is to the reader.
LETTER, DIGIT, OTHER, SYMBOL, STOP, GLUE, WELD, OPERATOR = range(8)
BYTE_KINDS = np.full(256, OTHER, np.uint8)
BYTE_KINDS[128:] = LETTER
for _kind, _members in (
    (LETTER, b"abcdefghijklmnopqrstuvwxyz"),
    (DIGIT, b"0123456789"),
    (SYMBOL, b"$%&+<=>"),
    (STOP, b",;?()[]{}|"),
    (GLUE, b"-./:\\"),  # Between two words these join them; elsewhere they are stops.
    (WELD, b"_@"),
    (OPERATOR, b"*^!"),  # These are symbols only in a formula.
):
    BYTE_KINDS[list(_members)] = _kind


@inline
def is_digit(byte: int) -> bool:
    return ZERO <= byte <= ZERO + 9


@inline
def is_letter(byte: int) -> bool:
    return 97 <= byte <= 122 or byte >= 128


@inline
def is_alphanumeric(byte: int) -> bool:
    return is_letter(byte) or is_digit(byte)


@inline
def _letters_end(text: NDArray[np.uint8], at: int) -> int:
    while True:
        run = leading_letters(text, at)
        at += run
        if run < STRIDE:
            return at


@inline
def _stands_for_with(text: NDArray[np.uint8], start: int) -> bool:
    """As in w/ case, w/case and w/o; not in r/w/x, w/h or 5 w/kg."""
    before, first, second = text[start - 1], text[start + 2], text[start + 3]
    if not (is_space(before) or before == _BRACKET):
        return False
    if is_space(first) or (first == _O and not is_alphanumeric(second)):
        return True
    return is_alphanumeric(first) and is_alphanumeric(second) and not is_digit(text[start - 2])


@part
def _short_word_end(text: NDArray[np.uint8], start: int) -> tuple[int, int]:
    """The end and length of a word that starts with one letter: c++, f#, w/o, or u.s.a as usa."""
    stop, length = start + 1, 1
    if text[start] == _W and text[stop] == SLASH and _stands_for_with(text, start):
        end = _letters_end(text, stop + 1)
        is_out = end == stop + 4 and text[stop + 2] == _U and text[stop + 3] == _T
        length = end - start if text[stop + 1] == _O and (end == stop + 2 or is_out) else 2
        return start + length, length
    while text[stop] == DOT and 97 <= text[stop + 1] <= 122 and not is_letter(text[stop + 2]):
        text[start + length] = text[stop + 1]
        stop, length = stop + 2, length + 1
    if length > 1:
        for at in range(start + length, stop):
            text[at] = DOT
        return stop + (text[stop] == DOT), length
    while text[stop] == PLUS or text[stop] == HASH:
        stop += 1
    if is_letter(text[stop]) or (stop == start + 2 and is_digit(text[stop])):
        return start + 1, 1  # A sum, as in a+b.
    if text[stop] == HYPHEN and not is_alphanumeric(text[stop + 1]) and text[stop + 1] != HYPHEN:
        stop += 1  # A grade or a blood group.
    return stop, stop - start


@part
def _number_end(text: NDArray[np.uint8], start: int) -> tuple[int, int]:
    """The end and length of a number. Its digits are moved together: 1,200 becomes 1200.

    An ending that leaves the value as it is (3rd, 1990s, 9:00) is spanned, but not counted.
    """
    stop = start
    while is_digit(text[stop]):
        stop += 1
    length = stop - start
    grouped = length <= 3 and text[start] != ZERO
    while grouped and text[stop] == COMMA and _digit_count(text, stop + 1) == 3:
        for digit in range(3):
            text[start + length + digit] = text[stop + 1 + digit]
        stop, length = stop + 4, length + 3
    while is_digit(text[stop]) or (text[stop] == DOT and is_digit(text[stop + 1])):
        text[start + length] = text[stop]
        stop, length = stop + 1, length + 1
    for at in range(start + length, stop):
        text[at] = COMMA
    ending = np.int64(text[stop]) << 8 | text[stop + 1]
    if ending in _ORDINAL_ENDINGS and not is_alphanumeric(text[stop + 2]):
        stop += 2
    elif text[stop] == _S and text[stop - 1] == ZERO and not is_alphanumeric(text[stop + 1]):
        stop += length == 4
    elif text[stop] == COLON and length <= 2 and _digit_count(text, stop + 1) == 2:
        stop += 3 * (text[stop + 1] == ZERO and text[stop + 2] == ZERO)
    return stop, length


@inline
def _digit_count(text: NDArray[np.uint8], start: int) -> int:
    count = 0
    while count < 4 and is_digit(text[start + count]):
        count += 1
    return count


@inline
def _operates(text: NDArray[np.uint8], at: int) -> bool:
    """As in 2^3, a * b and x != y, but not in *stressed* words."""
    if text[at] == _BANG:
        return text[at + 1] == _EQUALS
    if is_space(text[at - 1]):
        return is_space(text[at + 1]) and _follows_a_word(text, at)
    return is_alphanumeric(text[at - 1]) and is_alphanumeric(text[at + 1])


@inline
def _is_symbol(text: NDArray[np.uint8], at: int, kind: int) -> bool:
    """Not the dollars round a formula of LaTeX's; but the signs in (!done), ^1.2 and x = -y."""
    byte, following = text[at], text[at + 1]
    if kind == SYMBOL:
        return not (byte == _DOLLAR and (following == _BACKSLASH or text[at - 1] == _BRACE))
    if byte == HYPHEN and is_letter(following):
        while at > MARGIN and is_space(text[at - 1]):
            at -= 1
        return text[at - 1] == _EQUALS
    leads = (byte == _BANG and is_letter(following)) or (byte == _CARET and is_digit(following))
    is_prefix = leads and (is_space(text[at - 1]) or text[at - 1] == _BRACKET)
    return kind == OPERATOR and (is_prefix or _operates(text, at))


@inline
def _follows_a_word(text: NDArray[np.uint8], at: int) -> bool:
    while at > MARGIN and is_space(text[at - 1]):
        at -= 1
    return is_alphanumeric(text[at - 1])


@part
def _is_listed(words: Keys, text: NDArray[np.uint8], start: int, length: int) -> bool:
    return find(words, text, start, length) != ABSENT


@inline
def _add_token(
    words: Keys,
    text: NDArray[np.uint8],
    token: Any,
    start: int,
    stop: int,
    length: int,
    traits: int,
) -> None:
    token.start, token.stop, token.length, token.traits = start, stop, length, traits
    token.slot = home(words, text, start, length)
    prefetch(address(words.slots, token.slot))


@part
def scan_punctuation(words: Keys, text: NDArray[np.uint8], size: int, tokens: NDArray[Any]) -> int:
    """For a text with no word: each run of punctuation is a token."""
    start, count = MARGIN, 0
    for at in range(MARGIN, size + 1):
        if is_space(text[at]):
            if at > start:
                _add_token(words, text, tokens[count], start, at, at - start, 0)
                count += 1
            start = at + 1
    return count


@inline
def scan(words: Keys, text: NDArray[np.uint8], size: int, tokens: NDArray[Any]) -> tuple[int, int]:
    """Find the tokens of a folded text. Returns how many, and SIGNS or 0.

    Punctuation only leaves traits.
    """
    at, traits, count, signs = MARGIN, 0, 0, 0
    while at < size:
        kind = BYTE_KINDS[text[at]]
        if kind == LETTER:
            stop = _letters_end(text, at)
            length = stop - at
            if text[at] >= _FIRST_PICTURE:  # noqa: SIM102
                if adds_nothing(text, at, length, tokens[count - 1].start if count else 0):
                    at = stop
                    continue
            if text[stop] != SPACE:
                if text[stop] == APOSTROPHE and is_letter(text[stop + 1]):
                    longer = _letters_end(text, stop + 1)
                    if _is_listed(words, text, at, longer - at):
                        stop, length = longer, longer - at
                elif length == 1:
                    stop, length = _short_word_end(text, at)
                    signs |= SIGNS * (length > 1)
        elif kind == DIGIT:
            stop, length = _number_end(text, at)
            traits |= NUMBER | DIGITS
        elif COLON <= text[at] <= _EQUALS and emoticon_end(text, at):
            stop, length, traits = emoticon_end(text, at), 2, AFTER_STOP | EMOTICON
            text[at], text[at + 1] = COLON, mouth_of(text[stop - 1])
        elif _is_symbol(text, at, kind):
            stop, length, traits, signs = at + 1, 1, traits & AFTER_STOP, SIGNS
        else:
            stop = length = 0
            between = is_alphanumeric(text[at - 1]) and is_alphanumeric(text[at + 1])
            if text[at] == APOSTROPHE and is_letter(text[at + 1]):  # Perhaps 's or 'll.
                stop = _letters_end(text, at + 1)
                length = (stop - at) * (_is_listed(words, text, at, stop - at))
            if not length:
                if between and kind in (GLUE, WELD):
                    traits |= GLUED if kind == GLUE else GLUED | WELDED
                elif kind in (GLUE, STOP) or text[at] == _BANG:
                    traits |= AFTER_STOP
                if kind in (GLUE, WELD) or text[at] in (_BAR, _TILDE):
                    ends_a_word = is_letter(text[at - 1]) and is_space(text[at + 1])
                    is_prose = between if text[at] == HYPHEN else ends_a_word
                    signs |= SIGNS * (not is_prose or is_digit(text[at - 1]))
                at += 1
                continue

        _add_token(words, text, tokens[count], at, stop, length, traits)
        count += 1
        if text[stop] == SPACE:
            at, traits = stop + 1, 0
        else:
            is_glued = kind <= DIGIT and is_alphanumeric(text[stop]) and text[stop - 1] != SLASH
            at, traits = stop, GLUED * is_glued
    return count, signs

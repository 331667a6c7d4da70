"""Finds where the words of a folded text end."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.native.letters import STRIDE, leading_letters

SPACE, APOSTROPHE, COMMA, HYPHEN, DOT, SLASH, ZERO = map(ord, " ',-./0")
PLUS, HASH, COLON = map(ord, "+#:")
_ORDINAL_ENDINGS = tuple(ord(a) << 8 | ord(b) for a, b in ("st", "nd", "rd", "th"))
_S = ord("s")

# What each byte is to the reader.
OTHER, LETTER, DIGIT, SYMBOL, STOP, GLUE, WELD = range(7)
BYTE_KINDS = np.full(256, OTHER, np.uint8)
BYTE_KINDS[128:] = LETTER
for _kind, _members in (
    (LETTER, b"abcdefghijklmnopqrstuvwxyz"),
    (DIGIT, b"0123456789"),
    (SYMBOL, b"$%&+<=>"),
    (STOP, b",;!?()[]{}|"),
    (GLUE, b"-./:\\"),  # Between two words these join them; elsewhere they are stops.
    (WELD, b"_@"),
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
def letters_end(text: NDArray[np.uint8], at: int) -> int:
    while True:
        run = leading_letters(text, at)
        at += run
        if run < STRIDE:
            return at


@part
def short_word_end(text: NDArray[np.uint8], start: int) -> tuple[int, int]:
    """The end and length of a word that starts with one letter: c++, f#, or u.s.a as usa."""
    stop, length = start + 1, 1
    while text[stop] == DOT and 97 <= text[stop + 1] <= 122 and not is_letter(text[stop + 2]):
        text[start + length] = text[stop + 1]
        stop, length = stop + 2, length + 1
    if length > 1:
        return stop + (text[stop] == DOT), length
    while text[stop] == PLUS or text[stop] == HASH:
        stop += 1
    if is_letter(text[stop]) or (stop == start + 2 and is_digit(text[stop])):
        return start + 1, 1  # A sum, as in a+b.
    return stop, stop - start


@part
def number_end(text: NDArray[np.uint8], start: int) -> tuple[int, int]:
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

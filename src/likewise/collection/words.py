"""Texts as sequences of hashed words, the same for every model.

A word is a run of letters and digits, whatever their case and accents. An apostrophe, or a comma
between digits, is passed over. In a script without spaces, each character is a word.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import kernel
from likewise.native.memory import pointers
from likewise.scoring.aligning.read.scanning import is_digit
from likewise.text.columns import Column, Utf8, utf8
from likewise.text.folding import decode, fold_character
from likewise.vectors.keys import mix

BREAK, PASSED_OVER = 0, 1
TABLED = 0x3040  # Later characters have no case, and little punctuation.
_COMMA = ord(",")
_PLANE = 0x10000  # Beyond it lie emoji and rare Chinese characters, each a word by itself.
# Thai and Lao, Tibetan, Myanmar, Khmer, Japanese and Chinese.
_UNSPACED = ((0xE00, 0x10A0), (0x1780, 0x1800), (0x3040, 0xA000), (0xF900, 0xFB00))
UNSPACED = "[{}]".format("".join(f"{chr(start)}-{chr(stop - 1)}" for start, stop in _UNSPACED))
_VARIANTS = range(0xFE00, _PLANE)  # Wide and narrow forms of other characters.


class Words(NamedTuple):
    """Text `i` has the words from `firsts[i]` up to before `firsts[i + 1]`."""

    firsts: NDArray[np.int64]
    hashes: NDArray[np.int64]  # Odd for a word with a digit in it.
    starts: NDArray[np.int64]  # In the bytes of the column.
    ends: NDArray[np.int64]


def read_words(texts: Column) -> Words:
    """The words of each text, without case, accents or punctuation."""
    return split_words(texts, _word_alphabet(), bytes_per_word=2)


def word_shares(texts: Column, words: Words) -> NDArray[np.float64]:
    """How much of a spoken word each is: a Chinese character half, and a Thai letter a quarter."""
    data, shares = utf8(texts).data, np.ones(len(words.hashes))
    lone = np.flatnonzero((words.ends - words.starts == 3) & (data[words.starts] >= 0xE0))
    codes = np.frombuffer(
        data[words.starts[lone, None] + np.arange(3)].tobytes().decode().encode("utf-32-le"), "<u4"
    )
    shares[lone] = np.where(_word_alphabet()[codes] > 0, 1, np.where(codes < TABLED, 0.25, 0.5))
    return shares


def split_words(texts: Column, letters: NDArray[np.int64], bytes_per_word: int = 1) -> Words:
    """The words of each text as an `alphabet` tells them apart."""
    encoded = utf8(texts)
    most = int(encoded.offsets[-1] - encoded.offsets[0]) // bytes_per_word + len(texts)
    words = Words(np.zeros(len(texts) + 1, np.int64), *np.empty((3, most), np.int64))
    _read(encoded, letters, words)
    return Words(words.firsts, *(array[: words.firsts[-1]] for array in words[1:]))


def alphabet(value: Callable[[str], int]) -> NDArray[np.int64]:
    """A table for `split_words`, from what each character adds to a word's hash.

    `value` gives BREAK, PASSED_OVER, a letter, or a negative number for a word by itself.
    """
    letters = np.arange(_PLANE)
    for codes in (range(TABLED), _VARIANTS):
        letters[codes.start : codes.stop] = [value(chr(code)) for code in codes]
    for start, stop in _UNSPACED:
        script = letters[start:stop]
        script[script > 127] *= -1  # Their digits have become ASCII, and still form numbers.
    return letters


@cache
def letter_values() -> NDArray[np.int64]:
    """What each character below TABLED adds to a word's hash."""
    return np.abs(_word_alphabet()[:TABLED])


@cache
def _word_alphabet() -> NDArray[np.int64]:
    return alphabet(_letter_value)


def _letter_value(character: str) -> int:
    folded = fold_character(character)
    if folded in ("", "'") or "\u0300" <= character <= "\u036f":
        return PASSED_OVER
    if folded.isspace() or folded != folded.strip() or (folded.isascii() and not folded.isalnum()):
        return BREAK
    return ord(folded[0])


@kernel
def _read(texts: Utf8, letters: NDArray[np.int64], words: Words) -> None:
    data, table, out, count = pointers(texts.data), pointers(letters), pointers(words), 0
    for text in range(len(texts.offsets) - 1):
        at, stop = texts.offsets[text], texts.offsets[text + 1]
        state = digits = previous = 0
        while at < stop:
            start = at
            code, at = (np.int64(data[at]), at + 1) if data[at] < 128 else decode(data, at, stop)
            letter: Any = table[code] if code < _PLANE else -code
            if letter == BREAK:
                is_in_number = is_digit(previous) and at < stop and is_digit(data[at])
                if not (code == _COMMA and is_in_number):
                    previous = BREAK
            elif letter != PASSED_OVER:
                if previous <= BREAK or letter < 0:
                    out.starts[count], state, digits, count = start, 0, 0, count + 1
                state, digits, previous = mix(state, letter), digits | is_digit(letter), letter
                out.hashes[count - 1], out.ends[count - 1] = (state & ~1) | digits, at
        out.firsts[text + 1] = count

"""Folds away what does not change a word: case, accents, width and invisible characters.

After folding, all white space and punctuation is ASCII, and each emoji or symbol stands between
spaces. The table is stored with the model, so scores do not depend on Python's Unicode version.
"""

import sys
import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel, part
from likewise.native.letters import STRIDE, copy_lowered

GROWTH = 4  # A folded text is at most this many times as long.
MARGIN = 2  # It starts after this many spaces, so that looking back needs no test.
TAIL = 2 * STRIDE  # The room that it needs after its end.

_SPACE = 32
_PLACEHOLDER = ord("_")
_FIRST_ACCENT, _LAST_ACCENT = 0x300, 0x36F
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)  # Two of these make one flag.
_BY_HAND = {
    **dict.fromkeys("‘’‛ʼ´′", "'"),
    **dict.fromkeys("™®©", '"'),
    "−": "-",
    "⁻": " minus ",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "⁄": "/",
    "×": " x ",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "æ": "ae",
    "œ": "oe",
}


class Folding(NamedTuple):
    """The character `codes[i]` becomes `data[offsets[i] : offsets[i + 1]]`. Others stay."""

    codes: NDArray[np.int32]
    offsets: NDArray[np.int32]
    data: NDArray[np.uint8]
    size: int


def build_folding() -> Folding:
    table = {}
    for code in range(128, sys.maxunicode + 1):
        character = chr(code)
        if unicodedata.category(character) not in ("Cs", "Cn", "Co") or 0x1F000 <= code < 0x1FB00:
            folded = fold_character(character).encode()
            if folded != character.encode() and len(folded) <= GROWTH * len(character.encode()):
                table[code] = folded
    return Folding(
        np.array(list(table), np.int32),
        np.cumsum([0, *map(len, table.values())], dtype=np.int32),
        np.frombuffer(b"".join(table.values()), np.uint8),
        len(table),
    )


def fold_character(character: str) -> str:
    if character.isascii():
        return character.lower()
    if character in _BY_HAND:
        return _BY_HAND[character]
    if character.isspace():
        return " "
    category = unicodedata.category(character)
    plain = unicodedata.normalize("NFKD", character)
    if plain == character:
        plain = character.upper().casefold()
    if plain != character:
        folded = "".join(map(fold_character, plain))
        if folded[:1].isascii() and folded[:1].isalpha():
            folded = "".join(c for c in folded if not _FIRST_ACCENT <= ord(c) <= _LAST_ACCENT)
        # 2½ is not 21/2, nor 10² 102. A lowered digit belongs to its formula, as in CO₂.
        return f" {folded} " if category == "No" and not "₀" <= character <= "₉" else folded
    if category in ("Cf", "Cc") or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if category[0] == "P":
        return {"Pd": "-", "Pi": '"', "Pf": '"', "Ps": "(", "Pe": ")"}.get(category, ";")
    if category == "Nd":
        return str(unicodedata.digit(character))
    if (category[0] == "S" or category == "Cn") and ord(character) not in _FLAG_LETTERS:
        return f" {character} "
    return character


@inline
def decode(data: NDArray[np.uint8], at: int, stop: int) -> tuple[int, int]:
    """The character that starts at a non-ASCII byte, and where it ends."""
    lead = np.int64(data[at])
    length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code, end = lead & (0x7F >> length), min(at + length, stop)
    for position in range(at + 1, end):
        code = (code << 6) | (data[position] & 0x3F)
    return code, end  # type: ignore[return-value]


@part
def _fold_one(
    table: Folding, data: NDArray[np.uint8], at: int, stop: int, out: NDArray[np.uint8], size: int
) -> tuple[int, int]:
    """Append one folded character to `out`. Returns the next position in each."""
    if data[at] < 128:
        out[size] = data[at] + (32 if 65 <= data[at] <= 90 else 0)
        return at + 1, size + 1
    code, end = decode(data, at, stop)
    low, high = 0, table.size
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if table.codes[middle] < code else (low, middle)
    if low < table.size and table.codes[low] == code:
        for position in range(table.offsets[low], table.offsets[low + 1]):
            out[size] = table.data[position]
            size += 1
    elif not (_FIRST_ACCENT <= code <= _LAST_ACCENT and 97 <= out[size - 1] <= 122):
        for position in range(at, end):
            out[size] = data[position]
            size += 1
    return end, size


@inline
def is_space(byte: int) -> bool:
    return byte == _SPACE or 9 <= byte <= 13 or 28 <= byte <= 31


@inline
def fold(
    table: Folding,
    data: NDArray[np.uint8],
    at: int,
    stop: int,
    readable: int,
    out: NDArray[np.uint8],
) -> int:
    """Fold `data[at:stop]` into `out[MARGIN:]`, and return where it ends. Spaces follow it.

    Bytes of `data` up to `readable` may be read, and ignored.
    """
    out[0] = out[1] = _SPACE
    size, invisible = MARGIN, False
    while at < stop:
        if at + STRIDE <= readable:
            plain = min(copy_lowered(data, at, out, size), stop - at)
            at, size = at + plain, size + plain
            if plain == STRIDE or at == stop:
                continue
        before = size
        at, size = _fold_one(table, data, at, stop, out, size)
        invisible |= size == before
    if invisible:  # A text of invisible characters alone is not blank.
        last = size
        while last > MARGIN and is_space(out[last - 1]):
            last -= 1
        if last == MARGIN:
            out[size] = _PLACEHOLDER
            size += 1
    for position in range(size, size + 8):
        out[position] = _SPACE
    return size


@kernel
def _fold_ends(
    table: Folding, data: NDArray[np.uint8], out: NDArray[np.uint8], ends: NDArray[np.int64]
) -> None:
    at, size, out[MARGIN - 1] = 0, MARGIN, _SPACE
    for character in range(len(ends)):
        at, size = _fold_one(table, data, at, len(data), out, size)
        ends[character] = size


def folded_ends(table: Folding, text: str) -> NDArray[np.int64]:
    """For each character of a text, where its folded form ends in `fold`'s output."""
    if text.isascii():
        return np.arange(MARGIN + 1, MARGIN + 1 + len(text))
    data, ends = np.frombuffer(text.encode(), np.uint8), np.empty(len(text), np.int64)
    _fold_ends(table, data, np.empty(MARGIN + GROWTH * len(data), np.uint8), ends)
    return ends

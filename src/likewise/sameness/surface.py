"""Quick looks at many texts: which may be one text, written with other marks or one slip."""

import re
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.cleaning.markup import strip_html
from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.text.columns import Column, Utf8, as_column, utf8
from likewise.text.folding import is_space
from likewise.text.rows import Rows
from likewise.vectors.keys import mix

# Tags that only style their words, and entities. A link, an image or a raised digit says more.
_STYLING = (
    r"(?i)</?(?:b|i|u|em|strong|span|font|p|div|br|sub|small|code|italic|bold|sc|h[1-6]|li|td)"
    r"(?:\s[^<>]*|/)?>|&#?\w+;"
)
_MORE_THAN_STYLING = r"(?i)<(?:a|img|sup|s|del|strike|blockquote|script)\b|class=|display:|\]\("
_JOURNAL_TAG = re.compile(r"<(italic|bold|sc)>([^<>]*)</\1>")  # In the titles of papers.
_LONGEST_SLIP = 2  # Two letters that traded places.


def without_styling(texts: Column) -> Column:
    """Without the markup that cannot tell two texts apart."""
    is_marked = np.zeros(len(texts), np.bool_)
    _find_marks(utf8(texts), is_marked)
    marked = texts.filter(is_marked)
    is_marked[is_marked] = pc.and_not(
        pc.match_substring_regex(marked, _STYLING),
        pc.match_substring_regex(marked, _MORE_THAN_STYLING),
    ).to_numpy(zero_copy_only=False)
    if not is_marked.any():
        return texts
    plain = [
        strip_html(_JOURNAL_TAG.sub(r"\2", text), keeps_details=True, set_aside=str).strip() or text
        for text in texts.filter(is_marked).to_pylist()
    ]
    return pc.replace_with_mask(texts, is_marked, as_column(plain))


def letter_keys(texts: Column) -> NDArray[np.int64]:
    """Equal for texts that have the same letters and digits, whatever stands between them."""
    keys = np.empty(len(texts), np.int64)
    _hash_letters(utf8(without_styling(texts)), keys)
    return keys


def are_one_slip_apart(left: Column, right: Column, lefts: Rows, rights: Rows) -> NDArray[np.bool_]:
    """For chosen pairs of rows: whether they differ in one place, by a small letter or two."""
    found = np.empty(len(lefts), np.bool_)
    _find_slips(utf8(left), utf8(right), lefts, rights, found)
    return found


def are_plainly_equal(lefts: Column, rights: Column) -> NDArray[np.bool_]:
    """The commonest copies, which need no closer look.

    They differ in the length of their spaces, in a closing stop, or in that one is all in one case.
    """
    found = np.empty(len(lefts), np.bool_)
    _find_equal(utf8(lefts), utf8(rights), found)
    return found


@inline
def _lowered(byte: Any) -> int:
    return byte + 32 if 65 <= byte <= 90 else byte


@kernel
def _find_marks(texts: Utf8, is_marked: NDArray[np.bool_]) -> None:
    data = pointers(texts.data)
    for text in range(len(is_marked)):
        marks = 0
        for at in range(texts.offsets[text], texts.offsets[text + 1]):
            marks += (data[at] == 60) | (data[at] == 38)  # < and &
        is_marked[text] = marks > 0


@kernel
def _hash_letters(texts: Utf8, keys: NDArray[np.int64]) -> None:
    data = pointers(texts.data)
    for text in range(len(keys)):
        state = 0
        for at in range(texts.offsets[text], texts.offsets[text + 1]):
            byte = _lowered(np.int64(data[at]))
            if byte >= 128 or 97 <= byte <= 122 or 48 <= byte <= 57:
                state = mix(state, byte)
        keys[text] = state


@kernel
def _find_slips(
    left: Utf8, right: Utf8, lefts: Rows, rights: Rows, found: NDArray[np.bool_]
) -> None:
    ours, theirs = pointers(left.data), pointers(right.data)
    for pair in range(len(found)):
        start, stop = left.offsets[lefts[pair]], left.offsets[lefts[pair] + 1]
        other, other_stop = right.offsets[rights[pair]], right.offsets[rights[pair] + 1]
        while start < stop and other < other_stop:
            if _lowered(np.int64(ours[start])) != _lowered(np.int64(theirs[other])):
                break
            start, other = start + 1, other + 1
        while start < stop and other < other_stop:
            if _lowered(np.int64(ours[stop - 1])) != _lowered(np.int64(theirs[other_stop - 1])):
                break
            stop, other_stop = stop - 1, other_stop - 1
        is_slip = max(stop - start, other_stop - other) <= _LONGEST_SLIP
        found[pair] = (
            is_slip and _is_lower(ours, start, stop) and _is_lower(theirs, other, other_stop)
        )


@inline
def _is_lower(data: NDArray[np.uint8], start: int, stop: int) -> bool:
    while start < stop and 97 <= data[start] <= 122:
        start += 1
    return start >= stop


@inline
def _is_letter(byte: Any) -> bool:
    return 97 <= _lowered(np.int64(byte)) <= 122


@inline
def _trimmed(data: NDArray[np.uint8], start: int, stop: int) -> tuple[int, int]:
    """Without the spaces at either end, and the stops after a last word."""
    while start < stop and is_space(data[start]):
        start += 1
    while start < stop and is_space(data[stop - 1]):
        stop -= 1
    last = stop
    while start < last and (data[last - 1] == 46 or data[last - 1] == 33):  # . and !
        last -= 1
    return start, last if start < last and _is_letter(data[last - 1]) else stop


@inline
def _has_space(data: NDArray[np.uint8], start: int, stop: int) -> bool:
    while start < stop and not is_space(data[start]):
        start += 1
    return start < stop


@inline
def _is_prose_mark(byte: Any) -> bool:
    return byte <= 33 or byte == 58 or byte == 59 or byte == 63 or byte >= 128  # ! : ; ?


@inline
def _count_cases(data: NDArray[np.uint8], start: int, stop: int) -> tuple[int, int]:
    small = capital = 0
    for at in range(start, stop):
        small += 97 <= data[at] <= 122
        capital += 65 <= data[at] <= 90
    return small, capital


@inline
def _is_recased(
    ours: NDArray[np.uint8],
    at: int,
    stop: int,
    theirs: NDArray[np.uint8],
    other: int,
    other_stop: int,
) -> bool:
    """Whether one text is all in capitals, or has lost them all, from the first letter on."""
    small, capital = _count_cases(ours, at, stop)
    other_small, other_capital = _count_cases(theirs, other, other_stop)
    if small == 0 or other_small == 0:
        return True
    return (capital == 0 or other_capital == 0) and ours[at] != theirs[other]


@kernel
def _find_equal(lefts: Utf8, rights: Utf8, found: NDArray[np.bool_]) -> None:
    ours, theirs = pointers(lefts.data), pointers(rights.data)
    for pair in range(len(found)):
        at, stop = _trimmed(ours, lefts.offsets[pair], lefts.offsets[pair + 1])
        other, other_stop = _trimmed(theirs, rights.offsets[pair], rights.offsets[pair + 1])
        has_words = _has_space(ours, at, stop)  # By itself, "Turkey" is not "turkey".
        ignores_case = has_words and _is_recased(ours, at, stop, theirs, other, other_stop)
        first, before = at, 32  # The last byte that is no letter and no space after a digit.
        while at < stop and other < other_stop:
            byte: Any = np.int64(ours[at])
            other_byte: Any = np.int64(theirs[other])
            if is_space(byte) and is_space(other_byte):
                while is_space(ours[at + 1]):
                    at += 1
                while is_space(theirs[other + 1]):
                    other += 1
            elif byte != other_byte:
                # After a digit, a sign or a quotation mark, a case may mean something.
                is_free = (has_words and at == first) or (ignores_case and _is_prose_mark(before))
                if not is_free or _lowered(byte) != _lowered(other_byte):
                    break
            is_inside = byte == 39 and at > first and _is_letter(ours[at - 1])  # As in "can't".
            if not (_is_letter(byte) or is_inside or (is_space(byte) and 48 <= ours[at - 1] <= 57)):
                before = byte
            at, other = at + 1, other + 1
        found[pair] = at == stop and other == other_stop

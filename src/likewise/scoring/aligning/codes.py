"""Links model numbers however they are hyphenated or spaced: MB769G/A, MB769GA, MB 769 GA."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.equals import link, nearby
from likewise.scoring.aligning.lexicon import NONE
from likewise.scoring.aligning.scanning import DOT, HYPHEN, SLASH, SPACE, is_alphanumeric, is_digit
from likewise.scoring.aligning.spans import link_as_one, same_words
from likewise.scoring.aligning.traits import CODE, DIGITS, FORM, GLUED, SAME, SHARED_CODE
from likewise.scoring.aligning.workspace import Side

_SEPARATORS = (SPACE, HYPHEN, SLASH, DOT, *b"_#()")
_LONG_NUMBER = 7  # So many digits alone are a code too, such as a telephone number.
_LONGEST = 64  # In bytes.
_TELLING = 5  # A shorter code, such as MP3, names a kind of thing and not one product.


@inline
def _skip(text: NDArray[np.uint8], at: int) -> int:
    """Past the separators here. A decimal point is none."""
    for _ in range(3):
        is_point = text[at] == DOT and is_digit(text[at - 1]) and is_digit(text[at + 1])
        at += text[at] in _SEPARATORS and not is_point
    return at


@inline
def _spelled_from(this: Side, start: int, stop: int, other: Side, first: int) -> int:
    """The last of the other text's words from `first` on that spell these bytes, or NONE."""
    at, words, count = other.words[first].start, other.words, other.tally[0].words
    while start < stop:
        start, at = _skip(this.folded, start), _skip(other.folded, at)
        if at >= words[count - 1].stop or this.folded[start] != other.folded[at]:
            return NONE
        start, at = start + 1, at + 1
    last = first
    while last + 1 < count and words[last + 1].start < at:
        last += 1
    goes_on = last + 1 < count and words[last + 1].traits & GLUED
    return NONE if goes_on or words[last].stop != at else last


@inline
def _link_code(this: Side, first: int, last: int, other: Side) -> None:
    start, stop = this.words[first].start, this.words[last].stop
    found = found_end = NONE
    for at in nearby(this, first, other):
        word = other.words[at]
        if other.folded[word.start] != this.folded[start] or word.traits & GLUED:
            continue
        end = _spelled_from(this, start, stop, other, at)
        if end != NONE and (found == NONE or other.words[found].partner != NONE):
            found, found_end = at, end
    if found == NONE:
        return
    this.tally[0].traits |= SHARED_CODE * (stop - start >= _TELLING)
    is_free = other.words[found].partner == NONE
    if is_free and same_words(this, first, last, other, found, found_end):
        for step in range(last + 1 - first):
            link(this, first + step, other, found + step, SAME, 1.0)
    else:
        link_as_one(other, found, found_end, this, first, last, FORM, 1.0)


@part
def link_codes(this: Side, other: Side) -> None:
    words, count, first = this.words, this.tally[0].words, 0
    while first < count:
        last, traits, word = first, words[first].traits, words[first]
        while last + 1 < count and words[last + 1].traits & GLUED:
            last += 1
            traits |= words[last].traits
        is_code = traits & CODE or (last == first and word.length >= _LONG_NUMBER)
        fits = words[last].stop - word.start <= _LONGEST and is_alphanumeric(
            this.folded[word.start]
        )
        if traits & DIGITS and is_code and fits and word.partner == NONE:
            _link_code(this, first, last, other)
        first = last + 1

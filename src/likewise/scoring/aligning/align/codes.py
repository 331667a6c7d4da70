"""Links model numbers however they are hyphenated or spaced: MB769G/A, MB769GA, MB 769 GA."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import link, nearby
from likewise.scoring.aligning.align.spans import link_as_one, same_words
from likewise.scoring.aligning.read.scanning import DOT, HYPHEN, SLASH, is_alphanumeric, is_digit
from likewise.scoring.aligning.stored.lexicon import NONE
from likewise.scoring.aligning.stored.traits import CODE, DIGITS, FORM, GLUED, SAME, SHARED_CODE
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import is_space

_SEPARATORS = (HYPHEN, SLASH, DOT, *b"_#()")
_E = ord("e")
_LONGEST_TITLE = 64  # In words. A longer text is about more than the thing that it names.
_LONG_NUMBER = 7  # So many digits alone are a code too, such as a telephone number.
_LONGEST = 64  # In bytes.
_TELLING = 5  # A shorter code, such as MP3, names a kind of thing and not one product.


@inline
def _skip(text: NDArray[np.uint8], at: int, stop: int) -> int:
    """Past the separators here. A decimal point is none, nor is the sign in 1e-5."""
    while at < stop and (text[at] in _SEPARATORS or is_space(text[at])):
        is_exponent = text[at] == HYPHEN and text[at - 1] == _E and is_digit(text[at - 2])
        if is_digit(text[at + 1]) and (is_exponent or (text[at] == DOT and is_digit(text[at - 1]))):
            break
        at += 1
    return at


@inline
def _spelled_from(this: Side, start: int, stop: int, other: Side, first: int) -> int:
    """The last of the other text's words from `first` on that spell these bytes, or NONE."""
    at, words, count = other.words[first].start, other.words, other.tally[0].words
    parted = 0  # Each text's bit says that it parts two digits which the other joins.
    while start < stop:
        after, other_after = (
            _skip(this.folded, start, stop),
            _skip(other.folded, at, words[count - 1].stop),
        )
        if other_after >= words[count - 1].stop or this.folded[after] != other.folded[other_after]:
            return NONE
        if is_digit(this.folded[after]) and is_digit(this.folded[start - 1]):
            own, theirs = after > start, other_after > at
            is_fraction = this.folded[after - 1] == SLASH or other.folded[other_after - 1] == SLASH
            parted |= (own != theirs) * (3 if is_fraction else 1 + own)
        start, at = after + 1, other_after + 1
    if parted == 3:
        return NONE
    last = first
    while last + 1 < count and words[last + 1].start < at:
        last += 1
    goes_on = last + 1 < count and words[last + 1].traits & GLUED
    return NONE if goes_on or words[last].stop != at else last


@inline
def _link_code(this: Side, first: int, last: int, other: Side) -> None:
    start, stop = this.words[first].start, this.words[last].stop
    found = found_end = NONE
    is_title = max(this.tally[0].words, other.tally[0].words) <= _LONGEST_TITLE
    for at in nearby(this, first, other):
        word = other.words[at]
        if other.folded[word.start] != this.folded[start] or word.traits & GLUED:
            continue
        end = _spelled_from(this, start, stop, other, at)
        if end == NONE:
            continue
        if not is_title and same_words(this, first, last, other, at, end):
            return  # In a long text, `link_equals` knows better which of its repeats is meant.
        if found == NONE or other.words[found].partner != NONE:
            found, found_end = at, end
    if found == NONE:
        return
    this.tally[0].traits |= SHARED_CODE * (is_title and stop - start >= _TELLING)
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

"""Links a short form to what it stands for: an abbreviation, an acronym, or a name's initial."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import borrow_vector, in_same_place, link, nearby
from likewise.scoring.aligning.align.respellings import link_spelling
from likewise.scoring.aligning.read.scanning import DOT
from likewise.scoring.aligning.stored.lexicon import NONE, Lexicon, listed_relation
from likewise.scoring.aligning.stored.traits import (
    ACRONYM,
    AFTER_STOP,
    CODE,
    COMMON,
    FORM,
    FUNCTION,
    GLUED,
    LISTED_SHORT,
    NAME,
    NUMBER,
    RARE,
    SHORT,
    UNLISTED,
)
from likewise.scoring.aligning.workspace import Side

_VOWELS = tuple(b"aeiou")
_LONGEST = 6
_LEFT_OUT = 3  # The fewest letters that a guessed abbreviation saves.


@inline
def _shortens(this: Side, word: Any, other: Side, full: Any) -> bool:
    """Its start (approx), its start and last letter (dept), or its consonants in order (mgmt)."""
    text, spelled, size = this.folded, other.folded, word.length
    lead = found = 0
    while lead < size and text[word.start + lead] == spelled[full.start + lead]:
        lead += 1
    for at in range(full.start, full.start + full.length):
        found += found < size and spelled[at] == text[word.start + found]
    has_vowel = False
    for at in range(word.start + 1, word.start + size):
        has_vowel |= text[at] in _VOWELS
    same_end = text[word.start + size - 1] == spelled[full.start + full.length - 1]
    if not lead or found < size or size < 3 or full.length < size + _LEFT_OUT:
        return False
    return lead == size or (lead == size - 1 and same_end) or not has_vowel


@part
def link_abbreviations(lexicon: Lexicon, this: Side, other: Side) -> None:
    """One that the lexicon lists may stand anywhere. Any other must stand in the word's place."""
    for at in range(this.tally[0].words):
        word = this.words[at]
        is_unknown = word.entry == NONE and word.traits & (UNLISTED | CODE | GLUED) == UNLISTED
        may_be_short = word.traits & (SHORT | LISTED_SHORT) or (
            is_unknown and word.length <= _LONGEST
        )
        if word.partner != NONE or not may_be_short:
            continue
        for candidate in nearby(this, at, other):
            full = other.words[candidate]
            if full.partner != NONE or this.folded[word.start] != other.folded[full.start]:
                continue
            if word.traits & LISTED_SHORT:
                fits = listed_relation(lexicon, word.entry, full.entry) == FORM
            else:
                is_word = not full.traits & (UNLISTED | RARE | NAME | NUMBER | CODE | FUNCTION)
                fits = is_word and in_same_place(this, at, other, candidate)
                fits = fits and _shortens(this, word, other, full)
            if fits:
                link_spelling(other, candidate, this, at, at)
                break


@inline
def _spelled_out(this: Side, word: Any, other: Side, first: int) -> int:
    """The last of the words from `first` on whose initials these are, or NONE."""
    last, letters = first, 0
    while last < other.tally[0].words and letters < word.length:
        spelled = other.words[last]
        if spelled.partner != NONE or (letters and spelled.traits & AFTER_STOP):
            break
        fits = other.folded[spelled.start] == this.folded[word.start + letters]
        if fits and (word.traits & ACRONYM or not spelled.traits & FUNCTION):
            letters += 1
        elif not (spelled.traits & FUNCTION and letters) or last > first + word.length:
            break
        last += 1
    return last - 1 if letters == word.length else NONE


@part
def link_acronyms(this: Side, other: Side) -> None:
    for at in range(this.tally[0].words):
        word = this.words[at]
        is_glued = at > 0 and word.traits & GLUED != 0 and this.words[at - 1].is_firm  # 2FA
        may_be_one = word.traits & (NAME | UNLISTED | ACRONYM) or (is_glued and word.length == 2)
        if word.best or not 2 <= word.length <= 5 or not may_be_one:
            continue
        for first in nearby(this, at, other):
            last = _spelled_out(this, word, other, first)
            if last == NONE:
                continue
            # Two letters fit too many phrases by chance, unless the phrase starts with a name.
            follows = is_glued and this.words[at - 1].partner == first - 1
            is_known = word.traits & ACRONYM and in_same_place(this, at, other, first)
            if word.length > 2 or other.words[first].traits & NAME or follows or is_known:
                link_spelling(this, at, other, first, last)
                break


@inline
def _is_name(word: Any) -> bool:
    return word.traits & (NAME | UNLISTED) != 0 and word.length > 1


@part
def link_initials(this: Side, other: Side) -> None:
    """J. and John, where both stand before or after one surname."""
    count = this.tally[0].words
    for at in range(count):
        word = this.words[at]
        is_letter = word.traits & CODE or this.folded[word.stop] == DOT
        if word.length != 1 or word.partner != NONE or not is_letter or word.traits & NUMBER:
            continue
        for beside in range(max(at - 2, 0), min(at + 3, count)):
            surname = this.words[beside]
            is_surname = _is_name(surname) or not surname.traits & (COMMON | FUNCTION | CODE)
            if not (surname.is_firm and is_surname) or word.partner != NONE:
                continue
            stop = min(surname.partner + 3, other.tally[0].words)
            for candidate in range(max(surname.partner - 2, 0), stop):
                name = other.words[candidate]
                fits = this.folded[word.start] == other.folded[name.start]
                if fits and name.partner == NONE and _is_name(name):
                    link(this, at, other, candidate, FORM, this.constants[0].initial_cover)
                    borrow_vector(this, at, at, other, candidate, candidate)
                    break

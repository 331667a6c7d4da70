"""Links words that differ only in how they are written: typos and compounds."""

from typing import Any

import numpy as np

from likewise.native.jit import inline, part
from likewise.native.memory import keep_scalar
from likewise.scoring.aligning.align.equal_words import borrow_vector, link, nearby
from likewise.scoring.aligning.stored.lexicon import NONE, Lexicon, listed_relation
from likewise.scoring.aligning.stored.traits import (
    AFTER_STOP,
    CODE,
    COMMON,
    FORM,
    JOINED,
    LEXICAL,
    NAME,
    NUMBER,
    OPPOSITE,
    RARE,
    TYPO,
    UNLISTED,
)
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import same_bytes


@inline
def _one_slip_apart(this: Side, word: Any, other: Side, meant: Any) -> bool:
    """One letter added, dropped or changed, or two swapped. A first letter can only be swapped."""
    text, other_text = this.folded, other.folded
    at, other_at, length, other_length = word.start, meant.start, word.length, meant.length
    while length and other_length and text[at] == other_text[other_at]:
        at, other_at, length, other_length = at + 1, other_at + 1, length - 1, other_length - 1
    while (
        length and other_length and text[at + length - 1] == other_text[other_at + other_length - 1]
    ):
        length, other_length = length - 1, other_length - 1
    if length == 2 and other_length == 2:
        return text[at] == other_text[other_at + 1] and text[at + 1] == other_text[other_at]
    is_name = (word.traits | meant.traits) & NAME or meant.traits & (UNLISTED | RARE)
    if length + other_length == 1 and meant.traits & NAME:
        # So is a last letter: Martin and Martina.
        return word.start < at < word.start + min(word.length, meant.length)
    if length == 1 and other_length == 1 and is_name:
        # A changed letter is how names and rare words differ: Kristin and Kristen, hosta and hostb.
        is_inside = word.start < at < word.start + word.length - 1
        return word.length >= this.constants[0].shortest_blind_guess and is_inside
    return length <= 1 and other_length <= 1 and at > word.start


@inline
def _could_be_meant(constants: Any, word: Any, meant: Any) -> bool:
    if abs(word.length - meant.length) > 1 or meant.partner != NONE or meant.traits & CODE:
        return False
    if word.traits & UNLISTED and word.length >= constants.shortest_guess:
        return not meant.traits & UNLISTED or word.length >= constants.shortest_blind_guess
    return meant.traits & (COMMON | NAME) == COMMON


@part
def link_typos(lexicon: Lexicon, this: Side, other: Side) -> None:
    for at in range(this.tally[0].words):
        word = this.words[at]
        is_doubtful = word.traits & (UNLISTED | RARE) or word.traits & (NAME | COMMON) == NAME
        if not is_doubtful or word.traits & (CODE | NUMBER) or word.best:
            continue
        for candidate in nearby(this, at, other):
            meant = other.words[candidate]
            if (
                _could_be_meant(this.constants[0], word, meant)
                and _one_slip_apart(this, word, other, meant)
                and listed_relation(lexicon, word.entry, meant.entry) != OPPOSITE
            ):
                link(this, at, other, candidate, TYPO, this.constants[0].typo_cover)
                borrow_vector(this, at, at, other, candidate, candidate)
                word.traits = word.traits & ~LEXICAL | meant.traits & LEXICAL
                word.key, word.entry = meant.key, meant.entry
                this.tally[0].traits |= word.traits
                break


@inline
def _outline(first_byte: int, length: int) -> int:
    """One bit of 64, by which most words can be ruled out unread."""
    return np.int64(1) << ((first_byte * 5 + length * 23) & 63)  # type: ignore[return-value]


@part
def link_compounds(this: Side, other: Side) -> None:
    """Link a word of this text to two of the other that spell it: login and log in."""
    outlines = 0
    for at in range(this.tally[0].words):
        word = this.words[at]
        is_free = (word.partner == NONE) & (word.length >= 4)
        outlines |= _outline(this.folded[word.start], word.length) * is_free
        keep_scalar()
    for first in range(other.tally[0].words - 1):
        head, tail = other.words[first], other.words[first + 1]
        length = head.length + tail.length
        if not outlines & _outline(other.folded[head.start], length):
            continue
        if head.partner != NONE or tail.partner != NONE or tail.traits & (AFTER_STOP | NUMBER):
            continue
        for at in nearby(other, first, this):
            word = this.words[at]
            if (
                (word.length == length) & (word.partner == NONE) & (head.length * tail.length > 0)
                and same_bytes(this.folded, word.start, other.folded, head.start, head.length)
                and same_bytes(
                    this.folded, word.start + head.length, other.folded, tail.start, tail.length
                )
            ):
                link_spelling(this, at, other, first, first + 1)
                break


@part
def link_spelling(this: Side, at: int, other: Side, first: int, last: int) -> None:
    """Read the other text's words `first` to `last` as another way to write this word."""
    borrow_vector(other, first, last, this, at, at)
    for part_at in range(last, first - 1, -1):
        link(this, at, other, part_at, FORM, 1.0)
        word = other.words[part_at]
        word.traits = word.traits & ~LEXICAL | this.words[at].traits & LEXICAL
        word.traits |= JOINED * (part_at > first)

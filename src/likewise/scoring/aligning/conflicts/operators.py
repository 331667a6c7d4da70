"""Conflicts in formulas and code: another operator, or operands that have changed places."""

from typing import Any

import numpy as np

from likewise.native.jit import inline, part
from likewise.scoring.aligning.conflicts.recording import (
    IDENTIFIER_CONFLICT,
    ORDER_CONFLICT,
    record,
    record_bytes,
)
from likewise.scoring.aligning.read.scanning import (
    DOT,
    HYPHEN,
    SLASH,
    is_alphanumeric,
    is_digit,
    is_letter,
)
from likewise.scoring.aligning.stored.lexicon import NONE
from likewise.scoring.aligning.stored.traits import DIGITS
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import is_space

_IS_SIGN = np.zeros(256, np.bool_)
_IS_SIGN[list(b"+-*/%^<>=!&|~")] = True
_LONGEST = 3


def _packed(signs: str) -> tuple[int, ...]:
    return tuple(int.from_bytes(each.encode()) for each in signs.split())


# Prose has no use for the first. The second are operators between numbers or single letters.
_OF_CODE = _packed("++ && || == != <= >= += -= *= /= === !== << >>")
_OF_FORMULAS = _packed("+ - * / % ^ < > = ** // & | --")
_DIRECTED = _packed("- / % ^ < > <= >= ** // << >> -= /= += ->")
_PLACES = _packed(". .. / ~ ../ ./ ~/")  # As the last argument of a command.
_OPPOSED = _packed("< >")  # These are words, and conflict as opposites.
_DECREMENT, _PARENT = _packed("-- ..")


@inline
def _own_end(side: Side, word: Any) -> int:
    """The word c++ has taken its signs in."""
    stop = word.stop
    while stop > word.start and _IS_SIGN[side.folded[stop - 1]]:
        stop -= 1
    return stop  # type: ignore[no-any-return]


@part
def _signs_after(side: Side, at: int) -> tuple[int, int, int]:
    """The signs that follow a word, as one number, and their start and end."""
    text, start = side.folded, _own_end(side, side.words[at])
    while start < side.tally[0].size and is_space(text[start]):
        start += 1
    stop, signs, stands_free = start, 0, is_space(text[start - 1])
    while stop <= start + _LONGEST and (
        _IS_SIGN[text[stop]] or (stands_free and text[stop] == DOT)
    ):
        signs, stop = signs << 8 | text[stop], stop + 1
    return (signs if stop <= start + _LONGEST and start < side.tally[0].size else 0), start, stop


@inline
def _is_operand(word: Any) -> bool:
    return word.traits & DIGITS != 0 or word.length == 1


@part
def _operand_after(side: Side, at: int, stop: int) -> int:
    for later in range(at + 1, min(at + 2 + _LONGEST, side.tally[0].words)):
        if side.words[later].start >= stop:
            return later
    return NONE


@part
def _operates(side: Side, at: int, signs: int, start: int, stop: int) -> bool:
    text, later = side.folded, _operand_after(side, at, stop)
    if signs in _OF_CODE:
        return True
    if signs == _DECREMENT and is_letter(text[start - 1]) and not is_alphanumeric(text[stop]):
        return side.words[at].length == 1  # type: ignore[no-any-return]
    if signs not in _OF_FORMULAS or later == NONE:
        return False
    if signs in (HYPHEN, SLASH) and is_digit(text[start - 1]) and is_digit(text[stop]):
        return False  # A date or a range.
    is_assigned = at > 0 and text[side.words[at - 1].start] == ord("=")
    return is_assigned or (_is_operand(side.words[at]) and _is_operand(side.words[later]))


@inline
def _counterpart(this: Side, at: int, other: Side) -> int:
    """Its partner; or, since i++ and i are different words, the one after its neighbour's."""
    word = this.words[at]
    if word.is_firm:
        return word.partner  # type: ignore[no-any-return]
    twin = this.words[at - 1].partner + 1 if at else 0
    if (at and not twin) or twin >= other.tally[0].words or _own_end(this, word) != word.start + 1:
        return NONE
    return twin if this.folded[word.start] == other.folded[other.words[twin].start] else NONE


@part
def check_operators(this: Side, other: Side, mirrored: bool) -> None:
    """With `mirrored`, skips what the call for the other text has recorded."""
    for at in range(this.tally[0].words):
        if not is_alphanumeric(this.folded[this.words[at].start]):
            continue
        signs, start, stop = _signs_after(this, at)
        twin = _counterpart(this, at, other) if signs else NONE
        if twin == NONE:
            continue
        others, other_start, other_stop = _signs_after(other, twin)
        operates, later = _operates(this, at, signs, start, stop), _operand_after(this, at, stop)
        if others and others != signs and not (signs in _OPPOSED and others in _OPPOSED):
            both = operates and _operates(other, twin, others, other_start, other_stop)
            are_places = signs in _PLACES and others in _PLACES and later == NONE
            are_places = are_places and not (signs in (DOT, _PARENT) and others in (DOT, _PARENT))
            is_last = _operand_after(other, twin, other_stop) == NONE
            if (operates or (are_places and is_last)) and not (mirrored and (both or are_places)):
                record_bytes(IDENTIFIER_CONFLICT, this, start, stop, other, other_start, other_stop)
        is_directed = signs in _DIRECTED and (operates or signs not in (HYPHEN, SLASH))
        if is_directed and later != NONE and this.words[later].is_firm and not mirrored:
            first = this.words[later].partner
            others, _, other_stop = _signs_after(other, first)
            has_traded = others == signs and _operand_after(other, first, other_stop) == twin
            if has_traded and this.words[at].key != this.words[later].key:
                record(ORDER_CONFLICT, this, at, later, other, first, twin)

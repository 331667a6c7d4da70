"""Gives each number one key however it is spelled, and finds the words that form identifiers."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.native.memory import eight_bytes
from likewise.scoring.aligning.read.scanning import (
    DOT,
    HYPHEN,
    SLASH,
    ZERO,
    is_alphanumeric,
    is_digit,
)
from likewise.scoring.aligning.stored.lexicon import ONE, VALUE_KEY, Lexicon, measure_of
from likewise.scoring.aligning.stored.traits import (
    ACTOR,
    AFTER_STOP,
    AND,
    BELOW_ZERO,
    CODE,
    DIGITS,
    FUNCTION,
    GLUED,
    MEASURE,
    MINUS,
    MULTIPLIER,
    NUMBER,
    POINT,
    PORTION,
    SPELLED,
    UNIT,
    VERB,
    WELDED,
    A,
    M,
)
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import MARGIN

_LARGEST = 10**18  # In millionths. Longer numbers are compared digit for digit.
_NO_VALUE = -1
_LONGEST_RANGE_END = 3  # In words, as in 5:30pm.
_FRAC = int.from_bytes(b"frac{", "little")


@inline
def _value(side: Side, word: Any) -> int:
    """In millionths, without its sign. Versions, and codes like 007, have none."""
    if not word.traits & DIGITS:
        return word.key >> 2 if word.key & 3 == VALUE_KEY else _NO_VALUE
    text, value, place = side.folded, 0, 0
    if text[word.start - 1] == DOT and not is_alphanumeric(text[word.start - 2]):
        place = ONE if text[word.start - 2] != DOT else 0
    elif word.length > 2 and text[word.start] == ZERO and text[word.start + 1] != DOT:
        return _NO_VALUE
    for at in range(word.start, word.start + word.length):
        if text[at] == DOT:
            if place:
                return _NO_VALUE
            place = ONE
        elif place == 1 or value >= _LARGEST // 10:
            return _NO_VALUE
        elif place:
            place //= 10
            value += (text[at] - ZERO) * place
        else:
            value = value * 10 + (text[at] - ZERO) * ONE
    return value


@part
def _phrase(lexicon: Lexicon, side: Side, first: int, count: int) -> tuple[int, int]:
    """The value of the number that starts at a word, and its last word: two hundred and six."""
    words, text = side.words, side.folded
    total, value, last = 0, _value(side, words[first]), first
    if value == _NO_VALUE:
        return value, last
    # Only a number below `room` can follow: after "twenty", one below ten.
    spelled = not words[first].traits & DIGITS
    room = value if words[first].traits & MULTIPLIER else 0
    if spelled and 20 * ONE <= value < 100 * ONE:
        room = 10 * ONE
    place, at = 0, first + 1
    while at < count and not words[at].traits & AFTER_STOP:
        word, more = words[at], _value(side, words[at])
        dimension, parts = measure_of(lexicon, word)
        is_last = at + 1 == count or not words[at + 1].traits & GLUED  # Not "two third-party".
        if dimension == PORTION and at == first + 1 and ONE <= value < parts * ONE and is_last:
            return value // int(parts), at
        if word.entry == AND and at + 2 < count and words[at + 1].entry == A:  # noqa: SIM102
            if _value(side, words[at + 2]) == ONE // 2 and value and not value % ONE:
                value, last, at, room = value + ONE // 2, at + 2, at + 3, 0
                continue
        if word.entry == M and word.traits & GLUED and first and words[first - 1].traits & UNIT:
            more = ONE * ONE  # $5m
        elif (word.entry == AND and room >= 100 * ONE) or (word.entry == POINT and spelled):
            place, at = ONE * (word.entry == POINT), at + 1
            continue
        if more == _NO_VALUE:
            break
        if word.traits & DIGITS:
            is_fraction = text[word.start - 1] == SLASH and text[word.stop] != SLASH
            is_fraction = is_fraction and text[words[first].start - 1] != SLASH
            if is_fraction and word.traits & GLUED and value < more < 10 * ONE and at == first + 1:
                value, last = value * ONE // more, at
            break
        if word.traits & MULTIPLIER or word.entry == M:
            if (at > last + 1) or value >= _LARGEST // (more // ONE) - total:
                break
            value, room, place = value * (more // ONE), more, 0
            if more >= 1_000 * ONE:
                total, value = total + value, 0
        elif place > 1 and more < 10 * ONE:
            place //= 10
            value += more // ONE * place
        elif more < room and total + value < _LARGEST // 2:
            value, room = value + more, 10 * ONE * (20 * ONE <= more < 100 * ONE)
        else:
            break
        last, at = at, at + 1
    return total + value, last


@inline
def _sign_start(side: Side, start: int) -> int:
    """Where a number's minus sign is, or else 0. In 10-18 there is none."""
    at = start - 1 - (side.folded[start - 1] == 36)  # -$5
    before = side.folded[at - 1]
    is_free = not is_alphanumeric(before) and before != HYPHEN
    is_exponent = at > MARGIN and before == 101 and is_digit(side.folded[at - 2])  # 1e-5
    is_sign = side.folded[at] == HYPHEN and (is_free or is_exponent)
    return at if is_sign and before != 37 and before != 41 else 0  # Nor in 5%-8% or (a)-2.


@inline
def _is_version(side: Side, before: Any, word: Any, after: Any) -> bool:
    """In "release 3.50" and "to 2.10", a last zero counts. In $2.50 and 2.50 kg it does not."""
    end = word.start + word.length
    follows_noun = before.traits & (ACTOR | VERB | FUNCTION | UNIT | NUMBER) == ACTOR
    is_low = side.folded[end - 2] <= ZERO + 2 and not before.traits & UNIT
    return (
        word.length > 3
        and side.folded[end - 1] == ZERO
        and side.folded[end - 3] == DOT
        and side.folded[end - 2] != ZERO
        and (is_low or (follows_noun and not word.traits & AFTER_STOP))
        and not after.traits & (UNIT | MULTIPLIER)
    )


@inline
def _denominator(side: Side, before: Any, at: int) -> int:
    """Of LaTeX's fraction, whose numerator is the word `at`; or else 0."""
    is_fraction = eight_bytes(side.folded, before.start) & (1 << 40) - 1 == _FRAC
    if not is_fraction or at + 1 == side.tally[0].words:
        return 0
    below = side.words[at + 1]
    is_whole = below.start == side.words[at].stop + 2 and side.folded[below.stop] == ord("}")
    return max(_value(side, below), 0) // ONE if is_whole else 0


@part
def read_numbers(lexicon: Lexicon, side: Side) -> None:
    """Make each number one word, whose key is its value."""
    words, count = side.words, side.tally[0].words
    at = kept = 0
    while at < count:
        word, last = words[at], at
        after_number = kept > 0 and words[kept - 1].traits & NUMBER != 0
        if word.traits & NUMBER and word.traits & UNIT and after_number:
            word.traits &= ~NUMBER  # 30 second
        elif word.traits & NUMBER:
            value, last = _phrase(lexicon, side, at, count)
            sign = _sign_start(side, word.start)
            before = words[max(kept - 1, 0)]
            below = _denominator(side, before, at) if kept and value > 0 else 0
            if below:
                value, last, kept = value // below, at + 1, kept - 1
                word.start, word.first_piece, word.length = before.start, before.first_piece, 0
            elif _is_version(side, before, word, words[min(last + 1, count - 1)]):
                value = _NO_VALUE
            elif after_number and last > at and 0 < value < ONE and word.traits & DIGITS:
                whole = words[kept - 1]
                if whole.key & 3 == VALUE_KEY and whole.key > 0 and not word.traits & AFTER_STOP:
                    value, kept = value + (whole.key >> 2), kept - 1  # 1 1/2
                    word.start, word.first_piece, word.length = whole.start, whole.first_piece, 0
            if kept and words[kept - 1].entry in (MINUS, BELOW_ZERO):  # noqa: SIM102
                if not (kept > 1 and words[kept - 2].traits & NUMBER):
                    kept -= 1
                    sign, word.first_piece = words[kept].start, words[kept].first_piece
            if value == _NO_VALUE:
                word.key ^= 4 * (sign > 0)
            else:
                word.key = (-value if sign else value) << 2 | VALUE_KEY
                word.traits &= ~SPELLED
                if sign:
                    word.start, word.length = sign, 0
            word.stop, word.last_piece = words[last].stop, words[last].last_piece
        if kept != at:
            _move(word, words[kept])
        at, kept = last + 1, kept + 1
    side.tally[0].words = kept


@inline
def _move(word: Any, to: Any) -> None:
    to.key, to.entry, to.traits, to.weight = word.key, word.entry, word.traits, word.weight
    to.start, to.stop, to.length = word.start, word.stop, word.length
    to.first_piece, to.last_piece = word.first_piece, word.last_piece


@inline
def _is_range(side: Side, first: int, unit: int) -> bool:
    """As 9am-5pm and 5kg-10kg are."""
    words, last = side.words, unit + 1
    if not (words[first].traits & DIGITS and side.folded[words[last].start - 1] == HYPHEN):
        return False
    while last + 1 < side.tally[0].words and words[last + 1].traits & GLUED:
        last += 1
        if last > unit + _LONGEST_RANGE_END:
            return False
    return words[unit].traits & words[last].traits & (MEASURE | CODE) == MEASURE


@part
def mark_identifiers(side: Side) -> None:
    """Glued words are an identifier if digits follow letters (B12), or _ or @ joins them.

    Digits and then a word are a quantity (64GB, 2-pack), unless the word is a lone letter (12B).
    """
    words, count = side.words, side.tally[0].words
    first = 0
    while first < count:
        last, is_code = first, False
        while last + 1 < count and words[last + 1].traits & GLUED:
            before, after = words[last].traits, words[last + 1].traits
            is_code |= after & WELDED != 0
            is_code |= after & ~before & DIGITS != 0 and not _is_range(side, first, last)
            is_code |= before & DIGITS != 0 and after & (CODE | UNIT) == CODE
            last += 1
        if is_code:
            for at in range(first, last + 1):
                words[at].traits = words[at].traits & ~FUNCTION | CODE
            side.tally[0].traits |= CODE
        first = last + 1

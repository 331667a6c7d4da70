"""Stretches of words that are compared as one: a date, a quantity, an address.

`values` and `literals` list them. Equal ones are linked before single words are.
"""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.equals import are_equal, borrow_vector, link
from likewise.scoring.aligning.findings import IDENTIFIER_CONFLICT, NUMBER_CONFLICT, record_bytes
from likewise.scoring.aligning.lexicon import NONE
from likewise.scoring.aligning.traits import (
    CODE,
    FORM,
    GLUED,
    JOINED,
    NEGATIVE,
    NEGATOR,
    NUMBER,
    UNIT,
)
from likewise.scoring.aligning.workspace import Side

# A span's kind. That of a quantity is its dimension, which is above 0.
DATE, TIME, ADDRESS, FLAG = range(-4, 0)
YEAR = 10_000  # A date's value is year * YEAR + month * 100 + day; the year may be 0.
NOON = 720  # A time's value is in minutes.
_TOLERANCE = 1e-14  # Of a conversion's rounding.


@inline
def add_span(side: Side, kind: int, first: int, last: int, value: float, is_sure: bool) -> Any:
    """Only a span that `is_sure` conflicts with any other of its kind."""
    span = side.spans[side.tally[0].spans]
    side.tally[0].spans += 1
    span.kind, span.first, span.last, span.value, span.is_sure = kind, first, last, value, is_sure
    span.start, span.stop, span.is_open = side.words[first].start, side.words[last].stop, True
    return span


@part
def same_words(this: Side, first: int, last: int, other: Side, start: int, end: int) -> bool:
    same = last - first == end - start
    for at in range(first, last + 1):
        same = same and are_equal(this, this.words[at], other, other.words[start + at - first])
    return same


@inline
def _join(side: Side, first: int, last: int) -> None:
    for at in range(first, last + 1):
        word = side.words[at]
        word.traits &= ~(NUMBER | CODE | UNIT | GLUED | NEGATOR | NEGATIVE)
        word.traits |= JOINED * (at > first)


@part
def link_as_one(
    this: Side,
    first: int,
    last: int,
    other: Side,
    start: int,
    end: int,
    relation: int,
    cover: float,
) -> None:
    """Link two stretches, and hide their words from the checks. The second takes the first's
    vector, unless either has been linked before."""
    if this.words[first].partner == NONE and other.words[start].partner == NONE:
        borrow_vector(other, start, end, this, first, last)
    for step in range(max(last - first, end - start), -1, -1):
        link(this, min(first + step, last), other, min(start + step, end), relation, cover)
    _join(this, first, last)
    _join(other, start, end)


@inline
def _facing(this: Side, at: int, other: Side) -> range:
    count, reach = other.tally[0].spans, other.constants[0].reach
    centre = at * count // this.tally[0].spans
    return range(max(centre - reach, 0), min(centre + reach, count))


@part
def link_spans(this: Side, other: Side) -> None:
    """Close each span that the other text has too. If it is written otherwise, link the two."""
    for at in range(this.tally[0].spans):
        span, found = this.spans[at], NONE
        for candidate in _facing(this, at, other):
            twin = other.spans[candidate]
            if span.kind != twin.kind or abs(span.value - twin.value) > _TOLERANCE * span.value:
                continue
            span.is_open = False
            if same_words(this, span.first, span.last, other, twin.first, twin.last):
                found = NONE
                break
            if found == NONE or other.words[other.spans[found].first].partner != NONE:
                found = candidate
        if found != NONE and this.words[span.first].partner == NONE:
            twin = other.spans[found]
            link_as_one(this, span.first, span.last, other, twin.first, twin.last, FORM, 1.0)


@inline
def _differ(left: Side, span: Any, right: Side, rival: Any) -> bool:
    if span.kind == DATE:
        return min(span.value, rival.value) >= YEAR or span.value % YEAR != rival.value % YEAR
    if span.kind == ADDRESS and not (span.is_sure and rival.is_sure):
        return (
            left.words[span.first].key == right.words[rival.first].key
            or left.words[span.last].key == right.words[rival.last].key
        )
    if span.kind == TIME and (span.value % 1 or rival.value % 1):
        return span.value % NOON != rival.value % NOON  # 3:00:30 has the words of 3:30.
    return span.is_sure and rival.is_sure


@part
def check_spans(left: Side, right: Side) -> None:
    """Each text has a date, a time or an address that the other lacks."""
    for at in range(left.tally[0].spans):
        span = left.spans[at]
        for candidate in _facing(left, at, right):
            rival = right.spans[candidate]
            if not (span.is_open and rival.is_open and span.kind == rival.kind):
                continue
            if _differ(left, span, right, rival):
                kind = NUMBER_CONFLICT if span.kind <= TIME else IDENTIFIER_CONFLICT
                record_bytes(kind, left, span.start, span.stop, right, rival.start, rival.stop)
                for side, each in ((left, span), (right, rival)):
                    each.is_open = False
                    for position in range(each.first, each.last + 1):
                        side.words[position].traits &= ~(NUMBER | CODE | UNIT)

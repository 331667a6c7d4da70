"""Links equal dates, quantities and addresses, before single words are linked."""

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import are_equal, borrow_vector, link
from likewise.scoring.aligning.stored.lexicon import NONE
from likewise.scoring.aligning.stored.traits import (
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

_TOLERANCE = 1e-14  # Of a conversion's rounding.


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
def facing(this: Side, at: int, other: Side) -> range:
    count, reach = other.tally[0].spans, other.constants[0].reach
    centre = at * count // this.tally[0].spans
    return range(max(centre - reach, 0), min(centre + reach, count))


@part
def link_spans(this: Side, other: Side) -> None:
    """Close each span that the other text has too. If it is written otherwise, link the two."""
    for at in range(this.tally[0].spans):
        span, found = this.spans[at], NONE
        for candidate in facing(this, at, other):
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

"""Stretches of words that are compared as one: a date, a quantity, an address.

`values` and `literals` list them.
"""

from typing import Any

from likewise.native.jit import inline
from likewise.scoring.aligning.workspace import Side

# A span's kind. That of a quantity is its dimension, which is above 0.
DATE, TIME, ADDRESS, FLAG = range(-4, 0)
YEAR = 10_000  # A date's value is year * YEAR + month * 100 + day; the year may be 0.
NOON = 720  # A time's value is in minutes.


@inline
def add_span(side: Side, kind: int, first: int, last: int, value: float, is_sure: bool) -> Any:
    """Only a span that `is_sure` conflicts with any other of its kind."""
    span = side.spans[side.tally[0].spans]
    side.tally[0].spans += 1
    span.kind, span.first, span.last, span.value, span.is_sure = kind, first, last, value, is_sure
    span.start, span.stop, span.is_open = side.words[first].start, side.words[last].stop, True
    return span

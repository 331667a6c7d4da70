"""Conflicts of dates, times, rates and addresses."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.spans import facing
from likewise.scoring.aligning.conflicts.recording import (
    IDENTIFIER_CONFLICT,
    NUMBER_CONFLICT,
    record_bytes,
)
from likewise.scoring.aligning.read.spans import ADDRESS, DATE, FLAG, NOON, TIME, YEAR
from likewise.scoring.aligning.stored.traits import (
    CODE,
    NUMBER,
    UNIT,
)
from likewise.scoring.aligning.workspace import Side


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
    if span.kind > 0:  # A quantity. Only a rate such as 60 km/h is sure.
        return span.is_sure or rival.is_sure
    return span.is_sure and rival.is_sure


@part
def check_spans(left: Side, right: Side) -> None:
    """Each text has a date, a time or an address that the other lacks."""
    for at in range(left.tally[0].spans):
        span = left.spans[at]
        for candidate in facing(left, at, right):
            rival = right.spans[candidate]
            if not (span.is_open and rival.is_open and span.kind == rival.kind):
                continue
            if _differ(left, span, right, rival):
                kind = IDENTIFIER_CONFLICT if span.kind in (ADDRESS, FLAG) else NUMBER_CONFLICT
                record_bytes(kind, left, span.start, span.stop, right, rival.start, rival.stop)
                for side, each in ((left, span), (right, rival)):
                    each.is_open = False
                    for position in range(each.first, each.last + 1):
                        side.words[position].traits &= ~(NUMBER | CODE | UNIT)

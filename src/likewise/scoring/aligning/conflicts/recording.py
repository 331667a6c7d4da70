"""How the checks for conflicts record what they find."""

from likewise.native.jit import inline, part
from likewise.scoring.aligning.stored.traits import JOINED
from likewise.scoring.aligning.workspace import LISTED_CONFLICTS, Side

# In the order of explanation.CONFLICT_KINDS.
NEGATION_CONFLICT, NUMBER_CONFLICT, IDENTIFIER_CONFLICT, OPPOSITE_CONFLICT, ORDER_CONFLICT = range(
    5
)


@inline
def _note(side: Side, kind: int, start: int, stop: int) -> None:
    tally = side.tally[0]
    if tally.conflicts < LISTED_CONFLICTS or not tally.kinds & (1 << kind):
        conflict = side.conflicts[tally.conflicts]
        conflict.kind, conflict.start, conflict.stop = kind, start, stop
        tally.conflicts += 1
    tally.kinds |= 1 << kind


@part
def record_bytes(
    kind: int, this: Side, start: int, stop: int, other: Side, other_start: int, other_stop: int
) -> None:
    """A conflict between a stretch of each folded text."""
    _note(this, kind, start, stop)
    _note(other, kind, other_start, other_stop)


@part
def _bytes(side: Side, one: int, another: int) -> tuple[int, int]:
    last = max(one, another)
    while last + 1 < side.tally[0].words and side.words[last + 1].traits & JOINED:
        last += 1
    return side.words[min(one, another)].start, side.words[last].stop


@part
def record(
    kind: int, this: Side, first: int, last: int, other: Side, other_first: int, other_last: int
) -> None:
    """A conflict between a stretch of words in each text."""
    start, stop = _bytes(this, first, last)
    other_start, other_stop = _bytes(other, other_first, other_last)
    record_bytes(kind, this, start, stop, other, other_start, other_stop)

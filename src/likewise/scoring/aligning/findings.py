"""How the checks for conflicts read the alignment, and record what they find."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.traits import NEGATED_OPPOSITE
from likewise.scoring.aligning.workspace import LISTED_CONFLICTS, Side

# In the order of explanation.CONFLICT_KINDS.
NEGATION_CONFLICT, NUMBER_CONFLICT, IDENTIFIER_CONFLICT, OPPOSITE_CONFLICT, ORDER_CONFLICT = range(
    5
)


@inline
def is_linked(word: Any) -> bool:
    return word.relation <= NEGATED_OPPOSITE


@inline
def _note(side: Side, kind: int, first: int, last: int) -> None:
    tally = side.tally[0]
    if tally.conflicts < LISTED_CONFLICTS or not tally.kinds & (1 << kind):
        conflict = side.conflicts[tally.conflicts]
        conflict.kind, conflict.first, conflict.last = kind, min(first, last), max(first, last)
        tally.conflicts += 1
    tally.kinds |= 1 << kind


@part
def record(
    kind: int, this: Side, first: int, last: int, other: Side, other_first: int, other_last: int
) -> None:
    """A conflict between a stretch of words in each text."""
    _note(this, kind, first, last)
    _note(other, kind, other_first, other_last)

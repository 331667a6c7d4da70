"""Writes each pair's conflicts and unmatched words as text, for `score --explain`.

It gives just what `explaining` does. A pair that is long or not ASCII is left to that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import is_linked
from likewise.scoring.aligning.stored.traits import FILLER
from likewise.scoring.aligning.workspace import Side
from likewise.scoring.reasons import CONFLICT_KINDS
from likewise.text.folding import MARGIN

_LONGEST = 1_000
_KIND_BYTES = 16
_KINDS = np.frombuffer(
    "".join(f'{x}: "'.ljust(_KIND_BYTES, "\0") for x in CONFLICT_KINDS).encode(), np.uint8
)
_QUOTE, _SPACE, _SLASH, _SEMICOLON = b'" /;'


class Notes(NamedTuple):
    """Three cells for each pair, end to end: its conflicts, and each text's unmatched words."""

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    is_written: NDArray[np.uint8]
    room: int


def notes_for(pairs: int, size: int) -> Notes:
    """`size` is that of all their texts."""
    room = 4 * size + 64 * pairs
    return Notes(
        np.empty(room, np.uint8), np.zeros(3 * pairs + 1, np.int64), np.zeros(pairs, np.uint8), room
    )


@part
def _copy(out: NDArray[np.uint8], at: int, data: NDArray[np.uint8], start: int, stop: int) -> int:
    for position in range(start, stop):
        out[at + position - start] = data[position]
    return at + stop - start


@part
def _write_unmatched(
    out: NDArray[np.uint8], at: int, side: Side, data: NDArray[np.uint8], shift: int, omitted: int
) -> int:
    first, previous = at, -1
    for position in range(side.tally[0].words):
        word = side.words[position]
        if not is_linked(word) and not word.traits & omitted and word.start != previous:
            out[at] = _SPACE
            at = _copy(out, at + (at > first), data, shift + word.start, shift + word.stop)
            previous = word.start
    return at


@inline
def _repeats(side: Side, number: int, earlier: int) -> bool:
    one, other = side.conflicts[number], side.conflicts[earlier]
    return one.kind == other.kind and one.start == other.start and one.stop == other.stop  # type: ignore[no-any-return]


@part
def write_notes(
    notes: Notes,
    pair: int,
    left: Side,
    right: Side,
    texts: tuple[NDArray[np.uint8], ...],
    places: tuple[int, int, int, int],
) -> None:
    """`places` are the start and end of each text in its own bytes."""
    out, at, conflicts = notes.data, notes.offsets[3 * pair], left.tally[0].conflicts
    size, bits = places[1] - places[0] + places[3] - places[2], 0
    for position in range(places[0], places[1]):
        bits |= texts[0][position]
    for position in range(places[2], places[3]):
        bits |= texts[1][position]
    needed = 2 * size + conflicts * (size + 2 * _KIND_BYTES) + 2
    notes.is_written[pair] = bits < 128 and size <= _LONGEST and at + needed <= notes.room
    notes.offsets[3 * pair + 1] = notes.offsets[3 * pair + 2] = notes.offsets[3 * pair + 3] = at
    if not notes.is_written[pair]:
        return
    shift, other_shift = places[0] - MARGIN, places[2] - MARGIN
    for number in range(conflicts):
        here, there, is_new = left.conflicts[number], right.conflicts[number], True
        for earlier in range(number):
            is_new &= not (_repeats(left, number, earlier) and _repeats(right, number, earlier))
        if not is_new:
            continue
        out[at], out[at + 1] = _SEMICOLON, _SPACE
        at, letter = at + 2 * (number > 0), here.kind * _KIND_BYTES
        while _KINDS[letter]:
            out[at], at, letter = _KINDS[letter], at + 1, letter + 1
        at = _copy(out, at, texts[0], shift + here.start, shift + here.stop)
        out[at], out[at + 1], out[at + 2], out[at + 3], out[at + 4] = (
            _QUOTE,
            _SPACE,
            _SLASH,
            _SPACE,
            _QUOTE,
        )
        at = _copy(out, at + 5, texts[1], other_shift + there.start, other_shift + there.stop)
        out[at], at = _QUOTE, at + 1
    for omitted in (
        FILLER,
        0,
    ):  # Where nothing else differs, the fillers are what lowers the score.
        middle = _write_unmatched(out, at, left, texts[0], shift, omitted)
        end = _write_unmatched(out, middle, right, texts[1], other_shift, omitted)
        notes.offsets[3 * pair + 1], notes.offsets[3 * pair + 2], notes.offsets[3 * pair + 3] = (
            at,
            middle,
            end,
        )
        if conflicts or end > at:
            break

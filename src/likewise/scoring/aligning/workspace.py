"""The buffers in which the kernel reads and compares texts. Each thread has its own."""

import threading
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from likewise.errors import InputError
from likewise.native.memory import CACHE_LINE, on_cache_line
from likewise.native.vectors import LANES
from likewise.scoring.aligning.stored.constants import BLOCK_WORDS, CONSTANTS
from likewise.scoring.aligning.stored.context import CUED, Terms
from likewise.scoring.aligning.stored.lexicon import WIDTH
from likewise.text.folding import GROWTH, MARGIN, TAIL

MAX_TEXT_BYTES = 10_000_000
LISTED_CONFLICTS = 32  # Past this many, only the first conflict of a new kind is listed.
MARKS = 8_192
USUAL_BYTES = 4_096
PIECES_PER_BYTE = 4  # At most.
SLOTS_PER_BYTE, MOST_RUN_SLOTS = 64, 1 << 26  # Of the table of runs of characters.

# A word as it is first found, and the slot where its look-up starts.
TOKEN = np.dtype(
    [("traits", "i8"), *((name, "i4") for name in ("start", "stop", "length", "slot"))], align=True
)
WORD = np.dtype(
    [
        ("key", "i8"),
        ("traits", "i8"),
        ("start", "i4"),  # Its place in the folded text.
        ("stop", "i4"),
        ("length", "i4"),  # Its bytes, from `start`: fewer than it spans in 1,200 or U.S.
        ("entry", "i4"),
        ("first_piece", "i4"),
        ("last_piece", "i4"),  # One past.
        ("weight", "f4"),
        ("best", "f4"),  # How well the other text covers it, from 0 to 1.
        ("partner", "i4"),  # The closest word of the other text.
        ("slot", "i4"),  # In the first text: where `equal_words` keeps its twins.
        ("next_twin", "i4"),  # In the second text: the next word that equals it.
        ("role", "i4"),  # The entry of the marker that governs it; see `order`.
        ("relation", "i4"),
        ("is_firm", "?"),  # Whether it says the same as its partner.
    ],
    align=True,
)
# Words `first` to `last`, and bytes `start` to before `stop`. See `spans`.
SPAN = np.dtype(
    [
        ("value", "f8"),
        *((name, "i4") for name in ("kind", "first", "last", "start", "stop")),
        ("is_sure", "?"),
        ("is_open", "?"),  # Nothing in the other text has answered it yet.
    ],
    align=True,
)
CONFLICT = np.dtype([("kind", "i4"), ("start", "i4"), ("stop", "i4")], align=True)
_TALLIED = "size tokens words pieces terms pairs cued spans links traits changed conflicts kinds"
TALLY = np.dtype(
    [
        *((name, "i8") for name in _TALLIED.split()),
        ("foreign", "f4"),  # For these two, see `foreignness`.
        ("not_latin", "f4"),
        ("length", "f4"),  # Of the text's sum.
    ],
    align=True,
)


class Side(NamedTuple):
    """One text of a pair."""

    tally: NDArray[Any]  # How much of each array is in use, and what holds for the whole text.
    folded: NDArray[np.uint8]
    tokens: NDArray[Any]
    words: NDArray[Any]
    spans: NDArray[Any]
    rows: NDArray[np.int64]  # The address of each piece's row.
    factors: NDArray[np.float32]
    next_piece: NDArray[np.int32]  # In the text's order, which a borrowed piece keeps.
    terms: Terms
    total: NDArray[np.float32]
    loose: NDArray[np.int32]  # The words that a pass has still to link.
    directions: NDArray[np.int16]  # The vectors of one block of them.
    conflicts: NDArray[Any]
    constants: NDArray[Any]  # A copy of the model's, so that a pass needs no lexicon for them.


class Workspace(NamedTuple):
    left: Side
    right: Side
    kept: Side  # The reading of a left text that comes again.
    slots: NDArray[np.int32]
    marks: NDArray[np.uint8]
    runs: NDArray[np.uint8]  # See `characters`.
    signals: NDArray[np.float32]  # The head's hidden units, then its features.
    capacity: int  # The longest text that fits, in bytes,
    room: int  # and the most pieces that it may have.


_local = threading.local()
_PAGE, _places = 4_096, count(0, 7 * CACHE_LINE)


def workspace() -> Workspace:
    """This thread's room for any texts of up to USUAL_BYTES."""
    if not hasattr(_local, "usual"):
        _local.usual = _allocate(USUAL_BYTES, PIECES_PER_BYTE * USUAL_BYTES)
    usual: Workspace = _local.usual
    return usual


def larger_workspace(longest: int, smaller_room: int) -> Workspace:
    """Room for texts of `longest` bytes of prose, and for at least twice `smaller_room` pieces.

    Pages that are never touched cost no memory, but they do count where address space is capped.
    Room for the worst text would take 2,000 times its size.
    """
    if longest > MAX_TEXT_BYTES:
        raise InputError(
            f"a text has {longest:,} bytes, and the limit is {MAX_TEXT_BYTES:,}. Split it into "
            "sentences or paragraphs."
        )
    return _allocate(longest, max(longest // 3, 2 * smaller_room))


def workspace_for_any(longest: int) -> Workspace:
    """Room for the worst text of `longest` bytes, for a kernel that cannot ask for more."""
    if longest <= USUAL_BYTES:
        return workspace()
    return larger_workspace(longest, PIECES_PER_BYTE * longest // 2)


def _staggered(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """An empty array, at another place in its page than the last one.

    Large arrays all start a page, so their first items would fight for a few sets of the cache.
    """
    length = size * np.dtype(dtype).itemsize
    spare = np.empty(length + _PAGE, np.uint8)
    return spare[(next(_places) - spare.ctypes.data) % _PAGE :][:length].view(dtype)


def _allocate(capacity: int, room: int) -> Workspace:
    folded = MARGIN + GROWTH * capacity + TAIL
    return Workspace(
        left=_side(capacity, room),
        right=_side(capacity, room),
        kept=_side(0, PIECES_PER_BYTE * USUAL_BYTES),
        slots=_staggered(4 * room, np.int32),
        marks=np.zeros(MARKS, np.uint8),
        runs=_staggered(min(2 * SLOTS_PER_BYTE * folded, MOST_RUN_SLOTS), np.uint8),
        signals=on_cache_line(2 * LANES, np.float32),
        capacity=capacity,
        room=room,
    )


def _side(capacity: int, room: int) -> Side:
    pieces = 3 * room  # A text can borrow the other's pieces, some of them twice.
    return Side(
        np.zeros(1, TALLY),
        _staggered(MARGIN + GROWTH * capacity + TAIL, np.uint8),
        _staggered(2 * capacity, TOKEN),  # No character folds to more tokens than twice its bytes.
        _staggered(room, WORD),
        _staggered(2 * room, SPAN),
        _staggered(pieces, np.int64),
        _staggered(pieces, np.float32),
        _staggered(pieces, np.int32),
        Terms(_staggered(2 * pieces, "i8"), _staggered(2 * pieces, "f4"), _staggered(pieces, CUED)),
        on_cache_line(WIDTH, np.float32),
        _staggered(room, np.int32),
        on_cache_line(BLOCK_WORDS * WIDTH, np.int16),
        _staggered(LISTED_CONFLICTS + 5, CONFLICT),
        np.zeros(1, CONSTANTS),
    )

"""The buffers in which the kernel reads and compares texts. Each thread has its own."""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.native.memory import on_cache_line
from likewise.native.vectors import LANES
from likewise.scoring.aligning.stored.constants import BLOCK_WORDS, CONSTANTS
from likewise.scoring.aligning.stored.context import CUED, Terms
from likewise.scoring.aligning.stored.lexicon import WIDTH
from likewise.text.folding import GROWTH, MARGIN, TAIL

MAX_TEXT_BYTES = 10_000_000
LISTED_CONFLICTS = 32  # Past this many, only the first conflict of a new kind is listed.
MARKS = 8_192
_USUAL_BYTES = 4_096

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
TALLY = np.dtype([(name, "i8") for name in _TALLIED.split()], align=True)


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
    slots: NDArray[np.int32]
    marks: NDArray[np.uint8]
    signals: NDArray[np.float32]  # The head's hidden units, then its features.
    capacity: int  # The longest text that fits, in bytes.


_local = threading.local()


def workspace(longest: int = 0) -> Workspace:
    """Room for texts of up to `longest` bytes. Pages that are never touched cost no memory."""
    if longest > MAX_TEXT_BYTES:
        raise InputError(
            f"a text has {longest:,} bytes, and the limit is {MAX_TEXT_BYTES:,}. Split it into "
            "sentences or paragraphs."
        )
    if longest > _USUAL_BYTES:
        return _allocate(longest)
    if not hasattr(_local, "usual"):
        _local.usual = _allocate(_USUAL_BYTES)
    usual: Workspace = _local.usual
    return usual


def _allocate(capacity: int) -> Workspace:
    # No character folds to more words or pieces than twice its bytes.
    words = 2 * capacity
    slots, signals = np.empty(4 * words, np.int32), on_cache_line(2 * LANES, np.float32)
    left, right = _side(capacity, words), _side(capacity, words)
    return Workspace(left, right, slots, np.zeros(MARKS, np.uint8), signals, capacity)


def _side(capacity: int, words: int) -> Side:
    # A byte gives at most four pieces, and a text can also borrow the other's pieces.
    pieces = 2 * 4 * capacity
    return Side(
        np.zeros(1, TALLY),
        np.empty(MARGIN + GROWTH * capacity + TAIL, np.uint8),
        np.empty(words, TOKEN),
        np.empty(words, WORD),
        np.empty(2 * words, SPAN),
        np.empty(pieces, np.int64),
        np.empty(pieces, np.float32),
        np.empty(pieces, np.int32),
        Terms(np.empty(2 * pieces, "i8"), np.empty(2 * pieces, "f4"), np.empty(pieces, CUED)),
        on_cache_line(WIDTH, np.float32),
        np.empty(words, np.int32),
        on_cache_line(BLOCK_WORDS * WIDTH, np.int16),
        np.empty(LISTED_CONFLICTS + 5, CONFLICT),
        np.zeros(1, CONSTANTS),
    )

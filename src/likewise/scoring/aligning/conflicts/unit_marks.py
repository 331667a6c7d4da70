"""The marks for feet and inches, or minutes and seconds: 6' is not 6"."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.conflicts.recording import NUMBER_CONFLICT, record_bytes
from likewise.scoring.aligning.read.scanning import APOSTROPHE, is_alphanumeric, is_letter
from likewise.scoring.aligning.stored.traits import DIGITS
from likewise.scoring.aligning.workspace import Side

_QUOTE = ord('"')
_LONGEST_QUOTATION = 200  # In bytes.


@inline
def _mark(side: Side, word: Any) -> int:
    """1 for a single mark after a number, 2 for a double; 0 for none, or one that ends a quote."""
    text, byte = side.folded, side.folded[word.stop]
    if byte not in (APOSTROPHE, _QUOTE) or (byte == APOSTROPHE and is_letter(text[word.stop + 1])):
        return 0
    for at in range(word.start - 1, max(word.start - _LONGEST_QUOTATION, 0), -1):
        if text[at] == byte and not is_alphanumeric(text[at - 1]) and is_alphanumeric(text[at + 1]):
            return 0
    return 1 + (byte == _QUOTE or text[word.stop + 1] == APOSTROPHE)


@part
def check_unit_marks(left: Side, right: Side) -> None:
    for at in range(left.tally[0].words):
        word = left.words[at]
        if word.traits & DIGITS and word.is_firm:
            twin = right.words[word.partner]
            if _mark(left, word) * _mark(right, twin) == 2:
                stop, other_stop = word.stop + 1, twin.stop + 1
                record_bytes(NUMBER_CONFLICT, left, word.start, stop, right, twin.start, other_stop)

"""Keeps a text's reading, since a job pairs one text with many others in a row."""

from likewise.native.jit import inline, part
from likewise.native.memory import keep_scalar
from likewise.native.vectors import LANES, load, store
from likewise.scoring.aligning.stored.lexicon import WIDTH
from likewise.scoring.aligning.workspace import USUAL_BYTES, Side
from likewise.text.columns import Utf8


@inline
def comes_again(texts: Utf8, text: int) -> bool:
    """Whether the next text is this one again, and short enough to be kept."""
    if text + 2 >= len(texts.offsets):
        return False
    start, stop = texts.offsets[text], texts.offsets[text + 1]
    if texts.offsets[text + 2] - stop != stop - start or stop - start > USUAL_BYTES:
        return False
    differences = 0
    for at in range(stop - start):
        differences |= texts.data[start + at] ^ texts.data[stop + at]
    return not differences


@part
def copy_reading(source: Side, target: Side) -> None:
    """Copy all that aligning a text changes: its words, its pieces and its sum."""
    target.tally[0] = source.tally[0]
    for at in range(source.tally[0].words):
        target.words[at] = source.words[at]
    for piece in range(source.tally[0].pieces):
        target.factors[piece] = source.factors[piece]
        target.next_piece[piece] = source.next_piece[piece]
        keep_scalar()
    for column in range(0, WIDTH, LANES):
        store(target.total, column, load(source.total, column))

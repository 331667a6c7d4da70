"""Texts as the rows that the scoring kernel reads in them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import kernel
from likewise.native.memory import address, pointers, reference
from likewise.scoring.aligning.read.reading import add_words, find_tokens
from likewise.scoring.aligning.stored.lexicon import WIDTH, Lexicon
from likewise.scoring.aligning.stored.pair_table import pair_keys
from likewise.scoring.aligning.workspace import Workspace, workspace_for_any
from likewise.text.columns import Utf8, utf8


class Sequences(NamedTuple):
    """Text `i` has the rows `rows[offsets[i] : offsets[i + 1]]`, in order."""

    rows: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def take(self, texts: NDArray[np.integer]) -> "Sequences":
        sizes = self.offsets[texts + 1] - self.offsets[texts]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        shifts = np.repeat(self.offsets[texts] - offsets[:-1], sizes)
        return Sequences(self.rows[shifts + np.arange(offsets[-1])], offsets)

    def follows(self) -> NDArray[np.bool_]:
        """Whether each row has one before it in its text."""
        follows = np.ones(len(self.rows) + 1, bool)
        follows[self.offsets] = False
        return follows[:-1]

    def pairs(self) -> NDArray[np.int64]:
        """The key of the pair that each row ends, or -1 for a text's first."""
        return np.where(self.follows(), pair_keys(np.roll(self.rows, 1), self.rows), -1)


@kernel
def _read_rows(lexicon: Lexicon, texts: Utf8, work: Workspace, out: Sequences) -> None:
    table, side, size = reference(lexicon), reference(work.left), 0
    for text in range(len(texts.offsets) - 1):
        first, last = texts.offsets[text], texts.offsets[text + 1]
        find_tokens(table, pointers(texts.data), first, last, len(texts.data), side)
        add_words(table, side)
        for piece in range(side.tally[0].pieces):
            out.rows[size] = (side.rows[piece] - address(table.vectors, 0)) // WIDTH
            size += out.rows[size] < table.noise
        out.offsets[text + 1] = size


def sequences_of(lexicon: Lexicon, texts: list[str]) -> Sequences:
    """Split texts with the very reader that scores them. Noise rows are left out."""
    encoded = utf8(texts)
    out = Sequences(np.empty(4 * len(encoded.data) + 1, "i4"), np.zeros(len(texts) + 1, np.int64))
    longest = int(np.diff(encoded.offsets).max(initial=0))
    _read_rows(lexicon, encoded, workspace_for_any(longest), out)
    return Sequences(out.rows[: out.offsets[-1]].copy(), out.offsets)

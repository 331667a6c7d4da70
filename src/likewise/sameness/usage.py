"""How often a file uses each word, which tells a slip from a word that is meant."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from likewise.collection.passages.sizes import byte_sizes, map_blocks
from likewise.collection.words import read_words
from likewise.text.columns import Column, as_column

# A form that occurs more often is meant, unless the right one is this many times as common.
MOST_SLIPS, _RIGHT_PER_SLIP = 2, 10
_BLOCK_BYTES = 1 << 21

Counts = tuple[NDArray[np.int64], NDArray[np.int64]]  # Words' hashes in order, and their uses.


class Usage:
    """Counts the words of these columns when it is first asked. `counted` are further counts."""

    def __init__(self, columns: Sequence[Column] = (), counted: Iterable[Counts] = ()) -> None:
        self._columns, self._counted = columns, list(counted)
        self._asked: dict[str, int] = {}

    @cached_property
    def counts(self) -> Counts:
        blocks = [block for column in self._columns for block in _count(column)]
        nothing = np.empty(0, np.int64), np.empty(0, np.int64)
        hashes, rows = map(np.concatenate, zip(nothing, *blocks, *self._counted, strict=True))
        distinct, which = np.unique(hashes, return_inverse=True)
        return distinct, np.bincount(which, rows, len(distinct)).astype(np.int64)

    def of_common_words(self) -> "Usage":
        """Without the many words that are too rare for their counts to matter."""
        hashes, rows = self.counts
        return Usage(counted=[(hashes[rows > MOST_SLIPS], rows[rows > MOST_SLIPS])])

    def is_meant(self, form: str, rival: str) -> bool:
        """Whether the file uses a form too often for it to be a slip for its rival."""
        uses = self._uses(form)
        return uses > MOST_SLIPS and self._uses(rival) < _RIGHT_PER_SLIP * uses

    def look_up(self, words: list[str]) -> None:
        """Find the counts of words that will be asked about. Many cost no more than one."""
        hashes, rows = self.counts
        read = read_words(as_column(words))
        wanted = read.hashes[read.firsts[:-1]]
        places = hashes.searchsorted(wanted)
        is_used = places < hashes.searchsorted(wanted, "right")
        uses = np.zeros(len(words), np.int64)
        uses[is_used] = rows[places[is_used]]
        self._asked.update(zip(words, uses.tolist(), strict=True))

    def _uses(self, word: str) -> int:
        if word not in self._asked:
            self.look_up([word])
        return self._asked[word]


def _count(texts: Column) -> list[Counts]:
    def count_block(block: slice) -> Counts:
        return np.unique(read_words(texts[block]).hashes, return_counts=True)

    return map_blocks(count_block, byte_sizes(texts), _BLOCK_BYTES)

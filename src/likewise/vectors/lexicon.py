"""Finds words in a table of word vectors, and sums their vectors."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from likewise.errors import warn
from likewise.vectors.bags import Summer, look_up
from likewise.vectors.centring import Centring
from likewise.vectors.keys import ABSENT, index_keys
from likewise.vectors.word_table import WordTable

# The row of a word that the key before it covers, such as the "york" of "new york".
IN_PHRASE = -2
_LONGEST_PHRASE = 8
# The a of Arora, Liang and Ma's weight a / (a + p), for a word of frequency p. On dev it is
# better than 3e-4 by 0.002, and than 1e-3 by 0.012.
_SMOOTHING = 1e-4


class Lexicon:
    def __init__(self, table: WordTable) -> None:
        self._table, self._keys = table, index_keys(*table.words)
        self._sum = Summer(table.vectors)
        spaces = np.flatnonzero(table.words.data == ord(" "))
        counts = np.unique_counts(np.searchsorted(table.words.offsets, spaces, "right")).counts
        self._longest = min(1 + int(counts.max(initial=0)), _LONGEST_PHRASE)

    def word(self, row: int) -> str:
        data, offsets = self._table.words
        return data[offsets[row] : offsets[row + 1]].tobytes().decode()

    def rows(self, words: list[str], ends: NDArray[np.int64], any_case: bool) -> NDArray[np.int64]:
        """Each word's row, ABSENT or IN_PHRASE. Text `i` has `words[ends[i] : ends[i + 1]]`.

        With `any_case`, a word is tried in lower case, as written, capitalised, then in capitals.
        """
        line = " ".join([*words, ""])
        lines = [line.lower(), line, line.title(), line.upper()] if any_case else [line]
        rows = self._first_found(lines, 1)
        if self._longest > 1:
            self._join_phrases(rows, lines, ends)
        return rows

    def _first_found(self, lines: list[str], length: int) -> NDArray[np.int64]:
        rows = look_up(self._keys, lines[0], length)
        for line in lines[1:]:
            if (rows == ABSENT).any():
                rows = np.where(rows == ABSENT, look_up(self._keys, line, length), rows)
        return rows

    def _join_phrases(
        self, rows: NDArray[np.int64], lines: list[str], ends: NDArray[np.int64]
    ) -> None:
        """Keys of several words win over their words: the longest first, then the leftmost."""
        text_ends, taken = np.repeat(ends[1:], np.diff(ends)), np.zeros(len(rows), np.bool_)
        for length in range(self._longest, 1, -1):
            phrases = self._first_found(lines, length)
            for start in np.flatnonzero(phrases != ABSENT):
                span = slice(start, start + length)
                if span.stop <= text_ends[start] and not taken[span].any():
                    rows[span], taken[span] = IN_PHRASE, True
                    rows[start] = phrases[start]

    def sums(self, rows: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.float32]:
        """For each text, the plain sum of its rows."""
        return self._sum(rows, np.ones(len(rows), np.float32), ends)

    def sif_sums(self, rows: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.float32]:
        """For each text, the sum of a / (a + p) * centred vector over its rows."""
        # Only the words in use are centred: a table of millions is never copied.
        used, places = np.unique(rows, return_inverse=True)
        centred = self._centring(self._table.vectors[used])
        return Summer(centred)(places, self._weights[rows], ends)

    @cached_property
    def _frequencies(self) -> NDArray[np.float64]:
        counts, size = self._table.counts, len(self._table.vectors)
        if counts is not None:
            return counts / counts.sum()
        if size > 100 and all(a <= b for a, b in pairwise(map(self.word, range(size)))):
            warn("the words are in alphabetical order, not by frequency, so all weigh the same.")
            return np.full(size, 1 / size)
        zipf = 1 / np.arange(1, size + 1)
        return zipf / zipf.sum()

    @cached_property
    def _weights(self) -> NDArray[np.float32]:
        """A word's frequency is that of all its cases: "i" is rare in print, but "I" is not."""
        data, offsets = self._table.words
        line = np.insert(np.where(data == ord(" "), 0, data), offsets[1:], ord(" ")).tobytes()
        lower = look_up(self._keys, line.decode().lower())
        groups = np.where(lower == ABSENT, np.arange(len(lower)), lower)
        frequencies = np.bincount(groups, self._frequencies)[groups]
        return (_SMOOTHING / (_SMOOTHING + frequencies)).astype(np.float32)

    @cached_property
    def _centring(self) -> Centring:
        return Centring(self._table.vectors)

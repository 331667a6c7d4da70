"""The sum of a text in NumPy, with its gradients. The kernel's `context` has the formula."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from likewise.native.vectors import LANES
from likewise.training.student.sequences import Sequences

Floats = NDArray[np.float32]


@dataclass(slots=True)
class Student:
    words: Floats
    pair_keys: NDArray[np.int64]  # Sorted.
    pairs: Floats
    cue_rows: NDArray[np.int32]  # For each row of `words`.
    cues: Floats  # Four parts: for the row itself, the next, the previous, and its whole text.
    gate: Floats
    outlet: Floats  # Orthonormal rows, along which the hidden units add to the sum.


class Gradient(NamedTuple):
    """Of the rows that a batch used."""

    rows: NDArray[np.integer]
    values: Floats


class Pass:
    """One batch through the student. `sums` has a row for each text."""

    def __init__(self, student: Student, batch: Sequences) -> None:
        sizes, ones = np.diff(batch.offsets), np.ones(len(batch.rows), np.float32)
        self._student, self._texts = student, np.repeat(np.arange(len(sizes)), sizes)
        self._word_rows, self._words = np.unique(batch.rows, return_inverse=True)
        self._cue_rows, cues = np.unique(student.cue_rows[self._word_rows], return_inverse=True)
        parts, follows = 4 * cues[self._words], batch.follows()
        shape = (len(ones), 4 * len(self._cue_rows))
        columns = np.column_stack([parts, np.roll(parts, 1) + 1, np.roll(parts, -1) + 2])
        present = np.column_stack([ones, follows, np.roll(follows, -1)])
        self._near = csr_array(
            (present.ravel(), columns.ravel(), 3 * np.arange(len(ones) + 1)), shape
        )
        shares = ones / sizes[self._texts].astype(np.float32)
        self._mean = csr_array((shares, parts + 3, batch.offsets), (len(sizes), shape[1]))
        self._each = csr_array((ones, np.arange(len(ones)), batch.offsets), (len(sizes), len(ones)))

        table = student.cues[self._cue_rows].reshape(-1, LANES)
        self._hidden = np.maximum(self._near @ table + (self._mean @ table)[self._texts], 0)
        self._gates = np.maximum(1 + self._hidden @ student.gate, 0)
        self._units = self._each @ self._hidden
        self._vectors = student.words[self._word_rows]
        self._bag = csr_array(
            (self._gates, self._words, batch.offsets), (len(sizes), len(self._vectors))
        )
        self._pair_rows, self._pair_bag = self._find_pairs(batch)
        self.sums: Floats = (
            self._bag @ self._vectors
            + self._pair_bag @ student.pairs[self._pair_rows]
            + self._units @ student.outlet
        )

    def _find_pairs(self, batch: Sequences) -> tuple[NDArray[np.int64], Any]:
        keys, known = batch.pairs(), self._student.pair_keys
        places = np.searchsorted(known, keys)
        found = places < len(known)
        found[found] = known[places[found]] == keys[found]
        rows, columns = np.unique(places[found], return_inverse=True)
        offsets = np.concatenate([[0], np.cumsum(found)])[batch.offsets]
        ones = np.ones(len(columns), np.float32)
        return rows, csr_array((ones, columns, offsets), (len(offsets) - 1, len(rows)))

    def table_gradients(self, slopes: Floats) -> tuple[Gradient, Gradient]:
        """Of the words and the pairs, given the loss's gradient in `sums`."""
        return (
            Gradient(self._word_rows, self._bag.T @ slopes),
            Gradient(self._pair_rows, self._pair_bag.T @ slopes),
        )

    def context_gradients(self, slopes: Floats) -> tuple[Gradient, Floats, Floats]:
        """The same for the cues, the gate and the outlet."""
        student = self._student
        by_gate = np.einsum("ij,ij->i", self._vectors[self._words], slopes[self._texts])
        by_gate *= self._gates > 0
        by_hidden = (slopes @ student.outlet.T)[self._texts] + by_gate[:, None] * student.gate
        by_hidden *= self._hidden > 0
        cues = self._near.T @ by_hidden + self._mean.T @ (self._each @ by_hidden)
        return (
            Gradient(self._cue_rows, cues.reshape(len(self._cue_rows), -1)),
            by_gate @ self._hidden,
            self._units.T @ slopes,
        )


def unit(vectors: NDArray[Any]) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    units: Floats = vectors / np.maximum(lengths, 1e-9)[:, None]
    return units


def embed(student: Student, texts: Sequences, block: int = 2_048) -> Floats:
    rows = np.arange(len(texts.offsets) - 1)
    blocks = np.split(rows, range(block, len(rows), block))
    return np.vstack([unit(Pass(student, texts.take(each)).sums) for each in blocks])

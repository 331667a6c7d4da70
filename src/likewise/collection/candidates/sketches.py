"""Finds one query's nearest among very many vectors, by the signs of random projections.

The bits in which two sketches differ grow with the angle between their vectors. A sketch is a
sixteenth of its vector, and needs no training.
"""

from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import products_in_blocks
from likewise.native.jit import kernel
from likewise.native.memory import pointers
from likewise.text.rows import Rows, Vectors

_WORDS = 8  # Of 64 bits.
_KEPT = 1_024  # `python -m benchmarks.index` shows the recall that this gives.
_BLOCK = 8_192


class Sketches:
    def __init__(self, vectors: Vectors) -> None:
        width, random = vectors.shape[1], np.random.default_rng(0)
        turns = [
            np.linalg.qr(random.normal(size=(width, min(width, 64 * _WORDS))))[0]
            for _ in range(0, 64 * _WORDS, width)
        ]
        self._planes = np.hstack(turns)[:, : 64 * _WORDS].astype(np.float32)
        self._centre = vectors[:: len(vectors) // _BLOCK + 1].mean(axis=0) @ self._planes
        self._bits = np.empty((len(vectors), _WORDS), np.int64)

        def sketch_block(start: int, stop: int) -> None:
            self._bits[start:stop] = self._sketch(vectors[start:stop])

        products_in_blocks(sketch_block, len(vectors), _BLOCK)

    def _sketch(self, vectors: Vectors) -> NDArray[np.int64]:
        return np.packbits(vectors @ self._planes > self._centre, axis=-1).view(np.int64)

    def near(self, vector: Vectors, count: int) -> Rows:
        """Some sorted rows, among which the `count` nearest are very likely to be."""
        distances, counts = np.empty(len(self._bits), np.int16), np.zeros(64 * _WORDS + 1, np.int64)
        _distances(self._bits.reshape(-1), self._sketch(vector), distances, counts)
        return np.flatnonzero(
            distances <= np.cumsum(counts).searchsorted(_KEPT + 16 * count).item()
        )


@intrinsic
def _ones(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@kernel
def _distances(
    bits: NDArray[np.int64], query: NDArray[np.int64], out: NDArray[np.int16], counts: Rows
) -> None:
    theirs, own, distances, seen = pointers(bits), pointers(query), pointers(out), pointers(counts)
    for row in range(len(out)):
        distance = 0
        for word in range(_WORDS):
            distance += _ones(theirs[row * _WORDS + word] ^ own[word])
        distances[row] = distance
        seen[distance] += 1

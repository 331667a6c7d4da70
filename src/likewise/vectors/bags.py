"""Kernels for texts that are already cut into words: look each one up, and sum the vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import kernel
from likewise.native.memory import pointers
from likewise.native.threads import in_blocks
from likewise.native.vectors import LANES
from likewise.vectors.keys import SLACK, Keys, find
from likewise.vectors.sums import sum_rows

_BLOCK_TEXTS = 512


class _Bags(NamedTuple):
    """Text `i` has the terms from `ends[i]` to `ends[i + 1]`."""

    addresses: NDArray[np.int64]
    factors: NDArray[np.float32]
    ends: NDArray[np.int64]


def look_up(keys: Keys, line: str, length: int = 1) -> NDArray[np.int64]:
    """The row, or ABSENT, of every run of `length` words in a line with a space after each word."""
    data = np.frombuffer(line.encode() + bytes(SLACK), np.uint8)
    starts = np.concatenate([[0], np.flatnonzero(data == ord(" ")) + 1])
    rows = np.empty(max(len(starts) - length, 0), np.int64)
    _find_runs(keys, data, starts, length, rows)
    return rows


class Summer:
    """Sums rows of a table of any width, which it does not copy."""

    def __init__(self, vectors: NDArray[np.float32]) -> None:
        self._vectors = np.ascontiguousarray(vectors)
        count, self._dimensions = vectors.shape
        # The kernel reads whole lanes, so it runs on into the next rows; those columns of the sum
        # are dropped. The last rows, where it would run off the table, are read from a copy.
        self._width = -(-self._dimensions // LANES) * LANES
        self._first_copied = max(count - LANES, 0)
        self._copied = np.pad(vectors[self._first_copied :].ravel(), (0, LANES))

    def __call__(
        self, rows: NDArray[np.int64], factors: NDArray[np.float32], ends: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """Row i is the sum of factors[j] * vectors[rows[j]], for ends[i] <= j < ends[i + 1]."""
        stride, copied = 4 * self._dimensions, rows - self._first_copied
        addresses = np.where(
            copied < 0,
            self._vectors.ctypes.data + stride * rows,
            self._copied.ctypes.data + stride * copied,
        )
        bags, sums = _Bags(addresses, factors, ends), np.empty((len(ends) - 1, self._width), "f4")
        in_blocks(
            lambda start, stop: _sum_bags(bags, start, stop, self._width, sums.ravel()),
            len(sums),
            _BLOCK_TEXTS,
        )
        return sums[:, : self._dimensions]


@kernel
def _find_runs(
    keys: Keys,
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    length: int,
    rows: NDArray[np.int64],
) -> None:
    table, text = pointers(keys), pointers(data)
    for word in range(len(rows)):
        rows[word] = find(table, text, starts[word], starts[word + length] - starts[word] - 1)


@kernel
def _sum_bags(bags: _Bags, start: int, stop: int, width: int, sums: NDArray[np.float32]) -> None:
    (addresses, factors, ends), out = pointers(bags), pointers(sums)
    for text in range(start, stop):
        sum_rows(out, addresses, factors, ends[text], ends[text + 1], 4, width, out, text * width)

"""The weighted sum of a text's word vectors: the step that every recipe and model shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.native.vectors import LANES, add_scaled, lane_sum, load, load_at, store, zeros


@inline
def sum_rows(
    table: NDArray[Any],
    rows: NDArray[np.int64],
    factors: NDArray[np.float32],
    first: int,
    last: int,
    item_bytes: int,
    width: int,
    out: NDArray[np.float32],
    at: int,
) -> np.float32:
    """out[at : at + width] = sum of factors[i] * row i, for first <= i < last.

    `rows` holds addresses of vectors that have the type of `table`, whose items take `item_bytes`
    each. `width` is a multiple of LANES. Returns the square of the sum's length.
    """
    squares = zeros()
    for column in range(0, width, LANES):
        total = zeros()
        for word in range(first, last):
            total = add_scaled(
                total, load_at(table, rows[word] + column * item_bytes), factors[word]
            )
        store(out, at + column, total)
        squares = add_scaled(squares, total, total)
    return lane_sum(squares)


@inline
def write_unit(
    vector: NDArray[np.float32], square: np.float32, width: int, out: NDArray[Any], at: int
) -> None:
    """out[at : at + width] = vector / sqrt(square), or zeros if it has no length."""
    factor = np.float32(1) / np.sqrt(square) if square > 0 else np.float32(0)
    for column in range(0, width, LANES):
        store(out, at + column, add_scaled(zeros(), load(vector, column), factor))

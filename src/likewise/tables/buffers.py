"""Between NumPy and Arrow, by buffer.

`pa.array`, `pa.scalar` and `to_numpy` import pandas wherever it is installed, which takes as long
as scoring several hundred thousand pairs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

TEXT = pa.large_string()


def from_numbers(values: NDArray[Any], missing: NDArray[np.bool_] | None = None) -> pa.Array:
    """A NumPy array as an Arrow one, with nulls where `missing` says."""
    buffers = [_validity(missing), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def from_bytes(data: Any, offsets: NDArray[Any], missing: Any = None) -> pa.Array:
    """An Arrow array of the texts in a buffer.

    Text `i` is `data[offsets[i] : offsets[i + 1]]`.
    """
    bounds = pa.py_buffer(np.ascontiguousarray(offsets, np.int64))
    buffers = [_validity(missing), bounds, pa.py_buffer(data)]
    return pa.Array.from_buffers(TEXT, len(offsets) - 1, buffers)


def text_scalar(text: str) -> pa.Scalar:
    """A text as an argument for Arrow's functions."""
    encoded = text.encode()
    return from_bytes(encoded, np.array([0, len(encoded)]))[0]


def to_floats(array: pa.Array) -> NDArray[np.float64]:
    """The values of a float64 array; those under its nulls mean nothing."""
    return np.frombuffer(array.buffers()[1], np.float64, len(array), 8 * array.offset)


def to_bytes(array: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The inverse of `from_bytes`."""
    if not len(array):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
    return np.frombuffer(data or b"", np.uint8), bounds


def in_one_piece(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column as one array, copied only if it has several chunks."""
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def text_schema(names: Sequence[str]) -> pa.Schema:
    """The schema of a table whose cells are all texts."""
    return pa.schema([pa.field(name, TEXT) for name in names])


def _validity(missing: NDArray[np.bool_] | None) -> pa.Buffer | None:
    if missing is None or not missing.any():
        return None
    return pa.py_buffer(np.packbits(~missing, bitorder="little"))

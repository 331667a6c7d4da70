"""The cells and phrases that several jobs write. Rows are numbered from 1."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.scoring.model import Model, annotate
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

# What shows as one symbol: a flag, or a character with its accents, skin tone and joined emoji.
_PART = ".[\u0300-\u036f\u20e3\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_SYMBOL = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|{_PART}(?:\u200d{_PART})*")


def row_numbers(positions: Rows) -> NDArray[Any]:
    return np.ma.masked_equal(positions + 1, NONE + 1)


def conflict_words(
    model: Model,
    lefts: Sequence[Column],
    rights: Sequence[Column],
    partners: Rows,
    has_conflict: NDArray[np.bool_],
) -> Column:
    """The conflicts of each left row with `partners[row]`, in all columns; null where none."""
    rows = np.flatnonzero(has_conflict)
    if not len(rows):
        return pa.nulls(len(partners), pa.large_string())
    columns = [
        annotate(model, left.take(rows), right.take(partners[rows])).conflicts.to_pylist()
        for left, right in zip(lefts, rights, strict=True)
    ]
    cells = np.full(len(partners), None)
    cells[rows] = ["; ".join(filter(None, row)) for row in zip(*columns, strict=True)]
    return pa.array(cells, pa.large_string())


def id_column(ids: Sequence[Any]) -> pa.Array:
    """Of numbers if all are, and else of texts."""
    if any(isinstance(id, str) for id in ids):
        return pa.array([None if id is None else str(id) for id in ids], pa.large_string())
    return pa.array(ids, pa.int64())


def counted(count: int, one: str, several: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def other_thresholds(count_at: Callable[[float], int], min_score: float, lowest: float) -> str:
    """Up to five round thresholds near the chosen one."""
    steps = np.arange(0, 5.01, 0.25 if min_score > 4 else 0.5)
    near = steps[(steps >= lowest) & (steps <= min_score + 1) & (steps != min_score)][-5:]
    return "; ".join(f"{count_at(step):,} at {step:g}" for step in near.tolist())


def shortened(text: str, most: int) -> str:
    """On one line, with dots for what is past `most` characters. No emoji or letter is split."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    cut = max(x.start() for x in _SYMBOL.finditer(line[: 2 * most]) if x.start() <= most)
    return f"{line[:cut].rstrip()}..."

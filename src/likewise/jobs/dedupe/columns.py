"""The new columns that `dedupe` writes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.jobs.dedupe.marked import Marked
from likewise.running.wording import conflict_words, row_numbers
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import Rows


class Marks(NamedTuple):
    """What dedupe found for some rows."""

    duplicate_of: Rows
    review_with: Rows
    partners: Rows
    grounds: NDArray[np.uint8]
    scores: NDArray[np.float32]
    has_conflict: NDArray[np.bool_]
    group: Rows
    group_size: Rows

    @classmethod
    def of(cls, found: Marked, rows: slice = slice(None)) -> "Marks":
        arrays = {name: getattr(found, name) for name in cls._fields if name != "has_conflict"}
        arrays["has_conflict"] = found.settled.conflicts != 0
        return cls(**{name: array[rows] for name, array in arrays.items()})


def pair_columns(
    model: Model, marks: Marks, own: Sequence[Column], others: Sequence[Column], partners: Rows
) -> list[tuple[str, Any]]:
    """`own` are the rows' texts. The row that each is compared with is `partners` of `others`."""
    return [
        ("duplicate_of", row_numbers(marks.duplicate_of)),
        ("score", marks.scores),
        ("conflicts", conflict_words(model, own, others, partners, marks.has_conflict)),
        ("review_with", row_numbers(marks.review_with)),
    ]


def group_columns(marks: Marks, reasons: NDArray[np.object_]) -> list[tuple[str, Any]]:
    return [
        ("reason", pa.array(reasons, pa.large_string(), mask=reasons == "")),
        ("group", marks.group + 1),
        ("group_size", marks.group_size),
    ]

"""The new columns that `dedupe` writes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.running.wording import conflict_words, row_numbers
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import Rows


class Marks(NamedTuple):
    """What dedupe found for some rows."""

    duplicate_of: Rows
    review_with: Rows
    scores: NDArray[np.float32]
    has_conflict: NDArray[np.bool_]


def marked_columns(
    model: Model, marks: Marks, own: Sequence[Column], others: Sequence[Column], partners: Rows
) -> list[tuple[str, Any]]:
    """`own` are the rows' texts. The row that each is compared with is `partners` of `others`."""
    return [
        ("duplicate_of", row_numbers(marks.duplicate_of)),
        ("score", marks.scores),
        ("conflicts", conflict_words(model, own, others, partners, marks.has_conflict)),
        ("review_with", row_numbers(marks.review_with)),
    ]

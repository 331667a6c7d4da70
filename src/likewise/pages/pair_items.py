"""What the pages that show pairs of rows share."""

from collections.abc import Sequence

import numpy as np

from likewise.pages.work_page import Item
from likewise.scoring.marking import stretches
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import Rows

EXPLAINED = 2_000  # The first pairs get the model's own marks.


def row_text(columns: Sequence[Column], row: int) -> str:
    return "\n".join(column[row].as_py() for column in columns)


def explained(model: Model, item: Item) -> Item:
    left, right, *rest = item.sides
    found = model.scorer.explain(left.text, right.text)[0]
    if not (found.alignment or found.unmatched_left or found.unmatched_right):
        return item
    marked = (
        left._replace(stretches=stretches(found, "left")),
        right._replace(stretches=stretches(found, "right")),
    )
    return item._replace(
        sides=[*marked, *rest], note="; ".join(map(str, found.conflicts)) or item.note
    )


def first_then_rest(chosen: Rows, rest: Rows) -> list[int]:
    return [*chosen.tolist(), *rest[~np.isin(rest, chosen)].tolist()]

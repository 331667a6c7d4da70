"""What the pages that show pairs of rows share."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from likewise.pages.work_page import Item
from likewise.scoring.marking import stretches
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import Rows

# The first pairs get the model's own marks, unless they are long. The page marks the others.
_MOST_EXPLAINED, _LONGEST_EXPLAINED = 2_000, 2_000


def row_text(columns: Sequence[Column], row: int) -> str:
    return "\n".join(column[row].as_py() for column in columns)


def with_marks(model: Model, items: Iterable[Item]) -> Iterator[Item]:
    for place, item in enumerate(items):
        is_short = all(len(side.text) <= _LONGEST_EXPLAINED for side in item.sides[:2])
        is_explained = place < _MOST_EXPLAINED and len(item.sides) > 1 and is_short
        yield _explained(model, item) if is_explained else item


def _explained(model: Model, item: Item) -> Item:
    left, right, *rest = item.sides
    found = model.scorer.explain(left.text, right.text)[0]
    if not (found.alignment or found.unmatched_left or found.unmatched_right):
        return item
    marked = (
        left._replace(stretches=stretches(found, "left")),
        right._replace(stretches=stretches(found, "right")),
    )
    return item._replace(
        sides=[*marked, *rest], note=item.note or "; ".join(map(str, found.conflicts))
    )


def first_then_rest(chosen: Rows, rest: Rows) -> list[int]:
    return [*chosen.tolist(), *rest[~np.isin(rest, chosen)].tolist()]

"""What the pages that show pairs of rows share."""

from collections.abc import Iterator, Sequence

import numpy as np

from likewise.collection import thresholds
from likewise.collection.candidates.nearest import NONE, Rows
from likewise.collection.decisions import Decision
from likewise.collection.pairs import best_of_each
from likewise.jobs.dedupe.job import Duplicates, doubtful_rows
from likewise.jobs.match.job import Matches
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, in_turns, slider, work_page
from likewise.scoring.marking import stretches
from likewise.scoring.model import Model
from likewise.scoring.results import kind_names
from likewise.text.columns import Column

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



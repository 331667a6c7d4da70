"""The columns that `likewise score` adds to a table."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from likewise.scoring.model import Model, judge
from likewise.tables.buffers import TEXT

_MOST_CHARACTERS = 2_000  # Of an explaining cell: to be read, and to fit in a workbook.


def score_columns(
    model: Model, lefts: pa.Array, rights: pa.Array, explain: bool = False
) -> tuple[dict[str, Any], int]:
    """The columns, for `add_columns`, and the number of pairs with a blank text."""
    verdicts = judge(model, lefts, rights)
    columns: dict[str, Any] = {"score": verdicts.scores}
    if explain:
        conflicts, unmatched_left, unmatched_right = [], [], []
        for found in map(model.explain, lefts.to_pylist(), rights.to_pylist()):
            conflicts.append(_listed(map(str, found.conflicts), "; "))
            unmatched_left.append(_listed((span.text for span in found.unmatched_left), " "))
            unmatched_right.append(_listed((span.text for span in found.unmatched_right), " "))
        columns["conflicts"] = pa.array(conflicts, TEXT)
        columns["unmatched_left"] = pa.array(unmatched_left, TEXT)
        columns["unmatched_right"] = pa.array(unmatched_right, TEXT)
    return columns, int(verdicts.blank.sum())


def _listed(items: Iterable[str], between: str) -> str:
    """On one line, and never in a form that a spreadsheet would take for a formula."""
    text = " ".join(between.join(items).split())
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[:_MOST_CHARACTERS]}... ({len(text) - _MOST_CHARACTERS:,} more characters)"
    return f"'{text}" if text.startswith((*"=+-@",)) else text

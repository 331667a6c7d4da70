"""The columns that `likewise score` adds to a table."""

from typing import Any, NamedTuple

import pyarrow as pa

from likewise.scoring.model import Model, annotate, judge
from likewise.tables.buffers import TEXT

_NAMES = ("conflicts", "unmatched_left", "unmatched_right")
_MOST_CHARACTERS = 2_000  # Of an explaining cell: to be read, and to fit in a workbook.


class Plan(NamedTuple):
    """What is done with each block of a table."""

    sides: tuple[int, int]  # The positions of the two text columns.
    keeps_table: bool  # Or else the new columns are written alone.
    explain: bool


def score_columns(
    model: Model, lefts: pa.Array, rights: pa.Array, explain: bool = False
) -> tuple[dict[str, Any], int]:
    """The columns, for `add_columns`, and the number of pairs with a blank text."""
    if not explain:
        verdicts = judge(model, lefts, rights)
        return {"score": verdicts.scores}, int(verdicts.blank.sum())
    verdicts, *cells = annotate(model, lefts, rights)
    columns = dict(zip(_NAMES, map(_tidied, cells), strict=True))
    return {"score": verdicts.scores, **columns}, int(verdicts.blank.sum())


def _tidied(cells: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    is_odd = pc.match_substring_regex(cells, r"^[-=+@ ]|  | $|[^ -~]")
    is_odd = pc.or_(is_odd, pc.greater(pc.binary_length(cells), _MOST_CHARACTERS))
    mended = pa.array(map(_cell, cells.filter(is_odd).to_pylist()), TEXT)
    return pc.replace_with_mask(cells, is_odd, mended) if len(mended) else cells


def _cell(text: str) -> str:
    """On one line, and never in a form that a spreadsheet would take for a formula."""
    text = " ".join(text.split())
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[:_MOST_CHARACTERS]}... ({len(text) - _MOST_CHARACTERS:,} more characters)"
    return f"'{text}" if text.startswith((*"=+-@",)) else text

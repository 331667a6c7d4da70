"""An explained pair's texts, cut into stretches that a terminal or a page can colour."""

from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from likewise.scoring.explanation import Explanation

Mark = Literal["plain", "similar", "unmatched", "conflict"]
Side = Literal["left", "right"]

_STYLES = {
    "similar": "background:#dcebff;color:#1d2430",
    "unmatched": "background:#ffe9b3;color:#1d2430",
    "conflict": "background:#ffd2cf;color:#8c1d18;font-weight:600",
}


def stretches(explanation: "Explanation", side: Side) -> list[tuple[str, Mark]]:
    """The whole of one text, in order. A conflict's mark wins over the others."""
    text: str = getattr(explanation, side)
    spans = {
        "similar": [getattr(x, side) for x in explanation.alignment if x.relation != "same"],
        "unmatched": getattr(explanation, f"unmatched_{side}"),
        "conflict": [getattr(conflict, side) for conflict in explanation.conflicts],
    }
    marks: list[Mark] = ["plain"] * len(text)
    for mark in ("similar", "unmatched", "conflict"):
        for span in spans[mark]:
            marks[span.start : span.end] = [mark] * (span.end - span.start)
    runs = groupby(zip(text, marks, strict=True), key=lambda marked: marked[1])
    return [("".join(character for character, _ in run), mark) for mark, run in runs]


def marked_html(explanation: "Explanation", side: Side) -> str:
    """One text as escaped HTML that needs no style sheet."""
    return "".join(
        escape(text)
        if mark == "plain"
        else f'<mark title="{mark}" style="{_STYLES[mark]}">{escape(text)}</mark>'
        for text, mark in stretches(explanation, side)
    )

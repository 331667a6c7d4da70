"""An explanation as marked stretches of text, which a terminal or a page can colour."""

import re
from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby
from typing import Literal

from likewise.scoring.reasons import Reasons, Span

Mark = Literal["plain", "similar", "unmatched", "conflict"]
Side = Literal["left", "right"]
Stretch = tuple[str, Mark]
Row = tuple[str, list[Stretch]]  # A label, and what stands beside it.

_STYLES = {
    "similar": "background:#dcebff;color:#1d2430",
    "unmatched": "background:#ffe9b3;color:#1d2430",
    "conflict": "background:#ffd2cf;color:#8c1d18;font-weight:600",
}
# What would move a terminal's cursor, start an escape sequence or turn the line around.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def stretches(explanation: Reasons, side: Side) -> list[Stretch]:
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


def layout(explanation: Reasons) -> list[Row]:
    """All that an explanation says, row by row."""
    rows: list[Row] = [
        ("score", [(f"{_shown_score(explanation)} of 5: {explanation.meaning}", "plain")]),
        ("first", stretches(explanation, "left")),
        ("second", stretches(explanation, "right")),
    ]
    words: list[Row] = [("conflict", [(str(x), "conflict")]) for x in explanation.conflicts]
    if shared := [link.left for link in explanation.alignment if link.relation == "same"]:
        words.append(("in both", _listed(shared, "plain")))
    for link in explanation.alignment:
        if link.relation != "same":
            pair: Stretch = (f"{link.left.text} ~ {link.right.text}", "similar")
            words.append(
                ("linked", [pair, (f" ({link.relation}, {link.similarity:.2f})", "plain")])
            )
    if explanation.unmatched_left:
        words.append(("first only", _listed(explanation.unmatched_left, "unmatched")))
    if explanation.unmatched_right:
        words.append(("second only", _listed(explanation.unmatched_right, "unmatched")))
    if (added := explanation.transformer) is not None:
        alone = f"{added:+.2f} to the words' {explanation.score - added:.2f}"
        words.append(
            ("transformer", [(f"{alone}, at a cosine of {explanation.cosine:.2f}", "plain")])
        )
    return rows + (words or [("cosine", [(f"{explanation.cosine:.3f}", "plain")])])


def _shown_score(explanation: Reasons) -> str:
    # Rounding must not lift a conflict to 4.
    return f"{min(explanation.score, 3.99 if explanation.conflicts else 5):.2f}"


def _listed(spans: Sequence[Span], mark: Mark) -> list[Stretch]:
    parts: list[Stretch] = []
    for span in spans:
        parts += [(", ", "plain"), (span.text, mark)]
    return parts[1:]


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def as_text(rows: list[Row], paint: Callable[[str, Mark], str] = lambda text, _: text) -> str:
    width = max(len(label) for label, _ in rows)
    return "\n".join(
        f"{label:{width}}  {''.join(paint(printable(text), mark) for text, mark in parts)}".rstrip()
        for label, parts in rows
    )


def as_html(rows: list[Row]) -> str:
    """A table that needs no style sheet."""
    cells = (
        f'<tr><th style="text-align:left;white-space:nowrap">{escape(label)}</th>'
        f'<td dir="auto" style="text-align:left">{_html(parts)}</td></tr>'
        for label, parts in rows
    )
    # The classes keep a notebook from typesetting the text between two dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(cells)}</table>'


def _html(parts: list[Stretch]) -> str:
    return "".join(
        escape(text)
        if mark == "plain"
        else f'<mark title="{mark}" style="{_STYLES[mark]}">{escape(text)}</mark>'
        for text, mark in parts
    )

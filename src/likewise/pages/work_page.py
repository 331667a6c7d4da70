"""A page to work in: the rows that matter, a threshold to try, and decisions to make.

This lays out the data, and templates/*.js do the rest. docs/internals/pages.md describes both.
"""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.decisions import DECISIONS_VERSION
from likewise.pages.rendering import render
from likewise.pages.run import Run
from likewise.pages.slider import Slider, slider
from likewise.scoring.marking import Stretch

__all__ = ["Evidence", "Item", "Side", "in_turns", "slider", "work_page"]

MOST_ROWS, MOST_CHARACTERS = 100_000, 20_000_000
_MARKS = {"unmatched": "not shared", "similar": "similar", "conflict": "in conflict"}


class Side(NamedTuple):
    """A row of a table. Decisions name it by its `text`."""

    caption: str
    row: int  # Its position.
    text: str
    score: float | None = None
    stretches: list[Stretch] | None = None  # Without them, the page marks the unshared words.
    detail: str = ""  # Stands under the text, as a candidate's answer does.
    pool: int = 0  # A row can only be paired with the choices of its own pool.


class Evidence(NamedTuple):
    """One column of two records, and what it says of their being one thing."""

    column: str
    left: str
    right: str
    weight: float  # For if positive, against if negative.
    remark: str = ""  # Such as "a rare value".


class Item(NamedTuple):
    """A row, then those that it is compared with. Past the third, these are folded away."""

    sides: list[Side]
    value: float | None
    tags: list[str]
    flips: list[int] | None = None  # The slider's steps at which it starts or stops passing.
    note: str = ""
    place: tuple[float, float] | None = None  # On the map.
    listed: list[int] | None = None  # The steps at which it comes and goes; see `Slider.views`.
    evidence: Sequence[Evidence] = ()  # Shown in place of the two sides' texts.
    group: int | None = None  # The position of the row that leads its group, where it passes.
    is_fixed: bool = False  # No decision can change it, so the page offers none.
    tags_by_step: Mapping[str, list[int]] = {}  # Tags that come and go, with their flips.


def work_page(
    run: Run,
    words: dict[str, Any],
    items: Iterable[Item],
    total: int,
    thresholds: Slider | None = None,
    *,
    choices: Sequence[Side] = (),
    **more: Any,
) -> str:
    """One self-contained HTML page.

    Args:
        run: How the result came to be. The page makes the next command from it.
        words: The wording: `title`, `summary`, `signature` and `value`. With a slider, also
            `counted`, `passed`, `failed`, `axis`, `unit` and `caption`. With decisions on pairs,
            the `question`. Optionally `marks`, the meaning of each mark, and `kinds`, of each tag.
        items: The most useful first.
        total: How many items there are. The page may not hold all.
        thresholds: From `slider`.
        choices: All rows that an item's first may be paired with. It then has one yes at most.
        more: For pairs, the run's `decisions`, and how many of the first items are the `queue`.
            For labels, the `groups` with their sizes, the `labels` and the `corrections`.
    """
    texts = _Texts()
    offered = [texts.side(side) for side in texts.while_they_fit(choices, MOST_CHARACTERS // 2)]
    rows = [texts.item(item) for item in texts.while_they_fit(items, MOST_CHARACTERS)]
    words = {"marks": _MARKS, "kinds": {}} | words
    tried = [thresholds.scale.option] if thresholds else []
    data = {
        "words": words,
        "texts": list(texts.numbers),
        "items": rows,
        "choices": offered,
        "slider": thresholds.for_page() if thresholds else None,
        "command": run.command(*tried),
        "undecidedCommand": run.command(*tried, "--decisions"),
        "isWindows": run.is_windows,
        "version": DECISIONS_VERSION,
        **more,
    }
    # Only "<" could end the script that holds this.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return render(
        "work.html",
        run,
        words=words,
        data=packed,
        key=f"{zlib.crc32(packed.encode(errors='replace')):08x}",
        shown=len(rows),
        total=total,
        choices_left_out=len(offered) < len(choices),
        below=thresholds.below if thresholds else 0,
    )


class _Texts:
    """Numbers the page's texts, so that each is stored once. data.js unpacks what this packs."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._characters = 0

    def while_they_fit(self, entries: Iterable[Any], most_characters: int) -> Iterable[Any]:
        for entry in islice(entries, MOST_ROWS):
            if self._characters > most_characters:
                return
            yield entry

    def number(self, text: str) -> int:
        if text not in self.numbers:
            self._characters += len(text)
        return self.numbers.setdefault(text, len(self.numbers))

    def side(self, side: Side) -> list[Any]:
        if side.stretches:
            self._characters += len(side.text)
        caption, text, detail = map(self.number, (side.caption, side.text, side.detail))
        return [caption, side.row + 1, text, _cut(side.score), side.stretches, detail, side.pool]

    def item(self, item: Item) -> list[Any]:
        evidence = [
            [*map(self.number, (x.column, x.left, x.right, x.remark)), round(float(x.weight), 1)]
            for x in item.evidence
        ]
        return [
            [self.side(side) for side in item.sides],
            _cut(item.value),
            [self.number(tag) for tag in item.tags],
            item.flips,
            self.number(item.note),
            item.place,
            item.listed,
            evidence,
            None if item.group is None else item.group + 1,
            int(item.is_fixed),
            [[self.number(tag), flips] for tag, flips in item.tags_by_step.items() if flips],
        ]


def _cut(value: float | None) -> float | None:
    """Rounding up could show a score as the threshold that it misses."""
    return None if value is None or value != value else int(value * 100 + 1e-4) / 100


def in_turns(*lists: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int64]:
    """The first of each, then the second of each, and so on."""
    turns = np.concatenate([np.arange(len(each)) for each in lists])
    return np.concatenate(lists).astype(np.int64)[np.argsort(turns, kind="stable")]

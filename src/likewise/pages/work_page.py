"""A page to work in: all rows that matter, with search, filters, a chart, and perhaps a review.

This lays out the data, and templates/*.js do the rest.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.pages.rendering import render
from likewise.pages.run import Run
from likewise.scoring.marking import Stretch

DECISIONS_VERSION = 1
MOST_ROWS, MOST_CHARACTERS = 100_000, 20_000_000
_STEPS_PER_POINT, _BARS_PER_POINT = 20, 10


class Side(NamedTuple):
    caption: str
    row: int  # Its position.
    text: str
    score: float | None = None
    stretches: list[Stretch] | None = None  # Without them, the page marks the unshared words.


class Item(NamedTuple):
    """A row, and those that it is compared with."""

    sides: list[Side]
    value: float | None
    tags: list[str]
    flips: list[int] | None = None  # The slider's steps at which it starts or stops passing.
    note: str = ""
    place: tuple[float, float] | None = None  # On the map.


class Slider(NamedTuple):
    """What each threshold does. These counts are of all rows, even if the page lacks some."""

    steps: list[float]
    chosen: int
    bars: list[float]  # Where each begins.
    passing: list[list[int]]  # For each step, the rows of each bar that pass.
    totals: list[int]
    flips: Callable[[int], list[int]]


def slider(
    values: NDArray[np.floating],
    passes: Callable[[float], NDArray[np.bool_]],
    chosen: float,
    lowest: float,
) -> Slider:
    """`values` are NaN for rows that no bar holds. A step that would change nothing is left out."""
    first = max(int(np.ceil(lowest * _STEPS_PER_POINT - 1e-6)), 0)
    tried = sorted(
        {chosen, *(np.arange(first, 5 * _STEPS_PER_POINT + 1) / _STEPS_PER_POINT).tolist()}
    )
    steps: list[float] = []
    outcomes: list[NDArray[np.bool_]] = []
    for step in tried:
        outcome = passes(step)
        if steps and (outcome == outcomes[-1]).all():
            steps[-1] = step if step == chosen else steps[-1]
        else:
            steps.append(step)
            outcomes.append(outcome)
    has_bar = ~np.isnan(values)
    bars = np.floor(np.nan_to_num(values) * _BARS_PER_POINT + 1e-4).astype(int)
    start = max(int(lowest * _BARS_PER_POINT), 0)
    bars, count = np.maximum(bars - start, 0), 5 * _BARS_PER_POINT + 1 - start
    changes = np.diff(outcomes, axis=0, prepend=False).T
    return Slider(
        steps,
        steps.index(chosen),
        ((start + np.arange(count)) / _BARS_PER_POINT).tolist(),
        [np.bincount(bars[has_bar & each], minlength=count).tolist() for each in outcomes],
        np.bincount(bars[has_bar], minlength=count).tolist(),
        lambda row: changes[row].nonzero()[0].tolist(),
    )


def work_page(
    run: Run,
    words: dict[str, Any],
    items: Iterable[Item],
    total: int,
    thresholds: Slider | None = None,
    **more: Any,
) -> str:
    """`words` are the page's wording. Of the `total` of `items`, the most useful come first."""
    numbers: dict[str, int] = {}
    rows, size = [], 0

    def number(text: str) -> int:
        nonlocal size
        size += len(text) * (text not in numbers)
        return numbers.setdefault(text, len(numbers))

    for sides, value, tags, flips, note, place in islice(items, MOST_ROWS):
        if size > MOST_CHARACTERS:
            break
        size += sum(len(side.text) for side in sides if side.stretches)
        shown = [
            [
                number(side.caption),
                side.row + 1,
                number(side.text),
                _cut(side.score),
                side.stretches,
            ]
            for side in sides
        ]
        rows.append([shown, _cut(value), list(map(number, tags)), flips, number(note), place])
    data: dict[str, Any] = {"words": words, "texts": list(numbers), "items": rows, **more}
    data["slider"] = thresholds._asdict() | {"flips": None} if thresholds else None
    data["version"] = DECISIONS_VERSION
    # Only "<" could end the script that holds this.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    key = f"{zlib.crc32(packed.encode(errors='replace')):08x}"
    return render("work.html", run, words=words, data=packed, key=key, shown=len(rows), total=total)


def _cut(value: float | None) -> float | None:
    """Rounding up could show a score as the threshold that it misses."""
    return None if value is None or value != value else int(value * 100 + 1e-4) / 100


def in_turns(*lists: Sequence[int] | NDArray[np.integer]) -> NDArray[np.int64]:
    """The first of each, then the second of each, and so on."""
    turns = np.concatenate([np.arange(len(each)) for each in lists])
    return np.concatenate(lists).astype(np.int64)[np.argsort(turns, kind="stable")]

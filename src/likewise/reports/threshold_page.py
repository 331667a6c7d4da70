"""A page for choosing a threshold: a histogram, a slider, a sample of pairs, the largest groups.

Its size does not grow with the input. Counts are of all rows; only the texts are a sample.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.reports.pages import render
from likewise.scoring.marking import Stretch, stretches
from likewise.scoring.model import Model
from likewise.tasks.candidates.nearest import NONE, Rows
from likewise.text.columns import Column

_STEPS_PER_POINT = 20
_SAMPLED_PAIRS = 500
_SHOWN_PAIRS = 30
_GROUPS = 15
_GROUP_EXAMPLES = 4
_SHOWN_CHARACTERS = 400


class Wording(NamedTuple):
    title: str
    summary: str
    counted: str  # Follows the slider's count.
    histogram: str
    left: str
    right: str
    passed: str
    failed: str
    leader: str
    members: str
    measure: str = "Score"  # What the threshold is applied to.


class Compared(NamedTuple):
    """Pairs of rows, each of which has one text column or more."""

    left_texts: Sequence[Column]
    right_texts: Sequence[Column]
    lefts: Rows
    rights: Rows  # In `right_texts`.
    right_rows: Rows  # In the user's file.
    scores: NDArray[np.float32]
    highest: NDArray[np.float32]  # The highest threshold that each pair passes.


class Group(NamedTuple):
    row: int
    text: str
    size: int
    examples: list[tuple[int, str]]


def largest_groups(
    leaders: Rows, places: Rows, leader_texts: Sequence[Column], texts: Sequence[Column]
) -> list[Group]:
    """Row `i` belongs to the row `leaders[i]`, whose text is at `places[i]`, or to NONE."""
    rows, sizes = np.unique(leaders[leaders != NONE], return_counts=True)
    groups = []
    for leader in rows[np.argsort(-sizes, kind="stable")[:_GROUPS]].tolist():
        members = np.flatnonzero(leaders == leader)
        examples: dict[str, int] = {}
        for member in members[:100].tolist():
            examples.setdefault(_text(texts, member), member + 1)
        shown = [(row, text) for text, row in examples.items()][:_GROUP_EXAMPLES]
        groups.append(
            Group(leader + 1, _text(leader_texts, places[members[0]]), len(members), shown)
        )
    return groups


def _text(columns: Sequence[Column], row: int) -> str:
    return " | ".join(_shortened(column[row].as_py(), _SHOWN_CHARACTERS) for column in columns)


def _shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    start, end = text[: most // 2].rsplit(" ", 1)[0], text[-most // 2 :].split(" ", 1)[-1]
    return f"{start} […] {end}"


def threshold_page(
    wording: Wording,
    model: Model,
    compared: Compared,
    groups: list[Group],
    count_at: Callable[[float], int],
    min_score: float,
    lowest: float,
    conflicting: Compared | None = None,
) -> str:
    """`conflicting` are pairs that no threshold passes."""
    first = max(int(np.ceil(lowest * _STEPS_PER_POINT - 1e-6)), 0)
    edges = np.arange(first, 5 * _STEPS_PER_POINT + 1) / _STEPS_PER_POINT
    steps = sorted({min_score, *edges.tolist()})
    in_range = np.flatnonzero(compared.scores >= edges[0])
    return render(
        "threshold.html",
        wording=wording,
        signature=model.signature,
        min_score=min_score,
        counts=[(step, count_at(step)) for step in steps],
        edges=edges.tolist(),
        bars=np.histogram(compared.scores[in_range], edges.astype(np.float32))[0].tolist(),
        pairs=[_pair(model, compared, at) for at in _sample(compared.scores, in_range).tolist()],
        pair_count=len(in_range),
        shown=_SHOWN_PAIRS,
        groups=groups,
        conflicting=_some_pairs(model, conflicting) if conflicting else [],
        conflict_count=len(conflicting.lefts) if conflicting else 0,
    )


def _sample(scores: NDArray[np.float32], among: Rows) -> Rows:
    """About as many pairs for each step of the slider, at random; the highest score first."""
    among = np.random.default_rng(0).permutation(among)
    steps = (scores[among] * _STEPS_PER_POINT).astype(np.int64)
    order = np.argsort(steps, kind="stable")
    turns = np.arange(len(order)) - steps[order].searchsorted(steps[order])
    chosen = np.sort(among[order[np.argsort(turns, kind="stable")[:_SAMPLED_PAIRS]]])
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def _some_pairs(model: Model, compared: Compared) -> list[dict[str, Any]]:
    chosen = np.random.default_rng(0).permutation(len(compared.lefts))[:_GROUPS]
    return [_pair(model, compared, at) for at in sorted(chosen.tolist())]


def _pair(model: Model, compared: Compared, at: int) -> dict[str, Any]:
    left, right = int(compared.lefts[at]), int(compared.rights[at])
    explained = [
        model.explain(lefts[left].as_py(), rights[right].as_py())
        for lefts, rights in zip(compared.left_texts, compared.right_texts, strict=True)
    ]
    conflicts = [str(conflict) for one in explained for conflict in one.conflicts]
    return {
        "left_row": left + 1,
        "right_row": int(compared.right_rows[at]) + 1,
        "lefts": [_fitted(stretches(one, "left")) for one in explained],
        "rights": [_fitted(stretches(one, "right")) for one in explained],
        "score": float(compared.scores[at]),
        "highest": float(compared.highest[at]),
        "conflicts": _shortened("; ".join(conflicts), _SHOWN_CHARACTERS),
    }


def _fitted(parts: list[Stretch]) -> list[Stretch]:
    """A long text loses the middles of its unmarked stretches, and then its end."""
    if sum(len(text) for text, _ in parts) <= _SHOWN_CHARACTERS:
        return parts
    kept: list[Stretch] = []
    room = _SHOWN_CHARACTERS
    for text, mark in parts:
        if room <= 0:
            return [*kept, (" […]", "plain")]
        kept.append((_shortened(text, _SHOWN_CHARACTERS // 4), mark))
        room -= len(kept[-1][0])
    return kept

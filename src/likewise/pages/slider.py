"""What each threshold would do to each row, for a page's slider and its chart."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_ROUNDING = 1e-4  # A float32 such as 4.3 lies just below the bar that it begins.


class Scale(NamedTuple):
    """What a threshold is measured in. It runs from 0 to `top`."""

    option: str  # The command's option that sets it.
    top: int
    steps_per_point: int
    bars_per_point: int


SCORE = Scale("--min-score", top=5, steps_per_point=20, bars_per_point=10)
CONFIDENCE = Scale("--min-confidence", top=1, steps_per_point=20, bars_per_point=20)


class View(NamedTuple):
    """One way in which a row is shown. Each list has the steps at which it starts or stops."""

    partner: int
    threshold: float  # One at which the row has this partner: the run's own, if possible.
    flips: list[int]  # Passing, with this partner.
    listed: list[int]  # Having this partner.


@dataclass(frozen=True, slots=True)
class Slider:
    """The counts are of all rows, even if the page lacks some."""

    scale: Scale
    steps: list[float]
    chosen: int  # The run's own step.
    counts: list[int]  # For each step, the rows that pass.
    bars: list[float]  # Where each begins.
    totals: list[int]  # The rows of each bar,
    passing: list[list[int]]  # and for each step, those of them that pass.
    below: int  # The rows that lie before the first bar.
    outcomes: NDArray[np.bool_]  # Whether each row passes, with a column for each step.
    partners: NDArray[np.int32] | None  # Likewise.

    def flips(self, row: int) -> list[int]:
        """The steps at which a row starts or stops passing."""
        return flips_of(self.outcomes[row])

    def views(self, row: int) -> list[View]:
        """A view for each partner that a row has at some step."""
        if self.partners is None:
            raise ValueError("this slider was made without partners.")
        steps_with: dict[int, list[int]] = defaultdict(list)
        for step, partner in enumerate(self.partners[row].tolist()):
            steps_with[partner].append(step)
        views = []
        for partner, steps in steps_with.items():
            is_listed = self.partners[row] == partner
            threshold = self.steps[self.chosen if self.chosen in steps else steps[0]]
            flips = flips_of(is_listed & self.outcomes[row])
            views.append(View(partner, threshold, flips, flips_of(is_listed)))
        return views

    def for_page(self) -> dict[str, Any]:
        names = ("steps", "chosen", "counts", "bars", "totals", "passing")
        return {"option": self.scale.option} | {name: getattr(self, name) for name in names}


def slider(
    values: NDArray[np.floating],
    passes: Callable[[float], NDArray[np.bool_]],
    chosen: float,
    lowest: float,
    *,
    scale: Scale = SCORE,
    partners: Callable[[float], NDArray[np.integer]] | None = None,
    thresholds: Iterable[float] | None = None,
) -> Slider:
    """Ask the job what each threshold does. A step that would change nothing is left out.

    Args:
        values: Where each row stands on the chart; NaN for a row that it does not hold.
        passes: For a threshold, the rows that a run at it would pass. Use the job's own decision.
        chosen: The run's threshold.
        lowest: Where the chart and the steps begin.
        scale: `SCORE` or `CONFIDENCE`.
        partners: For a threshold, the row that each is shown with, if that can change.
        thresholds: The steps, if the scale's own are too many.
    """
    if thresholds is None:
        thresholds = steps_from(lowest, 1 / scale.steps_per_point, scale.top)
    steps: list[float] = []
    outcomes: list[NDArray[np.bool_]] = []
    shown: list[NDArray[np.int32]] = []
    for step in sorted({chosen, *thresholds}):
        outcome = passes(step)
        partner = partners(step).astype(np.int32) if partners else np.empty(0, np.int32)
        if not steps or (outcome != outcomes[-1]).any() or (partner != shown[-1]).any():
            steps.append(step)
            outcomes.append(outcome)
            shown.append(partner)
        elif step == chosen:
            steps[-1] = step

    start = max(int(lowest * scale.bars_per_point + _ROUNDING), 0)
    count = scale.top * scale.bars_per_point + 1 - start
    bars = np.floor(values * scale.bars_per_point + _ROUNDING) - start

    def histogram(is_counted: NDArray[np.bool_]) -> list[int]:
        return np.bincount(bars[is_counted].astype(int), minlength=count).tolist()

    return Slider(
        scale=scale,
        steps=steps,
        chosen=steps.index(chosen),
        counts=[int(outcome.sum()) for outcome in outcomes],
        bars=((start + np.arange(count)) / scale.bars_per_point).tolist(),
        totals=histogram(bars >= 0),
        passing=[histogram((bars >= 0) & outcome) for outcome in outcomes],
        below=int((bars < 0).sum()),
        outcomes=np.column_stack(outcomes),
        partners=np.column_stack(shown) if partners else None,
    )


def steps_from(lowest: float, size: float, top: float = SCORE.top) -> list[float]:
    """The multiples of `size` from `lowest` to `top`."""
    first, last = int(np.ceil(lowest / size - _ROUNDING)), round(top / size)
    return [round(step * size, 2) for step in range(max(first, 0), last + 1)]


def flips_of(is_on: NDArray[np.bool_]) -> list[int]:
    """The steps at which something starts or stops holding."""
    states = [False, *is_on.tolist()]
    return [step for step in range(len(is_on)) if states[step] != states[step + 1]]

"""Correlations, AUC, thresholds and bootstrap intervals. A figure that is undefined is NaN."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]
Interval = tuple[float, float]

RESAMPLES = 1_000
# A larger sample is resampled at this size, and the spread scaled by the root of the ratio.
_LARGEST_RESAMPLE = 10_000


@dataclass(frozen=True, slots=True)
class Threshold:
    """What comes of saying yes to every pair that scores `score` or more."""

    score: float
    precision: float
    recall: float


def pearson(first: Numbers, second: Numbers) -> float:
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return np.nan
    return float(np.corrcoef(first, second)[0, 1])


def spearman(first: Numbers, second: Numbers) -> float:
    return pearson(_ranks(first), _ranks(second))


def auc(scores: Numbers, labels: Numbers) -> float:
    """The chance that a yes (1) outscores a no (0). A tie counts half."""
    yes = int(labels.sum())
    no = len(labels) - yes
    if not yes or not no:
        return np.nan
    return float((_ranks(scores)[labels == 1].sum() - yes * (yes + 1) / 2) / (yes * no))


def _ranks(values: Numbers) -> Numbers:
    """From 1; equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


def interval(figure: Callable[..., float], *columns: Numbers, seed: int = 0) -> Interval | None:
    """The 95% percentile bootstrap interval of `figure(*columns)`, resampling whole rows."""
    whole = figure(*columns)
    if np.isnan(whole):
        return None
    count = len(columns[0])
    size = min(count, _LARGEST_RESAMPLE)
    random = np.random.default_rng(seed)
    draws = (random.integers(count, size=size) for _ in range(RESAMPLES))
    figures = [figure(*(column[rows] for column in columns)) for rows in draws]
    low, high = whole + (np.nanpercentile(figures, [2.5, 97.5]) - whole) * np.sqrt(size / count)
    return float(low), float(high)


def best_threshold(
    scores: Numbers, labels: Numbers, precision: float | None = None
) -> Threshold | None:
    """The threshold with the highest F1, or with the highest recall at a given precision."""
    values, group = np.unique(np.asarray(scores, np.float64), return_inverse=True)
    chosen = np.bincount(group)[::-1].cumsum()
    right = np.bincount(group, weights=labels)[::-1].cumsum()
    values = values[::-1]
    if precision is None:
        merit = 2 * right / (chosen + right[-1])
    else:
        merit = np.where(right >= precision * chosen, right, 0)
    best = int(merit.argmax())
    if not merit[best]:
        return None
    cut = _round_between(values[best + 1] if best + 1 < len(values) else None, values[best])
    return Threshold(cut, float(right[best] / chosen[best]), float(right[best] / right[-1]))


def _round_between(below: float | None, above: float) -> float:
    """A cut midway between two scores, in the fewest digits that still part them."""
    if below is None:
        return float(np.floor(above * 100) / 100)
    cuts = (round(float(below + above) / 2, digits) for digits in range(2, 16))
    return next((cut for cut in cuts if below < cut < above), float(above))

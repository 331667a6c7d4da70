"""The paired bootstrap test of a difference between two systems' correlations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likewise.evaluation.statistics import Interval, Numbers

# More than an interval needs: with 1,000, a p of 0.05 would move by 0.01 from seed to seed.
PAIRED_RESAMPLES = 10_000
SIGNIFICANT = 0.05
_NO_VARIANCE = 1e-12  # What rounding leaves of a constant's.


@dataclass(frozen=True, slots=True)
class Difference:
    """A change in Pearson, its 95% interval, and the two-sided p of there being none."""

    change: float
    interval: Interval
    p: float

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANT


def resampled_pearsons(systems: Numbers, gold: Numbers, seed: int) -> NDArray[np.float64]:
    """For each row of scores: its Pearson on all pairs, then on each resample of them.

    Every system gets the same resamples. NaN where the scores or the labels are constant.
    """
    count = len(gold)
    columns = np.vstack([gold, systems]).astype(np.float64)
    columns -= columns.mean(axis=1, keepdims=True)
    moments = np.vstack([columns, columns**2, columns * columns[0]]) / count
    random = np.random.default_rng(seed)
    draws = (random.integers(count, size=count) for _ in range(PAIRED_RESAMPLES))
    sums = [moments.sum(axis=1), *(moments @ np.bincount(d, minlength=count) for d in draws)]
    means, squares, products = np.split(np.transpose(sums), 3)
    variances = squares - means**2
    variances[variances < _NO_VARIANCE] = np.nan
    return ((products - means * means[0]) / np.sqrt(variances * variances[0]))[1:]


def difference(changes: NDArray[np.float64]) -> Difference | None:
    """From a difference of two rows of `resampled_pearsons`. None if it is undefined."""
    changes = changes.round(12)  # Equal systems must tie, whatever order their sums took.
    whole, resampled = changes[0], changes[1:][~np.isnan(changes[1:])]
    if np.isnan(whole) or not len(resampled):
        return None
    low, high = np.percentile(resampled, [2.5, 97.5])
    against = min((resampled <= 0).sum(), (resampled >= 0).sum())
    p = min(2 * (against + 1) / (len(resampled) + 1), 1)
    return Difference(float(whole), (float(low), float(high)), float(p))

"""The chance that a label is right: that the text fits any category, times that it is this one.

chance = sigmoid((cosine - midpoint) / width) * max(softmax(sharpness * outputs))
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax, softmax

from likewise.jobs.label.categories import Examples
from likewise.jobs.label.classifier import Evidence
from likewise.text.rows import Rows

# A category's left-out examples say something once it has this many.
_FEWEST_IN_CATEGORY = 3
_FEWEST_LEFT_OUT, _MOST_LEFT_OUT = 20, 3_000
# How far left-out examples may move the logarithm of the sharpness: the prior's standard deviation,
# and the bounds. Examples are often tidier than the texts, so it may fall further than it may rise.
_PRIOR_SPREAD, _BOUNDS = 0.3, (-4.0, 0.25)
# Where examples lie far apart, as in broad categories, the midpoint drops to this percentile.
_LOOSE_PERCENTILE = 1


class Constants(NamedTuple):
    """`python -m benchmarks.groups --tune` fits the first two. The others keep a text that
    belongs to no category well under one half."""

    sharpness: float = 27.6  # With one example in each category,
    sharpness_power: float = -0.28  # and the power of their number that it is multiplied by.
    midpoint: float = 0.1  # With one example in all,
    midpoint_rise: float = 0.03  # and its rise with the logarithm of their number.
    width: float = 0.07


class Calibration(NamedTuple):
    sharpness: float
    midpoint: float
    width: float

    def chances(self, evidence: Evidence) -> NDArray[np.float32]:
        fits = expit((evidence.cosines - self.midpoint) / self.width)
        return (fits * softmax(self.sharpness * evidence.outputs, axis=1).max(axis=1)).astype("f4")


def usual_calibration(examples: Examples, constants: Constants) -> Calibration:
    each = np.median(np.bincount(examples.categories))
    return Calibration(
        float(constants.sharpness * each**constants.sharpness_power),
        float(constants.midpoint + constants.midpoint_rise * np.log(len(examples.categories))),
        constants.width,
    )


def rows_to_leave_out(examples: Examples) -> Rows:
    """None at all, unless they are enough, and speak for most of the examples."""
    given = np.flatnonzero(examples.positions >= 0)
    categories = examples.categories[given]
    rows = given[np.bincount(categories)[categories] >= _FEWEST_IN_CATEGORY]
    if len(rows) < max(_FEWEST_LEFT_OUT, len(given) / 2):
        return rows[:0]
    return np.random.default_rng(0).permutation(rows)[:_MOST_LEFT_OUT]


def refined(usual: Calibration, left_out: Evidence, truths: Rows) -> Calibration:
    """Temperature scaling on the user's own examples, shrunk towards the usual calibration."""

    def loss(change: float) -> float:
        logs = log_softmax(usual.sharpness * np.exp(change) * left_out.outputs, axis=1)
        return -logs[np.arange(len(truths)), truths].sum() + (change / _PRIOR_SPREAD) ** 2 / 2

    change = minimize_scalar(loss, bounds=_BOUNDS, options={"xatol": 0.01}).x
    loose = float(np.percentile(left_out.cosines, _LOOSE_PERCENTILE))
    return Calibration(usual.sharpness * np.exp(change), min(usual.midpoint, loose), usual.width)

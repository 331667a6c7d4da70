"""Refits a weighted sum to few examples, by shrinking towards the weights that it has."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Ridge penalties on standardised signals, strongest first. The first in effect only stretches and
# shifts the present sum.
STRENGTHS = (1e9, 3000.0, 1000.0, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0)
# The penalties on shifting and on stretching: the weight of about one example.
_LINE_PENALTIES = (0.1, 1.0)
_NEWTON_STEPS = 50


@dataclass(frozen=True, slots=True)
class Examples:
    """The sum of each row of `signals` should lie between `low` and `high`."""

    signals: Floats
    low: Floats
    high: Floats

    def take(self, rows: NDArray[np.bool_]) -> "Examples":
        return Examples(self.signals[rows], self.low[rows], self.high[rows])

    def shortfalls(self, sums: Floats) -> Floats:
        return np.clip(sums, self.low, self.high) - sums

    def joined(self, other: "Examples") -> "Examples":
        return Examples(
            np.vstack([self.signals, other.signals]),
            np.append(self.low, other.low),
            np.append(self.high, other.high),
        )


def weighted_sums(signals: Floats, scale: Floats) -> Floats:
    return signals @ scale[:-1] + scale[-1]


def refit(scale: Floats, examples: Examples, strength: float) -> Floats:
    """The scale that minimises the squared shortfalls plus the penalties on its change.

    new sum = present sum + shift + stretch * centred present sum + changes . standardised signals
    """
    present = weighted_sums(examples.signals, scale)
    centre, spread = examples.signals.mean(axis=0), examples.signals.std(axis=0)
    # A signal that hardly varies here may vary elsewhere, so it must not get a huge weight.
    spread = np.maximum(spread, 0.25 * spread.mean() + 1e-6)
    design = np.column_stack(
        [np.ones(len(present)), present - present.mean(), (examples.signals - centre) / spread]
    )
    penalties = np.array([*_LINE_PENALTIES, *[strength] * len(centre)])
    shift, stretch, *changes = _minimise(design, present, examples, penalties)
    weights = (1 + stretch) * scale[:-1] + np.array(changes) / spread
    return np.append(weights, present.mean() + shift - centre @ weights)


def _minimise(design: Floats, present: Floats, examples: Examples, penalties: Floats) -> Floats:
    """Newton's method with step halving. The loss is convex and piecewise quadratic."""

    def loss(change: Floats) -> float:
        shortfalls = examples.shortfalls(present + design @ change)
        return float(shortfalls @ shortfalls + penalties @ change**2)

    change = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        shortfalls = examples.shortfalls(present + design @ change)
        active = design[shortfalls != 0]
        step = np.linalg.solve(
            active.T @ active + np.diag(penalties), design.T @ shortfalls - penalties * change
        )
        before = loss(change)
        while (after := loss(change + step)) > before:
            step /= 2
        change += step
        if before - after <= 1e-6 * before:
            break
    return change


def best_strength(
    scale: Floats, examples: Examples, folds: NDArray[np.intp], anchors: Examples
) -> float:
    """The strength that does best on held-out folds. `anchors` are always trained on."""
    losses = np.zeros(len(STRENGTHS))
    for fold in np.unique(folds):
        held, kept = examples.take(folds == fold), examples.take(folds != fold).joined(anchors)
        for place, strength in enumerate(STRENGTHS):
            sums = weighted_sums(held.signals, refit(scale, kept, strength))
            losses[place] += np.square(held.shortfalls(sums)).sum()
    return STRENGTHS[int(losses.argmin())]

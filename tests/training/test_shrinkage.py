import numpy as np
import pytest
from scipy.optimize import minimize

from likewise.training.fitting.shrinkage import (
    STRENGTHS,
    Examples,
    best_strength,
    refit,
    weighted_sums,
)

SCALE = np.array([1.0, 0.5, 0.0, 0.0, 2.0])
NO_ANCHORS = Examples(np.empty((0, 4)), np.empty(0), np.empty(0))


def examples_from(scale, count, noise=0.0):
    random = np.random.default_rng(0)
    signals = random.normal(size=(count, 4))
    sums = signals @ scale[:-1] + scale[-1] + noise * random.normal(size=count)
    return Examples(signals, sums, sums)


def test_many_examples_give_the_weights_that_made_them():
    truth = np.array([0.2, 0.5, -1.0, 0.0, 3.0])
    assert refit(SCALE, examples_from(truth, 5000), 1.0) == pytest.approx(truth, abs=0.01)


def test_the_strongest_shrinkage_only_stretches_and_shifts():
    examples = examples_from(np.array([0.5, 0.25, -1.0, 0.0, 3.0]), 5000)
    slope, intercept = np.polyfit(weighted_sums(examples.signals, SCALE), examples.low, 1)
    expected = slope * SCALE + [0, 0, 0, 0, intercept]
    assert refit(SCALE, examples, STRENGTHS[0]) == pytest.approx(expected, abs=0.01)


def test_one_sided_targets_reach_the_minimum_that_scipy_finds():
    exact = examples_from(np.array([0.2, 0.5, -1.0, 0.0, 3.0]), 3000, noise=1)
    yes = exact.low > 3
    examples = Examples(exact.signals, np.where(yes, 4, -np.inf), np.where(yes, np.inf, 2))

    def loss(scale):
        sums = exact.signals @ scale[:-1] + scale[-1]
        return np.square(np.maximum(np.where(yes, 4 - sums, sums - 2), 0)).mean()

    assert refit(SCALE, examples, 1.0) == pytest.approx(minimize(loss, SCALE).x, abs=0.01)


def test_cross_validation_shrinks_noise_and_frees_a_real_difference():
    folds = np.arange(200) % 5
    noise = examples_from(SCALE, 200, noise=1)
    different = examples_from(np.array([1.0, 0.5, 2.0, 0.0, 2.0]), 200, noise=0.2)
    assert best_strength(SCALE, noise, folds, NO_ANCHORS) >= 100
    assert best_strength(SCALE, different, folds, NO_ANCHORS) <= 3

import numpy as np
import pytest
from scipy import stats

from likewise.evaluation.paired import difference, resampled_pearsons


@pytest.fixture
def scores():
    gold, shared, own = np.random.default_rng(0).normal(size=(3, 200))
    return gold, gold + shared + own / 2, gold + shared


def test_the_test_agrees_with_scipys_paired_bootstrap(scores):
    gold, worse, better = scores
    rows = resampled_pearsons(np.array([worse, better]), gold, seed=0)
    found = difference(rows[1] - rows[0])

    def change(gold, worse, better, axis=-1):
        return (
            stats.pearsonr(better, gold, axis=axis)[0] - stats.pearsonr(worse, gold, axis=axis)[0]
        )

    expected = stats.bootstrap(scores, change, paired=True, method="percentile", rng=1)
    assert found.change == pytest.approx(change(*scores))
    assert found.interval == pytest.approx(expected.confidence_interval, abs=0.003)
    assert found.p == pytest.approx(2 * (expected.bootstrap_distribution <= 0).mean(), abs=0.015)


def test_equal_systems_tie_and_a_constant_one_is_undefined(scores):
    gold, system, _ = scores
    rows = resampled_pearsons(np.array([system, system, np.full(200, 0.1)]), gold, seed=0)
    tie = difference(rows[1] - rows[0])
    assert (tie.change, tie.interval, tie.p) == (0, (0, 0), 1)
    assert difference(rows[2] - rows[0]) is None

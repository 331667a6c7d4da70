import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats
from sklearn import metrics

import likewise
from likewise import InputError, LikewiseWarning


def measure(gold, predictions, **options):
    texts = [f"text {row}" for row in range(len(gold))]
    return likewise.evaluate(texts, texts, gold, predictions=predictions, **options)


def noisy_grades(count, seed=0):
    random = np.random.default_rng(seed)
    gold = random.integers(0, 26, count) / 5
    return gold, np.clip(gold + random.normal(size=count), 0, 5).round(1)


@pytest.mark.parametrize("count", [3, 20, 250])
def test_correlations_equal_scipys_with_ties(count):
    gold, scores = noisy_grades(count)
    result = measure(gold, scores)
    assert result.pearson == pytest.approx(stats.pearsonr(gold, scores).statistic, abs=1e-12)
    assert result.spearman == pytest.approx(stats.spearmanr(gold, scores).statistic, abs=1e-12)
    assert result.mean_error == pytest.approx(metrics.mean_absolute_error(gold, scores))


@pytest.mark.parametrize("count", [250, 25_000])
def test_the_interval_is_close_to_scipys_bootstrap(count):
    gold, scores = noisy_grades(count)
    expected = stats.bootstrap(
        (gold, scores),
        lambda *columns: stats.pearsonr(*columns).statistic,
        paired=True,
        method="percentile",
        n_resamples=1000,
        batch=50,
        random_state=1,
    ).confidence_interval
    width = expected.high - expected.low
    assert measure(gold, scores).pearson_interval == pytest.approx(expected, abs=0.1 * width)


def test_the_seed_fixes_the_interval_and_is_in_the_signature():
    gold, scores = noisy_grades(40)
    other = measure(gold, scores, seed=7)
    assert measure(gold, scores) == measure(gold, scores)
    assert other.pearson_interval != measure(gold, scores).pearson_interval
    assert "seed:7" in other.signature


@pytest.mark.parametrize(
    ("gold", "scores", "reason"),
    [
        ([3.3, 3.3, 3.3], [1, 2, 3], "gold labels are constant"),
        ([1, 2, 3], [0.1, 0.1, 0.1], "scores are constant"),
        ([2, None], [1, 2], "only one pair"),
        (["yes", "yes"], [1, 2], "gold labels are constant"),
    ],
)
def test_an_undefined_correlation_has_a_reason_and_no_nan(gold, scores, reason):
    result = measure(gold, scores)
    assert (result.pearson, result.spearman, result.pearson_interval) == (None, None, None)
    assert reason in result.undefined
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize("container", [list, pd.Series, pl.Series, pa.array, pd.array])
def test_unscored_pairs_are_left_out_but_keep_their_place(container):
    result = measure(container([None, 1.0, 2.0, None, 5.0]), [9, 1, 2, None, 3])
    assert (result.pairs, result.unscored, result.spearman) == (3, 2, pytest.approx(1))
    assert [(miss.position, miss.left) for miss in result.worst] == [(4, "text 4")]
    assert result.to_dict()["worst"][0]["row"] == 5


@pytest.mark.parametrize(
    ("no", "yes"),
    [(0, 1), (-1, 1), (False, True), ("No", " YES"), ("not_paraphrase", "paraphrase")],
)
def test_yes_and_no_give_scikit_learns_auc_and_best_f1(no, yes):
    grades, scores = noisy_grades(120)
    labels = grades >= 3
    result = measure([yes if label else no for label in labels], scores)
    assert result.auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    chosen = scores >= result.threshold.score
    best = max(metrics.f1_score(labels, scores >= cut) for cut in set(scores))
    assert metrics.f1_score(labels, chosen) == pytest.approx(best)
    assert result.threshold.precision == pytest.approx(metrics.precision_score(labels, chosen))
    assert result.threshold.recall == pytest.approx(metrics.recall_score(labels, chosen))
    assert result.mean_error is None
    assert all(miss.gold != chosen[miss.position] for miss in result.worst)


@pytest.mark.parametrize("top", [1, 10, 100])
def test_grades_on_another_usual_scale_are_mapped_with_a_warning(top):
    with pytest.warns(LikewiseWarning, match=f"0 to {top}"):
        result = measure([0, 0.4 * top, 0.8 * top], [0, 2, 4])
    assert result.mean_error == pytest.approx(0)


def test_a_given_scale_is_obeyed():
    assert measure([1, 3, 5], [0, 2.5, 5], scale=(1, 5)).mean_error == 0
    assert measure([0, 1, 1], [0, 1, 1], scale=(0, 5)).mean_error == 0


@pytest.mark.parametrize(
    ("gold", "scores", "options", "message"),
    [
        ([1, 2, "good"], [1, 2, 3], {}, "position 2 is 'good'"),
        ([1, 2, np.inf], [1, 2, 3], {}, "position 2 is inf"),
        ([None, None], [1, 2], {}, "no pair has a gold label"),
        ([1, 2, 3], [1, 2], {}, "2 predictions for 3 pairs"),
        ([1, 2, 3], [1, np.nan, 2], {}, "pair 2 has a gold label but no prediction"),
        ([1, 2, 6], [1, 2, 3], {"scale": (1, 5)}, "from 1 to 6"),
        ([1, 2] * 10 + [30], [1] * 21, {}, "pair 21 is 30"),
        ([1, 2, 3], [1, 2, 3], {"model": "any"}, "both a model and predictions"),
    ],
)
def test_unusable_labels_are_refused(gold, scores, options, message):
    with pytest.raises(InputError, match=message):
        measure(gold, scores, **options)


def test_gold_of_another_length_is_refused_with_both_counts():
    with pytest.raises(InputError, match="3 right texts and 2 gold"):
        likewise.evaluate(["a", "b", "c"], ["a", "b", "c"], [1, 2])

import numpy as np
import pytest

from likewise.collection.candidates.nearest import are_highest
from likewise.collection.contrast import Contrast
from likewise.scoring.scorer import Embedded
from likewise.text.columns import as_column


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def test_without_words_likeness_follows_the_whitened_cosine():
    random = np.random.default_rng(0)
    vectors = unit(random.normal(0.5, 1, (3_000, 20)) * np.geomspace(0.1, 3, 20))
    rows, contrast = Embedded(as_column([""] * 3_000), vectors), Contrast()
    contrast.count(rows)
    spreads, axes = np.linalg.eigh(np.cov(vectors.T))
    white = unit((vectors - vectors.mean(axis=0)) @ axes / np.sqrt(spreads + 4 * spreads.mean()))
    lefts, rights = np.arange(3_000), random.permutation(3_000)
    expected = 5 * (white[lefts] * white[rights]).sum(axis=1)
    assert contrast.likeness(rows, rows, lefts, rights) == pytest.approx(expected, abs=0.05)


def test_rows_that_are_taken_out_leave_no_trace(model, sentences):
    rows, fresh, changed = (
        Embedded(as_column(sentences), model.embed(sentences)),
        Contrast(),
        Contrast(),
    )
    pairs = np.arange(50), np.arange(50, 100)
    fresh.count(rows.take(np.arange(100)))
    changed.count(rows)
    before = changed.likeness(rows, rows, *pairs)
    changed.count(rows.take(np.arange(100, len(sentences))), times=-1)
    expected = pytest.approx(fresh.likeness(rows, rows, *pairs), abs=1e-3)
    assert changed.likeness(rows, rows, *pairs) == expected
    assert before != expected


@pytest.mark.parametrize("count", [1, 3, 50])
def test_the_highest_of_each_group_equal_a_plain_sort(count):
    random = np.random.default_rng(count)
    groups, values = np.sort(random.integers(0, 40, 300)), random.normal(size=300).astype("f4")
    above = ((groups[:, None] == groups) & (values > values[:, None])).sum(axis=1)
    assert are_highest(groups, values, count).tolist() == (above < count).tolist()

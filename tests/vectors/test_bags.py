from itertools import pairwise

import numpy as np
import pytest

from likewise.vectors.bags import Summer, look_up
from likewise.vectors.keys import ABSENT, index_keys
from likewise.vectors.word_table import packed


@pytest.mark.parametrize("shape", [(1, 1), (300, 1), (70, 64), (500, 200)])
def test_sums_equal_numpys_for_a_table_of_any_width(shape):
    random = np.random.default_rng(0)
    vectors = random.normal(size=shape).astype(np.float32)
    ends = np.cumsum([0, *random.integers(0, 9, 1500)])
    rows = random.integers(len(vectors), size=ends[-1])
    factors = random.random(len(rows), np.float32)
    expected = [factors[a:b] @ vectors[rows[a:b]] for a, b in pairwise(ends)]
    assert np.allclose(Summer(vectors)(rows, factors, ends), expected, atol=1e-5)


def test_words_and_runs_of_words_are_found():
    keys = index_keys(*packed(["é", "new york", "new", "x" * 40]))
    line = f"new york é {'x' * 40} {'x' * 41} "
    assert look_up(keys, line).tolist() == [2, ABSENT, 0, 3, ABSENT]
    assert look_up(keys, line, 2).tolist() == [1, ABSENT, ABSENT, ABSENT]
    assert look_up(keys, "").tolist() == look_up(keys, "new ", 3).tolist() == []

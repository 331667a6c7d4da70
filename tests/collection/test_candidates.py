import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info

import likewise
from likewise.collection.candidates.lists import find_centroids, nearest_lists
from likewise.collection.candidates.nearest import Allowed, compare_all, nearest, none_nearest
from likewise.collection.candidates.rare_words import RareWords
from likewise.collection.candidates.search import Candidates, Reach
from likewise.collection.words import read_words
from likewise.scoring.scorer import Embedded
from likewise.text.columns import as_column


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def wordless(vectors):
    return Embedded(as_column([""] * len(vectors)), vectors)


def clustered(count, seed=0):
    random = np.random.default_rng(seed)
    centres = random.standard_normal((count // 4, 24))
    return unit(random.permutation(centres.repeat(4, 0)) + random.normal(0, 0.15, (count, 24)))


@settings(max_examples=40)
@given(
    st.integers(0, 700), st.integers(1, 2_500), st.integers(1, 12), st.floats(-1, 0.75, width=32)
)
def test_the_nearest_equal_a_plain_sort(queries, candidates, count, floor):
    random = np.random.default_rng(queries + candidates)
    left, right = (unit(random.standard_normal((n, 9))) for n in (queries, candidates))
    starts, stops = np.sort(random.integers(0, candidates + 1, (2, queries)), axis=0)
    found = none_nearest(queries, count, floor)
    compare_all(left, np.arange(queries), right, Allowed(starts, stops), found)
    for query, cosines in enumerate(left @ right.T):
        best = np.sort(cosines[starts[query] : stops[query]])[::-1][:count]
        rows = found.rows[query][found.rows[query] >= 0]
        assert np.sort(cosines[rows])[::-1] == pytest.approx(best[best > floor], abs=1e-6)
        assert ((starts[query] <= rows) & (rows < stops[query])).all()


def test_lists_find_nearly_all_close_pairs_for_a_fraction_of_the_cosines(cosines_computed):
    rows = wordless(clustered(40_000))
    earlier = Allowed(np.zeros(40_000, np.int64), np.arange(40_000))

    def pairs(exact):
        cosines_computed.clear()
        found = Candidates(rows).propose(rows, Reach(8, 0.9, 8, 0), earlier, exact)
        return set(zip(*found, strict=True)), sum(cosines_computed)

    (all_pairs, all_cost), (some_pairs, cost) = pairs(True), pairs(False)
    assert len(some_pairs & all_pairs) > 0.97 * len(all_pairs) > 50_000
    assert all(right < left for left, right in some_pairs)
    assert cost < all_cost / 5


def test_equal_vectors_do_not_cost_their_square_and_all_meet_the_first(cosines_computed):
    count = 100_000
    rows = wordless(unit(np.ones((count, 8))))
    earlier = Allowed(np.zeros(count, np.int64), np.arange(count))
    lefts, rights = Candidates(rows).propose(rows, Reach(2, 0.9, 8, 0), earlier)
    assert lefts[rights == 0].tolist() == list(range(1, count))
    assert sum(cosines_computed) < 4_000 * count


def test_a_home_list_is_the_nearest_centroid():
    vectors = clustered(2_000)
    centroids = find_centroids(vectors, 20)
    expected = np.argsort(-(vectors @ centroids.T), axis=1)[:, :3]
    assert (nearest_lists(vectors, centroids, 3) == expected).mean() > 0.999


def test_threads_change_no_result_and_leave_blas_as_it_was():
    vectors, before = clustered(3_000), threadpool_info()
    results = []
    try:
        for threads in (1, 3):
            likewise.set_threads(threads)
            results.append(nearest(vectors, vectors, 4).rows)
    finally:
        likewise.set_threads(None)
    assert (results[0] == results[1]).all()
    assert threadpool_info() == before


@pytest.mark.parametrize("width", [5, 64, 70])
def test_rare_words_find_the_nearest_row_that_shares_them(width):
    texts = [f"parcel {number} for shelf {side}" for number in range(100) for side in "ab"]
    vectors = unit(np.random.default_rng(0).standard_normal((200, width)))
    index = RareWords(Embedded(as_column(texts), vectors), among_themselves=False)
    queries = Embedded(as_column(["Parcel #42, kindly", "nothing known"]), vectors[[85, 0]])
    allowed = Allowed(np.zeros(2, np.int64), np.full(2, 200))
    found = index.best(queries, np.arange(2), allowed, -2.0)
    assert [set(row) - {-1} for row in found.tolist()] == [{85}, set()]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“Don’t stop”—CAFÉ, 1,200!", ["dont", "stop", "cafe", "1200"]),
        ("a,b\u00a0c\n1, 2", ["a", "b", "c", "1", "2"]),
        ("ПРИВЕТ 配送。遅れ", ["привет", "配送", "遅れ"]),
        (" ?! ", []),
    ],
)
def test_words_ignore_case_accents_and_punctuation(text, words):
    found, expected = read_words(as_column(["x", text])[1:]), read_words(as_column(words))
    assert expected.firsts.tolist() == list(range(len(words) + 1))
    assert found.hashes.tolist() == expected.hashes.tolist()
    assert len(set(found.hashes.tolist())) == len(words)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info

import likewise
from likewise.collection.candidates import search
from likewise.collection.candidates.hamming import nearest_bits, tiled
from likewise.collection.candidates.lists import find_centroids
from likewise.collection.candidates.nearest import (
    Allowed,
    all_allowed,
    compare_all,
    nearest,
    none_nearest,
)
from likewise.collection.candidates.rare_words import RareWords
from likewise.collection.candidates.search import Candidates, Reach, pack_pairs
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


@settings(max_examples=25, deadline=None)
@given(st.integers(1, 1_500), st.integers(1, 40), st.integers(1, 5), st.booleans())
def test_the_nearest_sketches_equal_a_plain_sort(count, wanted, lists, has_ties):
    random = np.random.default_rng(count)
    bits, queries = (random.integers(-(2**63), 2**63, (n, 4)) for n in (count, 20))
    bits &= 7 if has_ties else -1
    homes, probed = random.integers(0, lists, count), random.integers(0, lists, (20, 1))
    starts, stops = np.sort(random.integers(0, count + 1, (2, 20)), axis=0)
    tiles, allowed = tiled(bits, homes, lists), Allowed(starts, stops)
    hits = nearest_bits(tiles, queries, wanted, allowed, probed=probed if lists > 1 else None)
    for query, found in enumerate(hits.found.reshape(20, -1)):
        rows = np.arange(starts[query], stops[query])
        rows = rows[homes[rows] == probed[query]]
        distances = np.bitwise_count((bits[rows] ^ queries[query]).view(np.uint64)).sum(axis=1)
        expected = np.sort(distances.astype(np.int64) << 32 | rows)[:wanted]
        assert sorted(found[: hits.counts[query]]) == expected.tolist()


@pytest.mark.parametrize("probes", [1, 100], ids=["in lists", "all sketches"])
@pytest.mark.parametrize("offset", [0, 0.4], ids=["spread", "all much alike"])
def test_sketches_find_nearly_all_close_pairs(monkeypatch, probes, offset):
    monkeypatch.setattr(search, "_LISTS_PAY", 2)
    monkeypatch.setattr(search, "_LISTS_COST", 0)
    monkeypatch.setattr(search, "CROWDED", 2)
    rows = wordless(unit(clustered(20_000) + offset))
    earlier = Allowed(np.zeros(20_000, np.int64), np.arange(20_000))
    reach = Reach(8, 0.98 if offset else 0.9, probes, exact_pairs=0)
    every, some = (Candidates(rows).near(rows, reach, earlier, exact) for exact in (True, False))
    assert len(every.lefts) > 25_000
    assert np.isin(pack_pairs(*every[:2]), pack_pairs(*some[:2])).mean() > 0.97
    assert (some.rights < some.lefts).all()
    products = (rows.vectors[some.lefts] * rows.vectors[some.rights]).sum(axis=1)
    assert some.cosines == pytest.approx(products, abs=1e-5)


def test_equal_vectors_all_meet_the_first():
    count = 150_000
    rows = wordless(unit(np.ones((count, 8))))
    earlier = Allowed(np.zeros(count, np.int64), np.arange(count))
    lefts, rights = Candidates(rows).propose(rows, Reach(2, 0.9), earlier)
    assert lefts[rights == 0].tolist() == list(range(1, count))


def test_centroids_lie_nearer_to_the_rows_than_a_sample_does():
    vectors = clustered(2_000)
    fits = [(vectors @ x.T).max(axis=1).mean() for x in (find_centroids(vectors, 20), vectors[:20])]
    assert fits[0] > fits[1] + 0.03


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


def test_rare_words_find_the_rows_that_share_most():
    texts = [f"parcel {number} for shelf {side}" for number in range(100) for side in "ab"]
    index = RareWords(as_column([*texts, "parcel 42 of Okonkwo for shelf c"]))
    queries = as_column(["Parcel #42, kindly", "nothing known", "okonkwo's 42? Okonkwo", "42"])
    allowed = Allowed(np.zeros(4, np.int64), np.array([200, 201, 201, 85]))
    assert [set(row) - {-1} for row in index.best(queries, allowed, 2).tolist()] == [
        {84, 85},
        set(),
        {84, 200},
        {84},
    ]


def test_common_numbers_are_rare_together():
    texts = as_column([f"row {a} seat {b}" for a in range(100) for b in range(100, 200)])
    found = RareWords(texts).best(as_column(["seat 107, row 3"]), all_allowed(1, len(texts)), 1)
    assert found.tolist() == [[307]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“Don’t stop”—CAFÉ, 1,200!", ["dont", "stop", "cafe", "1200"]),
        ("a,b\u00a0c\n1, 2", ["a", "b", "c", "1", "2"]),
        ("ПРИВЕТ 配送。遅れ", ["привет", "配", "送", "遅", "れ"]),
        (" ?! ", []),
    ],
)
def test_words_ignore_case_accents_and_punctuation(text, words):
    found, expected = read_words(as_column(["x", text])[1:]), read_words(as_column(words))
    assert expected.firsts.tolist() == list(range(len(words) + 1))
    assert found.hashes.tolist() == expected.hashes.tolist()
    assert len(set(found.hashes.tolist())) == len(words)

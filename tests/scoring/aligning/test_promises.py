"""What a score promises, for any text."""

import multiprocessing
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import likewise

WORDS = (
    "the a dog dogs cat chased by was is not never no don't without open closed unopened on off "
    "from to and or than 's 2 two 3 1,200 -5 minus hundred million point 1/2 kg g $ % B12 x-9 c++ "
    "U.S. log in login pasword password Monday Friday un united nations café 配送 👍 , . - _ ( "
    "ลืมรหัส доставка задержка 555 0142 km/h"
)
phrases = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)
texts = st.one_of(st.text(), phrases, st.text("ab1 .,-'/+#_$", max_size=12))
pairs = st.lists(st.tuples(texts, texts), min_size=1, max_size=12)


@settings(max_examples=400)
@given(pairs)
def test_a_score_is_bounded_symmetric_and_independent_of_other_rows(model, rows):
    lefts, rights = map(list, zip(*rows, strict=True))
    scores = model.score(lefts, rights)
    assert scores.dtype == np.float32
    assert ((scores >= 0) & (scores <= 5)).all()
    assert scores.tolist() == model.score(rights, lefts).tolist()
    assert scores.tolist() == [model.score(left, right) for left, right in rows]


@settings(max_examples=400)
@given(texts)
def test_a_text_scores_5_against_itself_unless_it_is_blank(model, text):
    assert model.score(text, text) == (5 if text.strip() else 0)


@given(st.text(" \t\r\n\u00a0\u2003\u3000"), texts)
def test_a_blank_text_scores_0_against_anything(model, blank, text):
    assert model.score(blank, text) == 0
    assert not model.embed([blank]).any()


@settings(max_examples=300)
@given(texts, texts, st.text(" \t\n\u00a0", min_size=1))
def test_case_and_runs_of_white_space_change_nothing(model, text, other, gap):
    expected = model.score(text, other)
    for changed in (text.upper(), text.lower(), gap + text.replace(" ", gap) + gap):
        assert model.score(changed, other) == expected


def test_every_character_equals_its_other_cases_and_normal_forms(model):
    letters = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code))[0] == "L"]
    for change in (str.upper, str.lower, lambda text: unicodedata.normalize("NFD", text)):
        assert (model.score(letters, [change(letter) for letter in letters]) == 5).all()


@settings(max_examples=300)
@given(texts, texts)
def test_an_explanation_has_the_score_and_spans_of_the_texts(model, left, right):
    explained = model.explain(left, right)
    assert explained.score == model.score(left, right)
    assert not explained.conflicts or explained.score < 4
    found = (*explained.alignment, *explained.conflicts)
    for text, spans in (
        (left, [*explained.unmatched_left, *(each.left for each in found)]),
        (right, [*explained.unmatched_right, *(each.right for each in found)]),
    ):
        assert all(span.text and text[span.start : span.end] == span.text for span in spans)


@given(
    st.lists(st.text("абвгд配送遅れ", min_size=1, max_size=8), min_size=2, max_size=2, unique=True)
)
def test_words_that_cannot_be_spelled_differ_from_each_other(model, words):
    assert model.score(*words) < (5 if set(words[0]) & set(words[1]) else 2)


@given(texts, st.lists(texts, min_size=2, max_size=6))
def test_a_text_that_is_paired_many_times_in_a_row_scores_as_it_does_alone(model, text, others):
    scores = model.score([text] * len(others), others)
    assert scores.tolist() == [model.score(text, other) for other in others]


@pytest.mark.parametrize("word", ["report ", "$", "配", "zqxjkvwzqx "])
def test_a_long_text_gets_the_room_that_its_words_need(model, word):
    text = word * 40_000
    assert model.score([text, text], [text, "dog"])[0] == 5
    assert np.linalg.norm(model.embed([text, "dog"]), axis=1) == pytest.approx(1, abs=1e-4)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
def test_texts_of_3_mb_are_scored_within_2_gb_more_address_space(model):
    script = """if True:
        import resource, likewise
        model, text = likewise.load(), "The committee met and read the report aloud. " * 70_000
        model.score("a", "b")
        cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + (2 << 30)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        assert 4 < model.score(text + "Volcano.", text + "Refund.") < 5
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_text_is_cut_short(model):
    opening = "The committee met again and read the report aloud. " * 20_000
    assert model.score(opening + "Volcano.", opening + "Volcano.") == 5
    assert model.score(opening + "Volcano.", opening + "Refund.") < 5


def test_a_text_past_the_limit_is_refused(model):
    with pytest.raises(likewise.InputError, match="the limit is 10,000,000"):
        model.score("a" * 10_000_001, "a")


def many_pairs():
    rng = np.random.default_rng(0)
    return [[" ".join(rng.choice(WORDS.split(), 9)) for _ in range(9_000)] for _ in "lr"]


def test_the_thread_count_changes_nothing(model):
    lefts, rights = many_pairs()
    results = []
    try:
        for count in (1, 2, 5):
            likewise.set_threads(count)
            results.append((model.score(lefts, rights).tobytes(), model.embed(lefts).tobytes()))
    finally:
        likewise.set_threads(None)
    assert len(set(results)) == 1


def test_one_model_serves_many_threads_at_once(model):
    lefts, rights = many_pairs()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: model.score(lefts, rights), range(8)))
    assert all(np.array_equal(result, model.score(lefts, rights)) for result in results)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_scores_as_its_parent_does(model):
    lefts, rights = many_pairs()
    expected = model.score(lefts, rights)

    def child():
        raise SystemExit(0 if np.array_equal(model.score(lefts, rights), expected) else 1)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0


@pytest.mark.parametrize(
    "container",
    [tuple, iter, pd.Series, pl.Series, pa.array, lambda items: np.array(items, object)],
)
def test_any_column_of_texts_scores_as_a_list_does(model, container):
    lefts, rights = ["A man sings.", None, "café"], ["A man is singing.", "x", "cafe"]
    scores = model.score(container(lefts), container(rights))
    assert scores.tolist() == [model.score(lefts[0], rights[0]), 0, 5]


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        (["a", "b"], ["a"], "2 left texts but 1 right"),
        ("a", ["a"], "one text and a list"),
        (["a", 7], ["a", "b"], "position 1 is int 7"),
        (["\ud800"], ["a"], "not valid Unicode"),
    ],
)
def test_texts_that_make_no_pairs_are_refused(model, left, right, message):
    with pytest.raises(likewise.InputError, match=message):
        model.score(left, right)

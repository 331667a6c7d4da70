import copy
import gzip
import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise import InputError, LikewiseWarning, dedupe

GREETING = "Dear support team, I hope that this message finds you well and that all is fine."
SIGNATURE = (
    "Many thanks and kind regards, Dana Whitfield, Purchasing Department, Northern Timber "
    "Supplies. This message is confidential and is meant only for the person it is sent to."
)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([], []),
        (["one row"], [-1]),
        (["equal rows", "equal rows"], [-1, 0]),
        (["the cat sleeps", "interest rates rose"], [-1, -1]),
        (["thanks"] * 60_000, [-1] + [0] * 59_999),
        (["NA", "null", "None", "NA"], [-1, -1, -1, 0]),
    ],
    ids=["none", "one", "equal", "unrelated", "many equal", "words for missing"],
)
def test_the_first_of_each_group_is_kept(texts, expected):
    assert dedupe(texts).duplicate_of.tolist() == expected


def test_blanks_are_kept_and_counted():
    with pytest.warns(LikewiseWarning, match="5 of 6 texts are blank"):
        found = dedupe(["", None, float("nan"), "nan", "  ", ""])
    assert found.kept.all()
    assert (found.review_with == -1).all()


def wording(number):
    """One of many sentences that differ only in small words, so that their vectors decide."""
    return f"I am {' '.join(('really', 'very')[int(bit)] for bit in f'{number + 2:b}')} glad."


def at_angles(given_vectors, angles):
    return given_vectors(
        {wording(n): np.array([np.cos(x), np.sin(x)]) for n, x in enumerate(angles)}
    )


def test_groups_do_not_chain(given_vectors):
    found = dedupe(map(wording, [0, 1, 2, 1, 2]), model=at_angles(given_vectors, [0, 0.4, 0.8]))
    assert found.duplicate_of.tolist() == [-1, 0, -1, 0, 2]
    assert found.review_with.tolist() == [-1, -1, 1, -1, -1]
    assert "not as all of its group" in found.reason[2]


@settings(max_examples=60)
@given(st.lists(st.integers(0, 8), max_size=25), st.integers(0, 999), st.floats(2.5, 4.9))
def test_the_result_equals_a_plain_loop(given_vectors, rows, seed, min_score):
    vectors = np.random.default_rng(seed).normal(1, 1, (9, 3))
    model = given_vectors({wording(n): vector for n, vector in enumerate(vectors)})
    texts, kept, expected = list(map(wording, rows)), [], []
    for position, text in enumerate(texts):
        first = texts.index(text)
        scores = {k: model.score(text, texts[k]) for k in kept if k < first}
        best = max(scores, key=scores.get, default=-1)
        keeper = best if scores.get(best, 0) >= min_score else first
        expected.append(-1 if keeper == position else keeper)
        kept += [position] * (keeper == position)
    assert dedupe(texts, min_score=min_score, model=model).duplicate_of.tolist() == expected


def test_a_large_group_of_unequal_texts_has_one_keeper(given_vectors):
    vectors = 1 + np.random.default_rng(0).normal(0, 0.1, (1_000, 16))
    model = given_vectors({wording(row): vector for row, vector in enumerate(vectors)})
    assert dedupe(list(model.scorer.vectors), model=model).duplicate_of.tolist() == [-1] + [0] * 999


def test_a_row_finds_its_keeper_behind_removed_rows(given_vectors):
    """The third row's group is chained to the first, and its rows are nearest to each other."""
    model = at_angles(given_vectors, [0, 0.4, 0.8, *np.linspace(1.0, 1.1, 200)])
    found = dedupe(list(model.scorer.vectors), model=model)
    assert found.duplicate_of.tolist() == [-1, 0, -1] + [2] * 200


def test_only_rows_of_one_group_are_compared():
    texts = ["My card is lost", "My card is lost", "my card is lost", "MY CARD IS LOST"] * 2
    keys = ["X", "Y", "Y", "X", None, np.float32("nan"), 7, ("X", 1)]
    assert dedupe(texts, group_by=keys).duplicate_of.tolist() == [-1, -1, 1, 0, -1, 4, -1, -1]


def test_several_columns_must_all_agree():
    subjects = ["Late parcel", "late parcel", "Late parcel", "Late parcel", "LATE PARCEL", "Login"]
    bodies = ["Order 17 is missing", "order 17 is missing", "Order 71 is missing", "", None, ""]
    found = dedupe(subjects, bodies)
    assert found.duplicate_of.tolist() == [-1, 0, -1, -1, 3, -1]
    assert (found.review_with[2], found.conflicts[2]) == (0, "number")


def test_a_conflict_is_not_merged_at_any_threshold():
    found = dedupe(["The lift is working", "The lift is not working"], min_score=0)
    assert found.kept.all()
    assert (found.review_with[1], found.conflicts[1]) == (0, "negation")


def test_a_shared_greeting_and_signature_make_no_duplicates(model):
    bodies = [
        "The printer is jammed.",
        "The scanner is noisy.",
        "the printer is jammed",
        "The roof leaks.",
    ]
    texts = [f"{GREETING} {body} {SIGNATURE}" for body in bodies]
    assert dedupe(texts).duplicate_of.tolist() == [-1, -1, 0, -1]
    found = dedupe(texts, clean=False)
    assert found.duplicate_of.tolist() == [-1, -1, 0, -1]
    assert (found.review_with[[1, 3]] >= 0).all()
    assert found.scores[1] == model.score(texts[0], texts[1])


@pytest.mark.parametrize(
    "bodies",
    [
        ("Come on Monday.", "Come on Tuesday."),
        ("Ship it in March.", "Ship it in April."),
        ("When does it ship?", "Where does it ship?"),
        ("My laptop is broken.", "My tablet is broken."),
        ("I will pay.", "I have paid."),
    ],
)
def test_one_differing_word_is_not_lost_in_shared_text(bodies):
    texts = [f"{GREETING} {body} {SIGNATURE}" for body in bodies]
    assert dedupe(texts).kept.all()
    found = dedupe(texts, clean=False)
    assert (found.duplicate_of[1], found.review_with[1]) == (-1, 0)


@pytest.mark.parametrize("form", [f"{GREETING} {{}}. {SIGNATURE}", "Hello,\n\n{}\n\n--\nDana"])
def test_shared_sentences_do_not_change_what_merges(meaning_cases, form):
    same = []
    for case in meaning_cases:
        texts = case["text1"], case["text2"]
        is_merged = not dedupe(map(form.format, texts)).kept[1]
        if case["expect"] == "same":
            same.append(is_merged)
        elif case["expect"] != "close":
            assert not is_merged, case
    assert np.mean(same) >= 0.9


def test_duplicates_are_found_among_many_rows_with_one_signature(sentences):
    twins = range(0, len(sentences), 20)
    bodies = sentences + [f"{sentences[row].upper()}!" for row in twins]
    found = dedupe([f"{GREETING}\n{body}\n{SIGNATURE}" for body in bodies])
    assert found.duplicate_of.tolist() == [-1] * len(sentences) + list(twins)


def test_a_shared_opening_does_not_hide_different_endings(model, sentences):
    opening = " ".join(" ".join(sentences).split()[:600])
    texts = [f"{opening} {ending * 20}" for ending in ("Bees make honey. ", "Taxes are due. ")]
    assert model.score(*texts) < 5
    assert dedupe(texts).kept.all()


def test_one_template_costs_less_than_its_square_and_keeps_its_true_duplicates(cosines_computed):
    numbers = np.random.default_rng(0).choice(900_000, 20_000, replace=False) + 100_000
    texts = [f"Please send the invoice for order {number} again" for number in numbers]
    twins = range(0, 20_000, 100)
    texts += [f"Please send the invoyce for order #{numbers[row]} again!" for row in twins]
    assert dedupe(texts).duplicate_of.tolist() == [-1] * 20_000 + list(twins)
    assert sum(cosines_computed) < len(texts) ** 2 / 8


def test_duplicates_are_found_in_a_template_with_slots_for_words():
    fruit = ["apples", "pears", "plums", "lemons", "melons", "cherries", "bananas", "grapes"]
    towns = ["Oslo", "Lima", "Cairo", "Dublin", "Madrid", "Prague", "Sydney", "Tokyo", "Denver"]
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    form = "Our warehouse has now dispatched the {} to {} for delivery on {}"
    texts = [form.format(*slots) for slots in itertools.product(fruit, towns, days)]
    twins = range(0, len(texts), 7)
    slips = itertools.cycle(["warehuose", "warehose", "wareehouse"])
    found = dedupe(texts + [texts[row].replace("warehouse", next(slips)) for row in twins])
    assert found.duplicate_of.tolist() == [-1] * len(texts) + list(twins)


def test_every_score_is_the_models_own(model, sentences):
    texts = sentences + [text.upper() for text in sentences[:50]] + sentences[:50]
    found = dedupe(texts, min_score=3.8)
    partners = np.maximum(found.duplicate_of, found.review_with)
    rows = np.flatnonzero(partners >= 0)
    expected = model.score([texts[r] for r in rows], [texts[p] for p in partners[rows]])
    assert found.scores[rows].tolist() == expected.tolist()
    assert np.isnan(np.delete(found.scores, rows)).all()
    assert found.kept[found.duplicate_of[~found.kept]].all()
    assert (~found.kept).sum() >= 100


def test_a_fitted_threshold_replaces_the_default(given_vectors):
    model, texts = at_angles(given_vectors, [0, 0.8]), [wording(0), wording(1)]
    fitted = copy.copy(model)
    fitted.threshold = 3.0
    assert dedupe(texts, model=model).kept.all()
    assert dedupe(texts, model=fitted).duplicate_of.tolist() == [-1, 0]
    assert dedupe(texts, model=fitted, min_score=4).kept.all()


@pytest.mark.parametrize("container", [tuple, iter, np.array, pd.Series, pl.Series, pa.array])
def test_any_container_serves(container):
    found = dedupe(container(["red", "red", "red"]), group_by=container([1, 2, 1]))
    assert found.duplicate_of.tolist() == [-1, -1, 0]


def test_a_result_converts_to_tables():
    found = dedupe(["red", "red"])
    expected = {
        "duplicate_of": [-1, 0],
        "score": [None, 5],
        "conflicts": ["", ""],
        "review_with": [-1, -1],
        "reason": ["", "exact repeat"],
        "group": [0, 0],
        "group_size": [2, 2],
    }
    assert found.to_arrow().to_pydict() == expected
    assert found.to_polars().to_dict(as_series=False) == expected
    assert list(found.to_pandas()) == list(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"min_score": 90}, "scores run from 0 to 5"),
        ({"min_score": float("nan")}, "scores run from 0 to 5"),
        ({"min_score": "4"}, "Give a number"),
        ({"keep": "best"}, "Choose first, last, longest or commonest"),
        ({"loose": True, "cluster": "local"}, "needs all rows on one machine"),
        ({"group_by": ["X"]}, "2 texts but a further column of 1"),
        ({"group_by": "customer"}, "a key for each text"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        dedupe(["a", "b"], **arguments)


def test_lists_remove_what_the_exact_search_removes(data):
    with gzip.open(data / "train/sentences/tatoeba_opus.txt.gz", "rt", encoding="utf-8") as file:
        texts = [line.strip() for line in itertools.islice(file, 25_000)]
    quick, exact = (~dedupe(texts, exact=exact).kept for exact in (False, True))
    assert (quick & exact).sum() >= 0.99 * exact.sum() > 0

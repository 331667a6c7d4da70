import csv
from pathlib import Path

import pytest

# Model-labelled pairs, each with the one kind of conflict that it has, or none.
with Path(__file__).with_name("conflicts.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def kinds(model, left, right):
    return {conflict.kind for conflict in model.explain(left, right).conflicts}


@pytest.mark.parametrize(("expected", "left", "right"), CASES)
def test_a_pair_has_its_kind_of_conflict_and_no_other(model, expected, left, right):
    assert kinds(model, left, right) == kinds(model, right, left) == {expected} - {"none"}
    assert expected == "none" or model.score(left, right) < 4


def test_the_shared_cases_have_their_conflicts(model, meaning_cases):
    for case in meaning_cases:
        expected, pair = case["expect"], (case["text1"], case["text2"])
        if expected in ("same", "close"):
            assert not kinds(model, *pair), case
            assert model.score(*pair) >= (4.5 if expected == "same" else 3), case
        else:
            assert expected == "different" or expected in kinds(model, *pair), case
            assert model.score(*pair) < 4, case


@pytest.mark.parametrize(
    ("left", "right", "words"),
    [
        ("I paid $1,250 today", "I paid $1,205 today", ("1,250", "1,205")),
        ("It is -4 outside", "It is twenty four outside", ("-4", "twenty four")),
        ("Café: the fan WON’T start", "Café: the fan will start", ("WON’T start", "start")),
        ("Fits the ZK-90b", "Fits the ZK-91b", ("ZK-90b", "ZK-91b")),
        ("🙂 Die Straße is wide", "🙂 Die Straße is narrow", ("wide", "narrow")),
    ],
)
def test_a_conflict_names_its_words_as_they_were_written(model, left, right, words):
    (conflict,) = model.explain(left, right).conflicts
    assert (conflict.left.text, conflict.right.text) == words


@pytest.mark.parametrize(
    ("denied", "opposite", "agree"),
    [
        ("My claim was not approved", "My claim was rejected", True),
        ("Tax is not included", "Tax is excluded", True),
        ("I was not charged", "I was refunded", False),
        ("The price was not increased", "The price was decreased", False),
        ("The card was not activated", "The card was blocked", False),
        ("He was not hired", "He was fired", False),
    ],
)
def test_denying_a_word_says_its_opposite_only_if_there_is_no_middle(
    model, denied, opposite, agree
):
    score = model.score(denied, opposite)
    assert score > 4.5 if agree else score < 3.5


def test_a_conflict_is_found_at_the_end_of_a_long_text(model):
    opening = " ".join(f"Room {n} has a desk, a lamp and a window." for n in range(300))
    assert kinds(model, f"{opening} The door is locked.", f"{opening} The door is not locked.") == {
        "negation"
    }


def test_a_typo_costs_less_than_another_name_day_or_colour(model):
    text = "Helen collects the green folder on Tuesday"
    assert model.score(text, text.replace("collects", "colects")) > 4.5
    for word, other in (("Helen", "Laura"), ("green", "blue"), ("Tuesday", "Thursday")):
        assert model.score(text, text.replace(word, other)) < 4


@pytest.mark.parametrize("typo", ["invocie", "invoce", "invoise", "invoyce", "innvoice"])
def test_a_typo_in_the_only_content_word_costs_little(model, typo):
    assert model.score("Where is my invoice?", f"Where is my {typo}?") > 4.5


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("if n != m", "if n = m"),
        ("Set it to 1e-5", "Set it to 1e5"),
        ("What is 4 * 5?", "What is 4 / 5?"),
        ("She got a B- in maths", "She got a B in maths"),
        ("Restart dbhosta now", "Restart dbhostb now"),
    ],
)
def test_a_changed_symbol_or_letter_is_not_the_same_meaning(model, left, right):
    assert model.score(left, right) < 4.5

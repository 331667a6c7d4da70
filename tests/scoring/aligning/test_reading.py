"""Text as people write it. The pairs in reading.tsv are model-written and model-labelled."""

import csv
import gzip
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import likewise
from likewise.scoring.scorer import Scorer
from likewise.text.columns import as_column


def cases(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def outcome(model, expected, left, right):
    """Whether it is as expected, and whether the pair merges."""
    found, merges = model.judge([left], [right]), not likewise.dedupe([left, right]).kept[1]
    kinds, score = found.conflicts[0], found.scores[0]
    results = {"same": merges, "none": not kinds, "close": not kinds and score >= 3.5}
    return results.get(expected, not merges and expected in f"{kinds} different"), merges


CASES = cases(Path(__file__).with_name("reading.tsv"))


@pytest.mark.parametrize(("expected", "left", "right"), CASES)
def test_a_pair_is_read_rightly(model, expected, left, right):
    assert outcome(model, expected, left, right)[0], model.explain(left, right)
    assert model.score(left, right) == model.score(right.upper(), left)


# The left texts of the shared cases that the bundled model misses: it knows no such rewording.
KNOWN_MISSES = {"I want my money back", "How much does it cost?"}


def test_the_shared_cases_are_read_rightly_but_for_the_known_misses(model, data):
    missed = set()
    for expected, *pair, kind in cases(data.parent / "cases" / "reading.tsv"):
        is_right, merges = outcome(
            model, expected, *(likewise.clean(pair) if kind in ("html", "signature") else pair)
        )
        assert expected in ("same", "close") or not merges, pair
        if not is_right:
            missed.add(pair[0])
    assert missed == KNOWN_MISSES


def test_the_shared_cases_of_merging_have_their_conflicts_and_scores(model, data):
    for expected, left, right, _ in cases(data.parent / "cases" / "merging.tsv"):
        (score,), (kinds,) = astuple(model.judge([left], [right]))
        if expected in ("same", "close"):
            assert (kinds, score >= 3.5) == ("", True), left
        elif expected == "far":
            assert score < 3.5, left
        elif expected != "different":
            assert expected in kinds, left


@pytest.mark.parametrize(
    ("left", "right", "spans"),
    [
        ("Please sign in", "Please log in", ("sign in", "log in")),
        ("Buy 2 kg", "Buy 2000 g", ("2 kg", "2000 g")),
        ("Due 2025-03-14", "Due 14 March 2025", ("2025-03-14", "14 March 2025")),
    ],
)
def test_a_unit_is_linked_as_one(model, left, right, spans):
    assert [
        (link.left.text, link.right.text) for link in model.explain(left, right).alignment[1:]
    ] == [spans]


PARTS = "not no never only isn't doesn't can't without but it work fail to or why".split()
PARTS += "- / : . 2 x kg pm May :)".split()
texts = st.builds(
    str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PARTS), min_size=1, max_size=12)
)


@given(texts, texts)
def test_any_text_scores_5_against_itself_and_the_same_either_way_round(model, text, other):
    assert model.score(text, text) == 5
    assert model.score(text, other) == model.score(other, text)


def test_every_training_line_scores_5_against_itself(model, data):
    for path in sorted((data / "train").glob("*/*.gz")):
        lines = [
            line for line in gzip.decompress(path.read_bytes()).decode().split("\n") if line.strip()
        ]
        assert (model.score(lines, lines) == 5).all(), path.name


def test_the_kernel_s_notes_are_those_of_the_explanations(model):
    rng = np.random.default_rng(0)
    drawn = [
        " ".join(rng.choice([*PARTS, "é", "the", "1,200", "U.S."], n % 9)) for n in range(2_400)
    ]
    lefts, rights = (as_column([case[n] for case in CASES] + drawn[n - 1 :: 2]) for n in (1, 2))
    fast, plain = (
        model.scorer.annotate(lefts, rights)[0],
        Scorer.annotate(model.scorer, lefts, rights)[0],
    )
    assert [column.to_pylist() for column in fast[1:]] == [
        column.to_pylist() for column in plain[1:]
    ]

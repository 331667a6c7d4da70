import json

import pytest
from bs4 import BeautifulSoup

from likewise.scoring.explanation import Conflict, Explanation, Link, Span

LEFT, RIGHT = "Ship the parcel today", "Never ship the package"


def span(text, word):
    return Span(text.index(word), text.index(word) + len(word), word)


EXPLAINED = Explanation(
    LEFT,
    RIGHT,
    score=3.998,
    cosine=0.8,
    alignment=(
        Link(span(LEFT, "Ship"), span(RIGHT, "ship"), 1.0, "same"),
        Link(span(LEFT, "the"), span(RIGHT, "the"), 1.0, "same"),
        Link(span(LEFT, "parcel"), span(RIGHT, "package"), 0.75, "synonym"),
    ),
    unmatched_left=(span(LEFT, "today"),),
    unmatched_right=(span(RIGHT, "Never"),),
    conflicts=(Conflict("negation", Span(0, 0, ""), span(RIGHT, "Never")),),
)


def test_str_says_everything_and_never_rounds_a_conflict_up_to_four():
    assert str(EXPLAINED).splitlines() == [
        "score        3.99 of 5: roughly the same; an important detail differs",
        "first        Ship the parcel today",
        "second       Never ship the package",
        'conflict     negation: "Never" in the second text only',
        "in both      Ship, the",
        "linked       parcel ~ package (synonym, 0.75)",
        "first only   today",
        "second only  Never",
    ]


@pytest.mark.parametrize(
    ("left", "right", "shown"),
    [("15", "51", 'number: "15" / "51"'), ("15", "", 'number: "15" in the first text only')],
)
def test_a_conflict_names_its_words(left, right, shown):
    assert str(Conflict("number", span(left, left), span(right, right))) == shown


def test_a_notebook_sees_both_texts_whole_with_a_conflict_marked_over_the_rest():
    cells = BeautifulSoup(EXPLAINED._repr_html_(), "html.parser").select("td")
    assert [cell.text for cell in cells[1:3]] == [LEFT, RIGHT]
    marks = [(mark.text, mark["title"]) for mark in cells[2].select("mark")]
    assert marks == [("Never", "conflict"), ("package", "similar")]


def test_markup_and_escape_sequences_stay_text():
    text = "<script>x</script>\x1b[2J\nend"
    explanation = Explanation(text, "", 0, 0, unmatched_left=(span(text, "<script>"),))
    assert "<script" not in explanation._repr_html_()
    assert r"<script>x</script>\x1b[2J\nend" in str(explanation)


def test_the_plain_form_survives_json():
    plain = json.loads(json.dumps(EXPLAINED.to_dict()))
    assert plain["conflicts"] == [
        {
            "kind": "negation",
            "left": {"start": 0, "end": 0, "text": ""},
            "right": {"start": 0, "end": 5, "text": "Never"},
        }
    ]

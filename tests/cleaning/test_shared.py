import json
import pickle
from itertools import product

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise.cleaning import cleaner
from likewise.cleaning.cleaner import Cleaner, clean
from likewise.text.columns import as_column

BODIES = [
    f"The {thing} {fault} {when}."
    for thing, fault, when in product(
        ["printer", "badge", "heater", "laptop", "lift"],
        ["stops", "smells", "beeps", "leaks"],
        ["at night", "when cold", "every day"],
    )
]
ROLE = "You are a patient caretaker. Keep it short.\nQuestion: "


@pytest.mark.parametrize(
    "form",
    [
        ROLE + "{}\nAnswer:",
        "Translate into French: {}",
        "Is this report urgent or not? {}",
        "I will show you one report, and you will say how urgent it is. {}",
        "{} Fernhill keeps your building running.",
        "Submitted through the web form.\nHi,\n{}\nThanks,\nAna\n\nIs it not a fine day here?",
    ],
)
def test_what_all_rows_share_is_taken_out(form):
    assert clean([form.format(body) for body in BODIES]) == BODIES


def test_a_file_may_have_several_prompts_and_rows_without():
    forms = [ROLE + "{}", "Summarise the following text. {}", "{}"]
    assert clean([forms[at % 3].format(body) for at, body in enumerate(BODIES)]) == BODIES


def test_two_texts_lose_a_prompt_but_not_a_message_that_they_share():
    messages = ["The lift is stuck. It is cold.", "The lift is stuck. It is dark."]
    assert clean(messages) == clean([ROLE + message for message in messages]) == messages


@pytest.mark.parametrize(
    "texts",
    [
        [f"How do I reset my password? {body}" for body in BODIES],
        [f"Where is the privacy policy? {body}" for body in BODIES[:30]] + BODIES,
        [f"The door is locked. {body}" for body in BODIES] + ["The door is locked."] * 9,
        [f"The order has been shipped. Its number is {number}." for number in range(60)],
        [f"import os\nimport sys\nprint('{body}')" for body in BODIES],
        [f"ERROR: {body}" for body in BODIES],
        [BODIES[0] + " Nobody came."] * 50,
    ],
    ids=["own question", "common question", "said alone", "template", "code", "log", "copies"],
)
def test_a_message_that_many_rows_have_stays(texts):
    assert clean(texts) == texts


def test_what_was_learned_applies_to_later_texts_in_any_process():
    learned = Cleaner(as_column([ROLE + body for body in BODIES]))
    saved = Cleaner.from_dict(json.loads(json.dumps(learned.to_dict())))
    for each in (learned, saved, pickle.loads(pickle.dumps(learned))):
        assert each(as_column([ROLE + "Où?", "Why?"])).to_pylist() == ["Où?", "Why?"]


def test_blocks_keep_their_order(monkeypatch):
    monkeypatch.setattr(cleaner, "_BLOCK", 25)
    assert clean(pa.array(["", *(f"<p>{body}</p>" for body in BODIES)])[1:]) == BODIES


def test_missing_texts_are_blank():
    assert (clean([]), clean([None, "a"])) == ([], ["", "a"])


PIECES = [
    "<p>",
    "</p>",
    "<!--",
    "<br>",
    "&#0;",
    "&nbsp;",
    "Hi",
    "Thanks,",
    "Ana",
    "\n",
    " ",
    "é",
    ">",
]


@settings(max_examples=20)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), min_size=30))
def test_no_text_is_lost_or_emptied(texts):
    assert [bool(text.strip()) for text in clean(texts)] == [bool(text.strip()) for text in texts]

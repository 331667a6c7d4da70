import logging
import pickle

import pytest

import likewise
from likewise.cleaning.preparing import Preparer
from likewise.text.columns import as_column

THINGS = ["printer", "badge", "heater", "laptop", "lift", "phone", "door", "lamp", "fan", "tap"]
PLAIN = [f"The {thing} {fault} at night" for thing in THINGS for fault in ("stops", "beeps")]
MAILS = [f"<p>Hi,</p><p>{text}</p><p>Thanks,<br>Ana</p>" for text in PLAIN]
ASKED = "On Mon, 5 Jan 2026 at 10:02, Sam <sam@example.com> wrote:\n> "


@pytest.fixture(autouse=True)
def notes(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("likewise"), "propagate", True)
    caplog.set_level(logging.INFO, "likewise")
    return caplog


def test_a_cluttered_stream_is_cleaned_unasked_and_that_is_said_once(notes):
    preparer = Preparer(None, False)
    for _ in range(2):
        assert preparer.prepare(as_column(MAILS), "a.csv").to_pylist() == PLAIN
    (note,) = notes.messages
    assert all(part in note for part in ("a.csv", "20 of 20", "--no-clean"))
    assert pickle.loads(pickle.dumps(preparer)).prepare(as_column(MAILS[:1]), "a.csv") == as_column(
        PLAIN[:1]
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("clean", "texts"), [(None, PLAIN), (False, MAILS)])
def test_texts_that_are_not_cleaned_are_not_touched_or_spoken_of(clean, texts, notes):
    preparer, column = Preparer(clean, True), as_column(texts)
    assert preparer.prepare(column, "a.csv") is preparer.with_shared(column, "a.csv") is column
    assert not notes.messages


def test_with_nothing_to_add_with_shared_is_the_prepared_column():
    preparer, column = Preparer(None, False), as_column(MAILS)
    assert preparer.prepare(column, "a.csv") is preparer.with_shared(column, "a.csv")


def test_sides_that_are_compared_are_prepared_alike():
    sides = [(as_column(MAILS), "a.csv", 0), (as_column([*PLAIN, MAILS[0]]), "b.csv", 0)]
    assert Preparer(None, False).prepare_together(sides)[1].to_pylist() == [*PLAIN, PLAIN[0]]


@pytest.mark.parametrize(
    "pair",
    [
        (f"Yes, please.\n\n{ASKED}Shall I renew it?", f"Yes, please.\n\n{ASKED}Shall I cancel it?"),
        tuple(f'<p>See <a href="https://example.com/{x}">this</a></p>' for x in "ab"),
        tuple(f"See [this](https://example.com/{x})" for x in "ab"),
        tuple(f'<p>It looks like so <img src="{x}.png"></p>' for x in "ab"),
        tuple(f"Dear {name},\nYour account is closed." for name in ("Mr Okafor", "Ms Ruiz")),
        tuple(f"@{name} my phone won't charge" for name in ("FernHelp", "MossHelp")),
        tuple(f"[Ticket #{number}] Closed" for number in (41, 42)),
    ],
)
def test_with_shared_keeps_what_tells_two_messages_apart(pair):
    preparer, column = Preparer(True, False), as_column(pair)
    assert len(set(preparer.prepare(column, "a.csv").to_pylist())) == 1
    assert len(set(preparer.with_shared(column, "a.csv").to_pylist())) == 2


def test_two_prompts_before_one_text_stay_apart():
    french, german = (
        as_column([f"Translate into {language}: {text}" for text in PLAIN])
        for language in ("French", "German")
    )
    preparer, both = Preparer(None, False), as_column(french.to_pylist() + german.to_pylist())
    assert preparer.prepare(both, "a.csv").to_pylist() == PLAIN * 2
    assert preparer.with_shared(both, "a.csv") == both
    assert preparer.prepare_pairs(french, german, "b.csv") == (french, german)
    assert preparer.prepare_pairs(french, as_column(PLAIN), "b.csv")[0] == as_column(PLAIN)


def test_unasked_a_sentence_that_divides_the_rows_is_part_of_their_message():
    verdicts = [f"The claim was {x} by the board after a full review." for x in ("met", "refused")]
    texts = [f"{verdict} {text}" for verdict in verdicts for text in PLAIN]
    pages = as_column([f"<p>{text}</p>" for text in texts])
    assert Preparer(None, False).prepare(pages, "a.csv").to_pylist() == texts


def test_a_few_pages_among_plain_rows_are_enough_but_a_few_greetings_are_not():
    page = '<div class="message" style="font-family: Arial; margin: 0">{}</div>'
    for form, is_cleaned in ((page, True), ("Hi there, {}", False)):
        column = as_column(PLAIN * 8 + [form.format(text) for text in PLAIN[:4]])
        assert (Preparer(None, False).prepare(column, "a.csv") != column) == is_cleaned


def test_pairs_are_cleaned_from_the_first_batch_that_needs_it():
    preparer, plain = Preparer(None, False), as_column(PLAIN)
    for batch in (PLAIN, MAILS):
        assert preparer.prepare_pairs(as_column(batch), plain, "a.csv") == (plain, plain)


def test_a_query_finds_the_candidate_with_its_own_prompt():
    texts = [f"Translate into {name}: {text}" for name in ("French", "German") for text in PLAIN]
    queries = [f"{text.lower()}." for text in texts[-3:]]
    for candidates in (texts, likewise.Index(texts)):
        assert likewise.match(queries, candidates).indices.ravel().tolist() == [37, 38, 39]


def test_a_message_that_stands_alone_is_the_same_whatever_it_quotes_and_whoever_it_greets():
    message = "My card was declined in your shop."
    mails = [f"Hi Sam,\n{message}\n\n{ASKED}How can we help?", f"Hi Dana,\n{message}"]
    whole = Preparer(None, False).with_shared(as_column(mails), "a.csv")
    assert whole.to_pylist() == [message] * 2

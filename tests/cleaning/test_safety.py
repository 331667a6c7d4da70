"""Cleaning never takes out what the sender wrote or forwarded."""

import pytest

from likewise.cleaning.cleaner import Cleaner, clean, column_of

KEPT = "the boiler in flat nine leaks"
SENTENCE = f"Since Friday {KEPT}."
WROTE = "On Mon, 5 Jan 2026 at 10:02, Sam &lt;sam@example.com&gt; wrote:"
OUTLOOK = "From: Ana <ana@example.com>\nSent: Monday\nTo: Sam\nSubject: {}\n\n"
NOTES = ["FYI", "Can you take this one?", "Please deal with it by Friday", "Another for billing"]
NOTES += ["Not my department", "From my landlord, what now?", "Here is what my bank sent me"]
NOTES += ["Looping in the caretaker", "My comments are in yellow"]
FORWARDS = [
    "\n\n________________\n" + OUTLOOK.format("Water") + "{}",
    "\n\n" + OUTLOOK.format("RE: Water") + "Hi,\n{}\nThanks,\nAna",
    "\n\nThanks,\nSam\n\n-----Original Message-----\n" + OUTLOOK.format("Water") + "{}",
    "\n\n-- \nSam Lee\n\nBegin forwarded message:\n\n> From: Ana\n> Subject: Water\n>\n> {}",
    "\n\n> Begin forwarded message:\n> \n> From: Ana\n> Subject: Water\n> \n> {}",
    '<div><br><blockquote type="cite"><div>Begin forwarded message:</div><div><b>From:</b> Ana'
    "</div><div>{}</div></blockquote></div>",
    '<div><blockquote type="cite"><div>Von: Ana</div><div>{}</div></blockquote></div>',
    "\n\n> Début du message réexpédié :\n>\n> De: Ana <ana@example.com>\n>\n> Hello,\n> {}",
    "<div><hr><b>From:</b> Ana<br><b>Sent:</b> Monday<br><b>To:</b> Sam<br></div><div>{}</div>",
    "\n\nThis email is confidential.\n\n---------- Forwarded message ---------\nFrom: Ana\n\nOK\n\n"
    "On 5 Jan 2026 at 10:02, Bo <bo@example.com> wrote:\n> {}",
]
FORMS = [
    f'<div>Hi</div><div class="gmail_quote"><div class="gmail_attr">{WROTE}</div><blockquote '
    'class="gmail_quote">What?</blockquote><div>{}</div><blockquote class="gmail_quote">When?'
    "</blockquote></div>",
    '<div>Good news</div><div class="gmail_signature">{}<br>Ana</div>',
    f'<div>Answers inline.</div><div class="gmail_quote"><div class="gmail_attr">{WROTE}</div>'
    '<blockquote class="gmail_quote">What?<div><b>{}</b></div></blockquote></div>',
    "Rewrite the sentence more politely.\n> You know why? {}",
    "It is cold.\n-- \nAna\n\nOh, and another thing. {}",
    "Two things\n-- \nI am cold. {}",
    "Keep it quiet. This message is confidential until we know why {}",
    "<p>Look:</p><blockquote>{}</blockquote>",
    "<html><head><title>a</title><body><p>Look</p><!-- <p>{}</p></body></html>",
    "My answers are below in red.\n\n" + OUTLOOK.format("RE: Water") + "What is wrong? {}",
    "It is cold.\n\nThanks,\nAna\n\n{}",
    "It is cold.\nKind regards\nAna Moreau\nOffice Manager\n{}",
    "It is cold. Kind regards, {}",
    "It is cold.\n-- \nAna\n\nP.S. {}",
    "It is cold.\n--\n{}",
    "It is cold.\n\nThis email is confidential. {}",
    "I got this:\nThis message is confidential and {}",
    "My landlord wrote:\n> {}\nMay he do that?",
    "The job stops with an error.\n\n> {}",
    "Send this.\n```\nHi,\nThanks,\nAna\n-- \n{}\n```",
    "SELECT 1\n-- \n-- {}\nFROM flats",
]


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize("forward", FORWARDS)
def test_a_forwarded_mail_stays_under_its_note(note, forward):
    (cleaned,) = clean([note + forward.format(SENTENCE)])
    assert cleaned.startswith(note)
    assert KEPT in cleaned


@pytest.mark.parametrize("form", FORMS)
def test_the_senders_sentence_stays_wherever_it_stands(form):
    assert KEPT in clean([form.format(SENTENCE)])[0]


@pytest.mark.parametrize(
    "line",
    [
        "Serial: XK-2231",
        "Account 4421",
        "SKU AB-77",
        "- two chairs",
        "x = f(y)",
        "URGENT",
        "Friday Afternoon",
        "Wrong Size",
        "SECOND REMINDER",
        "https://example.com/cart",
    ],
)
def test_a_detail_under_a_signature_stays(line):
    assert clean([f"It broke.\n\nThanks,\nAna Moreau\n{line}"]) == [f"It broke.\n{line}"]


@pytest.mark.parametrize(
    "text",
    [
        "Hello Fresh, how do I cancel?",
        "hello fresh, how do I cancel?",
        "Hey Siri, is it raining?",
        "Hello Kitty Backpack\nPink, 16 inch",
        "Morning: two tablets",
        "Do I want it? Thanks, no",
        "I need these.\n- Milk",
        "It is late.\nYou are receiving this email because your rent is overdue.",
        "Lock this account now.\n\nAna Moreau\nana@example.com",
        "Ring me on the number below.\n\nThanks,\nAna Moreau\n555 010 0199",
        "Ship it to my colleague.\n\nAna Moreau\n555 010 0199",
    ],
)
def test_what_only_looks_like_a_courtesy_stays(text):
    assert clean([text]) == [text]


@pytest.mark.parametrize(
    "signature",
    ["\nAna Moreau", "    Ana Moreau", "ana, who is not in on fridays", "https://example.com/?a"],
)
def test_a_delimited_signature_goes_whole(signature):
    text = f"{SENTENCE}\n-- \n{signature}\n\nIs it not a fine day? I think so."
    assert clean([text]) == [SENTENCE]


@pytest.mark.parametrize("closing", ["Thanks,\nAna Moreau", "Ana Moreau", "— Ana Moreau"])
def test_a_line_in_capitals_goes_only_if_more_of_the_signature_follows(closing):
    text = f"I sent it back.\n\n{closing}\nFernhill\nOffice Manager\nWrong Size"
    assert clean([text]) == ["I sent it back.\nWrong Size"]


@pytest.mark.parametrize("lines", ["Office Manager\nBirch Foods", "12 High Street\nLeeds\nEngland"])
def test_a_firm_under_a_job_goes_and_a_town_under_a_street(lines):
    assert clean([f"I sent it back.\n\nThanks,\nAna Moreau\n{lines}"]) == ["I sent it back."]


def test_code_keeps_its_indents_and_tags():
    code = "if a:\n    b = '<b>x</b> &amp; *y*'"
    assert clean([f"Why?\n```python\n{code}\n```"]) == [f"Why?\n{code}"]
    assert clean(["<p>Why?</p><pre>if a:\n    b</pre>"]) == ["Why?\nif a:\n    b"]


@pytest.mark.parametrize("unit", ["From: a@b ", "-", "a", "<!--", "\n-- \nA", "<div>", "> "])
def test_a_long_run_of_one_mark_ends_and_loses_no_message(unit):
    """A pattern without bounds takes hours on these."""
    assert KEPT in clean([f"<p>{SENTENCE}</p> Thanks, Ana wrote: {unit * 5_000}</p>"])[0]


def test_a_note_that_greets_the_earlier_sender_is_a_reply():
    earlier = OUTLOOK.format("Water") + SENTENCE
    assert clean([f"Hi Ana,\nCan you take it?\n\n{earlier}"]) == ["Can you take it?"]
    assert KEPT in clean([f"Hi Sam,\nCan you take it?\n\n{earlier}"])[0]


@pytest.mark.parametrize(
    "form",
    [
        "My week is rather too full already\n\n" + OUTLOOK.format("Water") + "{}",
        "The winner is announced.\n\n{}, Sales Manager",
        "My manager is happy with the proposal\n\n" + OUTLOOK.format("RE: Water") + "Hire {}",
        "<html><head><title>{}</title></head><body><p>On leave</p></body></html>",
    ],
)
def test_what_may_be_the_message_still_tells_two_rows_apart(form):
    texts = column_of([form.format(name) for name in ("Ana Moreau", "Sam Lee")])
    cleaner = Cleaner()
    assert len(set(cleaner.with_shared(texts, cleaner(texts)).to_pylist())) == 2


def test_what_is_struck_out_tells_two_rows_apart():
    texts = column_of(["<p>On <s>Monday</s> Friday</p>", "<p>On Monday <s>Friday</s></p>"])
    cleaner = Cleaner()
    assert len(set(cleaner.with_shared(texts, cleaner(texts)).to_pylist())) == 2


def test_a_reference_under_a_delimited_signature_stays():
    assert clean(["Approved.\n-- \nAna Moreau\nPO 4471"]) == ["Approved.\nPO 4471"]


def test_a_pair_of_bare_answers_keeps_the_two_questions():
    reply = "Yes, please.\n\nOn 5 Jan 2026 at 10:02, Bo <bo@example.com> wrote:\n> {}"
    sides = (column_of([reply.format(question)]) for question in ("Cancel it?", "Renew it?"))
    assert [side[0].as_py() for side in Cleaner().pairs(*sides)] == [
        "Yes, please.\nCancel it?",
        "Yes, please.\nRenew it?",
    ]

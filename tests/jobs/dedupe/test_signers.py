"""The same words from two people are two messages."""

import pytest

from likewise import dedupe

MESSAGE = "Please close my account."
FORMS = [
    "Hello,\n\n{}\n\nKind regards,\n{}",
    "{} Thanks, {}",
    "{}\n-- \n{}",
    "{}\n\n— {}",
    "{}\n\n{}\nOffice Manager",
    '<div>{}</div><div class="gmail_signature">{}</div>',
]


def signed(*signers, form=FORMS[0], message=MESSAGE):
    return [form.format(message, signer) if signer else message for signer in signers]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("others", [0, 60])
def test_two_signers_are_kept_apart_and_named(form, others):
    texts = signed("Ana Moreau", "Sam Lee", "Ana Moreau", form=form)
    found = dedupe(texts + [f"Order {number}" for number in range(others)], clean=True)
    assert found.duplicate_of[:3].tolist() == [-1, -1, 0]
    assert found.review_with[1] == 0
    assert found.reason[1].startswith('signer: "Sam Lee')


def test_one_name_with_two_phone_numbers_may_be_two_people():
    assert dedupe(signed("Sam Lee\n555 010 0199", "Sam Lee\n555 010 0142")).kept.all()


def test_a_shorter_signature_or_none_is_no_other_signer():
    found = dedupe(signed("Ana Moreau\nOffice Manager", "Ana", None))
    assert found.duplicate_of.tolist() == [-1, 0, 0]
    assert found.reason[1:].tolist() == ["the same once cleaned"] * 2


def test_an_unsigned_message_does_not_join_two_signers():
    assert dedupe(signed(None, "Ana", "Sam")).duplicate_of.tolist() == [-1, 0, -1]


def test_long_messages_of_two_signers_are_kept_apart():
    message = " ".join(f"My parcel number {number} came late." for number in range(30))
    found = dedupe(signed("Ana", "Sam", message=message), clean=True)
    assert found.kept.all()
    assert found.reason[1] == 'signer: "Sam" / "Ana"'


def test_loose_groups_count_a_request_whoever_signed_it():
    assert dedupe(signed("Ana", "Sam"), loose=True).duplicate_of.tolist() == [-1, 0]


def test_a_decision_tells_the_signers_apart():
    texts = signed("Ana", "Sam", "Lena")
    found = dedupe(texts, decisions=[(texts[0], texts[2], "yes")])
    assert found.duplicate_of.tolist() == [-1, -1, 0]

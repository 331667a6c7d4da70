import pytest

import likewise

QUERY = "How can I reset the password?"
RESET, CHANGE, PARCEL = FAQ = ["Reset my password", "Change my password", "Where is my parcel?"]


@pytest.mark.parametrize(
    ("said", "top_k", "expected"),
    [
        ([(RESET, "yes"), (PARCEL, "yes")], 1, [2]),
        ([(PARCEL, "yes"), (RESET, "yes"), (PARCEL, "yes")], 1, [2]),
        ([(PARCEL, "yes"), (RESET, "yes"), (RESET, "no")], 1, [2]),
        ([(CHANGE, "yes"), (PARCEL, "yes")], 2, [1, 2]),
        ([(RESET, "yes"), ("", "no")], 1, [-1]),
        ([("", "no"), (PARCEL, "yes")], 1, [2]),
    ],
)
def test_a_query_s_later_answer_replaces_its_earlier_one(said, top_k, expected):
    decisions = [(QUERY, text, label) for text, label in said]
    found = likewise.match([QUERY, RESET], FAQ, top_k, decisions=decisions)
    assert found.indices[0].tolist() == expected
    assert found.indices[1, 0] == 0


@pytest.mark.parametrize("options", [{"one_to_one": True}, {"answers": ["a", "a", "b"]}])
def test_none_of_these_holds_for_joins_and_answers(options):
    found = likewise.match([QUERY], FAQ, decisions=[(QUERY, "", "no")], **options)
    assert found.indices.tolist() == [[-1]]

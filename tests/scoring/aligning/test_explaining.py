import pytest


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("He paid", "She paid", (["He"], ["She"])),
        ("I have cancelled it", "I will cancel it", ([], ["will"])),
        ("The dog barks at night", "A dog barks", (["at", "night"], [])),
        ("The dog barks", "A dog barks", (["The"], ["A"])),
    ],
)
def test_unmatched_fillers_are_listed_only_where_nothing_else_differs(model, left, right, expected):
    explained = model.explain(left, right)
    sides = explained.unmatched_left, explained.unmatched_right
    assert tuple([span.text for span in side] for side in sides) == expected

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likewise.text.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("A person is on a baseball team.", "A person is on a baseball team ."),
        ("3D printer in 2019 for HTML5", "3D printer in 2019 for HTML5"),
        ("I don't, can't; she's O'Brien's", "I do n't , ca n't ; she 's O'Brien 's"),
        ("It isn’t “fine”", 'It is n\'t " fine "'),
        ("do n't say he 's late", "do n't say he 's late"),
        ("the dogs' 'shed'", "the dogs ' ' shed '"),
        ("U.S. pays $1,000.50 at 10:30...", "U.S. pays $ 1,000.50 at 10:30 ..."),
        ("well-known (e-mail)", "well - known ( e - mail )"),
        ("\ufeffcafe\u0301\u00a0hy\u00adphen", "café hyphen"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        (" \t\r\n", ""),
    ],
)
def test_tokens_follow_the_penn_treebank(text, tokens):
    assert tokenise(text) == tokens.split()


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)))
def test_no_visible_character_is_lost(text):
    assert "".join(tokenise(text)) == text.replace(" ", "")


@given(st.text())
def test_no_token_is_empty_or_holds_white_space_in_any_case(text):
    tokens = tokenise(text)
    line = " ".join(tokens)
    assert line.split() == tokens
    assert len(line.lower().split()) == len(line.title().split()) == len(tokens)

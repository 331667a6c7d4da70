import pytest

from likewise.errors import InputError
from likewise.text.recipes import find_recipe, stop_words


def words(recipe, text):
    return " ".join(find_recipe(recipe).steps(text)[-1][1])


@pytest.mark.parametrize(
    ("recipe", "left"),
    [
        ("run1", "person is baseball team"),
        ("run2", "person be baseball team"),
        ("run3", "A person is on a baseball team ."),
        ("run3-lemma", "a person be on a baseball team ."),
        ("run1-nostop", "person baseball team"),
        ("run2-nostop", "person baseball team"),
        ("run3-nostop", "person baseball team ."),
        ("run3-lemma-nostop", "person baseball team ."),
        ("sif", "A person is on a baseball team ."),
    ],
)
def test_the_papers_sentence(recipe, left):
    assert words(recipe, "A person is on a baseball team.") == left


@pytest.mark.parametrize("text", ["made", "making", "Make", "made making Make"])
def test_the_papers_lemmas(text):
    assert words("run3-lemma", text).split() == ["make"] * len(text.split())


def test_context_decides_the_part_of_speech():
    assert words("run2", "I saw the saw") == "see saw"
    assert words("run1", "She can open the can") == "open can"


def test_the_stop_list_is_nltks_of_179_words():
    assert len(stop_words()) == 179
    assert {"i", "not", "wouldn't"} <= stop_words()


@pytest.mark.parametrize("text", ["", "?!", "x" * 5000, "dog " * 2500, "猫 😀 _ ١٢"], ids=len)
def test_the_tagger_loses_no_token_of_an_odd_text(text):
    steps = dict(find_recipe("run3-lemma").steps(text))
    assert len(steps["lemmatise"]) == len(steps["tokenise"])


def test_an_unknown_recipe_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"run4.*run2-nostop.*sif"):
        find_recipe("run4")

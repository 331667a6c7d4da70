import json
import subprocess
import sys

import pytest

PAIR = ("I want to cancel my subscription", "I do not want to cancel my subscription")


def test_a_pipe_gets_the_librarys_explanation_without_colour(command, model):
    outcome = command("compare", *PAIR)
    assert (outcome.status, outcome.out) == (0, f"{model.explain(*PAIR)}\n")
    assert f"{model.score(*PAIR):.2f} of 5" in outcome.out
    assert "conflict     negation: " in outcome.out


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_refused(command, monkeypatch, no_colour, coloured):
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    assert ("\x1b[31m" in command("compare", *PAIR).out) == coloured


def test_json_has_the_same_score_and_spans_of_the_original_texts(command, model):
    left, right = "👍 Café: refund order 48213", "Refund order 31284"
    result = json.loads(command("compare", left, right, "--json").out)
    assert result["score"] == model.score(left, right)
    assert [conflict["kind"] for conflict in result["conflicts"]] == ["number"]
    assert result["alignment"]
    for item in result["alignment"] + result["conflicts"]:
        for text, span in ((left, item["left"]), (right, item["right"])):
            assert text[span["start"] : span["end"]] == span["text"]


def test_a_blank_text_scores_zero_with_a_warning(command):
    outcome = command("compare", " ", "A man sings.")
    assert "0.00 of 5" in outcome.out
    assert "blank" in outcome.err


def test_texts_after_two_dashes_may_begin_with_one(command):
    assert "5.00 of 5" in command("compare", "--", "-18 degrees", "-18 degrees").out


def test_a_missing_text_is_refused(command):
    assert "B" in command("compare", "alone").refusal()


def test_word_vectors_show_each_text_after_each_step(command, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("cat 1 0\ndog 0 1\nsleeps 1 1\n")
    arguments = ("compare", "The cat sleeps.", "A dog", "--model", vectors, "--recipe")
    last = json.loads(command(*arguments, "run3-nostop", "--json").out)["steps"][-1]
    assert (last["left"], last["right"]) == (["cat", "sleeps"], ["dog"])
    assert "The cat sleeps ." in command(*arguments, "run3-nostop").out


def test_comparing_imports_no_table_or_page_library():
    script = (
        "import sys; from likewise.cli.main import run; run(['compare', 'a cat', 'a dog']); "
        "assert not {'pyarrow', 'jinja2', 'rich', 'bs4', 'faiss'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)

import csv
import json
import subprocess
import sys

import pytest

from likewise.cleaning.preparing import Preparer
from likewise.errors import LikewiseWarning
from likewise.text.columns import as_column

THINGS = ["printer", "badge", "heater", "laptop"]
PAIRS = [(f"<p>Hi,</p><p>The {x} can&#39;t start</p>", f"The {x} can't start") for x in THINGS]


@pytest.fixture
def pairs(tmp_path):
    with open(tmp_path / "pairs.csv", "w", newline="") as file:
        csv.writer(file).writerows([("text1", "text2"), *PAIRS])
    return tmp_path / "pairs.csv"


def test_score_compares_cleaned_texts_and_writes_the_original_cells(command, pairs, tmp_path):
    outcome = command("score", pairs, "--clean", "-o", tmp_path / "out.jsonl")
    assert "warning" not in outcome.err
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [tuple(row.values()) for row in rows] == [(*pair, 5) for pair in PAIRS]


def test_score_warns_once_with_a_count_and_the_remedy(command, pairs):
    outcome = command("score", pairs)
    assert outcome.err.count("--clean") == 1
    assert "4 of 4 texts" in outcome.err
    assert max(map(float, outcome.out.split())) < 5


def test_compare_cleans_when_asked_and_else_warns(command):
    assert json.loads(command("compare", *PAIRS[0], "--clean", "--json").out)["score"] == 5
    assert "--clean" in command("compare", *PAIRS[0]).err


@pytest.mark.parametrize("flags", [[], ["--clean"]])
def test_german_is_warned_of(command, flags):
    outcome = command("compare", "Das ist nicht gut", "Ich habe keine Karte", *flags)
    assert "2 of 2 texts checked in the pair are not in English" in outcome.err
    assert "multilingual" in outcome.err


def test_a_stream_is_warned_of_once(model):
    preparer, texts = Preparer(False, model), as_column([left for left, _ in PAIRS])
    with pytest.warns(LikewiseWarning) as caught:
        assert [preparer.prepare(texts, "a.csv") for _ in range(3)] == [texts] * 3
    assert len(caught) == 1


def test_a_prompt_of_one_side_leaves_both():
    lefts = as_column([f"Summarise the following text. The {x} broke" for x in THINGS])
    rights = as_column([lefts[0].as_py(), "a", "b", "c"])
    lefts, rights = Preparer(True, None).prepare_pairs(lefts, rights, "pairs.csv")
    assert lefts[0].as_py() == rights[0].as_py() == "The printer broke"


def test_checking_plain_texts_loads_nothing_heavy():
    program = (
        "import sys; from likewise.cleaning.preparing import Preparer;"
        "Preparer(False, None).prepare_typed(['A dog. It barks', 'A cat'], 'x');"
        "print(sorted({'pyarrow', 'pandas', 'lxml'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"

import csv
import json
import subprocess
import sys

import pytest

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


@pytest.mark.parametrize("flags", [[], ["--clean"]])
def test_german_is_warned_of(command, flags):
    outcome = command("compare", "Das ist nicht gut", "Ich habe keine Karte", *flags)
    assert "2 of 2 texts checked in the pair are not in English" in outcome.err
    assert "multilingual" in outcome.err


def test_checking_plain_texts_loads_nothing_heavy():
    program = (
        "import sys; from likewise.cleaning.preparing import Preparer;"
        "Preparer(None, True).prepare_typed(['A dog. It barks', 'A cat'], 'x');"
        "print(sorted({'pyarrow', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"

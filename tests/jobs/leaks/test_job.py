import gzip
import json
import pickle
import re
from pathlib import Path

import pandas as pd
import pytest

from likewise import InputError, LikewiseWarning, leaks

QUESTION = "Which river flows through the old city of Prague on its way north?"
ROWS = [
    {"id": 1, "prompt": "Owls hunt at night", "reply": "They do"},
    {"id": 2, "prompt": "Tell me a riddle", "reply": f"Here is one. {QUESTION} Guess."},
    {"id": 3, "prompt": "Bees make honey", "reply": None},
]
TEST = [QUESTION, "Copper conducts heat"]
TRAIN_FILE, TEST_FILE = Path("chat.jsonl"), Path("test.csv")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAIN_FILE.write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    TEST_FILE.write_text("\n".join(["question", *TEST]) + "\n")


def page_data(path):
    scripts = re.findall(r"<script[^>]*>(.*?)</script>", Path(path).read_text("utf-8"), re.DOTALL)
    return json.loads(next(script for script in scripts if script.startswith('{"words"')))


@pytest.mark.parametrize("train", [TRAIN_FILE, [TRAIN_FILE], ROWS, pd.DataFrame(ROWS)])
@pytest.mark.parametrize("test", [TEST_FILE, TEST, pd.DataFrame({"question": TEST})])
def test_each_side_may_be_texts_a_table_or_a_file(train, test):
    assert leaks(train, test).train_index.tolist() == [1, -1]
    assert leaks(train, test, train_column="prompt").train_index.tolist() == [-1, -1]


def test_the_result_is_the_test_table_and_can_be_shown_and_sent():
    found = leaks(iter([QUESTION]), pd.DataFrame({"q": TEST}, index=["a", "b"]), column="q")
    assert found.table().loc["a", "kind"] == "exact"
    assert "1 leak in 2 test rows" in found._repr_html_()
    assert pickle.loads(pickle.dumps(found)).contaminated.tolist() == [0]


def test_python_writes_the_cleaned_set_and_list_that_the_command_does(command):
    done = command("leaks", TRAIN_FILE, TEST_FILE, "--cleaned", "a.jsonl")
    assert (done.status, "Wrote 2 clean rows" in done.err) == (1, True)
    leaks(TRAIN_FILE, TEST_FILE).write_cleaned("b.jsonl")
    for ending in ("jsonl", "jsonl.removed.csv"):
        assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()
    assert [json.loads(line) for line in Path("b.jsonl").read_text().splitlines()] == ROWS[::2]


@pytest.mark.parametrize("kind", [list, pd.Series, lambda texts: pd.DataFrame({"text": texts})])
def test_training_data_in_memory_is_written_without_its_leaks(kind):
    leaks(kind(["Owls hunt", QUESTION, "Bees hum"]), TEST).write_cleaned("clean.csv")
    assert Path("clean.csv").read_text().split() == ["text", "Owls", "hunt", "Bees", "hum"]


def test_a_cleaned_set_is_refused_where_it_would_be_wrong():
    with pytest.raises(InputError, match="cannot be read again"):
        leaks(iter(TEST), TEST).write_cleaned("clean.csv")
    found = leaks(TRAIN_FILE, TEST_FILE)
    for path in (TRAIN_FILE, TEST_FILE):
        with pytest.raises(InputError, match="would destroy"):
            found.write_cleaned(path)
    TRAIN_FILE.write_text('{"prompt": "new"}\n' + TRAIN_FILE.read_text())
    with pytest.raises(InputError, match="has changed"):
        found.write_cleaned("clean.jsonl")
    assert not list(Path().glob("*clean*"))


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.txt", "a.parquet", "a.jsonl.gz"])
def test_an_empty_file_on_either_side_is_an_error(command, name):
    Path(name).write_bytes(gzip.compress(b"") if name.endswith("gz") else b"")
    assert command("leaks", name, TEST_FILE).status == 2
    assert command("leaks", TRAIN_FILE, name).status == 2
    assert command("leaks", TRAIN_FILE, TEST_FILE, name).status == 2


def test_a_table_with_columns_and_no_rows_is_clear_with_a_warning():
    Path("none.csv").write_text("id,text\n")
    with pytest.warns(LikewiseWarning, match="no rows"):
        assert not len(leaks(Path("none.csv"), TEST).contaminated)


@pytest.mark.parametrize("name", ["chat.jsonl", ["chat.jsonl"], ("data/*.parquet", "b.csv")])
def test_a_files_name_is_never_searched_as_a_text(name):
    for sides in ((name, TEST), (TEST, name)):
        with pytest.raises(InputError, match=r"pathlib\.Path\("):
            leaks(*sides)


def test_the_page_has_every_training_row_of_a_leak():
    train = [f"Round {number}. {QUESTION} Nobody knew." for number in range(40)]
    leaks([*train, QUESTION], TEST).report("page.html")
    sides = page_data("page.html")["items"][0][0]
    assert [side[1] for side in sides[1:]] == [41, *range(1, 41)]


@pytest.mark.parametrize("min_score", [4.0, 4.5])
def test_each_step_of_the_pages_slider_counts_what_a_run_finds(sentences, min_score):
    test = sentences[:60]
    train = [" ".join(text.split()[:-1]) for text in test[:30]]
    train += [text.replace("e", "", 1) for text in test[30:]]
    leaks(train, test, min_score).report("page.html")
    slider = page_data("page.html")["slider"]
    assert len(slider["steps"]) > 1
    runs = [leaks(train, test, step) for step in slider["steps"]]
    assert slider["counts"] == [(run.train_index >= 0).sum() for run in runs]

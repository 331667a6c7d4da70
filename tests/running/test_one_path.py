"""Whatever a command does, one call does, on a file or on a table in memory."""

import inspect
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import typer

import likewise
from likewise.cli.main import COMMANDS, build_app
from likewise.collection.thresholds import DEDUPE, LEAKS, MATCH

TICKETS, QUESTIONS, FAQ = Path("tickets.csv"), Path("questions.csv"), Path("faq.csv")
ROWS = [
    {"id": 7, "text": "I can't log in to my account", "extra": "a"},
    {"id": 8, "text": "Where is my parcel today?", "extra": None},
    {"id": 9, "text": "I cannot log in to my account", "extra": "c"},
]
# The command line, and the same as a call.
RUNS = {
    "dedupe tickets.csv": lambda: likewise.dedupe(TICKETS),
    "dedupe tickets.csv --group-by customer --drop": lambda: likewise.dedupe(
        TICKETS, group_by="customer", drop=True
    ),
    "match questions.csv faq.csv --top-k 2": lambda: likewise.match(QUESTIONS, FAQ, top_k=2),
    "match questions.csv faq.csv --one-to-one": lambda: likewise.match(
        QUESTIONS, FAQ, one_to_one=True
    ),
    "leaks faq.csv questions.csv": lambda: likewise.leaks(FAQ, QUESTIONS),
    "leaks faq.csv questions.csv tickets.csv": lambda: likewise.leaks(FAQ, [QUESTIONS, TICKETS]),
    "link customers.csv": lambda: likewise.link(Path("customers.csv")),
    "related tickets.csv --column text": lambda: likewise.related(TICKETS, column="text"),
    "themes tickets.csv --count 3": lambda: likewise.themes(TICKETS, 3),
    "sample tickets.csv --count 3": lambda: likewise.sample(TICKETS, 3),
    "label tickets.csv faq.csv --label-column answer --example-column question": lambda: (
        likewise.label(TICKETS, FAQ, label_column="answer", example_column="question")
    ),
    "score pairs.tsv --explain": lambda: likewise.score(Path("pairs.tsv"), explain=True),
    "search tickets.csv password": lambda: likewise.search(TICKETS, "password"),
}


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parents[2] / "examples", tmp_path / "work"))


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("line", RUNS)
def test_a_call_writes_the_same_bytes_as_its_command(command, line, ending):
    assert command(*line.split(), "-o", f"command.{ending}").status in (0, 1)
    RUNS[line]().write(f"call.{ending}")
    assert Path(f"call.{ending}").read_bytes() == Path(f"command.{ending}").read_bytes()


def test_a_call_writes_the_same_page_as_its_command(command):
    command("dedupe", TICKETS, "--min-score", "4.25", "-o", "out.csv", "--report", "page.html")
    expected = Path("page.html").read_bytes()
    found = likewise.dedupe(TICKETS, min_score=4.25)
    found.write("out.csv")
    found.report("page.html")
    assert Path("page.html").read_bytes() == expected


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "index"])
def test_every_option_is_a_keyword_with_the_same_name_and_default(name):
    declared = typer.main.get_command(build_app((name,))).commands[name].params
    options = [each for each in declared if each.opts[0].startswith("-") and each.name != "as_json"]
    keywords = inspect.signature(getattr(likewise, name)).parameters
    for option in options:
        assert f"--{option.name.replace('_', '-')}" in option.opts
        default = keywords[option.name].default
        assert option.required or option.default in (default, "-"), option.name


@pytest.mark.parametrize(
    ("name", "default"), [("dedupe", DEDUPE), ("match", MATCH), ("leaks", LEAKS)]
)
def test_help_states_the_real_threshold(command, name, default):
    assert f"Default: {default:g}" in " ".join(command(name, "--help").out.split())


def test_pairs_in_memory_are_scored_and_measured_as_their_file_is():
    frame = pd.read_csv("pairs.tsv", sep="\t", quoting=3)
    from_file = likewise.score(Path("pairs.tsv")).scores
    assert likewise.score(frame).table()["score"].tolist() == pytest.approx(from_file, abs=1e-6)
    assert likewise.evaluate(frame) == likewise.evaluate(Path("pairs.tsv"))


def test_compare_does_not_score_the_names_of_two_files(command):
    assert "not files" in command("compare", TICKETS, FAQ).refusal()


def test_a_sample_does_not_replace_the_file_on_standard_input():
    before = TICKETS.read_bytes()
    line = [sys.executable, "-m", "likewise", "sample", "-", "--count", "2", "-o", TICKETS]
    with TICKETS.open() as file:
        done = subprocess.run(line, stdin=file, capture_output=True, text=True)
    assert (done.returncode, TICKETS.read_bytes()) == (2, before)
    assert "would destroy" in done.stderr


def test_a_mistyped_keyword_is_refused():
    with pytest.raises(TypeError, match=r"dedupe.*colum"):
        likewise.dedupe(ROWS, colum="text")


def test_pandas_keeps_its_index_and_its_own_columns():
    frame = pd.DataFrame(ROWS, index=["x", "y", "z"]).assign(odd=[1, "two", {3}])
    found = likewise.dedupe(frame, column="text")
    table = found.table()
    pd.testing.assert_frame_equal(table[frame.columns], frame)
    assert table["duplicate_of"].tolist() == [pd.NA, pd.NA, 1]
    assert found.to_pandas().index.tolist() == ["x", "y", "z"]
    assert likewise.dedupe(frame["text"], drop=True).table().index.tolist() == ["x", "y"]
    assert "duplicate_of" not in frame


@pytest.mark.parametrize("kind", [list, pl.DataFrame, pa.Table.from_pylist])
def test_a_table_comes_back_as_its_own_kind(kind):
    given = kind(ROWS)
    table = likewise.match(given, ["Where is my parcel?"], column="text").table()
    assert type(table) is type(given)
    rows = table if kind is list else pa.table(table).to_pylist()
    assert [(row["id"], row["match_row"]) for row in rows] == [(7, None), (8, 1), (9, None)]


def test_python_has_the_commands_threshold_and_warnings():
    assert likewise.match(["volcano"], FAQ, candidate_column="question").indices.tolist() == [[-1]]
    german = [
        f"Ich kann mich nicht mit der Karte {n} anmelden, und das ist nicht gut" for n in "ABC"
    ]
    with pytest.warns(likewise.LikewiseWarning, match="not in English"):
        likewise.dedupe(german)


def test_a_result_never_replaces_what_was_only_read():
    before = FAQ.read_bytes()
    found = likewise.match(QUESTIONS, FAQ)
    for write in (found.write, found.report):
        with pytest.raises(likewise.InputError, match=r"faq\.csv"):
            write(FAQ)
    assert FAQ.read_bytes() == before


def test_a_page_replaces_only_a_page(command):
    Path("notes.html").write_text("<title>My notes</title>")
    assert "no page of likewise" in command("dedupe", TICKETS, "--report", "notes.html").refusal()
    for _ in range(2):
        assert command("dedupe", TICKETS, "--report", "page.html").status == 0


def test_a_file_name_as_a_string_is_refused_with_the_remedy():
    with pytest.raises(likewise.InputError, match=r"pathlib\.Path"):
        likewise.dedupe("tickets.csv")


def test_a_notebook_shows_the_findings_as_text():
    shown = likewise.dedupe(
        ["<b>one</b> two", "other", "<b>one</b> two"], clean=False
    )._repr_html_()
    assert "1 duplicate in 3 rows" in shown
    assert "&lt;b&gt;one" in shown
    assert "<td>other" not in shown


def test_a_result_can_go_to_another_process():
    found = pickle.loads(pickle.dumps(likewise.dedupe(ROWS)))
    assert [row["duplicate_of"] for row in found.table()] == [None, None, 1]


def test_read_table_gives_plain_columns():
    Path("mixed.jsonl").write_text('{"n": 1, "text": "a"}\n{"text": "b"}\n')
    assert likewise.read_table("mixed.jsonl").to_pydict() == {"n": [1, None], "text": ["a", "b"]}
    assert likewise.read_table(TICKETS)["id"][0].as_py() == "001"


@pytest.mark.parametrize(
    "call",
    [
        lambda rows: likewise.dedupe(rows, column="text1", careful=True),
        lambda rows: likewise.match(["An English query"], rows, candidate_column=1, careful=True),
        lambda rows: likewise.score(rows, careful=True).scores,
        lambda rows: likewise.evaluate(rows, careful=True),
        lambda rows: likewise.leaks(["Some text"], rows, test_column=1, careful=True),
    ],
)
def test_careful_takes_the_multilingual_transformer_for_foreign_texts(monkeypatch, call):
    def refuse(model, **_):
        raise LookupError(model)

    monkeypatch.setattr("likewise.scoring.loading.load", refuse)
    text = "Ich kann mich nicht mit der Karte anmelden, und das ist nicht gut"
    with pytest.raises(LookupError, match="multilingual"):
        call([{"text1": f"{text} {n}", "text2": text, "gold": n} for n in range(4)])


def test_a_column_of_answers_is_not_taken_for_the_texts():
    found = likewise.match(["How can I get a refund?"], FAQ, answer_column="answer")
    assert found.table()["match_answer"].to_pylist() == ["Send the item back within 30 days."]

"""search, match, dedupe and leaks, from file to file."""

import csv
import io
import shutil
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _among_examples(tmp_path, monkeypatch):
    for name in ("tickets.csv", "faq.csv", "questions.csv"):
        shutil.copy(EXAMPLES / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def columns(text, separator="\t"):
    header, *rows = csv.reader(io.StringIO(text), delimiter=separator)
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def saved(name):
    return columns(Path(name).read_text("utf-8"), ",")


def test_dedupe_keeps_every_column_and_says_why(command):
    done = command("dedupe", "tickets.csv", "-o", "out.csv")
    table, original = saved("out.csv"), saved("tickets.csv")
    assert (done.status, done.out) == (0, "")
    assert list(table) == [
        *original,
        "duplicate_of",
        "score",
        "conflicts",
        "review_with",
        "reason",
        "group",
        "group_size",
    ]
    assert {name: table[name] for name in original} == original
    assert table["id"][6] == "007"
    assert table["duplicate_of"] == ["", "", "1", "", "", "", "6", "", "", "2"]
    assert table["review_with"] == ["", "", "", "", "4", "", "", "", "8", ""]
    assert table["conflicts"][4] == 'number: "5521" / "5512"'
    assert "3 duplicates in 10 rows" in done.err
    assert "other thresholds would remove" in done.err


def test_drop_writes_the_kept_lines_as_they_were(command):
    command("dedupe", "tickets.csv", "--drop", "-o", "out.csv")
    lines = Path("tickets.csv").read_text().splitlines()
    assert Path("out.csv").read_text().splitlines() == [
        line for line in lines if line[:3] not in ("003", "007", "010")
    ]


def test_group_by_and_several_columns(command):
    for options in (["--group-by", "customer"], ["--column", "text", "--column", "Customer"]):
        table = columns(command("dedupe", "tickets.csv", *options).out)
        assert table["duplicate_of"] == ["", "", "1", "", "", "", "", "", "", "2"]


def test_group_keys_ignore_spacing_but_not_case(command):
    keys = ["Café Uno", "Cafe\u0301  Uno ", "Ｃafé\u00a0Uno", "CAFÉ UNO"]
    write("in.csv", "shop,text\n" + "".join(f"{key},Out of milk\n" for key in keys))
    done = command("dedupe", "in.csv", "--group-by", "shop")
    assert columns(done.out)["duplicate_of"] == ["", "1", "1", ""]
    assert "as two groups" in done.err


def test_blank_cells_are_kept_and_words_for_missing_are_text(command):
    done = command(
        "dedupe", write("in.csv", "id,text\n1,\n2,\n3,nan\n4,NA\n5,null\n6,None\n7,NA\n")
    )
    assert columns(done.out)["duplicate_of"] == [""] * 6 + ["4"]
    assert "warning: 2 of 7 texts are blank" in done.err


def test_new_columns_give_way_and_a_formula_stays_text(command):
    command("dedupe", write("in.csv", "score,text\n9,=1+1\n8,=1+1\n"), "-o", "out.xlsx")
    header, _, second = openpyxl.load_workbook("out.xlsx").active.rows
    assert [cell.value for cell in header][:4] == [
        "score",
        "text",
        "duplicate_of",
        "likewise_score",
    ]
    assert (second[1].value, second[1].data_type, second[2].value) == ("=1+1", "s", 1)


@pytest.mark.parametrize(
    "arguments",
    [
        ("dedupe", "empty.csv"),
        ("match", "empty.csv", "tickets.csv"),
        ("leaks", "tickets.csv", "empty.csv"),
    ],
)
def test_no_rows_give_a_header_and_a_page(command, arguments):
    write("empty.csv", "id,text\n")
    done = command(*arguments, "--report", "page.html")
    assert (done.status, len(done.out.splitlines())) == (0, 1)
    assert Path("page.html").exists()


def test_match_brings_the_candidates_columns_and_leaves_a_stranger_unmatched(command):
    done = command("match", "questions.csv", "faq.csv")
    table = columns(done.out)
    assert list(table) == [
        "id", "question", "match_row", "match_text", "rank", "score", "runner_up_score",
        "conflicts", "match_id", "match_answer", "close_call",
    ]  # fmt: skip
    assert table["match_row"] == ["1", "2", "3", "4", ""]
    assert table["match_id"] == ["F1", "F2", "F3", "F4", ""]
    assert table["match_text"][2::2] == ["How can I get a refund?", ""]
    assert "Matched 4 of 5 queries" in done.err


def test_match_writes_a_row_for_each_rank_that_there_is(command):
    command(
        "match", "questions.csv", "faq.csv", "--top-k", 10**9, "--min-score", 0, "-o", "out.parquet"
    )
    table = pq.read_table("out.parquet").to_pydict()
    assert table["rank"] == [1, 2, 3, 4, 5, 6] * 5
    assert table["runner_up_score"][:6] == [*table["score"][1:6], None]


def test_match_keeps_the_queries_when_there_are_no_candidates(command):
    table = columns(command("match", "questions.csv", write("none.csv", "id,text\n")).out)
    assert (table["match_row"], table["rank"]) == ([""] * 5, ["1"] * 5)


def test_match_names_the_words_of_a_conflict(command):
    files = write("a.txt", "Room 12 is cold\n"), write("b.txt", "Room 21 is cold\n")
    assert columns(command("match", *files, "--min-score", 0).out)["conflicts"] == [
        'number: "12" / "21"'
    ]


def test_search_shows_the_best_rows_first(command):
    table = columns(command("search", "tickets.csv", "forgotten password", "--top-k", 2).out)
    assert sorted(zip(table["id"], table["row"], strict=True)) == [("001", "1"), ("003", "3")]
    exact = command("search", "tickets.csv", table["text"][1], "--top-k", 2)
    assert columns(exact.out)["row"] == table["row"][::-1]
    done = command("search", "tickets.csv", "volcano", "--min-score", 4)
    assert (done.status, columns(done.out)["row"]) == (0, [])
    assert "No row" in done.err


def test_leaks_writes_every_test_row_and_exits_with_1(command):
    done = command("leaks", "faq.csv", "questions.csv", "--column", "question", "-o", "out.csv")
    table = saved("out.csv")
    assert done.status == 1
    assert (table["train_row"][::2], table["kind"][::2]) == (["", "3", ""], ["", "exact", ""])
    assert table["score"][4] == ""


def test_leaks_reads_the_training_column_that_is_named_like_the_tests(command):
    assert columns(command("leaks", "faq.csv", "questions.csv").out)["kind"][2] == "exact"


def test_leaks_exits_with_0_when_there_are_none(command):
    train = write("train.txt", "Owls hunt at night\nCopper conducts heat\n")
    done = command("leaks", train, "questions.csv", "--column", "question")
    assert done.status == 0
    assert "No leaks in 5 test rows" in done.err


def test_leaks_counts_training_rows_across_batches(command):
    lines = [f"filler line {number} about nothing" for number in range(140_000)]
    lines[135_000] = "She asked me: are there any volcanoes in Iceland? I had to look it up."
    table = columns(command("leaks", write("train.txt", "\n".join(lines)), "questions.csv").out)
    assert (table["train_row"][4], table["kind"][4]) == ("135001", "contained")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("dedupe tickets.csv --min-score 90", "scores run from 0 to 5"),
        ("match questions.csv faq.csv --min-score 90", "scores run from 0 to 5"),
        ("leaks tickets.csv questions.csv --min-score -1", "scores run from 0 to 5"),
        ("search tickets.csv x --min-score 90", "scores run from 0 to 5"),
        ("dedupe tickets.csv --group-by client", "--group-by"),
        ("match tickets.csv faq.csv", "--candidate-column"),
        ("leaks tickets.csv questions.csv --column question", "--train-column"),
        ("match - -", "only once"),
        ("match questions.csv faq.csv -o faq.csv", "would destroy faq.csv"),
        ("leaks tickets.csv questions.csv -o tickets.csv", "would destroy tickets.csv"),
        ("search tickets.csv x -o tickets.csv", "would destroy tickets.csv"),
        ("dedupe tickets.csv --report -", "Give --report a file"),
        ("dedupe tickets.csv --report tickets.csv", "would overwrite"),
        ("dedupe tickets.csv -o out.csv --report nowhere/page.html", "no folder"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(command, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in command(*arguments.split()).refusal()
    assert {path: path.read_bytes() for path in Path().iterdir()} == before

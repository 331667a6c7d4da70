"""Tables and texts as programs really hold them."""

import csv
import io
import pickle
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import likewise
from likewise.native.threads import thread_count

TEXTS = ["Where is my parcel today?", "I can't log in to it", "where is my parcel today"]
CSV = "id,text\n" + "".join(f"T{number},{text}\n" for number, text in enumerate(TEXTS))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "rows.csv").write_text(CSV)
    monkeypatch.chdir(tmp_path / "work")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))


@pytest.mark.parametrize(
    "make",
    [
        lambda: pd.Series(TEXTS, dtype="string").unique(),
        lambda: pd.Categorical(TEXTS),
        lambda: pd.Index(TEXTS),
        lambda: pa.table({"text": TEXTS}).to_reader(),
        lambda: pa.table({"text": pa.array(TEXTS, pa.string_view())}),
        lambda: csv.DictReader(io.StringIO(CSV)),
        lambda: iter(TEXTS),
        lambda: Path("~/rows.csv"),
        lambda: Path("..").glob("*.csv"),
    ],
)
def test_every_holder_of_rows_gives_the_same_rows(make):
    likewise.dedupe(make(), drop=True).write("out.csv")
    assert likewise.read_table("~/work/out.csv")["text"].to_pylist() == TEXTS[:2]
    likewise.leaks(make(), TEXTS[1:2]).summary()


def test_a_file_named_from_home_is_protected_too():
    with pytest.raises(likewise.InputError, match="would destroy"):
        likewise.match(TEXTS, Path("~/rows.csv"), output="../rows.csv")


@pytest.mark.parametrize("pick", [lambda frame: frame, lambda frame: frame["text"]])
def test_ids_in_a_named_index_are_written_and_joined(pick):
    given = pick(pd.read_csv("../rows.csv", index_col="id"))
    found = likewise.dedupe(given, drop=True, output="out.csv")
    assert likewise.read_table("out.csv")["id"].to_pylist() == ["T0", "T1"]
    assert found.table().columns.tolist() == ["text"]
    assert likewise.match(["I cannot log in to it"], given).table()["match_id"][0].as_py() == "T1"


def test_a_table_that_changes_later_does_not_shift_the_result():
    frame, rows = pd.DataFrame({"text": TEXTS}), [{"text": text} for text in TEXTS]
    of_frame, of_rows = likewise.dedupe(frame, drop=True), likewise.dedupe(rows, drop=True)
    frame["text"] = TEXTS[::-1]
    rows.reverse()
    assert of_frame.table()["text"].tolist() == TEXTS[:2]
    assert [row["text"] for row in of_rows.table()] == TEXTS[:2]


@pytest.mark.filterwarnings("error")
def test_columns_of_several_levels_and_months_are_kept():
    months = pd.period_range("2020-01", periods=3, freq="M")
    frame = pd.DataFrame({("mail", "text"): TEXTS, ("mail", "month"): months})
    found = likewise.dedupe(frame, column="mail.text", output="out.csv")
    assert found.table()["group"].tolist() == [1, 2, 1]
    assert likewise.read_table("out.csv")["mail.month"][0].as_py() == "2020-01"


def test_score_refuses_a_table_in_memory_at_once():
    with pytest.raises(likewise.InputError, match="no column"):
        likewise.score(pl.DataFrame({"a": TEXTS, "b": TEXTS}), columns=["a", "c"])


def test_printed_scores_use_the_threads_that_were_asked_for(command, monkeypatch):
    counts = []
    monkeypatch.setattr(
        "likewise.jobs.score.job.write_scores", lambda *_, **__: counts.append(thread_count())
    )
    monkeypatch.setenv("LIKEWISE_THREADS", "2")
    command("score", "../rows.csv", "--threads", "1")
    assert counts == [1]


def test_a_match_does_not_depend_on_the_call_before_it():
    first = likewise.match(TEXTS, TEXTS[:2], top_k=2, min_score=0).to_arrow()
    likewise.match(TEXTS, ["Send me the invoice", "Close my account"])
    for _ in range(2):
        assert likewise.match(TEXTS, TEXTS[:2], top_k=2, min_score=0).to_arrow() == first


def test_a_page_shows_no_command_that_would_not_run():
    Path("more.csv").write_text(CSV)
    likewise.dedupe(Path("more.csv"), report="one.html")
    likewise.dedupe([Path("more.csv"), Path("../rows.csv")], report="two.html")
    assert "likewise dedupe more.csv" in Path("one.html").read_text("utf-8")
    assert "likewise dedupe more.csv" not in Path("two.html").read_text("utf-8")


def test_columns_may_be_chosen_from_a_frames_own():
    frame = pd.read_csv("../rows.csv")
    assert likewise.dedupe(frame, column=frame.columns[1:]).kept.tolist() == [True, True, False]


def test_scores_can_go_to_another_process():
    found = likewise.score([{"text1": TEXTS[0], "text2": TEXTS[0]}])
    assert pickle.loads(pickle.dumps(found)).table()[0]["score"] == 5


def test_a_word_for_clean_is_not_taken_for_true():
    with pytest.raises(likewise.InputError, match="True, False or None"):
        likewise.dedupe(TEXTS, clean="no")

"""Files as other tools write them, and files that could cost far more than their size."""

import json
import uuid
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likewise.tables.reading import open_table

TEXTS = ["The parcel never came.", "The parcel never came.", "How do I reset my password?"]
READERS = {
    ".csv": pd.read_csv,
    ".jsonl": lambda path: pd.read_json(path, lines=True),
    ".xlsx": pd.read_excel,
    ".parquet": lambda path: pd.read_parquet(path).reset_index(),
}


@pytest.fixture
def dropped(command, tmp_path):
    def drop(source, ending):
        out = tmp_path / f"out{ending}"
        outcome = command("dedupe", source, "--column", "text", "--drop", "-o", out)
        assert outcome.status == 0, outcome.err
        return out

    return drop


@pytest.mark.parametrize("ending", READERS)
@pytest.mark.parametrize(
    ("ids", "name"), [([1, 2, 3], "a.parquet"), ([0, 1, 2], "a.arrow"), ([9, 2, 7], "a.parquet")]
)
def test_the_ids_of_a_pandas_index_stay_with_their_rows(ids, name, ending, tmp_path, dropped):
    frame = pd.DataFrame({"id": ids, "text": TEXTS}).set_index("id")
    (frame.to_parquet if "parquet" in name else frame.to_feather)(tmp_path / name)
    assert list(READERS[ending](dropped(tmp_path / name, ending))["id"]) == ids[::2]


@pytest.mark.parametrize("ending", READERS)
def test_a_date_that_python_lacks_is_kept(ending, tmp_path, dropped):
    days = pa.array([17_542_563] * 3, pa.date32())
    table = pa.table({"text": TEXTS, "far": pa.StructArray.from_arrays([days], ["day"])})
    pq.write_table(table, tmp_path / "in.parquet")
    out = dropped(tmp_path / "in.parquet", ending)
    if ending == ".parquet":
        assert pq.read_table(out) == table.take([0, 2])
    else:
        assert "49999-" in str(READERS[ending](out)["far"][0])


def test_an_id_and_a_nan_have_their_usual_spellings(tmp_path, dropped):
    key = uuid.uuid4()
    keys = pa.array([key.bytes] * 3, pa.uuid())
    table = pa.table({"text": TEXTS, "key": keys, "vector": [[1.5, float("nan")]] * 3})
    pq.write_table(table, tmp_path / "in.parquet")
    assert f",{key}," in dropped(tmp_path / "in.parquet", ".csv").read_text()
    assert '"vector": [1.5, null]' in dropped(tmp_path / "in.parquet", ".json").read_text()


def test_no_table_in_a_folder_is_skipped_for_its_name(tmp_path):
    names = ["000000_0", "b.parq", "checksums.parquet", "license.parquet", "notice", "x.lock"]
    for name in names:
        pq.write_table(pa.table({"text": [name]}), tmp_path / name)
    (tmp_path / "citation.jsonl").write_text('{"text": "citation.jsonl"}\n')
    for name in ("README.md", "LICENSE.txt", "_SUCCESS", "SHA256SUMS", ".a.crc"):
        (tmp_path / name).write_text("Nothing to read.")
    found = open_table(tmp_path).read()["text"].to_pylist()
    assert found == sorted([*names, "citation.jsonl"])


def test_rows_that_each_bring_a_new_key_meet_a_stated_limit(tmp_path, command):
    rows = [json.dumps({"text": f"text {n}", f"key{n}": n}) for n in range(4000)]
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    assert "over 1,000 different keys" in command("dedupe", tmp_path / "in.jsonl").refusal()


def test_one_word_names_are_not_taken_for_the_texts(tmp_path, command):
    (tmp_path / "in.csv").write_text("id,customer,amount\n1,Smith,10\n2,Jones,12\n3,Smith,9\n")
    assert "id, customer, amount. Choose" in command("dedupe", tmp_path / "in.csv").refusal()


def workbook(path, **cells):
    book = openpyxl.Workbook()
    for row in [("id", "text"), *enumerate(TEXTS)]:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


def repacked(path, change):
    """`change` is given each member's name and content."""
    with zipfile.ZipFile(path) as old:
        members = [(name, old.read(name).decode()) for name in old.namelist()]
    with zipfile.ZipFile(path, "w") as new:
        for name, content in members:
            new.writestr(change(name), change(content))
    return path


@pytest.mark.parametrize("place", ["CQ1048576", "XFD1048576"])
def test_a_stray_cell_costs_a_row_and_not_the_rectangle_that_it_spans(place, tmp_path):
    table = open_table(workbook(tmp_path / "in.xlsx", **{place: "stray"})).read()
    assert table["text"].to_pylist() == [*TEXTS, None]
    assert table.columns[-1].to_pylist() == [None, None, None, "stray"]


def test_a_workbook_may_keep_its_parts_in_any_folder(tmp_path):
    path = repacked(workbook(tmp_path / "in.xlsx"), lambda text: text.replace("xl/", "book/"))
    assert open_table(path).read()["text"].to_pylist() == TEXTS


def test_error_cells_are_kept_however_the_xml_is_spelled(tmp_path):
    path = repacked(workbook(tmp_path / "in.xlsx", B3="#N/A"), lambda text: text.replace('"', "'"))
    assert open_table(path).read()["text"].to_pylist() == [TEXTS[0], "#N/A", TEXTS[2]]


def test_text_that_is_stored_as_bytes_is_searched_for_leaks(tmp_path, command):
    question = "Which river flows through the city of Prague?"
    pq.write_table(
        pa.table({"text": [question.encode()], "s": ["Owls hunt."]}), tmp_path / "a.parquet"
    )
    (tmp_path / "test.txt").write_text(question)
    assert command("leaks", tmp_path / "a.parquet", tmp_path / "test.txt").status == 1

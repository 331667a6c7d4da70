"""Files as people save them give what a clean file gives, in `score` and in `evaluate`."""

import bz2
import csv
import gzip
import io
import json
import lzma
import sys

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import stats

HEADER = ["id", "text1", "text2", "gold"]
ROWS = [
    ["007", "A man is singing a song.", "A man sings.", "4.5"],
    ["008", "I want to cancel, please", "I do not want to cancel", "1.25"],
    ["009", "The café is closed; come back later", "The shop is shut", "3.0"],
    ["010", '"Where is my card?" she asked', "Cats eat fish – daily", "0.2"],
    ["011", "The dog runs in the park", "A dog is running in a park", "4.8"],
]
TABLE = [HEADER, *ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) | {"gold": float(row[3])} for row in ROWS]


def delimited(rows=TABLE, separator=",", newline="\n", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def unquoted(rows):
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), file)
    return file.getvalue()


def json_lines():
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS).encode()


WITH_COMMAS = [HEADER, *([*row[:3], row[3].replace(".", ",")] for row in ROWS)]
TITLED = [["Pairs for review"], [], *TABLE]
BROKEN = [HEADER, *([row[0], row[1].replace(" ", "\n", 1), *row[2:]] for row in ROWS)]
TYPED = [HEADER, *([*row[:3], float(row[3])] for row in ROWS)]
SURVEY = [
    ["What did you ask us?", "What did we understand?", "Similarity from 0 to 5"],
    *(row[1:] for row in ROWS),
]
FORMS = {
    "clean.csv": delimited(),
    "UPPER.CSV": delimited(),
    "no-ending": delimited(),
    "commas.txt": delimited(),
    "semicolons.csv": delimited(separator=";"),
    "pipes.csv": delimited(separator="|"),
    "tabs.csv": delimited(separator="\t"),
    "quoted.tsv": delimited(separator="\t"),
    "unquoted.tsv": unquoted(TABLE),
    "all-quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "all-quoted.tsv": delimited(separator="\t", quoting=csv.QUOTE_ALL),
    "decimal-commas.csv": delimited(WITH_COMMAS, ";"),
    "decimal-commas-quoted.csv": delimited(WITH_COMMAS),
    "decimal-commas-no-header.csv": delimited(WITH_COMMAS[1:], ";"),
    "announced.csv": b"sep=;\r\n" + delimited(separator=";", newline="\r\n"),
    "bom.csv": delimited(encoding="utf-8-sig"),
    "utf-16.txt": delimited(separator="\t", newline="\r\n", encoding="utf-16"),
    "utf-16-be.csv": b"\xfe\xff" + delimited(encoding="utf-16-be"),
    "windows-1252.csv": delimited(encoding="windows-1252"),
    "crlf.csv": delimited(newline="\r\n"),
    "cr.csv": delimited(newline="\r"),
    "no-last-newline.csv": delimited().rstrip(),
    "title.csv": delimited(TITLED),
    "title.tsv": delimited(TITLED, "\t"),
    "title-padded.csv": delimited([["Pairs, for review", "", "", ""], *TABLE], ";"),
    "export-details.csv": delimited([["Source", "Desk"], ["Date", "2024-01-02"], [], *TABLE]),
    "title-odd-names.csv": delimited([["Summary"], ["Ref", "Was", "Now", "Mark"], *ROWS]),
    "long-names.csv": delimited(SURVEY),
    "long-names.xlsx": workbook(answers=SURVEY),
    "empty-rows.csv": delimited([[], HEADER, [], *ROWS[:2], [""] * 4, ["  "], *ROWS[2:], []]),
    "line-breaks.csv": delimited(BROKEN),
    "line-breaks.tsv": delimited(BROKEN, "\t"),
    "no-header.csv": delimited(ROWS),
    "no-header.tsv": unquoted(row[1:] for row in ROWS),
    "gold-first.tsv": unquoted([row[3], *row[1:3]] for row in ROWS),
    "padded-names.csv": delimited([[" ID", "Text1 ", " TEXT2", "Gold "], *ROWS]),
    "repeated-names.csv": delimited([["id", "text", "text", "gold"], *ROWS]),
    "blank-names.csv": delimited([["", "", "", "gold"], *ROWS]),
    "trailing-separator.csv": delimited([*row, ""] for row in TABLE),
    "reversed.csv": delimited(row[::-1] for row in TABLE),
    "zipped.csv.gz": gzip.compress(delimited()),
    "ZIPPED.TSV.GZ": gzip.compress(delimited(separator="\t", encoding="utf-16")),
    "zipped.csv.bz2": bz2.compress(delimited()),
    "zipped.jsonl.xz": lzma.compress(json_lines()),
    "lines.jsonl": json_lines(),
    "lines.jsonl.gz": gzip.compress(json_lines()),
    "array.json": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "columns.parquet": parquet(),
    "book.xlsx": workbook(pairs=TYPED),
    "BOOK.XLSX": workbook(pairs=TITLED),
    "no-header.xlsx": workbook(pairs=TYPED[1:]),
    "notes-first.xlsx": workbook(notes=[["Read me"], ["Made in May"]], pairs=TYPED),
}


@pytest.fixture(scope="module")
def expected(model):
    return model.score([row[1] for row in ROWS], [row[2] for row in ROWS])


def check(command, expected, *arguments):
    outcome = command("score", *arguments)
    assert outcome.status == 0, outcome
    assert np.array(outcome.out.split(), float) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", FORMS)
def test_a_form_scores_and_evaluates_as_the_clean_file(name, tmp_path, command, expected):
    path = tmp_path / name
    path.write_bytes(FORMS[name])
    check(command, expected, path)
    found = json.loads(command("evaluate", path, "--json").out)
    pearson = stats.pearsonr(expected, [float(row[3]) for row in ROWS]).statistic
    assert (found["pairs"], found["pearson"]) == (5, pytest.approx(pearson, abs=1e-5))


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_recognised_on_standard_input(name, monkeypatch, command, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FORMS[name])))
    check(command, expected, "-")


@pytest.mark.parametrize("name", FORMS)
def test_what_score_writes_for_a_form_scores_the_same(name, tmp_path, command, expected):
    path = tmp_path / name
    path.write_bytes(FORMS[name])
    output = tmp_path / (f"out-{name}" if "." in name and ".txt" not in name else "out.csv")
    assert command("score", path, "-o", output).status == 0
    check(command, expected, output)


@pytest.mark.parametrize("columns", [(" TEXT1", "Text2 "), ("2", "3"), ("text1", "3")])
def test_columns_are_chosen_by_name_or_number(columns, tmp_path, command, expected):
    path = tmp_path / "pairs.csv"
    path.write_bytes(delimited([*row, "and a third text"] for row in TABLE))
    check(command, expected, path, "--columns", *columns)


@pytest.mark.parametrize("sheet", ["SECOND", "2"])
def test_a_sheet_is_chosen_by_name_or_number(sheet, tmp_path, command, expected):
    path = tmp_path / "book.xlsx"
    path.write_bytes(workbook(first=TYPED[:2], second=TYPED))
    check(command, expected, path, "--sheet", sheet)
    assert "--sheet" in command("score", path).err
    assert "'first', 'second'" in command("score", path, "--sheet", "third").refusal()


def test_a_workbook_is_not_overwritten_at_the_cost_of_other_sheets(tmp_path, command):
    path = tmp_path / "book.xlsx"
    path.write_bytes(FORMS["notes-first.xlsx"])
    assert "other sheets" in command("score", path, "-o", path).refusal()
    assert path.read_bytes() == FORMS["notes-first.xlsx"]


def test_a_folder_of_parquet_files_is_read_in_order(tmp_path, command, expected):
    for name, records in (("part.2.parquet", RECORDS[:2]), ("part.10.parquet", RECORDS[2:])):
        pq.write_table(pa.Table.from_pylist(records), tmp_path / name)
    check(command, expected, tmp_path)

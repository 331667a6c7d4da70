"""Tables through every format, checked against other readers and writers."""

import csv
import datetime
import decimal
import gzip
import io
import json
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likewise.tables import decoding
from likewise.tables.cells import as_text
from likewise.tables.columns import add_columns
from likewise.tables.reading import open_table
from likewise.tables.writing import open_writer, write_table

ENDINGS = [".csv", ".tsv", ".csv.gz", ".jsonl", ".json", ".parquet", ".xlsx"]
NAMES = ["id", "text", "note"]
CELLS = st.sampled_from(["007", "NA", "null", "1e5", "2024-01-02", "=1+1", "9" * 25, "true"]) | (
    st.text("ab ,;|\"'\n\t\\é😀<&", max_size=8)
)
# A serial number keeps a row from being wholly empty.
TABLES = st.lists(st.tuples(CELLS, CELLS), max_size=12).map(
    lambda rows: [[f"{number:03}", *row] for number, row in enumerate(rows)]
)


def rows_of(table):
    columns = [as_text(column).to_pylist() for column in table.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def read_independently(path):
    if path.suffix == ".parquet":
        rows = [record.values() for record in pq.read_table(path).to_pylist()]
    elif path.suffix == ".xlsx":
        rows = list(openpyxl.load_workbook(path).active.values)[1:]
    elif path.suffix == ".json":
        rows = [record.values() for record in json.loads(path.read_bytes())]
    elif path.suffix == ".jsonl":
        rows = [json.loads(line).values() for line in path.read_bytes().splitlines()]
    else:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            rows = list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))[1:]
    return [[cell or "" for cell in row] for row in rows]


@settings(max_examples=60)
@given(TABLES.filter(bool), st.permutations(ENDINGS))
def test_a_table_survives_every_format_in_any_order(rows, endings):
    table, source = pa.table(list(map(list, zip(*rows, strict=True))), NAMES), None
    with tempfile.TemporaryDirectory() as folder:
        for ending in endings:
            path = Path(folder, f"table{ending}")
            write_table(table, path, source)
            source = open_table(path)
            table = source.read()
            assert (table.column_names, rows_of(table)) == (NAMES, rows), ending
            if ending != ".tsv" or source.dialect.quoted:
                assert read_independently(path) == rows, ending


@settings(max_examples=300)
@given(
    TABLES,
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(16, 40),
)
def test_blocks_may_end_anywhere(rows, separator, newline, quoting, encoding, block):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting)
    writer.writerows([NAMES, *rows])
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.multiple(decoding, HEAD_BYTES=4 * block, BLOCK_BYTES=4 * block),
    ):
        path = Path(folder, "table.csv")
        path.write_bytes(text.getvalue().encode(encoding))
        with open_table(path) as source, open_writer(path, source) as output:
            for table, lines, _ in source.stream():
                output.write(add_columns(table, {"new": np.full(len(table), 7)}), lines)
        written = io.StringIO(path.read_bytes().decode(encoding), newline="")
    expected = [[*NAMES, "new"], *([*row, "7"] for row in rows)]
    assert list(csv.reader(written, delimiter=separator)) == expected


@given(st.lists(st.text('ab "é,', max_size=6).map(lambda text: text and f"x {text} y.")))
def test_plain_lines_keep_their_empty_lines(lines):
    lines = ["First, a text.", *lines]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.txt")
        write_table(pa.table({"text": lines}), path)
        assert path.read_text("utf-8").split("\n")[:-1] == lines
        assert open_table(path).read()["text"].to_pylist() == lines


TYPED = pa.table(
    {
        "id": pa.array([2**62, None], pa.int64()),
        "share": pa.array([0.1, float("inf")], pa.float32()),
        "price": pa.array([decimal.Decimal("1.10"), None]),
        "day": pa.array([datetime.date(2024, 1, 2), None]),
        "at": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
        "took": pa.array([datetime.timedelta(hours=30), None]),
        "done": pa.array([True, None]),
        "kind": pa.array(["a", None]).dictionary_encode(),
        "tags": pa.array([["x", "y"], None]),
        "blob": pa.array([b"\xff\x00", None]),
        "nothing": pa.nulls(2),
    }
)


def copied(source_path, target):
    source = open_table(source_path)
    write_table(source.read(), target, source)
    return target


def test_parquet_keeps_every_type(tmp_path):
    pq.write_table(TYPED, tmp_path / "in.parquet")
    assert pq.read_table(copied(tmp_path / "in.parquet", tmp_path / "out.parquet")) == TYPED


def test_types_are_spelled_exactly_in_other_formats(tmp_path):
    pq.write_table(TYPED, tmp_path / "in.parquet")
    as_csv, as_json, as_book = (
        read_independently(copied(tmp_path / "in.parquet", tmp_path / f"out{ending}"))[0]
        for ending in (".csv", ".jsonl", ".xlsx")
    )
    at, big = "2023-11-14 22:13:20.123456789Z", str(2**62)
    assert as_csv[:9] == [
        big,
        "0.1",
        "1.10",
        "2024-01-02",
        at,
        "30:00:00",
        "true",
        "a",
        '["x", "y"]',
    ]
    assert as_json[:9] == [2**62, 0.1, 1.1, "2024-01-02", at, "30:00:00", True, "a", ["x", "y"]]
    day, took = datetime.datetime(2024, 1, 2), datetime.timedelta(hours=30)
    assert as_book[:8] == [big, 0.1, 1.1, day, at, took, True, "a"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, None, 3], [1, None, 3]),
        ([1, 2.5], [1.0, 2.5]),
        ([1, "x", None], ["1", "x", None]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([10**30], [str(10**30)]),
        ([True, 2], ["true", "2"]),
        ([{"a": [1]}, None], [{"a": [1]}, None]),
        ([{}], ["{}"]),
    ],
)
def test_json_values_get_the_parquet_type_that_holds_them_all(values, expected, tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([{"value": value} for value in values]))
    table = pq.read_table(copied(tmp_path / "in.json", tmp_path / "out.parquet"))
    assert repr(table["value"].to_pylist()) == repr(expected)


def test_repeated_names_are_told_apart_only_where_the_format_needs_it(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,text,text,,\n1,a,b,c,d\n")
    assert copied(path, tmp_path / "out.csv").read_text() == path.read_text()
    record = json.loads(copied(path, tmp_path / "out.jsonl").read_text())
    assert record == {"id": "1", "text": "a", "text_2": "b", "": "c", "column_5": "d"}


def test_plain_lines_are_printed_as_plain_lines(tmp_path, capfd):
    (tmp_path / "lines.txt").write_text('Café.\n\n"Go on\n', "utf-16")
    copied(tmp_path / "lines.txt", None)
    assert capfd.readouterr().out == 'Café.\n\n"Go on\n'


def test_text_that_the_encoding_lacks_is_written_as_utf_8_with_a_bom(tmp_path):
    path = tmp_path / "in.csv"
    path.write_bytes("id,text\n1,café\n".encode("windows-1252"))
    source = open_table(path)
    write_table(add_columns(source.read(), {"match": ["Привет"]}), path, source)
    assert path.read_bytes() == "id,text,match\n1,café,Привет\n".encode("utf-8-sig")

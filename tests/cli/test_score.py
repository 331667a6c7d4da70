import csv
import datetime
import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likewise.tables import decoding, limits

SAME = "A man sings."
GOOD = f"id,text1,text2\n1,{SAME},{SAME}\n"


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(decoding, "HEAD_BYTES", 256)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 256)


def test_track_5_gives_250_scores_in_the_official_format(data, command):
    outcome = command("score", data / "test/sts2017/STS.input.track5.en-en.txt")
    assert re.fullmatch(r"([0-5]\.\d{6}\n){250}", outcome.out)
    assert outcome.err == ""


@pytest.mark.parametrize(
    ("name", "left", "header"),
    [
        ("test/stsb/sts-test.csv", 5, 0),
        ("train/stsb/sts-train.csv", 5, 0),
        ("test/sick/SICK_test_annotated.txt", 1, 1),
        ("test/sts2016/question-question.test.tsv", 1, 0),
        ("dev/paws_wiki.tsv", 0, 0),
    ],
)
def test_every_line_of_a_public_file_is_one_pair(name, left, header, data, command, model):
    lines = (data / name).read_text("utf-8").rstrip("\n").split("\n")[header:]
    rows = [line.split("\t") for line in lines]
    expected = model.score([row[left] for row in rows], [row[left + 1] for row in rows])
    found = [float(line) for line in command("score", data / name).out.splitlines()]
    assert found == pytest.approx(expected, abs=1e-6)


def test_the_picked_columns_and_the_blank_texts_are_reported(file, command):
    outcome = command("score", file("pairs.csv", GOOD + "2,,Hello\n3,Hello, \n4,NA,NA\n"))
    assert outcome.out.split() == ["5.000000", "0.000000", "0.000000", "5.000000"]
    assert '"text1" and "text2"' in outcome.err
    assert "2 pairs" in outcome.err


def test_unclear_columns_are_listed(file, command):
    path = file("t.csv", f"subject,body,answer\n{SAME},{SAME},{SAME}\n")
    assert re.search("subject, body, answer.*--columns", command("score", path).refusal())
    assert 'no column "x"' in command("score", path, "--columns", "x", "body").refusal()


def test_a_header_alone_gives_a_header_alone(file, command, tmp_path):
    path = file("pairs.csv", "id,text1,text2\n")
    assert command("score", path).out == ""
    assert command("score", path, "-o", tmp_path / "out.csv").status == 0
    assert (tmp_path / "out.csv").read_text() == "id,text1,text2,score\n"


def test_a_csv_comes_back_byte_for_byte_before_the_new_column(file, command):
    rows = [
        '"id",text1,text2,Score,,when,when',
        f'007,"{SAME}",{SAME},NA,"",2024-01-02,1e5',
        '12345678901234567890,"two\r\nlines ""here""","two\r\nlines ""here""", 1.10 ,=1+1,1/2/24,',
    ]
    path = file("pairs.csv", "\r\n".join(rows) + "\r\n")
    assert command("score", path, "-o", path).status == 0
    lines = path.read_bytes().decode()
    assert lines.startswith("id,text1,text2,Score,,when,when,likewise_score\r\n")
    assert lines.endswith(f"\r\n{rows[1]},5.000000\r\n{rows[2]},5.000000\r\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_csv_goes_back_as_its_spreadsheet_saved_it(encoding, file, command):
    path = file("pairs.csv", "text1;text2\r\nCafé, please;Café, please\r\n".encode(encoding))
    command("score", path, "-o", path)
    expected = "text1;text2;score\r\nCafé, please;Café, please;5,000000\r\n"
    assert path.read_bytes() == expected.encode(encoding)


def test_scores_follow_the_decimal_point_of_the_file(file, command):
    path = file("pairs.csv", f"text1;text2;gold\r\n{SAME};{SAME};4.5\r\n")
    command("score", path, "-o", path)
    assert path.read_text().endswith(";4.5;5.000000\n")


def test_an_unquoted_table_stays_unquoted(file, command, tmp_path):
    path = file("pairs.txt", '"Go on\t"Go on\nSay "no"\tSay "no"\n')
    command("score", path, "-o", tmp_path / "out.tsv")
    command("score", path, "-o", tmp_path / "out.txt")
    assert (tmp_path / "out.tsv").read_text() == path.read_text().replace("\n", "\t5.000000\n")
    assert (tmp_path / "out.txt").read_text() == "5.000000\n" * 2


def test_json_keeps_its_values_and_its_missing_keys(file, command, small_blocks):
    pair = f'"text1": "{SAME}", "text2": "{SAME}"'
    rows = [f'{{{pair}, "id": {n}}}' for n in range(20)] + [
        f'{{{pair}, "id": "007", "at": "2024-01-02", "n": 1.10}}',
        f'{{{pair}, "id": 123456789012345678901234, "at": null, "tags": [1, {{"é": true}}]}}',
    ]
    path = file("pairs.jsonl", "\n".join(rows))
    command("score", path, "-o", path)
    assert path.read_text("utf-8").splitlines() == [f'{row[:-1]}, "score": 5.0}}' for row in rows]


def test_a_workbook_keeps_its_types_and_text_stays_text(tmp_path, command):
    values = ["007", 7, 2.5, True, datetime.datetime(2024, 1, 2, 3, 4), "=1+1", "<r>a</r>", "NA"]
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.title = "Pairs"
    book.active.append(["text1", "text2", "other"])
    for value in values:
        book.active.append([SAME, SAME, value])
    book.active["C7"].data_type = "s"
    book.save(path)
    assert command("score", path, "-o", path).status == 0
    rows = list(openpyxl.load_workbook(path)["Pairs"].iter_rows(min_row=2))
    assert [(type(row[2].value), row[2].value) for row in rows] == [(type(v), v) for v in values]
    assert rows[5][2].data_type == "s"
    assert {row[3].value for row in rows} == {5}


def test_error_cells_and_formulas_are_not_lost(tmp_path, command):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    for row in ([], [None, "text1", "text2", "found"], [None, SAME, SAME, "#N/A", "=1<2"]):
        book.active.append(row)
    book.save(path)
    command("score", path, "-o", tmp_path / "out.csv")
    expected = f"text1,text2,found,,score\n{SAME},{SAME},#N/A,=1<2,5.000000\n"
    assert (tmp_path / "out.csv").read_text() == expected
    assert "formulas" in command("score", path, "-o", path).refusal()


def test_a_long_id_is_not_rounded_in_a_workbook(tmp_path, command):
    pq.write_table(pa.table({"id": [2**60], "a": [SAME], "b": [SAME]}), tmp_path / "in.parquet")
    command("score", tmp_path / "in.parquet", "-o", tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"].value == str(2**60)


def test_explain_adds_conflicts_and_unmatched_words(file, command, tmp_path, model):
    left, right = "I want to cancel my order", "I do not want to cancel my holiday"
    path = file("pairs.csv", f"text1,text2\n{left},{right}\n{SAME},{SAME}\n")
    command("score", path, "--explain", "-o", tmp_path / "out.csv")
    first, second = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert float(first["score"]) == pytest.approx(model.score(left, right), abs=1e-6)
    assert re.match("negation.*not", first["conflicts"])
    assert "order" in first["unmatched_left"]
    assert "holiday" in first["unmatched_right"]
    assert list(second.values())[2:] == ["5.000000", "", "", ""]
    printed = command("score", path, "--explain").out.splitlines()
    assert printed[::2] == ["score\tconflicts\tunmatched_left\tunmatched_right", "5.000000\t\t\t"]


LONG = GOOD + f"1,{SAME},{SAME}\n" * 98
RECORD = json.dumps({"text1": SAME, "text2": SAME}) + "\n"
MALFORMED = {
    "surplus.csv": (LONG + "2,a,b,c\n", "line 101: .*4 cells.*quotes"),
    "short.csv": (LONG + "2,a\n", "line 101: .*only 2"),
    "short.tsv": ("a b c\td e f\n" * 100 + "no tab here\n", "line 101: .*only 1"),
    "unclosed.csv": (LONG + '2,a,"b\n3,c,d\n', "line 101: .*never closed"),
    "stray.csv": (LONG + '2,"a,b\n3,"c, d",e\n', "line 101: a quote"),
    "header.csv": ('id,text1,"text2\n1,a,b\n2,c,"d, e"\n3,f,g\n', "line 1: a quote"),
    "late-bytes.csv": (LONG.encode() + b"2,caf\xe9,b\n", "line 101: .*--encoding"),
    "cut.jsonl": (RECORD * 100 + '{"text1": "a\n' + RECORD, "line 101: .*JSON"),
    "list.jsonl": (RECORD * 100 + "7\n", "line 101: .*not an object"),
    "surrogate.jsonl": (RECORD + '{"text1": "\\ud83d"}\n', "line 2: .*surrogate"),
    "deep.jsonl": (RECORD + '{"a": ' + "[" * 100_000, "line 2: "),
    "open.json": ("[" + RECORD, "never closed"),
    "empty.csv": ("", "is empty"),
    "only-bom.csv": (b"\xef\xbb\xbf", "is empty"),
    "wrapped.json": ('{"tickets": [' + RECORD + '], "count": 1}', "inside 'tickets'"),
    "by-column.json": ('{"text1": {"0": "a b"}, "text2": {"0": "c d"}}', "records"),
    "archive.zip": (b"PK\x03\x04" + b"PK\x05\x06" + bytes(18), "zip archive.*Unpack"),
    "cut.csv.xz": (b"\xfd7zXZ\x00\x00", "cut short"),
    "one-column.txt": ("one text\nanother text\n", "one column"),
    "cut.csv.gz": (b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b", "cut short"),
    "text.parquet": (GOOD, "not a whole Parquet"),
    "text.xlsx": (GOOD, "not a whole .xlsx"),
    "old.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as"),
    "table.pkl": (b"\x80\x04\x95\x00", "pickle"),
    "no-bom.csv": (GOOD.encode("utf-16-le"), "--encoding"),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_a_malformed_file_is_named_and_no_output_is_left(name, file, command, small_blocks):
    content, message = MALFORMED[name]
    path, output = file(name, content), file("out.csv", "earlier")
    assert re.search(f"{name}.*{message}", command("score", path, "-o", output).refusal())
    assert output.read_text() == "earlier"
    assert sorted(path.parent.iterdir()) == sorted([path, output])


def test_a_named_encoding_settles_late_bytes(file, command, small_blocks):
    path = file("pairs.csv", MALFORMED["late-bytes.csv"][0])
    assert len(command("score", path, "--encoding", "windows-1252").out.split()) == 100
    assert "no encoding" in command("score", path, "--encoding", "nonsense").refusal()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("shift", range(4))
def test_a_block_may_end_inside_a_character(encoding, shift, file, command, small_blocks):
    rows = ["text1,text2", *[f"{'a' * shift}😀€é😀,😀€é😀"] * 40]
    path = file("pairs.csv", "\n".join(rows).encode(encoding))
    printed = command("score", path, "-o", "-").out.splitlines()
    assert [line.split("\t")[:2] for line in printed] == [row.split(",") for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
def test_a_csv_goes_back_in_the_encoding_that_was_named(encoding, file, command):
    path = file("pairs.csv", "text1,text2\nДа нет,Да нет\n".encode(encoding))
    command("score", path, "-o", path, "--encoding", encoding)
    assert path.read_bytes() == "text1,text2,score\nДа нет,Да нет,5.000000\n".encode(encoding)


def test_a_named_encoding_that_cannot_serve_is_refused(file, command):
    path = file("pairs.csv", GOOD.encode("utf-16-le"))
    assert "utf-16-le" in command("score", path, "--encoding", "utf-16").refusal()
    assert "no encoding" in command("score", path, "--encoding", "idna").refusal()


def test_bytes_of_no_usual_encoding_are_not_read_in_silence(file, command):
    path = file("pairs.csv", GOOD.encode() + b"2,caf\xe9 \x81 \x93x\x94,b c d\n")
    assert "--encoding" in command("score", path).err


def test_a_repeated_json_key_keeps_both_values(file, command):
    path = file("pairs.jsonl", RECORD.replace("}", ', "tag": "a", "tag": "b"}'))
    command("score", path, "-o", path)
    assert '"tag": "a", "tag_2": "b"' in path.read_text()


def test_a_doubtful_title_names_the_option_that_keeps_it(file, command):
    path = file("pairs.csv", f"{SAME},\n,\n" + f"{SAME},{SAME}\n" * 3)
    assert "--no-header" in command("score", path).err
    assert len(command("score", path, "--no-header").out.split()) == 4


def test_an_earlier_score_is_not_taken_for_the_gold(file, command):
    path = file("pairs.csv", f"text1,text2,score\n{SAME},{SAME},4\n{SAME},No.,1\nA cat.,A dog.,2\n")
    command("score", path, "-o", path)
    assert 'Gold is column "score"' in command("evaluate", path).err


def test_rows_that_lack_only_other_cells_are_kept_and_counted(file, command):
    path = file("pairs.csv", f"text1,text2,note\n{SAME},{SAME},x\n{SAME},{SAME}\n")
    assert "line 3" in command("score", path, "-o", path).err
    assert path.read_text().endswith(f"{SAME},,5.000000\n")


def test_bad_paths_are_refused(file, command, tmp_path):
    path = file("pairs.csv", GOOD)
    assert "no file" in command("score", tmp_path / "absent.csv").refusal()
    assert "no folder" in command("score", path, "-o", tmp_path / "no" / "out.csv").refusal()
    assert ".parquet" in command("score", path, "-o", tmp_path / "out.docx").refusal()


def test_a_text_past_the_limit_is_refused_by_row(file, command):
    path = file("pairs.csv", GOOD + f"2,{'word ' * (limits.TEXT_BYTES // 5 + 1)},short\n")
    assert re.search("row 2: .*10 MB", command("score", path).refusal())


@pytest.mark.parametrize("content", [GOOD + '2,"', RECORD + '{"text1": "'])
def test_an_endless_row_is_refused_by_line(content, file, command, monkeypatch, small_blocks):
    monkeypatch.setattr(limits, "ROW_BYTES", 1000)
    assert re.search(
        "line [23]: .*limit", command("score", file("x", content + "a" * 2000)).refusal()
    )


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, command, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2 * 10**6)
    assert "big.xlsx unpacks to 2 MB" in command("score", tmp_path / "big.xlsx").refusal()


def test_a_sheet_that_spans_too_many_cells_is_refused(tmp_path, command, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_CELLS", 10_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    assert "stray cells" in command("score", tmp_path / "far.xlsx").refusal()


def test_what_excel_cannot_hold_is_refused_not_cut(file, command, tmp_path, monkeypatch):
    output = tmp_path / "out.xlsx"
    wide = file("wide.csv", GOOD + f"2,{'word ' * 7000},short\n")
    assert re.search("row 2, column 2.*32,767", command("score", wide, "-o", output).refusal())
    monkeypatch.setattr(limits, "EXCEL_ROWS", 99)
    assert "99 rows" in command("score", file("long.csv", LONG), "-o", output).refusal()
    assert not output.exists()

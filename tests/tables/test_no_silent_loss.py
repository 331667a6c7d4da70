"""Files that could be misread, or lose something, without a word."""

import bz2
import datetime
import gzip
import lzma
import os
import subprocess
import sys

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill

from likewise import InputError, read_table
from likewise.tables.cells import as_text
from likewise.tables.choosing import text_column
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.scanning import scan
from likewise.tables.shards import find_shards
from likewise.tables.writing import check_output, is_input, write_table
from likewise.text.files import zstd


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def cells(path, position=-1, **options):
    return as_text(open_table(path, ReadOptions(**options)).read().column(position)).to_pylist()


@pytest.mark.parametrize("text", ["I can’t log in", "“Hello”", "déjà vu", "Привет", "Fine 😀"])
@pytest.mark.parametrize("is_stray_first", [False, True])
def test_a_file_of_two_encodings_is_refused_with_its_line(text, is_stray_first, saved):
    lines = [f"1,{text}\n".encode(), "2,café\n".encode("windows-1252")]
    path = saved(b"id,text\n" + b"".join(lines[:: -1 if is_stray_first else 1]))
    with pytest.raises(InputError, match=f"line {3 - is_stray_first}: .*two encodings"):
        cells(path)


def test_utf_8_far_below_windows_1252_is_noticed_too(saved):
    path = saved(b"id,text\n1,caf\xe9\n" + b"2,filler text\n" * 200_000 + "3,can’t\n".encode())
    with pytest.raises(InputError, match=r"line 2: .*UTF-8 on line 200003"):
        cells(path)


@pytest.mark.parametrize("text", ["can’t – “no” for £5", "„groß“", "JOSÉ’S CAFÉ”", "«\xa0é\xa0»"])
def test_windows_1252_is_read_even_where_it_could_pass_for_utf_8(text, saved):
    assert cells(saved(f"id,text\n1,{text}\n2,café\n".encode("windows-1252"))) == [text, "café"]


SHOP = "sku,product,{}\n" + "".join(
    f"K-{100 + n},{product},{{}}\n" for n, product in enumerate(["Red kettle", "Mug", "Tea towel"])
)


@pytest.mark.parametrize("name", ["delivery", "description", "text"])
@pytest.mark.parametrize("value", ["Ships in two working days", ""])
def test_a_column_that_hardly_varies_is_never_picked(name, value, saved):
    with open_table(saved(SHOP.format(name, *[value] * 3))) as source:
        try:
            assert text_column(source) == 1
        except InputError as error:
            assert "sku, product" in str(error)  # noqa: PT017
        assert text_column(source, name) == 2


def test_a_few_stock_phrases_are_not_picked_beside_codes(saved):
    phrases = ["Ships in two working days", "Sold out until next month"]
    rows = "".join(f"K-{100 + n},{n}.50,{phrases[n % 2]}\n" for n in range(8))
    path = saved(f"sku,price,delivery\n{rows}")
    with open_table(path) as source, pytest.raises(InputError, match='"delivery" hardly varies'):
        text_column(source)


def test_texts_that_are_all_copies_are_picked_if_nothing_else_could_be_meant(saved):
    rows = "".join(f"{n},2024-01-0{n},The parcel never came\n" for n in (1, 2, 3))
    with open_table(saved(f"id,created,message\n{rows}")) as source:
        assert text_column(source) == 2


RECORDS = {
    "RIS": "Provider: A publisher\n\nTY  - JOUR\nAU  - Lund, H\nTI  - Owls\nER  - \n",
    "BibTeX": '% Exported\n@Article{lund20,\n  title = {Owls},\n  year = "2020"\n}\n',
    "PubMed": "PMID- 123456\nOWN - NLM\nTI  - Owls.\n",
    "EndNote": "%0 Journal Article\n%A Lund, H\n%T Owls\n",
    "Web of Science": "FN An index\nVR 1.0\nPT J\nAU Lund, H\nER\n",
    "vCard": "BEGIN:VCARD\nVERSION:3.0\nFN:Jo Lund\nEND:VCARD\n",
    "iCalendar": "BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n",
    "PO": '# A comment\n#: a.py:1\nmsgid ""\n"Owls"\nmsgstr "Eulen"\n',
    "subtitles": "1\n00:00:01,000 --> 00:00:02,500\nOwls hunt.\n",
    "mbox": "From jo@example.com Mon Jan  1 10:00:00 2024\nSubject: Owls\n\nThey hunt.\n",
    "XML": '<?xml version="1.0"?>\n<tmx version="1.4">\n<seg>Owls</seg>\n</tmx>\n',
}


@pytest.mark.parametrize("kind", RECORDS)
def test_records_of_several_lines_are_refused_by_name(kind, saved):
    for content in (RECORDS[kind], "\ufeff" + RECORDS[kind].replace("\n", "\r\n")):
        with pytest.raises(InputError, match=f"{kind}.*Export it as a table"):
            open_table(saved(content, "export.txt"))
    assert cells(saved(RECORDS[kind], "export.txt"), separator="none") == RECORDS[kind].splitlines()


@pytest.mark.parametrize("kind", RECORDS)
def test_a_table_may_hold_such_records_in_its_cells(kind, saved):
    text = f"See below.\n{RECORDS[kind]}"
    assert cells(saved('id,text\n1,"{}"\n'.format(text.replace('"', '""')))) == [text]


def workbook(path, change):
    book = openpyxl.Workbook()
    for row in [("code", "text"), (123, "The parcel never came"), (45, "I lost my card")]:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


EXTRAS = {
    "links": lambda sheet: setattr(sheet["B2"], "hyperlink", "https://example.com"),
    "comments": lambda sheet: setattr(sheet["B2"], "comment", Comment("Ask Jo", "Al")),
    "hidden columns": lambda sheet: setattr(sheet.column_dimensions["A"], "hidden", True),
    "hidden rows": lambda sheet: setattr(sheet.row_dimensions[2], "hidden", True),
    "number formats": lambda sheet: setattr(sheet["A2"], "number_format", "0.00%"),
    "colours": lambda sheet: setattr(sheet["A2"], "fill", PatternFill("solid", "FF0000")),
    "formulas": lambda sheet: sheet.cell(2, 1, "=1+1"),
    "titles": lambda sheet: (sheet.insert_rows(1, 2), sheet.cell(1, 1, "Open tickets")),
}


@pytest.mark.filterwarnings("ignore:.*title")
@pytest.mark.parametrize("extra", EXTRAS)
def test_a_workbook_is_not_written_over_if_that_would_lose_something(extra, tmp_path):
    path = workbook(tmp_path / "book.xlsx", EXTRAS[extra])
    with open_table(path) as source:
        check_output(tmp_path / "other.xlsx", source)
        with pytest.raises(InputError, match=f"would lose its {extra}"):
            check_output(path, source)


def test_a_plain_workbook_can_be_written_over_again_and_again(tmp_path):
    def change(sheet):
        sheet["A1"].font = Font(bold=True)
        sheet["A2"], sheet["A3"] = datetime.datetime(2024, 1, 2, 3, 4), 10**12

    path = workbook(tmp_path / "book.xlsx", change)
    for _ in range(2):
        source = open_table(path)
        write_table(source.read(), path, source)
    assert cells(path, 0) == ["2024-01-02 03:04:00", str(10**12)]


@pytest.mark.parametrize(
    ("number_format", "value", "expected"),
    [
        ("00000", 123, "00123"),
        ("00000", 1234567, "1234567"),
        ("00000", 1.5, "1.5"),
        (r"000\-00\-0000", 12345678, "012-34-5678"),
        ('"INV-"0000', 7, "INV-0007"),
        ("#,##0.00", 1234, "1234"),
    ],
)
def test_a_code_keeps_the_zeros_that_its_format_shows(number_format, value, expected, tmp_path):
    def change(sheet):
        sheet["A2"].value, sheet["A2"].number_format = value, number_format

    path = workbook(tmp_path / "book.xlsx", change)
    assert cells(path, 0) == [expected, "45"]
    assert cells(path, 1) == ["The parcel never came", "I lost my card"]


@pytest.mark.filterwarnings("ignore:.*has the sheets")
def test_a_search_does_not_pass_over_a_second_sheet_of_rows(tmp_path):
    path = workbook(tmp_path / "book.xlsx", lambda sheet: sheet.parent.copy_worksheet(sheet))
    with pytest.raises(InputError, match="only one would be searched"):
        list(scan(find_shards(path)))
    assert [batch.row_count for batch in scan(find_shards(path), ReadOptions(sheet="2"))] == [2]


def test_a_column_of_days_and_times_keeps_its_times(tmp_path):
    times = [datetime.datetime(2024, 1, 2), datetime.datetime(2024, 1, 2, 3, 4)]

    def change(sheet):
        sheet["A2"], sheet["A3"] = times

    assert read_table(workbook(tmp_path / "book.xlsx", change))["code"].to_pylist() == times


def test_standard_input_is_known_to_be_the_output(saved, monkeypatch):
    path, other = saved("id,text\n1,a\n"), saved("", "other.csv")
    with path.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        with open_table("-") as source:
            assert is_input(path, source)
            assert not is_input(other, source)


FILLS_THE_DISK = """
import resource, signal, pyarrow
from likewise.tables.writing import write_table
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
write_table(pyarrow.table({"id": range(9_000), "text": ["Some words"] * 9_000}), None)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on the size of files.")
def test_unbuffered_output_that_is_cut_short_is_an_error(tmp_path):
    with open(tmp_path / "out.tsv", "wb") as file:
        done = subprocess.run(
            [sys.executable, "-c", FILLS_THE_DISK],
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            stdout=file,
            stderr=subprocess.PIPE,
        )
    assert b"File too large" in done.stderr


PACKERS = [gzip.compress, bz2.compress, lzma.compress]


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("padding", [0, 4, 100_000])
def test_streams_are_read_past_the_padding_between_them(pack, padding, saved):
    streams = [pack(b"id,text\n1,a\n"), pack(b""), pack(b"2,b\n"), b""]
    assert cells(saved(bytes(padding).join(streams))) == ["a", "b"]


@pytest.mark.parametrize("pack", [*PACKERS, zstd.compress])
def test_a_later_stream_that_is_damaged_or_cut_is_refused(pack, saved):
    for second in (b"XXXX" + pack(b"2,b\n")[4:], pack(b"2,b\n")[:-3]):
        with pytest.raises(InputError, match="damaged"):
            cells(saved(pack(b"id,text\n1,a\n") + second))


def test_zstd_with_a_long_window_is_read(saved):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    assert cells(saved(packer.compress(b"id,text\n1,a\n") + packer.flush())) == ["a"]

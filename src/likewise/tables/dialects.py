"""Works out how a delimited file separates and quotes its cells.

`csv.Sniffer` cannot be used on prose: it takes apostrophes for quotes and letters for separators.
The candidates are tried with the `csv` module instead.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from likewise.errors import InputError
from likewise.tables import limits, names
from likewise.tables.decoding import TextFile
from likewise.tables.header import most_common
from likewise.tables.shards import TABLE_ENDINGS
from likewise.tables.source import Dialect
from likewise.tables.tab_quoting import tab_quoting

# Stands in for the separator where a parser needs one and the file has none.
NO_SEPARATOR = "\x1f"
LINE_END = re.compile(rb"\r\n|\r|\n")

_SEPARATORS = "\t;|,"  # The rarer in prose, the more it means when every row has it.
_SPELLED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "none": None}
_ROWS_TRIED = 100
_DECIMAL = re.compile(r"\s*-?\d+([.,])\d+\s*")


def sniff(file: TextFile, ending: str, separator: str | None) -> Dialect:
    """How a file was saved, judged by its start. `separator` is the user's, if they gave one."""
    head = file.head
    line_end = re.search(r"\r\n|\r|\n", re.sub(r'"[^"]*"', "", head[:100_000], count=100))
    dialect = Dialect(encoding=file.encoding, bom=file.bom)
    dialect.newline = line_end[0] if line_end else "\n"
    if announced := re.match(r"sep=([^\r\n\"])[\r\n]", head):
        dialect.announced = True
        separator = separator or announced[1]
    dialect.separator = _spelled(separator) if separator else _find_separator(head, ending)
    if dialect.separator is None:
        dialect.quoted = ending in TABLE_ENDINGS
    elif dialect.separator == "\t":
        quoting = tab_quoting(head.encode(), file.is_all_head)
        dialect.quoted = quoting.quoted if quoting.certain else None
    else:
        gaps = head[:100_000].lstrip().partition(dialect.newline)[0].split(dialect.separator)[1:]
        is_spaced = bool(gaps) and all(gap.startswith(" ") for gap in gaps)
        dialect.padded = is_spaced and f'{dialect.separator} "' in head
    return dialect


def lines_of(text: str) -> Iterator[str]:
    """The lines of a text. Unlike `splitlines`, this breaks only where a file's lines end."""
    return io.StringIO(text, newline="")


def reader(lines: Iterator[str], dialect: Dialect, quoted: bool, strict: bool) -> Any:
    """A `csv.reader` for lines in this dialect."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_BYTES))
    return csv.reader(
        lines,
        delimiter=dialect.separator or NO_SEPARATOR,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.padded,
        strict=strict,
    )


def uses_decimal_comma(dialect: Dialect, rows: list[list[str]]) -> bool:
    """Whether scores should be written with a decimal comma.

    A spreadsheet separates by semicolons where the comma is its decimal mark.
    """
    if dialect.separator in (",", None):
        return False
    marks = [found[1] for row in rows for cell in row if (found := _DECIMAL.fullmatch(cell))]
    if marks and dialect.separator == ";":
        return marks.count(",") >= marks.count(".")
    if marks:  # Between tabs, 1,200 may as well be a thousand and two hundred.
        return "." not in marks and any(re.fullmatch(r"\d+,\d\d?", c) for r in rows for c in r)
    is_from_spreadsheet = dialect.bom or dialect.encoding != "utf-8" or dialect.newline == "\r\n"
    return dialect.separator == ";" and is_from_spreadsheet


def _spelled(separator: str) -> str | None:
    if separator.lower() in _SPELLED:
        return _SPELLED[separator.lower()]
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InputError(
            f"{separator!r} cannot separate cells. Give --separator one character, tab or none."
        )
    return separator


def _find_separator(head: str, ending: str) -> str | None:
    lines = list(islice(lines_of(head), 10 * _ROWS_TRIED))
    texts = names.filled(lines)
    if texts and not set(texts[0]) & set(_SEPARATORS):
        del texts[0]
    if all(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", text) for text in texts):
        return None  # One column of numbers, perhaps with decimal commas.
    fits = {separator: _fit(lines, separator, ending) for separator in _SEPARATORS}
    top = next(iter(names.filled(lines)))
    best = max(fits, key=lambda separator: (fits[separator], separator in top))
    return best if any(fits[best]) else None


def _only_in_quotes(text: str) -> bool:
    return "\t" not in re.sub(r'(?<![^,;\r\n])"(?:[^"]|"")*+"(?![^,;\r\n])', "", text)


def _fit(lines: list[str], separator: str, ending: str) -> tuple[bool, float]:
    """Whether the separator reveals a header, and the share of rows that it splits alike."""
    is_tab, is_table = separator == "\t", ending in TABLE_ENDINGS
    text = "".join(lines)
    if separator not in text or (is_tab and ending == ".csv" and _only_in_quotes(text)):
        return False, 0
    quoted = not is_tab or tab_quoting(text.encode(), is_last=True).quoted
    dialect = Dialect(separator, padded=not is_tab and f'{separator} "' in text)
    parsed = islice(reader(iter(lines), dialect, quoted, strict=False), _ROWS_TRIED)
    rows = [row for row in parsed if names.filled(row)]
    first = next((number for number, row in enumerate(rows) if len(row) > 1), None)
    if first is None:
        return False, 0
    unquoted = re.sub(r'"[^"]*"', "q", text)
    spaced = 0 if is_tab else unquoted.count(separator + " ")
    is_prose = spaced > unquoted.count(separator) * (0.5 if is_table else 0.1)
    is_named = any(
        sum(map(names.is_usual_name, row)) > 1 and all(map(names.could_be_name, row))
        for row in rows[first : first + (1 if is_prose else 10)]
    )
    if not is_named and len(rows[0]) == 1 and names.is_usual_name(rows[0][0]) and is_prose:
        return False, 0
    # Rows of one cell at the top may be titles.
    body = rows[first:] if not is_prose and first < 10 and len(rows) - first > first // 2 else rows
    width = most_common(len(row) for row in body if len(row) > 1)
    share = sum(len(row) == width or (is_tab and len(row) > 1) for row in body) / len(body)
    if is_named and share > 0.25:
        return True, share
    if is_prose:
        return False, share / 2 if is_table and share >= 0.9 else 0
    if is_table:
        return False, share if share >= 0.5 else 0
    if is_tab:
        return False, share if 2 * sum(len(row) > 1 for row in rows) >= len(rows) else 0
    return False, share if share >= 0.9 and len(body) > max(first, ending == ".txt") else 0

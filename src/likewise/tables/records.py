"""Parses blocks of delimited text into rows.

Arrow parses the regular blocks. It is fast, but it passes over a misplaced quote in silence and
knows no line numbers, so any irregular block goes to the `csv` module in strict mode.
"""

import csv
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.tables import dialects
from likewise.tables.buffers import TEXT, from_bytes, in_one_piece, to_bytes
from likewise.tables.decoding import TextFile
from likewise.tables.source import Batch, Dialect
from likewise.tables.tab_quoting import tab_quoting

_LF, _CR, _QUOTE, _SPACE = b'\n\r" '

# Arrow would put in handlers of its own for each block, and can lose a signal as it swaps them.
pa.enable_signal_handlers(False)


class Parsed(NamedTuple):
    """The rows of one block of text."""

    batch: Batch | None
    byte_count: int  # What was used. The rest is a row whose quoted cell goes on.
    line_count: int
    starts: Any = ()  # Of each row, in bytes.
    ends: Any = ()


@dataclass(slots=True)
class Parser:
    """Parses a file's blocks in turn, and counts the rows that end early."""

    file: TextFile
    dialect: Dialect
    schema: pa.Schema
    least_cells: int
    drops_surplus: bool
    short_rows: int = 0
    first_short_line: int = 0

    def parse(self, data: bytes, size: int, line: int, is_last: bool) -> Parsed:
        """Parse `data[:size]`, which holds whole lines and begins with the file's line `line`."""
        quoted = self.dialect.quoted
        if quoted is None:
            quoted, certain = tab_quoting(data[:size], is_last)
            self.dialect.quoted = quoted if certain else None
        regular = None if self.dialect.padded else self._parse_regular(data, size, quoted, is_last)
        return regular or self._parse_irregular(data[:size], quoted, line, is_last)

    def _parse_regular(self, data: bytes, size: int, quoted: bool, is_last: bool) -> Parsed | None:
        codes = np.frombuffer(data, np.uint8, size)
        separator = self.dialect.separator or dialects.NO_SEPARATOR
        feeds = ends = np.flatnonzero(codes == _LF)
        if not len(feeds) or feeds[-1] != size - 1:
            return None
        if quoted and b'"' in data:
            quotes = np.flatnonzero(codes == _QUOTE)
            if not _enclose_cells(codes, quotes, separator) or (is_last and len(quotes) % 2):
                return None
            ends = feeds[np.searchsorted(quotes, feeds) % 2 == 0]
            if not len(ends):
                return Parsed(None, 0, 0)
        used = int(ends[-1]) + 1
        keys = [str(position) for position in range(len(self.schema))]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data)[:used],
                pyarrow.csv.ReadOptions(use_threads=False, block_size=used + 1, column_names=keys),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, quote_char=quoted and '"', ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, TEXT)),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != len(ends) or _may_have_empty_row(table):
            return None
        lines = from_bytes(data, np.append(0, ends - (codes[ends - 1] == _CR)))
        batch = Batch(pa.Table.from_arrays(table.columns, schema=self.schema), lines)
        line_count = int(np.searchsorted(feeds, used))
        return Parsed(batch, used, line_count, np.append(0, ends[:-1] + 1), ends + 1)

    def _parse_irregular(self, data: bytes, quoted: bool, line: int, is_last: bool) -> Parsed:
        try:
            lines = list(dialects.lines_of(data.decode()))
        except UnicodeDecodeError as error:
            raise self.file.undecodable(error, line) from None
        reader = dialects.reader(iter(lines), self.dialect, quoted, strict=True)
        width, rows, done = len(self.schema), [], 0
        firsts: list[int] = []  # Each row's lines.
        lasts: list[int] = []
        try:
            for row in reader:
                if self.dialect.separator is None:
                    rows.append([dialects.NO_SEPARATOR.join(row)])
                elif width == 1 or "".join(row).strip(" \t\r\n"):
                    rows.append(row if len(row) == width else self._fitted(row, line + done))
                if len(rows) > len(firsts):
                    firsts.append(done)
                    lasts.append(reader.line_num)
                done = reader.line_num
        except csv.Error as error:
            if is_last or not _is_open(error):
                raise bad_quote(self.file.name, line + done, error) from None
        columns = zip(*rows, strict=True) if rows else [()] * width
        arrays = [pa.array(column, TEXT) for column in columns]
        batch = Batch(pa.Table.from_arrays(arrays, schema=self.schema))
        offsets = np.cumsum([0, *map(len, data.splitlines(keepends=True))])
        return Parsed(batch, int(offsets[done]), done, offsets[firsts], offsets[lasts])

    def _fitted(self, row: list[str], line: int) -> list[str]:
        width = len(self.schema)
        where = f"{self.file.name}, line {line}: this row has"
        if len(row) > width:
            if not self.drops_surplus and "".join(row[width:]).strip():
                raise InputError(
                    f"{where} {len(row)} cells, but the table has {width} columns. Put quotes "
                    f"around a cell that holds {self.dialect.separator!r}, or name the right "
                    "separator with --separator."
                )
            return row[:width]
        if width > 1 and len(row) < self.least_cells:
            raise InputError(
                f"{where} only {len(row)} of the table's {width} cells. Complete or delete it; if "
                "a cell holds a line break, put quotes around that cell."
            )
        self.short_rows += width > 1
        self.first_short_line = self.first_short_line or line
        return row + [""] * (width - len(row))


def bad_quote(name: str, line: int, error: csv.Error) -> InputError:
    """The error for a misplaced quote in the row that begins on this line."""
    problem = "is never closed" if _is_open(error) else "is not closed where the cell ends"
    return InputError(
        f"{name}, line {line}: a quote that opens a cell {problem}. Put the whole cell in quotes, "
        'and double each quote inside it ("").'
    )


def _is_open(error: csv.Error) -> bool:
    return "end of data" in str(error)


def _enclose_cells(codes: NDArray[np.uint8], quotes: NDArray[np.intp], separator: str) -> bool:
    """Whether quotes take turns to open and close cells. A doubled one closes and opens again."""
    is_edge = np.zeros(256, np.bool_)
    is_edge[[ord(separator), _LF, _CR, _QUOTE]] = True
    # Before the first byte, index -1 finds the line end that the block closes with.
    return bool(is_edge[codes[quotes[::2] - 1]].all() and is_edge[codes[quotes[1::2] + 1]].all())


def _may_have_empty_row(table: pa.Table) -> bool:
    if table.num_columns == 1:
        return False
    suspects = np.ones(table.num_rows, np.bool_)
    for column in table.columns:
        data, offsets = to_bytes(in_one_piece(column))
        if len(data):
            first, last = data.take(offsets[:-1], mode="clip"), data[offsets[1:] - 1]
            suspects &= (offsets[1:] == offsets[:-1]) | ((first <= _SPACE) & (last <= _SPACE))
        if not suspects.any():
            return False
    return True

"""Reads CSV, TSV and plain lines. Every cell is text, as the file spells it."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from likewise.errors import warn
from likewise.tables import dialects, limits, names
from likewise.tables.buffers import text_schema
from likewise.tables.decoding import Stretch, TextFile
from likewise.tables.header import Start, find_start, most_common
from likewise.tables.options import ReadOptions
from likewise.tables.records import Parsed, Parser, bad_quote
from likewise.tables.source import SAMPLE_ROWS, Batch, Dialect, Source
from likewise.tables.tab_quoting import tab_quoting


class DelimitedSource(Source):
    """A CSV, a TSV or a file of plain lines, read as a table."""

    dialect: Dialect

    def __init__(
        self, file: TextFile, ending: str, options: ReadOptions, named: Sequence[str]
    ) -> None:
        self.name, self.file = file.name, file
        last_line_start = max(map(file.head.rfind, "\r\n")) + 1
        if len(file.head) - last_line_start > limits.ROW_BYTES:
            raise limits.row_too_long(file.name, file.head.count("\n") + 1)
        self.dialect = dialect = dialects.sniff(file, ending, options.separator)
        rows, lines_before = self._first_rows()
        top, self.has_header = self._find_start(rows, ending, options.header, named)
        self._lines_skipped = lines_before[top + self.has_header]
        if any(map(names.filled, rows[:top])):
            self.left_out = ["titles"]
        body = rows[top + self.has_header :]
        if self._lines_skipped and dialect.quoted:
            self._check_top()
        # Lines of a SemEval file may end in any number of notes.
        self._is_ragged = dialect.separator == "\t" and not self.has_header
        self.schema = text_schema(
            rows[top] if self.has_header else names.numbered(self._width(body))
        )
        width = len(self.schema)
        self.sample = [(row + [""] * width)[:width] for row in body if names.filled(row)]
        dialect.decimal_comma = dialects.uses_decimal_comma(dialect, self.sample)

    def fraction_read(self) -> float | None:
        return self.file.fraction_read()

    def _first_rows(self) -> tuple[list[list[str]], list[int]]:
        """The rows, and the number of lines before each and after the last."""
        dialect, head = self.dialect, self.file.head
        quoted = dialect.quoted
        if quoted is None:
            quoted = tab_quoting(head.encode(), self.file.is_all_head).quoted
        lines = islice(dialects.lines_of(head), dialect.announced, None)
        reader = dialects.reader(lines, dialect, quoted, strict=False)
        rows, lines_before = [], [int(dialect.announced)]
        for row in islice(reader, SAMPLE_ROWS):
            rows.append(row if dialect.separator else [dialects.NO_SEPARATOR.join(row)])
            lines_before.append(dialect.announced + reader.line_num)
        return rows, lines_before

    def _check_top(self) -> None:
        """A quote left open in a title or header must not take data rows with it."""
        lines = islice(dialects.lines_of(self.file.head), self._lines_skipped)
        reader = dialects.reader(lines, self.dialect, quoted=True, strict=True)
        line = 1
        try:
            for _ in reader:
                line = reader.line_num + 1
        except csv.Error as error:
            if reader.line_num > line:
                raise bad_quote(self.name, line, error) from None

    def _find_start(
        self, rows: list[list[str]], ending: str, header: bool | None, named: Sequence[str]
    ) -> Start:
        if self.dialect.separator is None and ending not in dialects.TABLE_ENDINGS:
            is_named = bool(rows) and names.plain(rows[0][0]) in map(names.plain, named)
            is_named = is_named and not names.is_figure(rows[0][0])
            return Start(0, bool(rows) and (is_named if header is None else header))
        usual = self.dialect.separator != "\t" or self.dialect.bom
        return find_start(self.name, rows, header, named, usual)

    def _width(self, rows: list[list[str]]) -> int:
        if not self._is_ragged:
            return most_common(len(row) for row in rows if names.filled(row)) or 1
        widths = [len(row) for row in rows]
        if not self.dialect.quoted and len(rows) > SAMPLE_ROWS // 2:
            lines = islice(dialects.lines_of(self.file.head), self._lines_skipped, None)
            widths += [line.count("\t") + 1 for line in lines]
        return max(widths, default=1) or 1

    def stretches(self) -> Iterator[Stretch]:
        """All of the file's text, in place of its batches."""
        for data, parsed in self._parsed((), whole_rows=False):
            yield Stretch(data[: parsed.byte_count], parsed.starts, parsed.ends)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        return (parsed.batch for _, parsed in self._parsed(needed, whole_rows) if parsed.batch)

    def _parsed(self, needed: Sequence[int], whole_rows: bool) -> Iterator[tuple[bytes, Parsed]]:
        least_cells = max(needed, default=0) + 1
        drops_surplus = self._is_ragged and not whole_rows
        parser = Parser(self.file, self.dialect, self.schema, least_cells, drops_surplus)
        pending, line = b"", 1
        for block in chain(self.file.blocks(), [None]):
            data = pending + (block or b"")
            if block is None and data and not data.endswith(b"\n"):
                data += b"\n"
            if line <= self._lines_skipped:
                top = self._top(data, line)
                yield data, top
                data, line = data[top.byte_count :], line + top.line_count
            # A last \r may be half of a line end.
            size = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
            pending = data
            if size:
                parsed = parser.parse(data, size, line, block is None)
                yield data, parsed
                pending, line = data[parsed.byte_count :], line + parsed.line_count
            if len(pending) > limits.ROW_BYTES:
                raise limits.row_too_long(self.name, line)
        if parser.short_rows and not self._is_ragged:
            warn(
                f"{self.name}: {parser.short_rows:,} of its rows end early, the first at line "
                f"{parser.first_short_line}. The cells that they lack count as empty."
            )

    def _top(self, data: bytes, line: int) -> Parsed:
        """The titles and the header."""
        ends = list(islice(dialects.LINE_END.finditer(data), self._lines_skipped - line + 1))
        size = ends[-1].end() if ends else 0
        try:
            data[:size].decode()
        except UnicodeDecodeError as error:
            raise self.file.undecodable(error, 1) from None
        return Parsed(None, size, len(ends))

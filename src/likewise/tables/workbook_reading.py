"""Reads one sheet of an .xlsx workbook."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from likewise.errors import InputError, warn
from likewise.tables import limits, names
from likewise.tables.buffers import TEXT
from likewise.tables.cells import mixed_column, to_cell
from likewise.tables.header import find_start
from likewise.tables.options import ReadOptions
from likewise.tables.source import BATCH_ROWS, SAMPLE_ROWS, Batch, Source, sample_of

Rows = list[list[Any]]

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


class WorkbookSource(Source):
    def __init__(
        self, name: str, file: BinaryIO, options: ReadOptions, named: Sequence[str]
    ) -> None:
        self.name, self._done = name, 0
        try:
            _check_size(name, file)
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                self.sheet = _choose_sheet(name, book, options.sheet)
                self.other_sheets = [sheet for sheet in book.sheet_names if sheet != self.sheet]
                rows = book.get_sheet_by_name(self.sheet).to_python()
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(
                f"{name} is not a whole .xlsx workbook ({error}). Save it again, as .xlsx or CSV."
            ) from None
        head = [list(map(_text, row)) for row in rows[:SAMPLE_ROWS]]
        top, self.has_header = find_start(name, head, options.header, named, usual=True)
        columns = list(zip(*rows[top:], strict=True))
        while columns and not any(value != "" for value in columns[-1]):
            columns.pop()  # Only a title reached this far.
        self._table = _table(columns or [()], self.has_header)
        self.schema, self.sample = self._table.schema, sample_of(self._table)

    def fraction_read(self) -> float | None:
        return self._done / max(self._table.num_rows, 1)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        for start in range(0, self._table.num_rows, BATCH_ROWS):
            self._done = min(start + BATCH_ROWS, self._table.num_rows)
            yield Batch(self._table.slice(start, BATCH_ROWS))


def _text(value: Any) -> str:
    cell = to_cell(value)
    return cell[0] if cell else ""


def _table(columns: Sequence[Sequence[Any]], has_header: bool) -> pa.Table:
    titles = (
        [_text(column[0]) for column in columns] if has_header else names.numbered(len(columns))
    )
    kept = [
        number
        for number, row in enumerate(zip(*columns, strict=True))
        if number >= has_header
        and (len(row) == 1 or any(type(value) is not str or value.strip() for value in row))
    ]
    arrays = []
    for column in columns:
        values = [column[number] for number in kept]
        if set(map(type, values)) <= {str}:
            arrays.append(pa.array([value or None for value in values], TEXT))
        else:
            arrays.append(mixed_column(map(to_cell, values)))
    return pa.Table.from_arrays(arrays, titles)


def _choose_sheet(name: str, book: CalamineWorkbook, wanted: str | None) -> str:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    listed = ", ".join(repr(sheet.name) for sheet in sheets)
    if wanted is not None:
        for sheet in sheets:
            if names.plain(sheet.name) == names.plain(wanted):
                return sheet.name
        if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
            return sheets[int(wanted) - 1].name
        raise InputError(
            f'{name} has no sheet "{wanted}". Its sheets are {listed}. Choose one with --sheet.'
        )
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not visible:
        raise InputError(f"{name} has no visible sheet of cells. Choose one with --sheet.")
    if len(visible) == 1:
        return visible[0]
    shapes = {title: _shape(book, title) for title in visible}
    filled = [title for title in visible if min(shapes[title])]
    tables = [title for title in filled if min(shapes[title]) > 1]
    # Notes beside the data are a few lines in one column.
    tables += [title for title in filled if title not in tables and shapes[title][0] > 10]
    chosen = min(tables or filled or visible, key=visible.index)
    if len(filled) > 1:
        warn(f"{name} has the sheets {listed}. Reading {chosen!r}; choose another with --sheet.")
    return chosen


def _shape(book: CalamineWorkbook, title: str) -> tuple[int, int]:
    sheet = book.get_sheet_by_name(title)
    return sheet.height, sheet.width


def _check_size(name: str, file: BinaryIO) -> None:
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{name} unpacks to {size // 10**6:,} MB, and the limit is "
                f"{limits.WORKBOOK_BYTES // 10**6:,} MB. Save the sheet as CSV."
            )
        for member in archive.namelist():
            if "worksheets/" in member and member.endswith(".xml"):
                with archive.open(member) as sheet:
                    rows, columns = _span(iter(lambda: sheet.read(1 << 22), b""))
                if rows * columns > limits.SHEET_CELLS:
                    raise InputError(
                        f"a sheet of {name} spans {rows:,} rows and {columns:,} columns, and the "
                        f"limit is {limits.SHEET_CELLS:,} cells. Delete stray cells far from the "
                        "table, or save the sheet as CSV."
                    )


def _span(blocks: Iterator[bytes]) -> tuple[int, int]:
    """The last row and column that hold a value. A sheet's own record of them includes styling."""
    rows, columns, tail = 0, 0, b""
    for block in blocks:
        if cells := _FILLED_CELL.findall(tail + block):
            rows = max(rows, int(cells[-1][1]))
            for letters in {letters for letters, _ in cells}:
                number = sum((c - 64) * 26**power for power, c in enumerate(reversed(letters)))
                columns = max(columns, number)
        tail = block[-200:]
    return rows, columns

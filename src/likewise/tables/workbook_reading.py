"""Reads one sheet of an .xlsx workbook."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, BinaryIO
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from likewise.errors import InputError, warn
from likewise.tables import names
from likewise.tables.buffers import TEXT
from likewise.tables.cells import mixed_column, to_cell
from likewise.tables.header import find_start
from likewise.tables.options import ReadOptions
from likewise.tables.sheet_markup import Survey, check_unpacked_size, survey
from likewise.tables.source import BATCH_ROWS, SAMPLE_ROWS, Batch, Source

Rows = list[list[Any]]

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError)


class WorkbookSource(Source):
    def __init__(
        self, name: str, file: BinaryIO, options: ReadOptions, named: Sequence[str]
    ) -> None:
        self.name, self._done = name, 0
        try:
            archive = zipfile.ZipFile(file)
            check_unpacked_size(name, archive)
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(
                    f"{name} is a zip archive, but not an .xlsx workbook. Unpack it or, if it is "
                    "another kind of spreadsheet, save it as .xlsx or CSV."
                )
            survey_of = cache(partial(survey, name, archive))
            file.seek(0)
            with CalamineWorkbook.from_filelike(file) as book:
                self.sheet = _choose_sheet(name, book, options.sheet, survey_of)
                found = survey_of(self.sheet)
                rows = book.get_sheet_by_name(self.sheet).to_python(skip_empty_area=False)
                if len(book.sheet_names) > 1 or found.has_formulas:
                    self.left_out = "formulas" if found.has_formulas else "other sheets"
        except (*_DAMAGE, KeyError) as error:
            raise InputError(
                f"{name} is not a whole .xlsx workbook ({error}). Save it again, as .xlsx or CSV."
            ) from None
        _restore(rows, found)
        del rows[: next((at for at, row in enumerate(rows) if _is_filled(row)), len(rows))]
        head = [list(map(_text, row)) for row in rows[:SAMPLE_ROWS]]
        top, self.has_header = find_start(name, head, options.header, named, usual=True)
        columns = list(zip(*rows[top:], strict=True))
        filled = [at for at, column in enumerate(columns) if _is_filled(column)]
        columns = columns[filled[0] : filled[-1] + 1] if filled else []
        self._table = _table(columns or [()], self.has_header)
        self.schema = self._table.schema
        self._take_sample(self._table)

    def fraction_read(self) -> float | None:
        return self._done / max(self._table.num_rows, 1)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        for start in range(0, self._table.num_rows, BATCH_ROWS):
            self._done = min(start + BATCH_ROWS, self._table.num_rows)
            yield Batch(self._table.slice(start, BATCH_ROWS))


def _restore(rows: Rows, found: Survey) -> None:
    """Put in, as text, the cells that Calamine reads as empty."""
    if found.unread:
        rows += [[] for _ in range(found.rows - len(rows))]
        for row in rows:
            row += [""] * (found.columns - len(row))
        for (number, position), text in found.unread.items():
            rows[number][position] = text


def _is_filled(values: Sequence[Any]) -> bool:
    return any(type(value) is not str or value.strip() for value in values)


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
        if number >= has_header and (len(row) == 1 or _is_filled(row))
    ]
    arrays = []
    for column in columns:
        values = [column[number] for number in kept]
        if set(map(type, values)) <= {str}:
            arrays.append(pa.array([value or None for value in values], TEXT))
        else:
            arrays.append(mixed_column(map(to_cell, values)))
    return pa.Table.from_arrays(arrays, titles)


def _choose_sheet(
    name: str, book: CalamineWorkbook, wanted: str | None, survey_of: Callable[[str], Survey]
) -> str:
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
    shapes = {title: (survey_of(title).rows, survey_of(title).columns) for title in visible}
    filled = [title for title in visible if min(shapes[title])]
    tables = [title for title in filled if min(shapes[title]) > 1]
    # Notes beside the data are a few lines in one column.
    tables += [title for title in filled if title not in tables and shapes[title][0] > 10]
    chosen = min(tables or filled or visible, key=visible.index)
    if len(filled) > 1:
        warn(f"{name} has the sheets {listed}. Reading {chosen!r}; choose another with --sheet.")
    return chosen

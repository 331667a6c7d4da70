"""Reads one sheet of an .xlsx workbook."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from likewise.errors import InputError, warn
from likewise.tables import limits, names
from likewise.tables.buffers import TEXT
from likewise.tables.cells import mixed_column, to_cell
from likewise.tables.header import find_start
from likewise.tables.options import ReadOptions
from likewise.tables.sheet_markup import Markup, Survey
from likewise.tables.source import BATCH_ROWS, SAMPLE_ROWS, Batch, Source

# A SyntaxError is of the XML. An OSError is of a seek to where a damaged archive points.
_DAMAGE = (
    CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError,
    LookupError, ValueError, OSError,
)  # fmt: skip


class WorkbookSource(Source):
    """One sheet of a workbook, read as a table."""

    def __init__(
        self, name: str, file: BinaryIO, options: ReadOptions, named: Sequence[str]
    ) -> None:
        self.name, self._done = name, 0
        try:
            rows = self._rows(file, options.sheet)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{name} is not a whole .xlsx workbook ({error}). Save it again, as .xlsx or CSV."
            ) from None
        del rows[: next((at for at, row in enumerate(rows) if _is_filled(row)), len(rows))]
        head = [list(map(_text, row)) for row in rows[:SAMPLE_ROWS]]
        top, self.has_header = find_start(name, head, options.header, named, usual=True)
        if top:
            self.left_out = [*self.left_out, "titles"]
        columns = list(zip(*rows[top:], strict=True))
        filled = [at for at, column in enumerate(columns) if _is_filled(column)]
        columns = columns[filled[0] : filled[-1] + 1] if filled else []
        self._table = _table(columns or [()], self.has_header)
        self.schema = self._table.schema
        self._take_sample(self._table)

    def _rows(self, file: BinaryIO, wanted: str | None) -> list[list[Any]]:
        archive = zipfile.ZipFile(file)
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{self.name} unpacks to {size // 10**6:,} MB, and the limit is "
                f"{limits.WORKBOOK_BYTES // 10**6:,} MB. Save the sheet as CSV."
            )
        markup = Markup(self.name, archive)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        self.sheet, *self.other_tables = _choose_sheet(self.name, book, wanted, markup.survey)
        found = markup.survey(self.sheet)
        self.left_out = sorted(found.extras) + ["other sheets"] * (len(markup.sheets) > 1)
        if copy := markup.mended(found):
            book = CalamineWorkbook.from_filelike(copy)
        return book.get_sheet_by_name(self.sheet).to_python(skip_empty_area=False)

    def fraction_read(self) -> float | None:
        return self._done / max(self._table.num_rows, 1)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        for start in range(0, self._table.num_rows, BATCH_ROWS):
            self._done = min(start + BATCH_ROWS, self._table.num_rows)
            yield Batch(self._table.slice(start, BATCH_ROWS))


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
) -> list[str]:
    """The title of the sheet to read and, unless it was `wanted`, those of the other tables."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    listed = ", ".join(repr(sheet.name) for sheet in sheets)
    if wanted is not None:
        for sheet in sheets:
            if names.plain(sheet.name) == names.plain(wanted):
                return [sheet.name]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
            return [sheets[int(wanted) - 1].name]
        raise InputError(
            f'{name} has no sheet "{wanted}". Its sheets are {listed}. Choose one with --sheet.'
        )
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not visible:
        raise InputError(f"{name} has no visible sheet of cells. Choose one with --sheet.")
    if len(visible) == 1:
        return visible
    shapes = {title: survey_of(title).shape for title in visible}
    filled = [title for title in visible if min(shapes[title])]
    tables = [title for title in filled if min(shapes[title]) > 1]
    # Notes beside the data are a few lines in one column.
    tables += [title for title in filled if title not in tables and shapes[title][0] > 10]
    chosen = min(tables or filled or visible, key=visible.index)
    if len(filled) > 1:
        warn(f"{name} has the sheets {listed}. Reading {chosen!r}; choose another with --sheet.")
    return [chosen, *(title for title in tables if title != chosen)]

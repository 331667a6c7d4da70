"""Writes a table as an .xlsx workbook of one sheet."""

import math
import tempfile
from contextlib import ExitStack
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, BinaryIO

import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from likewise.errors import InputError
from likewise.tables import limits
from likewise.tables.cells import as_text, values_of
from likewise.tables.sheet_styles import TIME_FORMATS
from likewise.tables.source import BATCH_ROWS

_EXACT_DIGITS = 15  # Excel shows zeros after that many.
_INSTEAD = "Write .csv or .parquet instead."


class WorkbookWriter:
    """Writes a table's parts as a workbook.

    Rows are kept until the last has come, so that too many are refused before any is written.
    """

    def __init__(self, name: str, file: BinaryIO, resources: ExitStack, sheet: str | None) -> None:
        self._name, self._file, self._resources, self._title = name, file, resources, sheet
        self._tables: list[pa.Table] = []
        self._row_count = 0

    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None:
        self._tables.append(table)
        self._row_count += table.num_rows
        if self._row_count >= limits.EXCEL_ROWS or table.num_columns > limits.EXCEL_COLUMNS:
            raise InputError(
                f"{self._name} would pass Excel's limit of {limits.EXCEL_ROWS:,} rows, header "
                f"included, or {limits.EXCEL_COLUMNS:,} columns. {_INSTEAD}"
            )

    def close(self) -> None:
        folder = self._resources.enter_context(tempfile.TemporaryDirectory())
        settings = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = xlsxwriter.Workbook(self._file, settings)
        try:
            self._sheet = book.add_worksheet(self._title)
        except xlsxwriter.exceptions.InvalidWorksheetName:
            self._sheet = book.add_worksheet()
        self._resources.callback(self._sheet.row_data_fh.close)
        self._formats = {
            kind: book.add_format({"num_format": code}) for kind, code in TIME_FORMATS.items()
        }
        self._whole = book.add_format({"num_format": "0"})
        self._write_rows(pa.concat_tables(self._tables), book.add_format({"bold": True}))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def _write_rows(self, table: pa.Table, bold: Any) -> None:
        for position, name in enumerate(table.column_names):
            first = as_text(table.column(position).slice(0, 100)).to_pylist()
            self._sheet.set_column(position, position, min(max(map(len, [name, *first])) + 2, 60))
            self._write_text(0, position, name, bold)
        self._sheet.freeze_panes(1, 0)
        row = 0
        for batch in table.to_batches(BATCH_ROWS):
            columns = [
                list(zip(_values(column), as_text(column).to_pylist(), strict=True))
                for column in batch.columns
            ]
            for cells in zip(*columns, strict=True):
                row += 1
                for position, (value, text) in enumerate(cells):
                    self._write_cell(row, position, value, text)

    def _write_cell(self, row: int, position: int, value: Any, text: str) -> None:
        """What Excel cannot hold exactly goes in as text."""
        if isinstance(value, bool):
            self._sheet.write_boolean(row, position, value)
        elif isinstance(value, int) and abs(value) < 10**_EXACT_DIGITS:
            # Without a format, a long id shows as 1.23E+11.
            self._sheet.write_number(row, position, value, self._whole if value > 1e10 else None)
        elif (isinstance(value, float) and math.isfinite(value)) or (
            isinstance(value, Decimal) and len(value.as_tuple().digits) <= _EXACT_DIGITS
        ):
            self._sheet.write_number(row, position, float(text))
        elif type(value) in TIME_FORMATS and _is_excel_time(value):
            self._sheet.write_datetime(row, position, value, self._formats[type(value)])
        elif text:
            self._write_text(row, position, text)

    def _write_text(self, row: int, position: int, text: str, style: Any = None) -> None:
        most = limits.EXCEL_CELL_CHARACTERS
        if len(text) > most // 2 and len(text.encode("utf-16-le")) > 2 * most:
            raise InputError(
                f"{self._name}: row {row:,}, column {position + 1} would pass Excel's limit of "
                f"{most:,} characters in a cell. {_INSTEAD}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take such a string for its own markup, and not escape it.
            self._sheet.write_rich_string(row, position, text[:1], text[1:2], text[2:])
        elif text:
            self._sheet.write_string(row, position, text, style)


def _values(column: pa.Array) -> list[Any]:
    kind = column.type
    if getattr(kind, "unit", None) == "ns":  # Finer than Python's times, and than Excel's.
        if pa.types.is_timestamp(kind):
            column = column.cast(pa.timestamp("us", kind.tz), safe=False)
        else:
            coarser = pa.duration if pa.types.is_duration(kind) else pa.time64
            column = column.cast(coarser("us"), safe=False)
    try:
        return values_of(column)
    except (OverflowError, ValueError):
        return [None] * len(column)


def _is_excel_time(value: Any) -> bool:
    """Excel knows no time zones, and its calendar is only right from March 1900."""
    if isinstance(value, timedelta) and value.microseconds % 1_000:  # Readers round to these.
        return False
    if getattr(value, "tzinfo", None):
        return False
    return not isinstance(value, date) or (value.year, value.month) >= (1900, 3)

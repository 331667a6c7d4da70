"""Sizes past which a file is refused. docs/tables.md states them."""

from likewise.errors import InputError

TEXT_BYTES = 10_000_000
ROW_BYTES = 40_000_000
# JSON may have more keys than this only if the average row has one in a hundred of them.
SPARSE_KEYS = 1_000
WORKBOOK_BYTES = 1_000_000_000  # Unpacked.
# In the rectangle that a sheet's values span: the reader allocates all of it, filled or not.
SHEET_CELLS = 100_000_000

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_CHARACTERS = 32_767


def row_too_long(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: this row is longer than the limit of {ROW_BYTES // 10**6} MB. "
        "Look for a quote that is never closed, or split the text."
    )

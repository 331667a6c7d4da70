"""`likewise.read_table`."""

import os
from collections.abc import Sequence

import pyarrow as pa

from likewise.running.arguments import at_home
from likewise.running.options import PathLike
from likewise.running.request import sheet_name
from likewise.tables.frames import with_plain_types
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table


def read_table(
    path: PathLike | Sequence[PathLike],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
) -> pa.Table:
    """Read a file as the commands do, and give it as an Arrow table.

    The cells of a CSV stay texts, so an id such as 007 keeps its zeros.

    Args:
        path: A CSV, TSV, text, JSON, Parquet, Arrow or Excel file; or a folder or glob of them.
        sheet: A workbook's sheet, by name or by number from 1.
        encoding: Such as "windows-1252". By default, found from the file, as the next two are.
        separator: What stands between cells: a character, "tab" or "none".
        header: Whether the first row names the columns.

    >>> read_table("tickets.csv").column_names
    ['id', 'customer', 'text']
    """
    options = ReadOptions(sheet_name(sheet), encoding, separator, header)
    paths = [path] if isinstance(path, str | os.PathLike) else path
    return with_plain_types(open_table(list(map(at_home, paths)), options).read())

"""Opens a table, whatever its format."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from likewise.errors import InputError
from likewise.tables.decoding import TextFile
from likewise.tables.delimited import DelimitedSource
from likewise.tables.options import AUTOMATIC, ReadOptions
from likewise.tables.source import Source
from likewise.text.files import PACKED_ENDINGS

JSON_ENDINGS = (".jsonl", ".ndjson", ".json")
PARQUET_ENDINGS = (".parquet", ".pq")

# How files that are not read begin, and what to do with them.
_REFUSED = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or has a password. Save it as plain .xlsx",
    rb"\x80[\x02-\x05]": "a pickle, which could run code. Save the table as Parquet or CSV",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf": "compressed, and not with gzip, bzip2 or xz. Unpack it",
    rb"%PDF-|\x89PNG|\xff\xd8\xff|ARROW1|SQLite f": "in a format that is not read. Export a CSV",
}


def ending_of(path: Path) -> str:
    """In lower case, and looking past .gz and its like."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in PACKED_ENDINGS else name.suffix


def open_table(
    path: str | os.PathLike[str], options: ReadOptions = AUTOMATIC, named: Sequence[str] = ()
) -> Source:
    """`-` is standard input. `named` holds column names that the user gave, to find the header."""
    place = None if str(path) == "-" else Path(path)
    name, ending = (str(path), ending_of(place)) if place else ("standard input", "")
    with ExitStack() as resources:
        if place is None:
            source = _open(name, sys.stdin.buffer, ending, options, named, resources)
        elif place.is_dir():
            from likewise.tables.parquet import ParquetSource, parquet_files

            source = ParquetSource(name, parquet_files(place))
        elif place.exists():
            file = resources.enter_context(place.open("rb"))
            source = _open(name, file, ending, options, named, resources)
        else:
            raise InputError(f"there is no file {name}. Check its name and folder.")
        source.path, source.ending, source.resources = place, ending, resources.pop_all()
    return source


def _open(
    name: str,
    file: BinaryIO,
    ending: str,
    options: ReadOptions,
    named: Sequence[str],
    resources: ExitStack,
) -> Source:
    """A file's first bytes count for more than its ending."""
    start = file.read(8)
    for pattern, verdict in _REFUSED.items():
        if re.match(pattern, start):
            raise InputError(f"{name} is {verdict}.")
    if start.startswith(b"PAR1\x15") or ending in PARQUET_ENDINGS:
        from likewise.tables.parquet import ParquetSource

        return ParquetSource(name, [_rewound(file, start, resources)])
    if start.startswith(b"PK\x03\x04") or ending == ".xlsx":
        from likewise.tables.workbook_reading import WorkbookSource

        return WorkbookSource(name, _rewound(file, start, resources), options, named)
    text = TextFile(name, file, start, options.encoding)
    is_json = re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', text.head) and not options.separator
    if is_json or ending in JSON_ENDINGS:
        from likewise.tables.json_records import JsonSource

        return JsonSource(text, _scratch_file(resources))
    return DelimitedSource(text, ending, options, named)


def _rewound(file: BinaryIO, start: bytes, resources: ExitStack) -> BinaryIO:
    if not file.seekable():
        pipe, file = file, _scratch_file(resources)
        file.write(start)
        shutil.copyfileobj(pipe, file)
    file.seek(0)
    return file


def _scratch_file(resources: ExitStack) -> BinaryIO:
    return resources.enter_context(tempfile.TemporaryFile())

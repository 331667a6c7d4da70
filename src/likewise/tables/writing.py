"""Writes a table in the format that its path's ending names, or to standard output."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Protocol, cast

import pyarrow as pa

from likewise.errors import InputError
from likewise.tables.columns import is_new
from likewise.tables.delimited_writing import DelimitedWriter, UnencodableError
from likewise.tables.shards import (
    JSON_ENDINGS,
    PARQUET_ENDINGS,
    TABLE_ENDINGS,
    TEXT_ENDINGS,
    ending_of,
)
from likewise.tables.source import Dialect, Source
from likewise.text.files import PACKED_ENDINGS, ends_output, packed_like
from likewise.text.whole_file import check_writable, whole_file


class _Format(Protocol):
    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None: ...
    def close(self) -> None: ...


class Writer:
    """Takes a table in parts. There must be at least one, though it may have no rows."""

    def __init__(
        self, path: Path | None, file: BinaryIO, source: Source | None, resources: ExitStack
    ) -> None:
        self._path, self._file, self._source, self._resources = path, file, source, resources
        self._format: _Format | None = None

    def write(self, table: pa.Table, lines: pa.Array | None = None) -> None:
        """`lines` is `Batch.lines`, if the table is that batch with new columns after it."""
        self._format = self._format or self._choose_format(table.schema)
        self._format.write(table, lines)

    def _choose_format(self, schema: pa.Schema) -> _Format:
        path, source = self._path, self._source
        ending, name = (ending_of(path), str(path)) if path else ("", "standard output")
        if ending in PARQUET_ENDINGS:
            from likewise.tables.parquet_writing import ParquetWriter

            return ParquetWriter(self._file, self._resources)
        if ending == ".xlsx":
            from likewise.tables.workbook_writing import WorkbookWriter

            sheet = source.sheet if source else None
            return WorkbookWriter(name, self._file, self._resources, sheet)
        if ending in JSON_ENDINGS:
            from likewise.tables.json_writing import JsonWriter

            return JsonWriter(self._file, as_array=ending == ".json")
        dialect = _dialect(ending, source, schema)
        came_so = source is not None and dialect is source.dialect
        stays_bare = (
            came_so and not cast(Source, source).has_header and sum(map(is_new, schema)) < 2
        )
        header = dialect.separator is not None and not stays_bare
        return DelimitedWriter(name, self._file, dialect, header, keeps_lines=came_so)


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) == "-"


def is_input(path: Path | None, source: Source | None) -> bool:
    """Whether `path` is a file of the source, also one that came as `- < path`."""
    if not (path and source and path.exists()):
        return False
    return any(
        path.samefile(shard.path) if shard.path else is_standard_input(path)
        for shard in source.shards
    )


def is_standard_input(path: Path) -> bool:
    """Whether the shell has opened this file as standard input."""
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except (OSError, ValueError, AttributeError):  # Closed, or replaced as in a notebook.
        return False


def check_output(path: Path | None, source: Source | None = None) -> None:
    """Refuse, before any long work, an output that cannot be written or would lose something."""
    if path is None or is_standard_output(path):
        return
    check_writable(path)
    ending, is_zipped = ending_of(path), path.suffix.lower() in PACKED_ENDINGS
    is_known = ending in TEXT_ENDINGS or (ending in (*PARQUET_ENDINGS, ".xlsx") and not is_zipped)
    if not is_known and (path.is_file() or not path.exists()):
        raise InputError(
            f"the ending of {path} names no format that likewise writes. Use .csv, .tsv, .txt, "
            ".jsonl or .json, each also with .gz or .zst, or .parquet or .xlsx."
        )
    if source and len(source.shards) > 1 and is_input(path, source):
        raise InputError(f"{path} is one of the files of {source.name}. Write a new file.")
    if source and source.left_out and is_input(path, source):
        lost = ", ".join(source.left_out)
        raise InputError(f"writing over {path} would lose its {lost}. Write a new file.")


@contextmanager
def open_writer(path: Path | None, source: Source | None = None) -> Iterator[Writer]:
    """Open a file, or standard output, to take a table in parts.

    `source` lends its separator, encoding and sheet name.

    If the reader of standard output goes away, as `head` does, the block ends quietly.
    """
    check_output(path, source)
    with ExitStack() as resources:
        if path is None or is_standard_output(path):
            path, file = None, resources.enter_context(_standard_output())
        else:
            draft = resources.enter_context(whole_file(path))
            if source and is_input(path, source):
                resources.enter_context(source)  # Windows cannot replace an open file.
            file = resources.enter_context(open(draft, "wb", opener=_open_as_it_is))
            file = resources.enter_context(packed_like(path.name, file))
        writer = Writer(path, file, source, resources)
        yield writer
        if writer._format:
            writer._format.close()


def _open_as_it_is(path: str, flags: int) -> int:
    """A draft is empty already. If it were truncated, ext4 would flush it on closing."""
    return os.open(path, flags & ~os.O_TRUNC)


def write_table(table: pa.Table, path: Path | None, source: Source | None = None) -> None:
    """Write a whole table. `source` lends its separator, encoding and sheet name."""
    try:
        with open_writer(path, source) as writer:
            writer.write(table)
    except UnencodableError:
        # Text has come in from another file. With a BOM, a spreadsheet opens UTF-8 rightly too.
        assert source is not None
        source.dialect = replace(cast(Dialect, source.dialect), encoding="utf-8", bom=True)
        write_table(table, path, source)


def _dialect(ending: str, source: Source | None, schema: pa.Schema) -> Dialect:
    """The source's own, the very object, if the table goes back as it came."""
    own = source.dialect if source else None
    separator = TABLE_ENDINGS.get(ending, "\t")
    if is_new(schema[0]):  # Nothing of the source's is in it.
        return Dialect(None, quoted=False) if len(schema) == 1 else Dialect(separator)
    if own is None or source is None:
        return (
            Dialect(None, quoted=False)
            if (ending, len(schema)) == (".txt", 1)
            else Dialect(separator)
        )
    if not ending:
        if len(schema) == 1 and own.separator is None and not own.quoted:
            return Dialect(None, quoted=False)
        return Dialect(separator, quoted=own.quoted if own.separator == "\t" else True)
    if (ending, len(schema)) == (".txt", 1):
        return replace(own, separator=None, announced=False)
    if own.separator is None:
        return replace(own, separator=separator, quoted=True)
    if own.separator == separator or ending == source.ending:
        return own
    if ending == ".csv" and own.separator != "\t":
        return own
    return Dialect(separator, newline=own.newline, bom=own.bom or own.encoding != "utf-8")


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    try:
        sys.stdout.flush()
        if isinstance(sys.stdout.buffer, io.RawIOBase):
            # With PYTHONUNBUFFERED, `write` may take only some of the bytes and raise nothing.
            with open(sys.stdout.fileno(), "wb", closefd=False) as file:
                yield file
        else:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    except OSError as error:
        if not ends_output(error):
            raise

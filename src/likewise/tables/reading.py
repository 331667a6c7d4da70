"""Opens a table, whatever its format."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from likewise.errors import InputError, warn
from likewise.tables.arrow_reading import ArrowSource
from likewise.tables.decoding import TextFile
from likewise.tables.delimited import DelimitedSource
from likewise.tables.json_reading import JsonFile
from likewise.tables.options import AUTOMATIC, ReadOptions
from likewise.tables.refusals import refuse_binary, refuse_records
from likewise.tables.shards import (
    ARROW_ENDINGS,
    JSON_ENDINGS,
    PARQUET_ENDINGS,
    PathLike,
    Shard,
    Shards,
    ending_of,
    find_shards,
    is_parquet,
)
from likewise.tables.source import Source
from likewise.tables.spooling import SpooledSource


def open_table(
    path: PathLike | Sequence[PathLike] | Shards,
    options: ReadOptions = AUTOMATIC,
    named: Sequence[str] = (),
) -> Source:
    """Open a file, folder, glob or standard input as a table.

    Anything that `find_shards` takes. `named` holds column names that the user gave.
    """
    found = path if isinstance(path, Shards) else find_shards(path)
    shards = _belonging(found, options, named)
    with ExitStack() as resources:
        source: Source
        if found.folder and all(is_parquet(shard.path) for shard in shards):
            from likewise.tables.parquet import ParquetSource

            source = ParquetSource(found.name, [shard.path for shard in shards if shard.path])
        elif len(shards) > 1:
            source = _spooled(found.name, shards, options, named, resources)
        elif isinstance(opened := open_shard(shards[0], options, named, resources), JsonFile):
            source = SpooledSource(opened.name, opened.tables(), _scratch_file(resources))
        else:
            source = opened
        source.path, source.shards = found.folder or shards[0].path, shards
        source.ending, source.resources = ending_of(shards[0].relative), resources.pop_all()
    return source


def open_shard(
    shard: Shard,
    options: ReadOptions,
    named: Sequence[str],
    resources: ExitStack,
    is_whole: bool = True,
) -> Source | JsonFile:
    """Open one file in the format that it has.

    A file's first bytes count for more than its ending. `is_whole`: there is no other shard.
    """
    file = resources.enter_context(shard.path.open("rb")) if shard.path else sys.stdin.buffer
    name, ending, start = shard.name, ending_of(shard.relative), file.read(8)
    refuse_binary(name, start)
    if start.startswith(b"PAR1\x15") or ending in PARQUET_ENDINGS:
        from likewise.tables.parquet import ParquetSource

        return ParquetSource(name, [_rewound(file, start, resources)], is_whole)
    if start.startswith((b"ARROW1\0\0", b"\xff" * 4)) or ending in ARROW_ENDINGS:
        return ArrowSource(name, _rewound(file, start, resources))
    if start.startswith(b"PK\x03\x04") or ending == ".xlsx":
        from likewise.tables.workbook_reading import WorkbookSource

        return WorkbookSource(name, _rewound(file, start, resources), options, named)
    text = TextFile(name, file, start, options.encoding)
    is_json = re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', text.head) and not options.separator
    if is_json or ending in JSON_ENDINGS:
        return JsonFile(text, ending)
    if not options.separator:
        refuse_records(name, text.head)
    return DelimitedSource(text, ending, options, named)


def _belonging(found: Shards, options: ReadOptions, named: Sequence[str]) -> list[Shard]:
    """The shards that make up one table. Notes and results often lie beside Parquet files."""
    keys = (part for s in found.shards for part in s.relative.parent.parts if "=" in part)
    if key := next(keys, None):
        raise InputError(
            f"{found.name} keeps a column in the names of its folders, such as {key}. Name one of "
            "those folders, or save the table without partitions."
        )
    parquet = dict.fromkeys(shard for shard in found.shards if is_parquet(shard.path))
    if not parquet or len(parquet) == len(found.shards) or not Path(found.name).is_dir():
        return found.shards
    columns = _column_names(next(iter(parquet)), options, named)
    kept = []
    for shard in found.shards:
        try:
            if shard in parquet or _column_names(shard, options, named) == columns:
                kept.append(shard)
                continue
        except InputError:
            pass
        warn(f"left out {shard.name}, which has not the columns of the Parquet files beside it.")
    return kept


def _column_names(shard: Shard, options: ReadOptions, named: Sequence[str]) -> set[str]:
    with ExitStack() as resources:
        opened = open_shard(shard, options, named, resources)
        if isinstance(opened, JsonFile):
            return set(next(opened.tables(), pa.table({})).column_names)
        return set(opened.names)


def _spooled(
    name: str, shards: list[Shard], options: ReadOptions, named: Sequence[str], resources: ExitStack
) -> Source:
    """Keys may come and go in JSON. The files of other formats must have the same columns."""
    first: Source | None = None

    def tables() -> Iterator[pa.Table]:
        nonlocal first
        for shard in shards:
            with ExitStack() as own:
                opened = open_shard(shard, options, named, own, is_whole=False)
                if isinstance(opened, JsonFile):
                    yield from opened.tables()
                elif opened.sample or (opened.has_header and first is None):
                    first = first or opened
                    if sorted(opened.names) != sorted(first.names):
                        raise InputError(
                            f"{opened.name} has other columns than {first.name}. Move it away, "
                            "or choose the files with a glob."
                        )
                    yield from opened.batches()

    source = SpooledSource(name, tables(), _scratch_file(resources))
    if first and first.names == source.names:
        source.dialect, source.has_header = first.dialect, first.has_header
    return source


def _rewound(file: BinaryIO, start: bytes, resources: ExitStack) -> BinaryIO:
    if not file.seekable():
        pipe, file = file, _scratch_file(resources)
        file.write(start)
        shutil.copyfileobj(pipe, file)
    file.seek(0)
    return file


def _scratch_file(resources: ExitStack) -> BinaryIO:
    return resources.enter_context(tempfile.TemporaryFile())

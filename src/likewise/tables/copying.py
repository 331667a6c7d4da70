"""Copies a table without some of its rows, and with all else unchanged, in constant memory."""

import codecs
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from likewise.errors import InputError
from likewise.tables.arrow_reading import ArrowSource
from likewise.tables.delimited import DelimitedSource
from likewise.tables.json_reading import JsonFile
from likewise.tables.options import AUTOMATIC, ReadOptions
from likewise.tables.parquet import ParquetSource
from likewise.tables.parquet_writing import ParquetWriter
from likewise.tables.reading import open_shard, open_table
from likewise.tables.shards import (
    BINARY_ENDINGS,
    INFO,
    JSON_ENDINGS,
    SPLITS,
    STATE,
    Shard,
    Shards,
    ending_of,
)
from likewise.tables.source import Source
from likewise.tables.workbook_writing import WorkbookWriter
from likewise.tables.writing import check_output, is_standard_output, open_writer
from likewise.text.files import packed_like
from likewise.text.rows import Rows
from likewise.text.whole_file import check_folder, check_writable, whole_file, whole_folder

_LINES = (".jsonl", ".ndjson")


def is_folder(out: Path) -> bool:
    """Whether a copy goes to a folder of shards, and not to one file."""
    return not is_standard_output(out) and (out.is_dir() or not (out.exists() or out.suffix))


def check_copy(found: Shards, out: Path) -> None:
    """Refuse, before any long work, a copy that cannot be written or would destroy its source."""
    place = out.resolve()
    files = [shard.path.resolve() for shard in found.shards if shard.path]
    if any(file.is_relative_to(place) for file in files):
        raise InputError(f"writing {out} would destroy {found.name}. Write elsewhere.")
    if os.path.isdir(found.name) and place.is_relative_to(Path(found.name).resolve()):
        raise InputError(f"{out} would become part of {found.name}. Write outside that folder.")
    if is_folder(out):
        check_folder(out, _copied_names(found).__contains__)
    elif _keeps_format(found, out):
        check_writable(out)
    else:
        check_output(out)


def write_without(
    found: Shards,
    removed: Sequence[Rows],
    out: Path,
    options: ReadOptions = AUTOMATIC,
    named: Sequence[str] = (),
) -> None:
    """Copy a table without some of its rows.

    As one file, or as a folder of the same shards. `removed` holds each shard's rows, sorted.
    """
    check_copy(found, out)
    parts = list(zip(found.shards, removed, strict=True))
    if is_folder(out):
        with shard_folder(found, out) as draft:
            for shard, rows in parts:
                with open(draft / shard.relative, "wb") as file:
                    _copy(shard, rows, file, None, options, named, is_whole=len(parts) == 1)
    elif _keeps_format(found, out):
        with whole_file(out) as draft, open(draft, "wb") as file:
            _copy(found.shards[0], removed[0], file, out.name, options, named, is_whole=True)
    elif ending_of(out) in _LINES and all(_is_json(shard, options) for shard in found.shards):
        with whole_file(out) as draft, open(draft, "wb") as raw, packed_like(out.name, raw) as file:
            for shard, rows in parts:
                _append_lines(shard, rows, file, options)
    else:
        _convert(found, removed, out, options, named)


@contextmanager
def shard_folder(found: Shards, out: Path) -> Iterator[Path]:
    """A draft of the folder `out`, ready for the shards, at their relative paths."""
    with whole_folder(out, _copied_names(found).__contains__) as draft:
        for shard in found.shards:
            (draft / shard.relative).parent.mkdir(parents=True, exist_ok=True)
        for relative, file in _descriptions(found).items():
            content = file.read_bytes()
            if file.name == STATE:  # Hugging Face finds cached results by the fingerprint.
                state = json.loads(content) | {"_fingerprint": os.urandom(8).hex()}
                content = json.dumps(state, indent=2).encode()
            (draft / relative).write_bytes(content)
        yield draft


def copy_shard(
    shard: Shard,
    removed: Rows,
    target: Path,
    options: ReadOptions = AUTOMATIC,
    named: Sequence[str] = (),
) -> None:
    """Copy a shard without some rows, in its own format, encoding and compression."""
    with whole_file(target) as draft, open(draft, "wb") as file:
        _copy(shard, removed, file, None, options, named, is_whole=False)


def _copy(
    shard: Shard,
    removed: Rows,
    file: BinaryIO,
    file_name: str | None,
    options: ReadOptions,
    named: Sequence[str],
    is_whole: bool,
) -> None:
    """Text is compressed as `file_name` says or, without one, as the shard is."""
    with ExitStack() as resources:
        opened = open_shard(shard, options, named, resources, is_whole)
        # Such an index becomes a column, which all the shards must then have.
        has_index = isinstance(opened, ParquetSource) and opened.has_index
        if shard.path and not (len(removed) or file_name or has_index):
            with shard.path.open("rb") as original:
                shutil.copyfileobj(original, file)
        elif isinstance(opened, JsonFile | DelimitedSource):
            packed = packed_like(file_name or f"shard{opened.file.packing}", file)
            _copy_text(opened, removed, resources.enter_context(packed))
        else:
            writer: Any
            if isinstance(opened, ArrowSource | ParquetSource):
                opened.schema = opened.stored
            if isinstance(opened, ArrowSource):
                start = pa.ipc.new_stream if opened.is_stream else pa.ipc.new_file
                writer = start(file, opened.schema)
            elif isinstance(opened, ParquetSource):
                writer = ParquetWriter(file, resources, **opened.settings)
            else:
                writer = WorkbookWriter(shard.name, file, resources, opened.sheet)
            for table in _kept_tables(opened, removed):
                writer.write(table)
            writer.close()


def _copy_text(opened: JsonFile | DelimitedSource, removed: Rows, file: BinaryIO) -> None:
    encoding = opened.file.encoding
    encoder = codecs.getincrementalencoder(encoding)()
    file.write(encoder.encode("\ufeff" * opened.file.bom))
    is_array = isinstance(opened, JsonFile) and opened.is_array
    texts = _array(_kept_rows(opened, removed)) if is_array else _kept_text(opened, removed)
    for text in texts:
        file.write(text if encoding == "utf-8" else encoder.encode(text.decode()))


def _append_lines(shard: Shard, removed: Rows, file: BinaryIO, options: ReadOptions) -> None:
    with ExitStack() as resources:
        opened = open_shard(shard, options, (), resources)
        assert isinstance(opened, JsonFile)
        for row in _kept_rows(opened, removed):
            if not row.endswith(b"\n") or row.count(b"\n") > 1:  # None is inside a JSON string.
                row = b" ".join(line.strip() for line in row.splitlines()) + b"\n"
            file.write(row)


def _convert(
    found: Shards, removed: Sequence[Rows], out: Path, options: ReadOptions, named: Sequence[str]
) -> None:
    with open_table(found, options, named) as source, open_writer(out, source) as writer:
        counts = {shard: _row_count(shard, options, named) for shard in source.shards[:-1]}
        rows, start, own = [], 0, dict(zip(found.shards, removed, strict=True))
        for shard in source.shards:
            rows.append(np.asarray(own[shard], np.int64) + start)
            start += counts.get(shard, 0)
        for table in _kept_tables(source, np.concatenate(rows)):
            writer.write(table)


def _row_count(shard: Shard, options: ReadOptions, named: Sequence[str]) -> int:
    with ExitStack() as resources:
        opened = open_shard(shard, options, named, resources)
        if isinstance(opened, ParquetSource):
            return opened.rows
        return sum(map(len, opened.rows() if isinstance(opened, JsonFile) else opened.batches()))


def _among(removed: Rows, start: int, count: int) -> Rows:
    """Those that lie in a batch, by their positions in it."""
    first, last = np.searchsorted(removed, [start, start + count])
    return np.unique(np.asarray(removed[first:last], np.int64)) - start


def _kept_tables(source: Source, removed: Rows) -> Iterator[pa.Table]:
    start = 0
    for table in source.batches():
        gone = _among(removed, start, len(table))
        start += len(table)
        # Slices can be taken of every type, which rows cannot.
        runs = zip([0, *(gone + 1)], [*gone, len(table)], strict=True)
        yield pa.concat_tables([table[first:stop] for first, stop in runs]).combine_chunks()


def _kept_text(opened: JsonFile | DelimitedSource, removed: Rows) -> Iterator[bytes]:
    """Everything but the removed rows, headers and blank lines too."""
    start = 0
    for text, starts, ends in opened.stretches():
        at = 0
        for row in _among(removed, start, len(starts)):
            yield _encoded(text[at : starts[row]])
            at = ends[row]
        yield _encoded(text[at:])
        start += len(starts)


def _kept_rows(opened: JsonFile | DelimitedSource, removed: Rows) -> Iterator[bytes]:
    start = 0
    for text, starts, ends in opened.stretches():
        for row in np.delete(np.arange(len(starts)), _among(removed, start, len(starts))).tolist():
            yield _encoded(text[starts[row] : ends[row]])
        start += len(starts)


def _array(rows: Iterable[bytes]) -> Iterator[bytes]:
    yield b"["
    for number, row in enumerate(rows):
        yield (b",\n" if number else b"\n") + row
    yield b"\n]\n"


def _encoded(text: Any) -> bytes:
    return text.encode() if isinstance(text, str) else bytes(text)


def _keeps_format(found: Shards, out: Path) -> bool:
    """Whether one file goes to a file of its own kind."""
    ending, endings = ending_of(out), [ending_of(shard.relative) for shard in found.shards]
    is_packed = out.suffix.lower() != ending
    return bool(ending) and endings == [ending] and not (is_packed and ending in BINARY_ENDINGS)


def _is_json(shard: Shard, options: ReadOptions) -> bool:
    if shard.path is None or ending_of(shard.relative) in JSON_ENDINGS:
        return shard.path is not None
    with ExitStack() as resources:
        return isinstance(open_shard(shard, options, (), resources), JsonFile)


def _descriptions(found: Shards) -> dict[Path, Path]:
    """What makes the copy of a `save_to_disk` folder loadable, by relative path."""
    if found.folder is None:
        return {}
    saved = {s.relative.parent for s in found.shards if s.relative.suffix == ".arrow"}
    names = {folder / name for folder in saved for name in (STATE, INFO)}
    names |= {folder.parent / SPLITS for folder in saved}
    return {name: found.folder / name for name in names if (found.folder / name).is_file()}


def _copied_names(found: Shards) -> set[Path]:
    return {*(shard.relative for shard in found.shards), *_descriptions(found)}

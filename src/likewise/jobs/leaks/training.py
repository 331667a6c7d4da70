"""The training side of `leaks`: streams it, and copies it without the rows that leak."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sized
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from likewise.errors import InputError, warn
from likewise.jobs.leaks.findings import Findings
from likewise.jobs.leaks.search import BATCH_TEXTS, LeakSearch, first_texts
from likewise.jobs.leaks.sides import Files, Wanted, check_texts, empty_error, names_columns
from likewise.progress import Show, busy, progress
from likewise.running.request import Request, is_table
from likewise.scoring.model import Model
from likewise.tables.census import Census
from likewise.tables.copying import is_folder, write_without
from likewise.tables.frames import FrameSource, as_frame, is_path
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.scanning import Turns, check_found, scan, scan_source
from likewise.tables.shards import Shards, find_shards, rereadable
from likewise.tables.writing import write_table
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows
from likewise.text.turns import as_turns

if TYPE_CHECKING:
    from likewise.cluster.job import Job

_NAME = "the training data"  # Of any that is no file.
_STREAMED_ROWS = BATCH_TEXTS // 16  # Few enough that long documents fit in memory.


class Training(ABC):
    """Training data of any kind. `census` says what was read, once it has been searched."""

    name = _NAME
    shards: Shards | None = None
    census: Census

    @property
    def files(self) -> Files:
        names = [shard.name for shard in self.shards.shards] if self.shards else [self.name]
        return Files(names, self.census.row_counts)

    def sample(self) -> Column:
        """The first texts, to learn prompts and footers from."""
        return first_texts((turns.texts, turns.rows) for turns in self._scan())

    def examine(self, model: Model, search: LeakSearch, job: "Job | None") -> Findings:
        with progress("Searching") as show:
            return search.examine(model, self.census.passing(_showing(self._scan(), show)))

    def check_on_disk(self) -> None:
        if self.shards is None:
            raise InputError("a cluster reads files. Give the training data as a pathlib.Path.")

    @abstractmethod
    def check_rereadable(self) -> None:
        """Refuse to copy data that cannot be read again as it was."""

    @abstractmethod
    def write_without(self, rows: Rows, out: Path, job: "Job | None") -> None: ...

    @abstractmethod
    def _scan(self) -> Iterator[Turns]: ...


def open_training(
    request: Request, train: Any, wanted: Wanted, spools: ExitStack | None
) -> Training:
    """With `spools`, what comes through a pipe can be read again until that stack closes."""
    if is_path(train):
        shards = find_shards(train)
        request.protect(*(shard.path or "-" for shard in shards.shards))
        if spools is not None and shards.folder is None:
            name = os.fspath(train[0] if isinstance(train, list | tuple) else train)
            if (copy := spools.enter_context(rereadable(name))) != name:
                spooled = find_shards(copy).shards[0]._replace(name=shards.name)
                shards = shards._replace(shards=[spooled])
        return _Shards(shards, request.reading, wanted)
    return _Table(train, wanted) if is_table(train, wanted.names) else _Texts(train, wanted)


class _Shards(Training):
    shards: Shards

    def __init__(self, shards: Shards, options: ReadOptions, wanted: Wanted) -> None:
        self.name, self.shards, self.census = shards.name, shards, Census(len(shards.shards))
        self._options, self._wanted, self._stamps = options, wanted, _stamps(shards)

    def examine(self, model: Model, search: LeakSearch, job: "Job | None") -> Findings:
        names, option = self._wanted
        if job is None:
            findings = super().examine(model, search, job)
        else:
            from likewise.jobs.leaks.on_cluster import examine

            reading = (self._options, names, option)
            findings = examine(job, search, self.shards, reading, self.census)
        if any(self.census.row_counts):
            check_found(self.name, names, self.census.columns, option)
        elif self._names_columns():
            warn(f"{self.name} has no rows, so nothing can have leaked from it.")
        else:
            raise empty_error(self.name)
        return findings

    def check_rereadable(self) -> None:
        if None in (stamps := _stamps(self.shards)):
            raise InputError(f"{self.name} cannot be read again. Give cleaned= to leaks itself.")
        if stamps != self._stamps:
            raise InputError(f"{self.name} has changed since it was searched. Search it again.")

    def write_without(self, rows: Rows, out: Path, job: "Job | None") -> None:
        removed, names = self.files.split(rows), self._wanted.names
        if job is not None and is_folder(out):
            from likewise.jobs.leaks.on_cluster import write_shards

            write_shards(job, self.shards, removed, out, self._options, names)
        else:
            with busy("Writing"):
                write_without(self.shards, removed, out, self._options, names)

    def _scan(self) -> Iterator[Turns]:
        return scan(self.shards, self._options, self._wanted.names, self._wanted.option)

    def _names_columns(self) -> bool:
        if None in self._stamps:
            return False
        with open_table(self.shards, self._options, self._wanted.names) as source:
            return names_columns(self.shards, source)


class _Table(Training):
    def __init__(self, frame: Any, wanted: Wanted) -> None:
        self._source, self._wanted, self.census = FrameSource(_NAME, frame), wanted, Census()

    def examine(self, model: Model, search: LeakSearch, job: "Job | None") -> Findings:
        findings = super().examine(model, search, job)
        if any(self.census.row_counts):
            check_found(self.name, self._wanted.names, self.census.columns, self._wanted.option)
        return findings

    def check_rereadable(self) -> None:
        pass

    def write_without(self, rows: Rows, out: Path, job: "Job | None") -> None:
        table = self._source.read()
        write_table(table.take(np.delete(np.arange(len(table)), rows)), out, self._source)

    def _scan(self) -> Iterator[Turns]:
        return scan_source(self._source, self._wanted.names, self._wanted.option)


class _Texts(Training):
    """Texts or chats. Of a stream, only a block is held at a time."""

    def __init__(self, texts: Any, wanted: Wanted) -> None:
        self.census, self._is_stream = Census(), isinstance(texts, Iterable)
        self._is_stream &= not isinstance(texts, Sized)
        self._stream = iter(texts) if self._is_stream else iter(())
        self._texts = list(islice(self._stream, _STREAMED_ROWS)) if self._is_stream else texts
        check_texts(self._texts, wanted, "train")

    def sample(self) -> Column:
        return first_texts([as_turns(self._texts)])

    def examine(self, model: Model, search: LeakSearch, job: "Job | None") -> Findings:
        findings = super().examine(model, search, job)
        self._stream = iter(())  # So that the result can be pickled.
        return findings

    def check_rereadable(self) -> None:
        if self._is_stream:
            raise InputError(
                "a stream of training texts cannot be read again. Give a list, a table or a "
                "pathlib.Path; or leave out the positions in the result's `contaminated` yourself."
            )

    def write_without(self, rows: Rows, out: Path, job: "Job | None") -> None:
        texts: Any = self._texts
        frame = as_frame(texts)
        if frame is None:
            items = texts.to_pylist() if hasattr(texts, "to_pylist") else texts
            frame = [{"text": item} for item in items]
        _Table(frame, Wanted([], "")).write_without(rows, out, job)

    def _scan(self) -> Iterator[Turns]:
        first_row = 0
        rest = iter(lambda: list(islice(self._stream, _STREAMED_ROWS)), [])
        for block in chain([self._texts], rest):
            is_plain = type(block) is list and set(map(type, block)) == {str}
            texts, rows = as_turns(as_column(block) if is_plain else block)  # Arrow looks faster.
            yield Turns(
                texts, rows + first_row, len(block), shard=0, columns=[], fraction_read=None
            )
            first_row += len(block)


def _showing(scanned: Iterable[Turns], show: Show) -> Iterator[Turns]:
    for turns in scanned:
        yield turns
        show(turns.fraction_read or 0, None if turns.fraction_read is None else 1)


def _stamps(shards: Shards) -> list[tuple[int, int] | None]:
    """Each file's size and time of change. None for a pipe, or a file that is gone."""
    stats = (x.path.stat() if x.path and x.path.is_file() else None for x in shards.shards)
    return [stat and (stat.st_size, stat.st_mtime_ns) for stat in stats]

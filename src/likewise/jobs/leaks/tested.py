"""The test side of `leaks`, which is held in memory."""

from collections.abc import Iterable, Sized
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from likewise.jobs.leaks.items import TestSet
from likewise.jobs.leaks.sides import Files, Wanted, check_texts, empty_error, names_columns
from likewise.running.given import Given, choose_columns, of_source, of_texts
from likewise.running.request import Request, frame_of, is_table
from likewise.tables import columns
from likewise.tables.columns import new_table
from likewise.tables.frames import FrameSource
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.shards import Shards
from likewise.tables.source import Source
from likewise.tables.writing import check_output
from likewise.text.turns import as_turns

NAME = "the test set"  # Of one that is no file.


class Tests(NamedTuple):
    sets: list[TestSet]
    files: Files


def read_tests(
    request: Request, test: Any, wanted: Wanted, reading: ReadOptions
) -> tuple[Given, Tests]:
    """`test` is texts, a table in memory, or a list of `Shards`. The result has `Given`'s rows."""
    is_files = isinstance(test, list) and test and isinstance(test[0], Shards)
    if not (is_files or is_table(test, wanted.names)):
        return _read_texts(request, test, wanted)
    tables, unused = [], list(wanted.names)
    for each in test if is_files else [test]:
        if is_files:
            paths = [shard.path or "-" for shard in each.shards]
            request.protect(*paths, is_written_back=len(test) == 1)
        source = open_table(each, reading, wanted.names) if is_files else FrameSource(NAME, each)
        with source:
            own = _own_columns(source, wanted)
            unused = [name for name in unused if own and name not in own]
            if is_files and not source.sample and not names_columns(each, source):
                raise empty_error(source.name)
            option = wanted.option if own else "--test-column"
            positions = choose_columns(source, own, option, no_keys=True)
            tables.append(of_source(source, positions, [], None if is_files else frame_of(each)))
    for name in unused:
        columns.find_column(source, name, wanted.option)  # Refuses it, with a list of the columns.
    sets = [
        TestSet(*columns.turns(each.source, each.table, each.positions), len(each.table))
        for each in tables
        if each.source
    ]
    files = Files([each.name for each in tables], [each.row_count for each in sets])
    given = tables[0] if len(tables) == 1 else _as_one(tables, files)
    check_output(request.output, given.source)
    return given, Tests(sets, files)


def _read_texts(request: Request, texts: Any, wanted: Wanted) -> tuple[Given, Tests]:
    if isinstance(texts, Iterable) and not isinstance(texts, Sized):
        texts = list(texts)
    check_texts(texts, wanted, "test")
    check_output(request.output)
    given = of_texts(NAME, [texts])
    count = len(given.table)
    return given, Tests([TestSet(*as_turns(texts), count)], Files([NAME], [count]))


def _own_columns(source: Source, wanted: Wanted) -> list[str]:
    """Each file gives those of the wanted columns that it has. Plain lines need none."""
    if len(source.names) == 1 and not source.has_header and wanted.option == "--column":
        return []
    return [
        name
        for name in wanted.names
        if columns.locate(source.name, source.names, name, wanted.option) is not None
    ] or wanted.names


def _as_one(tables: list[Given], files: Files) -> Given:
    """Several test files, whose own columns may have nothing in common."""
    texts = pa.concat_arrays(
        [columns.joined_texts(x.source, x.table, x.positions) for x in tables if x.source]
    )
    names, rows = files.locate(np.arange(len(texts)))
    table = new_table({"test_file": names, "test_row": rows, "text": texts})
    return Given(", ".join(files.names), table, [2], [texts], [texts], keys=[])

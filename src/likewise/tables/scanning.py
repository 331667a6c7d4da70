"""Streams the texts of shards of any size, each turn by itself, in constant memory.

Columns go by name here, since each shard, and in JSON each row, may have its own.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.tables import names
from likewise.tables.buffers import to_bytes
from likewise.tables.columns import check_sizes, listing, locate, route_of
from likewise.tables.json_reading import JsonFile, Records
from likewise.tables.options import AUTOMATIC, ReadOptions
from likewise.tables.reading import open_shard
from likewise.tables.shards import Shard, Shards
from likewise.tables.source import Source
from likewise.tables.turns import Pieces, merged, pieces, pieces_of_values

_ID_WORDS = frozenset("id ids qid uid uuid guid idx index".split())

_Batch = tuple[list[tuple[str, Pieces]], int, float | None]  # By column; rows; fraction read.


class Turns(NamedTuple):
    """The texts of a batch of rows."""

    texts: pa.Array  # None is empty.
    rows: NDArray[np.int64]  # Of each text, ascending.
    row_count: int
    shard: int
    columns: list[str]  # Those that gave texts. A wanted one is spelled as it was asked for.
    fraction_read: float | None


def scan(
    found: Shards,
    options: ReadOptions = AUTOMATIC,
    wanted: Sequence[str] = (),
    option: str = "--column",
) -> Iterator[Turns]:
    """The texts of all shards, batch by batch.

    Rows count on from shard to shard. With nothing `wanted`, every column but ids is read.
    """
    sizes = [max(shard.path.stat().st_size if shard.path else 0, 1) for shard in found.shards]
    rows, done, total, seen = 0, 0, sum(sizes), set[str]()
    for number, (shard, size) in enumerate(zip(found.shards, sizes, strict=True)):
        first_row = rows
        for turns in scan_shard(shard, options, wanted, option):
            share = turns.fraction_read
            share = None if share is None else (done + share * size) / total
            yield turns._replace(rows=turns.rows + first_row, shard=number, fraction_read=share)
            rows += turns.row_count
            seen.update(turns.columns if wanted else turns.columns[:1])
        done += size
    if rows:
        check_found(found.name, wanted, seen, option)


def scan_shard(
    shard: Shard,
    options: ReadOptions = AUTOMATIC,
    wanted: Sequence[str] = (),
    option: str = "--column",
) -> Iterator[Turns]:
    """The texts of one shard, batch by batch.

    A shard that has rows must have at least one of the wanted columns.
    """
    with ExitStack() as resources:
        yield from scan_source(open_shard(shard, options, wanted, resources), wanted, option)


def scan_source(
    opened: Source | JsonFile, wanted: Sequence[str] = (), option: str = "--column"
) -> Iterator[Turns]:
    """The texts of an open table, batch by batch. Plain lines are read whatever is wanted."""
    if isinstance(opened, Source) and opened.other_tables:
        raise InputError(
            f"{opened.name} has tables on the sheets {opened.sheet!r} and "
            f"{opened.other_tables[0]!r}, and only one would be searched. Choose it with --sheet."
        )
    wanted, first_row = list(dict.fromkeys(wanted)), 0
    is_plain = isinstance(opened, Source) and len(opened.names) == 1 and not opened.has_header
    read = partial(_of_json, opened) if isinstance(opened, JsonFile) else partial(_of, opened)
    try:
        for columns, count, fraction in read([] if is_plain else wanted, option):
            columns = [(name, found) for name, found in columns if len(found[1])]
            if not wanted:
                columns = [column for column in columns if not _is_ids(*column)] or columns
            texts, rows = merged([found for _, found in columns])
            check_sizes(opened.name, "it", texts, rows + first_row)
            seen = (is_plain and wanted) or [name for name, _ in columns]
            yield Turns(texts, rows + first_row, count, 0, seen, fraction)
            first_row += count
    except RecursionError:
        raise InputError(f"{opened.name} has a row that is nested too deeply. Mend it.") from None


def check_found(name: str, wanted: Sequence[str], seen: Collection[str], option: str) -> None:
    """Refuse a scan that has read no text, which must not pass for a clean result."""
    if lacking := [column for column in wanted if column not in seen]:
        raise InputError(f'{name} has no text in "{lacking[0]}". Choose another with {option}.')
    if not seen:
        raise InputError(f"{name} has no text in any column. If it holds token ids, decode them.")


def _of(source: Source, wanted: Sequence[str], option: str) -> Iterator[_Batch]:
    chosen = _chosen(source.name, source.names, wanted, option)
    if not chosen and source.sample:
        raise _no_column(source.name, wanted, listing(source), option)
    needed = [position for _, position in chosen] if wanted else []
    for table, _, fraction in source.stream(needed, whole_rows=not wanted):
        found = [(name, pieces(table.column(at), route_of(at))) for name, at in chosen]
        yield found, len(table), fraction


def _of_json(file: JsonFile, wanted: Sequence[str], option: str) -> Iterator[_Batch]:
    keys: dict[str, None] = {}  # In the order in which they first come, as a column's number is.
    chosen: list[tuple[str, int]] = []
    for rows in file.rows():
        table: Any = rows
        columns = _columns(rows) if isinstance(rows, list) else None
        if not wanted:
            keys = {}
        keys.update(dict.fromkeys(table.column_names if columns is None else columns))
        known, found = list(keys), []
        chosen = _chosen(file.name, known, wanted, option)
        for name, at in chosen:
            if columns is None:
                found.append((name, pieces(table.column(known[at]), route_of(at))))
            elif known[at] in columns:
                numbers, values = zip(*columns[known[at]], strict=True)
                texts, places = pieces_of_values(values, route_of(at))
                found.append((name, (texts, np.array(numbers)[places])))
        yield found, len(rows), file.file.fraction_read()
    if keys and not chosen:
        raise _no_column(file.name, wanted, f"Its keys are {ascii(list(keys)[:30])[1:-1]}.", option)


def _columns(records: Records) -> dict[str, list[tuple[int, object]]]:
    """Each key's values, with their rows."""
    columns = defaultdict(list)
    for row, record in enumerate(records):
        for key, value in record.items():
            columns[key].append((row, value))
    return columns


def _chosen(
    name: str, known: Sequence[str], wanted: Sequence[str], option: str
) -> list[tuple[str, int]]:
    if not wanted:
        return [(column, position) for position, column in enumerate(known)]
    located = [(column, locate(name, known, column, option)) for column in wanted]
    return [(column, position) for column, position in located if position is not None]


def _is_ids(name: str, found: Pieces) -> bool:
    if _ID_WORDS.isdisjoint(names.words(name)[-1:]):
        return False
    data, offsets = to_bytes(found[0])
    return ord(" ") not in data[offsets[0] : offsets[-1]]


def _no_column(name: str, wanted: Sequence[str], columns: str, option: str) -> InputError:
    return InputError(f'{name} has no column "{wanted[0]}". {columns} Choose one with {option}.')

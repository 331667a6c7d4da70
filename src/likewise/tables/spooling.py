"""Rows whose columns are only known once all have been seen, as in JSON and in several files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import pyarrow as pa

from likewise.errors import InputError
from likewise.tables import limits
from likewise.tables.buffers import TEXT
from likewise.tables.cells import MIXED, json_cells, mixed_column
from likewise.tables.source import SAMPLE_ROWS, Batch, Source

_Key = tuple[str, int]  # A name, and which of the columns with that name.


class SpooledSource(Source):
    """Several tables, whose columns may differ, read as one.

    The rows wait in a scratch file. A column whose type varies becomes one of mixed cells.
    """

    def __init__(self, name: str, tables: Iterable[pa.Table], scratch: BinaryIO) -> None:
        self.name, self._scratch = name, scratch
        self._ends: list[int] = []
        self._done = cells = rows = 0
        fields: defaultdict[_Key, list[pa.Field]] = defaultdict(list)
        metadata = None
        for table in tables:
            for key, field in zip(_keys(table), table.schema, strict=True):
                fields[key].append(field)
            rows += table.num_rows
            cells += sum(len(column) - column.null_count for column in table.columns)
            check_keys(name, len(fields), cells, rows)
            metadata = metadata or table.schema.metadata
            with pa.ipc.new_stream(scratch, table.schema) as writer:
                writer.write_table(table)
            self._ends.append(scratch.tell())
        self._fields = {key: self._common(found) for key, found in fields.items()}
        self._fields = self._fields or {("text", 1): pa.field("text", TEXT)}
        self.schema = pa.schema(self._fields.values(), metadata)
        first = self.schema.empty_table()
        for number in range(len(self._ends)):
            if len(first) < SAMPLE_ROWS:
                first = pa.concat_tables([first, self._load(number)])
        self._take_sample(first)

    def fraction_read(self) -> float | None:
        return self._done / max(len(self._ends), 1)

    def _common(self, fields: list[pa.Field]) -> pa.Field:
        kinds = {field.type for field in fields}
        if len(fields) == len(self._ends) and len(kinds) == 1:
            return fields[0].with_nullable(any(field.nullable for field in fields))
        is_text = len(fields) == len(self._ends) and kinds == {TEXT, pa.string()}
        return pa.field(fields[0].name, TEXT if is_text else MIXED)

    def _batches(self, needed: Sequence[int], whole_rows: bool) -> Iterator[Batch]:
        for number in range(len(self._ends)):
            self._done = number + 1
            yield Batch(self._load(number))

    def _load(self, number: int) -> pa.Table:
        start = self._ends[number - 1] if number else 0
        self._scratch.seek(start)
        table = pa.ipc.open_stream(self._scratch.read(self._ends[number] - start)).read_all()
        found, columns = dict(zip(_keys(table), table.columns, strict=True)), []
        for key, field in self._fields.items():
            if key not in found:
                columns.append(pa.nulls(table.num_rows, field.type))
            elif field.type == MIXED != found[key].type:
                columns.append(mixed_column(json_cells(found[key])))
            else:
                columns.append(found[key])
        return pa.Table.from_arrays(columns, schema=self.schema)


def check_keys(name: str, keys: int, cells: int, rows: int) -> None:
    """Refuse JSON in which nearly every row brings new keys.

    A table of nearly nothing but gaps would take the square of its file's size.
    """
    if keys > limits.SPARSE_KEYS and 100 * cells < keys * rows:
        raise InputError(
            f"{name} has over {limits.SPARSE_KEYS:,} different keys, which is the limit when each "
            "row has so few of them. Give the rows the same keys, and put the rest in an object."
        )


def _keys(table: pa.Table) -> Iterator[_Key]:
    seen: Counter[str] = Counter()
    for name in table.column_names:
        seen[name] += 1
        yield name, seen[name]

"""Makes one row of all the rows of a thing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.collection import copies
from likewise.jobs.link import values
from likewise.jobs.link.fields import Field
from likewise.jobs.link.grouping import best_pairs
from likewise.tables.cells import as_text
from likewise.tables.columns import add_columns
from likewise.text.rows import NONE, Rows


def merge(table: pa.Table, things: Rows, first_rows: int | None = None) -> pa.Table:
    """A row for each thing. With `first_rows`, the later rows are those of a second table."""
    columns = [column.take(commonest(column, things)) for column in table.columns]
    merged, rows = pa.Table.from_arrays(columns, schema=table.schema), np.arange(len(things))
    sources = {"source_rows": _listed(things[:first_rows], rows[:first_rows], len(merged))}
    if first_rows is not None:
        later = things[first_rows:]
        sources["other_source_rows"] = _listed(later, rows[: len(later)], len(merged))
    return add_columns(merged, sources)


def commonest(column: pa.ChunkedArray, things: Rows) -> Rows:
    """For each thing, a row that has its commonest value. A blank or a placeholder comes last.

    Among equals, the value wins that more rows have in any case or spacing, and then the first.
    """
    count = int(things.max(initial=NONE)) + 1
    encoded = pc.dictionary_encode(as_text(column).fill_null(""))
    numbers = encoded.indices.to_numpy().astype(np.int64)
    folded = values.standard(values.folded(encoded.dictionary), "text")
    votes = _votes(things, numbers) * (len(things) + 1.0)
    votes += _votes(things, copies.first_equal(folded, folded)[numbers])
    votes *= pc.not_equal(folded, "").to_numpy(zero_copy_only=False)[numbers]
    votes += pc.not_equal(encoded.dictionary, "").to_numpy(zero_copy_only=False)[numbers] / 2
    return best_pairs(count, things, votes)


def stacked(first: pa.Table, second: pa.Table, paired: dict[int, int]) -> pa.Table:
    """The rows of both. `paired` has, for columns of the first, their places in the second."""
    columns = []
    for place, column in enumerate(first.columns):
        below = second.column(paired[place]) if place in paired else _nulls(second, column)
        if below.type != column.type:
            column, below = (pa.chunked_array([as_text(part)]) for part in (column, below))
        columns.append(pa.chunked_array([*column.chunks, *below.chunks], column.type))
    table = pa.table(columns, names=first.column_names)
    for place, (name, column) in enumerate(zip(second.column_names, second.columns, strict=True)):
        if place not in paired.values():
            cells = pa.chunked_array([*_nulls(first, column).chunks, *column.chunks], column.type)
            table = table.append_column(
                f"other_{name}" if name in table.column_names else name, cells
            )
    return table


def paired_places(fields: list[Field], places: list[dict[str, int]]) -> dict[int, int]:
    """The columns that face exactly one of the other table."""
    return {
        places[0][field.names[0][0]]: places[1][field.names[1][0]]
        for field in fields
        if len(field.names[0]) == len(field.names[1]) == 1
    }


def _nulls(rows: pa.Table, like: pa.ChunkedArray) -> pa.ChunkedArray:
    return pa.chunked_array([pa.nulls(len(rows), like.type)])


def _votes(things: Rows, numbers: Rows) -> Rows:
    """For each row, the rows of its thing that have its value."""
    pairs = copies.number_rows([pa.array(things << 32 | numbers)])[1]
    return np.bincount(pairs)[pairs]


def _listed(things: Rows, rows: Rows, count: int) -> pa.Array:
    """For each thing its row numbers, as "1; 4; 7". A spreadsheet could read commas as a number."""
    numbers = pa.array(rows[np.argsort(things, kind="stable")] + 1).cast(pa.string())
    firsts = np.append(0, np.cumsum(np.bincount(things, minlength=count)))
    return pc.binary_join(pa.LargeListArray.from_arrays(firsts, numbers), "; ")

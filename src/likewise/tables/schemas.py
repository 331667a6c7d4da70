"""What Parquet and Arrow files need before their rows can be chosen and reordered."""

import json
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.tables.buffers import TEXT, from_numbers
from likewise.tables.cells import is_list

_NO_NAME = "__index_level_0__"  # What pandas calls the column of an index without a name.


class RangeIndex(NamedTuple):
    """pandas stores evenly spaced ids in a file's metadata, and in no column."""

    name: Any
    ids: range

    def column(self, start: int, count: int) -> pa.Array:
        return from_numbers(self.ids.start + self.ids.step * np.arange(start, start + count))

    def is_numbering(self, rows_before: int = 0) -> bool:
        """Whether it merely counts the rows, of its own file or of all."""
        return self.name is None and self.ids.step == 1 and self.ids.start in (0, rows_before)


def range_index(schema: pa.Schema, rows: int | None = None) -> RangeIndex | None:
    """The index that pandas left in a file's metadata, if any.

    None also if it is not for `rows` rows: other tools keep the metadata as they drop some.
    """
    try:
        (index,) = schema.pandas_metadata["index_columns"]
        ids = range(index["start"], index["stop"], index["step"])
        return RangeIndex(index["name"], ids) if rows in (None, len(ids)) else None
    except (TypeError, ValueError, LookupError, OverflowError):
        return None


def with_index(schema: pa.Schema, index: RangeIndex) -> pa.Schema:
    """The schema with a last column for the ids, which pandas makes the index again."""
    name = _NO_NAME if index.name is None or str(index.name) in schema.names else str(index.name)
    column = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    described = schema.pandas_metadata
    described["index_columns"] = [name]
    described.setdefault("columns", []).append({"name": index.name, "field_name": name, **column})
    metadata = schema.metadata | {b"pandas": json.dumps(described)}
    return schema.append(pa.field(name, pa.int64())).with_metadata(metadata)


def selectable(schema: pa.Schema) -> pa.Schema:
    """A schema whose rows Arrow can filter and reorder.

    Arrow cannot filter or reorder views and runs. They become ordinary strings and lists.
    """
    fields = (
        field.with_type(_ordinary(pa.nulls(0, field.type)).type) if _is_rare(field.type) else field
        for field in schema
    )
    return pa.schema(fields, schema.metadata)


def table_of(columns: list[pa.Array], schema: pa.Schema) -> pa.Table:
    """A table of columns as a file gave them.

    `schema` is that of the columns, or what `selectable` made of it.
    """
    pairs = zip(columns, schema.types, strict=True)
    columns = [column if column.type == kind else _ordinary(column) for column, kind in pairs]
    return pa.Table.from_arrays(columns, schema=schema)


def _is_rare(kind: pa.DataType) -> bool:
    kind = getattr(kind, "storage_type", kind)
    if pa.types.is_dictionary(kind):
        return _is_rare(kind.value_type)
    inner = (kind.field(number).type for number in range(kind.num_fields))
    return str(kind).partition("<")[0].endswith(("_view", "_encoded")) or any(map(_is_rare, inner))


def _ordinary(column: pa.Array) -> pa.Array:
    """Put together by hand: Arrow's cast of a list view gives other items, or a broken array."""
    kind = column.type
    if not _is_rare(kind):
        return column
    if isinstance(kind, pa.BaseExtensionType):
        return _ordinary(column.storage)
    if pa.types.is_run_end_encoded(kind):
        return _ordinary(pc.run_end_decode(column))
    if pa.types.is_dictionary(kind):
        values = _ordinary(column.dictionary)
        return pa.DictionaryArray.from_arrays(column.indices, values, ordered=kind.ordered)
    if pa.types.is_struct(kind):
        members = list(map(_ordinary, column.flatten()))
        return pa.StructArray.from_arrays(members, [x.name for x in kind], mask=column.is_null())
    if pa.types.is_map(kind):
        pairs = _ordinary(column.cast(pa.list_(kind.field(0).type)))
        return pa.MapArray.from_arrays(pairs.offsets, *pairs.values.flatten(), mask=pairs.is_null())
    if is_list(kind):
        offsets = np.cumsum([0, *pc.list_value_length(column).fill_null(0).to_pylist()])
        lists = pa.LargeListArray if str(kind).startswith("large") else pa.ListArray
        return lists.from_arrays(offsets, _ordinary(column.flatten()), mask=column.is_null())
    return column.cast(TEXT if kind == pa.string_view() else pa.large_binary())

"""What Parquet and Arrow files need before their rows can be chosen and reordered."""

import json
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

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
    """None also if it is not for `rows` rows: other tools keep the metadata as they drop some."""
    try:
        (index,) = schema.pandas_metadata["index_columns"]
        ids = range(index["start"], index["stop"], index["step"])
        return RangeIndex(index["name"], ids) if rows in (None, len(ids)) else None
    except (TypeError, ValueError, LookupError, OverflowError):
        return None


def with_index(schema: pa.Schema, index: RangeIndex) -> pa.Schema:
    """With a last column for the ids, described so that pandas makes it the index again."""
    name = _NO_NAME if index.name is None or str(index.name) in schema.names else str(index.name)
    column = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    described = schema.pandas_metadata
    described["index_columns"] = [name]
    described.setdefault("columns", []).append({"name": index.name, "field_name": name, **column})
    metadata = schema.metadata | {b"pandas": json.dumps(described)}
    return schema.append(pa.field(name, pa.int64())).with_metadata(metadata)


def without_views(schema: pa.Schema) -> pa.Schema:
    """Arrow cannot filter or reorder views. Parquet stores them as it does any string or list."""
    return pa.schema(map(_viewless, schema), schema.metadata)


def _viewless(field: pa.Field) -> pa.Field:
    kind = field.type
    if "_view" not in str(getattr(kind, "storage_type", kind)):
        return field
    if isinstance(kind, pa.BaseExtensionType):
        return _viewless(field.with_type(kind.storage_type))
    if pa.types.is_struct(kind):
        kind = pa.struct(map(_viewless, kind))
    elif pa.types.is_map(kind):
        kind = pa.map_(_viewless(kind.key_field), _viewless(kind.item_field))
    elif pa.types.is_dictionary(kind):
        values = _viewless(field.with_type(kind.value_type)).type
        kind = pa.dictionary(kind.index_type, values, kind.ordered)
    elif is_list(kind):
        item, size = _viewless(kind.value_field), getattr(kind, "list_size", -1)
        kind = pa.large_list(item) if pa.types.is_large_list(kind) else pa.list_(item, size)
    else:
        kind = {pa.string_view(): TEXT, pa.binary_view(): pa.large_binary()}.get(kind, kind)
    return field.with_type(kind)

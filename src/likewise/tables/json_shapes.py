"""Lets Arrow read the blocks of JSON Lines whose rows have a shape that is known already.

Left to infer the shape, Arrow would make a column of every key and follow any depth of nesting,
whatever that costs.
"""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.tables.buffers import TEXT
from likewise.text.chats import Number

_MOST_KEYS = 200
_MOST_DEPTH = 12
_LEAVES = {str: TEXT, Number: pa.float64(), bool: pa.bool_()}
_NO_OBJECT = re.compile(rb"\n(?!\{|\Z)")


class _IrregularError(Exception):
    """Rows that no Arrow schema of a sensible size describes."""


class Shape:
    """The keys and types of the rows so far."""

    def __init__(self) -> None:
        self._known: Any = None
        self._schema: pa.Schema | None = None
        self._keys, self._is_regular = 0, True

    def learn(self, records: list[dict[str, Any]]) -> None:
        if not (records and self._is_regular):
            return
        try:
            for record in records:
                self._known = self._widened(self._known, record, 0)
            self._schema = pa.schema(_arrow_type(self._known))
        except (_IrregularError, UnicodeError):
            self._schema, self._is_regular = None, False

    def read(self, lines: bytes, whole_lines: bool) -> pa.Table | None:
        """None unless all rows fit. `whole_lines`: and unless each line is exactly one row."""
        if self._schema is None or not (lines.startswith(b"{") and lines.endswith(b"\n")):
            return None
        from pyarrow import json

        try:
            table = json.read_json(
                pa.BufferReader(lines),
                json.ReadOptions(use_threads=False, block_size=len(lines) + 1),
                json.ParseOptions(explicit_schema=self._schema, unexpected_field_behavior="error"),
            )
            table.validate(full=True)
        except pa.ArrowException:
            return None
        if whole_lines and (len(table) != lines.count(b"\n") or _NO_OBJECT.search(lines)):
            return None
        return None if _has_empty_row(table) else table

    def _widened(self, known: Any, value: Any, depth: int) -> Any:
        """A dict of shapes for an object, a list of one for a list, and else a class or None."""
        if value is None:
            return known
        kind = type(value)
        if depth > _MOST_DEPTH or not (known is None or known is kind or type(known) is kind):
            raise _IrregularError
        if kind is list:
            known = known or [None]
            for item in value:
                known[0] = self._widened(known[0], item, depth + 1)
        elif kind is dict:
            known = known or {}
            for key, member in value.items():
                self._keys += key not in known
                known[key] = self._widened(known.get(key), member, depth + 1)
            if self._keys > _MOST_KEYS:
                raise _IrregularError
        return kind if known is None else known


def _arrow_type(known: Any) -> pa.DataType:
    if isinstance(known, dict):
        return pa.struct({key: _arrow_type(member) for key, member in known.items()})
    return pa.list_(_arrow_type(known[0])) if isinstance(known, list) else _LEAVES.get(known, TEXT)


def _has_empty_row(table: pa.Table) -> bool:
    """It may be `{}`, which counts as no row."""
    if not all(column.null_count for column in table.columns):
        return False
    return not np.any([column.is_valid().to_numpy() for column in table.columns], axis=0).all()

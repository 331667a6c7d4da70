"""Splits the chats and lists that a Python caller passes into their texts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.text.chats import CHAT_STARTS
from likewise.text.columns import Column, as_column, as_texts
from likewise.text.nested import STORED_STARTS, is_nested, texts_in

_STARTS = (*CHAT_STARTS, *STORED_STARTS)


def as_turns(texts: Iterable[Any]) -> tuple[Column, NDArray[np.int64]]:
    """Each turn or item of nested values by itself, and the position that it came from."""
    items = _items(texts)
    if items is None or not any(map(_has_parts, items)):
        column = as_column(texts if items is None else items)
        return column, np.arange(len(column))
    as_column(["" if is_nested(item) else item for item in items])  # Refuses what is no text.
    turns = [texts_in(item) if _has_parts(item) else [item] for item in items]
    rows = np.repeat(np.arange(len(turns)), [len(found) for found in turns])
    return as_column([turn for found in turns for turn in found]), rows


def _has_parts(item: Any) -> bool:
    return item.startswith(_STARTS) if isinstance(item, str) else is_nested(item)


def _items(texts: Iterable[Any]) -> list[Any] | None:
    """None for an array of plain strings, which need not become Python's."""
    if type(texts).__module__.partition(".")[0] not in ("pyarrow", "polars", "pandas"):
        return list(as_texts(texts))
    series: Any = texts
    kind = str(getattr(series, "dtype", None) or getattr(series, "type", "")).lower()
    if hasattr(series, "columns"):
        return None
    if not any(word in kind for word in ("list", "struct", "object")):
        import pyarrow.compute as pc

        column = as_column(series)
        is_stored = any(pc.any(pc.starts_with(column, start)).as_py() for start in _STARTS)
        return column.to_pylist() if is_stored else None
    return list(series.to_pylist() if hasattr(series, "to_pylist") else series.to_list())

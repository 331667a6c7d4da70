"""Labels, answers and group ids, as a program passes them."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.errors import InputError


def as_labels(labels: Any, noun: str) -> list[Any]:
    """Plain Python values, with None for a missing or blank one."""
    is_table = hasattr(labels, "columns") or getattr(labels, "ndim", 1) != 1
    if is_table or isinstance(labels, str | bytes | Mapping) or not isinstance(labels, Iterable):
        raise InputError(f"got {type(labels).__name__} as the {noun}s. Pass one list of them.")
    values = labels.to_pylist() if isinstance(labels, pa.Array | pa.ChunkedArray) else labels
    return [_plain(value, position, noun) for position, value in enumerate(values)]


def _plain(label: Any, position: int, noun: str) -> Any:
    if not isinstance(label, Hashable):
        raise InputError(
            f"the {noun} at position {position} is {label!r:.40}. Give one text or number."
        )
    label = label.item() if isinstance(label, np.generic) else label
    is_missing = type(label).__name__ == "NAType" or label != label or not str(label).strip()
    return None if is_missing else label

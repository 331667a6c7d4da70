"""Moves rows between workers, with Dask's own shuffle."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from likewise.errors import require
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows


class Cells(NamedTuple):
    """Some columns of some rows."""

    rows: Rows  # Their positions in the whole table, ascending.
    columns: list[Column]

    def at(self, rows: Rows) -> list[Column]:
        places = self.rows.searchsorted(rows)
        return [column.take(places) for column in self.columns]


def addressed(destinations: Rows, rows: Rows, columns: Sequence[Column]) -> Any:
    """What a task returns in order to send each of these rows to a destination."""
    import pandas as pd

    texts = {f"column{n}": pd.arrays.ArrowExtensionArray(c) for n, c in enumerate(columns)}
    return pd.DataFrame({"to": destinations.astype(np.int64), "row": rows, **texts})


def shuffle(senders: list[Any], width: int, destinations: int) -> list[Any]:
    """From delayed `addressed` rows of `width` columns, the delayed `Cells` of each destination."""
    import dask

    frames = require("dask.dataframe", "cluster")
    none = np.empty(0, np.int64)
    with dask.config.set({"dataframe.convert-string": False}):
        empty = addressed(none, none, [as_column([])] * width)
        sent = frames.from_delayed(senders, meta=empty, verify_meta=False)
        divisions = list(range(destinations + 1))  # The last is an end, which no row has.
        arrived = sent.set_index("to", divisions=divisions, shuffle_method="p2p")
        return [dask.delayed(_received)(frame) for frame in arrived.to_delayed()]


def _received(frame: Any) -> Cells:
    """In the order of the rows, whatever order they came in."""
    rows = frame["row"].to_numpy()
    order = np.argsort(rows, kind="stable")
    names = [name for name in frame.columns if name != "row"]
    return Cells(rows[order], [as_column(pa.array(frame[name])).take(order) for name in names])

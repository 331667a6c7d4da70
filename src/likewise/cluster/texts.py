"""The text columns of a partitioned table, which stay with the workers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.cluster.job import Job
from likewise.cluster.partitions import Partition
from likewise.cluster.shuffle import addressed, shuffle
from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.scoring.model import Model
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows


class RemoteTexts:
    def __init__(self, job: Job, parts: list[Partition], positions: Sequence[int]) -> None:
        self.job, self.parts, self.positions = job, parts, list(positions)
        self._starts = np.array([part.first_row for part in parts])

    def holders(self, rows: Rows) -> Rows:
        """The partition of each row."""
        return self._starts.searchsorted(rows, "right") - 1

    def by_partition(self, rows: Rows) -> list[Rows]:
        """For each partition, the positions in `rows` of the rows that it holds."""
        order = np.argsort(rows, kind="stable")
        return np.split(order, rows[order].searchsorted(self._starts[1:]))

    def partners(self, rows: Rows, partners: Rows) -> list[Any]:
        """For each partition, the delayed `Cells` of its rows' partners; None if there are none."""
        wanted, destinations = unpack_pairs(pack_pairs(partners, self.holders(rows)))
        senders = [
            self.job.later(_send, part, self.positions, wanted[own], destinations[own])
            for part, own in zip(self.parts, self.by_partition(wanted), strict=True)
            if len(own)
        ]
        if not senders:
            return [None] * len(self.parts)
        return shuffle(senders, len(self.positions), len(self.parts))

    def render(self, page: Callable[[Sequence[Any]], str]) -> str:
        """A page that looks up a few rows of the columns, one by one.

        A first draft with empty texts shows which rows those are, so that one trip fetches all.
        """
        asked: defaultdict[int, Any] = defaultdict(lambda: pa.scalar(""))
        page([asked])
        rows = np.array(sorted(asked), np.int64)
        return page([dict(zip(rows.tolist(), column, strict=True)) for column in self.fetch(rows)])

    def fetch(self, rows: Rows) -> list[Column]:
        """The texts of a few rows, brought here in one trip."""
        shares = self.by_partition(rows)
        tasks = [
            (part, self.positions, rows[own])
            for part, own in zip(self.parts, shares, strict=True)
            if len(own)
        ]
        found = [
            [as_column([])] * len(self.positions),
            *self.job.results("Fetching examples", _take, tasks),
        ]
        order = np.argsort(np.concatenate(shares))
        return [pa.concat_arrays(parts).take(order) for parts in zip(*found, strict=True)]


def _take(_: Model, part: Partition, positions: list[int], rows: Rows) -> list[Column]:
    return [column.take(rows - part.first_row) for column in part.columns(positions)]


def _send(
    model: Model, part: Partition, positions: list[int], rows: Rows, destinations: Rows
) -> Any:
    return addressed(destinations, rows, _take(model, part, positions, rows))

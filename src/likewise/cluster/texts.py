"""The text columns of a partitioned table, which stay with the workers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.cluster.job import Job
from likewise.cluster.partitions import Partition
from likewise.cluster.shuffle import addressed, shuffle
from likewise.scoring.model import Model
from likewise.tasks.candidates.nearest import Rows
from likewise.tasks.candidates.search import pack_pairs, unpack_pairs
from likewise.text.columns import Column, as_column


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

    def columns(self) -> list["RemoteColumn"]:
        return [RemoteColumn(self, position) for position in self.positions]


class RemoteColumn:
    """Stands in for a Column where only a few rows are taken, as in a report."""

    def __init__(self, texts: RemoteTexts, position: int) -> None:
        self._texts, self._position = texts, position

    def take(self, rows: Sequence[int] | Rows) -> Column:
        wanted, places = np.unique(np.asarray(rows, np.int64), return_inverse=True)
        shares = zip(self._texts.parts, self._texts.by_partition(wanted), strict=True)
        tasks = [(part, self._position, wanted[own]) for part, own in shares if len(own)]
        found = self._texts.job.results("Fetching examples", _take, tasks)
        return pa.concat_arrays([as_column([]), *found]).take(places)


def _take(_: Model, part: Partition, position: int, rows: Rows) -> Column:
    return part.columns([position])[0].take(rows - part.first_row)


def _send(_: Model, part: Partition, positions: list[int], rows: Rows, destinations: Rows) -> Any:
    columns = [column.take(rows - part.first_row) for column in part.columns(positions)]
    return addressed(destinations, rows, columns)

"""Notes what a scan has read, as its texts go by."""

from collections.abc import Iterable, Iterator

from likewise.tables.scanning import Turns
from likewise.tables.turns import Pieces

_MOST_COLUMNS = 1_000  # In JSON, each row may bring a new key.


class Census:
    def __init__(self, shards: int = 1) -> None:
        self.row_counts = [0] * shards
        self.columns: list[str] = []  # Those that gave texts.

    def add(self, shard: int, row_count: int, columns: Iterable[str]) -> None:
        self.row_counts[shard] += row_count
        self.columns = list(dict.fromkeys([*self.columns, *columns]))[:_MOST_COLUMNS]

    def passing(self, scanned: Iterable[Turns]) -> Iterator[Pieces]:
        for turns in scanned:
            self.add(turns.shard, turns.row_count, turns.columns)
            yield turns.texts, turns.rows

"""The training side of `leaks`: searches it, and copies it without the rows that leak."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from likewise.errors import warn
from likewise.jobs.leaks.result import Leaks
from likewise.jobs.leaks.search import LeakSearch, first_texts
from likewise.jobs.leaks.views import Files
from likewise.progress import Show, busy, progress
from likewise.scoring.model import Model
from likewise.tables.census import Census
from likewise.tables.copying import is_folder, write_without
from likewise.tables.options import ReadOptions
from likewise.tables.scanning import Turns, check_found, scan
from likewise.tables.shards import Shards
from likewise.text.columns import Column

if TYPE_CHECKING:
    from likewise.cluster.job import Job


class Training:
    """`wanted` are the columns to search, which `option` named; none means all."""

    def __init__(
        self, shards: Shards, options: ReadOptions, wanted: Sequence[str], option: str
    ) -> None:
        self._shards, self._reading = shards, (options, wanted, option)
        self.census = Census(len(shards.shards))

    @property
    def files(self) -> Files:
        return Files([shard.name for shard in self._shards.shards], self.census.row_counts)

    def sample(self) -> Column:
        return first_texts((turns.texts, turns.rows) for turns in self._scan(lambda *_: None))

    def search(self, model: Model, search: LeakSearch, job: "Job | None") -> Leaks:
        name, census = self._shards.name, self.census
        if job is None:
            with progress("Searching") as show:
                findings = search.examine(model, census.passing(self._scan(show)))
        else:
            from likewise.jobs.leaks.on_cluster import examine

            findings = examine(job, search, self._shards, self._reading, census)
        if any(census.row_counts):
            check_found(name, self._reading[1], census.columns, self._reading[2])
        else:
            warn(f"{name} has no rows, so nothing can have leaked from it.")
        return search.result(model, findings)

    def write_cleaned(self, found: Leaks, out: Path, job: "Job | None") -> None:
        copy = (self._shards, self.files.split(found.contaminated), out, *self._reading[:2])
        if job is not None and is_folder(out):
            from likewise.jobs.leaks.on_cluster import write_shards

            write_shards(job, *copy)
        else:
            with busy("Writing"):
                write_without(*copy)

    def _scan(self, show: Show) -> Iterator[Turns]:
        for turns in scan(self._shards, *self._reading):
            yield turns
            show(turns.fraction_read or 0, None if turns.fraction_read is None else 1)

"""leaks: each part of the training data is searched on its own, for all the test sets."""

import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path

from likewise.cluster.job import Job
from likewise.cluster.partitions import Partition, partitions_of, unseen
from likewise.errors import InputError
from likewise.jobs.leaks.findings import Findings, merge_findings, moved
from likewise.jobs.leaks.search import LeakSearch
from likewise.scoring.model import Model
from likewise.tables.census import Census
from likewise.tables.copying import copy_shard, shard_folder
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.scanning import scan_shard, scan_source
from likewise.tables.shards import Shard, Shards, is_parquet
from likewise.text.rows import Rows

Part = Shard | Partition  # Only Parquet can be cut without reading it.
Reading = tuple[ReadOptions, Sequence[str], str]  # As `scan` takes them.


def examine(
    job: Job, search: LeakSearch, train: Shards, reading: Reading, census: Census
) -> Findings:
    """As `search.examine` of a whole `scan`."""
    parts = [(at, part) for at, shard in enumerate(train.shards) for part in _parts(shard)]
    sent = job.share(pickle.dumps(search))
    tasks = [(sent, part, reading) for _, part in parts]

    def in_order() -> Iterator[Findings]:
        first_row = 0
        for number, (found, own) in enumerate(job.results("Searching", _examine, tasks, True)):
            yield moved(found, first_row)
            census.add(parts[number][0], own.row_counts[0], own.columns)
            first_row += own.row_counts[0]

    return merge_findings(in_order())


def write_shards(
    job: Job,
    train: Shards,
    removed: Sequence[Rows],
    out: Path,
    options: ReadOptions,
    named: Sequence[str],
) -> None:
    """As `copying.write_without` writes a folder, with a task for each shard."""
    with shard_folder(train, out) as draft:
        tasks = [
            (_absolute(shard), rows, draft, options, named)
            for shard, rows in zip(train.shards, removed, strict=True)
        ]
        list(job.results("Writing", _copy, tasks))


def _absolute(shard: Shard) -> Shard:
    if shard.path is None or not shard.path.is_file():
        raise InputError("--cluster reads files, not a pipe. Name them, or leave --cluster out.")
    return shard._replace(path=shard.path.absolute())


def _parts(shard: Shard) -> Sequence[Part]:
    shard = _absolute(shard)
    if not is_parquet(shard.path):
        return [shard]
    with open_table(Shards(shard.name, [shard], None)) as source:
        return partitions_of(source)


def _examine(model: Model, sent: bytes, part: Part, reading: Reading) -> tuple[Findings, Census]:
    search: LeakSearch = pickle.loads(sent)
    if isinstance(part, Partition):
        scanned = scan_source(part.source, *reading[1:])
    elif part.path and not part.path.exists():
        raise unseen(part.path)
    else:
        scanned = scan_shard(part, *reading)
    census = Census()
    return search.examine(model, census.passing(scanned)), census


def _copy(
    _: Model, shard: Shard, rows: Rows, draft: Path, options: ReadOptions, named: Sequence[str]
) -> None:
    if not draft.is_dir():
        raise unseen(draft.parent)
    copy_shard(shard, rows, draft / shard.relative, options, named)

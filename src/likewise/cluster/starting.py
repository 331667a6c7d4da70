"""Starts a job's work on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from likewise.cluster.connection import connect
from likewise.cluster.job import Job
from likewise.cluster.partitions import check_parquet
from likewise.progress import progress
from likewise.scoring.model import Model
from likewise.tables.source import Source


@contextmanager
def open_job(cluster: str, model: Model, source: Source) -> Iterator[Job]:
    """`cluster` is a scheduler's address, or "local". The workers will read `source`."""
    check_parquet(source)
    with connect(cluster) as client:
        yield Job(client, model, progress)

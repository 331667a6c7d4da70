"""--cluster, for score and dedupe."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likewise.progress import progress

if TYPE_CHECKING:
    from likewise.cluster.job import Job
    from likewise.scoring.model import Model
    from likewise.tables.source import Source

ClusterOption = Annotated[
    str | None,
    typer.Option(
        "--cluster",
        metavar="ADDRESS",
        help="Run on this Dask scheduler, or on a cluster on this machine: local. The input is "
        "Parquet; -o may then name a folder.",
    ),
]


def check_output_for(cluster: str | None, output: Path | None, source: "Source") -> None:
    """Refuse, before any long work, what cannot be written; a cluster can also write a folder."""
    if cluster is None:
        from likewise.tables.writing import check_output

        check_output(output, source)
    else:
        from likewise.cluster.output import check_destination

        check_destination(output, source)


@contextmanager
def open_job(cluster: str, model: "Model", source: "Source") -> Iterator["Job"]:
    """`source` is the table that the workers will read."""
    from likewise.cluster.connection import connect
    from likewise.cluster.job import Job
    from likewise.cluster.partitions import check_parquet

    check_parquet(source)
    with connect(cluster) as client:
        yield Job(client, model, progress)

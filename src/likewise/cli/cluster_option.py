"""--cluster, for score and dedupe."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likewise.cli.progress import progress
from likewise.cli.task_options import with_report

if TYPE_CHECKING:
    from likewise.dask_backend.job import Job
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
        from likewise.dask_backend.output import check_destination

        check_destination(output, source)


@contextmanager
def open_job(cluster: str, model: "Model", source: "Source") -> Iterator["Job"]:
    """`source` is the table that the workers will read."""
    from likewise.dask_backend.connection import connect
    from likewise.dask_backend.job import Job
    from likewise.dask_backend.partitions import check_parquet

    check_parquet(source)
    with connect(cluster) as client:
        yield Job(client, model, progress)


def dedupe_on_cluster(
    cluster: str,
    model: "Model",
    source: "Source",
    positions: list[int],
    keys: list[int],
    min_score: float,
    exact: bool,
    drop: bool,
    output: Path | None,
    report: Path | None,
) -> str:
    """Returns the summary."""
    from likewise.dask_backend.deduplication import dedupe, write_marked
    from likewise.dask_backend.partitions import partitions_of
    from likewise.dask_backend.texts import RemoteTexts
    from likewise.reports.task_pages import dedupe_page
    from likewise.reports.task_summaries import dedupe_summary

    with open_job(cluster, model, source) as job:
        texts = RemoteTexts(job, partitions_of(source), positions)
        found = dedupe(texts, keys, min_score, exact)
        page = partial(dedupe_page, source.name, model, found=found)
        with with_report(report, lambda: texts.render(page)):
            write_marked(texts, found, drop, output, source)
    return dedupe_summary(found)

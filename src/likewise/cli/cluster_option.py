"""--cluster, for score and dedupe."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.table_options import ReadOptions, choose_columns
from likewise.cli.task_options import with_report
from likewise.pages.run import Run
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


def dedupe_on_cluster(
    cluster: str,
    model: "Model",
    file: str,
    options: ReadOptions,
    wanted: list[str] | None,
    preparer: Preparer,
    keys: list[tuple[str, str]],
    min_score: float | None,
    exact: bool,
    drop: bool,
    output: Path | None,
    report: Path | None,
) -> str:
    """Returns the summary."""
    from likewise.cluster.partitions import partitions_of
    from likewise.cluster.texts import RemoteTexts
    from likewise.collection import thresholds
    from likewise.collection.chance import check_fitted_threshold
    from likewise.jobs.dedupe.on_cluster import dedupe, write_marked
    from likewise.reports.task_pages import dedupe_page
    from likewise.reports.task_summaries import dedupe_summary
    from likewise.tables import columns
    from likewise.tables.reading import open_table

    with open_table(file, options, [*(wanted or ()), *(name for name, _ in keys)]) as source:
        check_output_for(cluster, output, source)
        groups = [columns.find_column(source, *key) for key in keys]
        positions = choose_columns(source, wanted, no_keys=True)
        # Workers clean by what the first batch teaches.
        first = next(source.stream(positions, False)).table
        prepare = {
            at: partial(preparer.prepare, source_name=source.name, column=at) for at in positions
        }
        samples = [each(columns.texts(source, first, at)) for at, each in prepare.items()]
        if min_score is None:
            check_fitted_threshold(model, samples[0])
        min_score = thresholds.choose_min_score(min_score, model, thresholds.DEDUPE)
        with open_job(cluster, model, source) as job:
            texts = RemoteTexts(job, partitions_of(source, prepare), positions)
            found = dedupe(texts, groups, min_score, exact)

            def page(run: Run) -> str:
                return texts.render(partial(dedupe_page, run, source.name, model, found=found))

            with with_report(report, page):
                write_marked(texts, found, drop, output, source)
    return dedupe_summary(found)

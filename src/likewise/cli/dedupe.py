"""likewise dedupe: marks the rows that repeat an earlier one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likewise.cli.cluster_option import ClusterOption, check_output_for, dedupe_on_cluster
from likewise.cli.coverage import report_coverage
from likewise.cli.options import ModelOption, RecipeOption, ThreadsOption, open_model, say
from likewise.cli.table_options import (
    EncodingOption,
    HeaderOption,
    OutputOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    choose_column,
)
from likewise.cli.task_options import (
    ExactOption,
    ReportOption,
    busy,
    check_paths,
    min_score_option,
    with_report,
)
from likewise.tasks import thresholds

if TYPE_CHECKING:
    from likewise.scoring.model import Model
    from likewise.tables.source import Source


def dedupe(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table of texts, or -.")],
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            metavar="COLUMN",
            help="The text column, by name or number. Repeat it for several: all must agree.",
        ),
    ] = None,
    group_by: Annotated[
        list[str] | None,
        typer.Option(
            "--group-by", metavar="COLUMN", help="Compare only rows that are equal in this column."
        ),
    ] = None,
    min_score: Annotated[
        float | None, min_score_option("The lowest score of a duplicate", thresholds.DEDUPE)
    ] = None,
    exact: ExactOption = False,
    drop: Annotated[
        bool, typer.Option("--drop", help="Write only the kept rows, with no new columns.")
    ] = False,
    output: OutputOption = None,
    report: ReportOption = None,
    model: ModelOption = None,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    cluster: ClusterOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Mark the rows that mean the same as an earlier one, and point out near misses."""
    from likewise.tables.columns import find_column
    from likewise.tables.reading import open_table

    check_paths(file, None, output, report)
    scorer = open_model(model, recipe, threads)
    min_score = thresholds.choose_min_score(min_score, scorer, thresholds.DEDUPE)
    options = ReadOptions(sheet, encoding, separator, header)
    with open_table(file, options, [*(columns or ()), *(group_by or ())]) as source:
        check_output_for(cluster, output, source)
        keys = [find_column(source, name, "--group-by") for name in group_by or ()]
        positions = [find_column(source, name) for name in columns or ()]
        positions = positions or [choose_column(source, None)]
        run = _dedupe if cluster is None else partial(dedupe_on_cluster, cluster)
        summary = run(scorer, source, positions, keys, min_score, exact, drop, output, report)
    say(summary)
    report_coverage(scorer)


def _dedupe(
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
    from likewise.reports.task_columns import Marks, marked_table
    from likewise.reports.task_pages import dedupe_page
    from likewise.reports.task_summaries import dedupe_summary
    from likewise.tables.columns import texts
    from likewise.tables.writing import write_table
    from likewise.tasks import copies, deduplication

    table = source.read(positions + keys)
    fields = [texts(source, table, position) for position in positions]
    groups = copies.group_numbers([texts(source, table, key) for key in keys]) if keys else None
    with busy("Comparing"):
        found = deduplication.dedupe(
            *fields, min_score=min_score, exact=exact, group_by=groups, model=model
        )
        marks = Marks(found.duplicate_of, found.review_with, found.scores, found.conflicts != "")
        table = marked_table(model, table, fields, fields, found.review_with, marks, drop)
    with with_report(report, lambda: dedupe_page(source.name, model, fields, found)):
        write_table(table, output, source)
    return dedupe_summary(found)

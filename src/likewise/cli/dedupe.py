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
from likewise.errors import warn
from likewise.tasks import thresholds

if TYPE_CHECKING:
    from likewise.scoring.model import Model
    from likewise.tables.source import Source
    from likewise.text.columns import Column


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
    from likewise.reports.task_columns import conflict_words, dedupe_columns
    from likewise.reports.task_pages import dedupe_page
    from likewise.reports.task_summaries import dedupe_summary
    from likewise.tables.columns import add_columns, texts
    from likewise.tables.writing import write_table
    from likewise.tasks.deduplication import decide, find_pairs

    table = source.read(positions + keys)
    fields = [texts(source, table, position) for position in positions]
    groups = [texts(source, table, key) for key in keys]
    for group in groups:
        _warn_of_spellings(group)
    with busy("Comparing"):
        pairs, check = find_pairs(model, fields, groups, min_score, exact)
        found = decide(pairs, min_score, check)
        del pairs, check  # They hold the vectors.
        if drop:
            table = table.filter(found.kept)
        else:
            words = conflict_words(model, fields, fields, found.review_with, found.conflicts != "")
            new = dedupe_columns(found.duplicate_of, found.scores, words, found.review_with)
            table = add_columns(table, new)
    with with_report(report, lambda: dedupe_page(source.name, model, fields, found)):
        write_table(table, output, source)
    return dedupe_summary(found)


def _warn_of_spellings(keys: "Column") -> None:
    """Such keys stay apart, since two ids may differ in case alone; but they may be slips."""
    from likewise.tasks.copies import tidy

    spellings: dict[str, str] = {}
    for key in tidy(keys.unique()).to_pylist():
        if (other := spellings.setdefault(key.casefold().rstrip("."), key)) != key:
            warn(
                f"--group-by takes {other!r} and {key!r} as two groups. If they are one, spell "
                "them alike."
            )
            return

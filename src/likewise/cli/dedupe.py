"""likewise dedupe: marks the rows that repeat an earlier one."""

from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.cluster_option import ClusterOption, dedupe_on_cluster
from likewise.cli.coverage import report_coverage
from likewise.cli.options import (
    CarefulOption,
    ModelOption,
    RecipeOption,
    ThreadsOption,
    open_model,
    say,
)
from likewise.cli.table_options import (
    EncodingOption,
    HeaderOption,
    OutputOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    column_option,
)
from likewise.cli.task_options import (
    DecisionsOption,
    ExactOption,
    FileArgument,
    GroupByOption,
    ReportOption,
    busy,
    check_paths,
    min_score_option,
    with_report,
)
from likewise.cli.text_options import CleanOption
from likewise.collection import thresholds
from likewise.errors import InputError


def dedupe(
    file: FileArgument,
    columns: Annotated[
        list[str] | None,
        column_option(
            "--column", "The text column, by name or number. Repeat it for several: all must agree."
        ),
    ] = None,
    group_by: GroupByOption = None,
    min_score: Annotated[
        float | None, min_score_option("The lowest score of a duplicate", thresholds.DEDUPE)
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="INDEX", help="Also remove the rows that this index has.")
    ] = None,
    decisions: DecisionsOption = None,
    exact: ExactOption = False,
    drop: Annotated[
        bool, typer.Option("--drop", help="Write only the kept rows, with no new columns.")
    ] = False,
    output: OutputOption = None,
    report: ReportOption = None,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    cluster: ClusterOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Mark the rows that mean the same as an earlier one, and point out near misses."""
    import likewise
    from likewise.cli.decision_files import read_decisions
    from likewise.cli.inputs import open_index, read_input
    from likewise.collection.copies import group_numbers
    from likewise.collection.fields import as_one
    from likewise.reports.task_columns import dedupe_table
    from likewise.reports.task_pages import dedupe_page
    from likewise.reports.task_summaries import dedupe_summary
    from likewise.tables.writing import write_table

    for other in (against, *(decisions or ())):
        check_paths(file, other, output, report)
    if cluster is not None and (against or decisions):
        raise InputError("--against and --decisions run on one machine. Leave --cluster out.")
    index = open_index(against, model, recipe, threads, careful) if against else None
    scorer = open_model(model, recipe, threads, careful) if index is None else index.model
    thresholds.choose_min_score(min_score, scorer, thresholds.DEDUPE)
    options, preparer = (
        ReadOptions(sheet, encoding, separator, header),
        Preparer(clean, scorer.scorer.english_only),
    )
    keys = [(name, "--group-by") for name in group_by or ()]
    if cluster is not None:
        reading = file, options, columns, preparer, keys
        say(dedupe_on_cluster(cluster, scorer, *reading, min_score, exact, drop, output, report))
        report_coverage(scorer)
        return
    given = read_input(file, options, columns, preparer, output, keys=keys, no_keys=True)
    decided = read_decisions(
        decisions, *([(as_one(given.originals), given.texts)] if clean else [])
    )
    groups, name = group_numbers(given.keys) if keys else None, given.source.name
    with busy("Comparing"):
        found = likewise.dedupe(
            *given.fields,
            min_score=min_score,
            exact=exact,
            group_by=groups,
            against=index,
            decisions=decided,
            model=scorer,
        )
        table = dedupe_table(scorer, given.table, given.fields, found, drop)
    report_coverage(scorer)
    with with_report(
        report, lambda run: dedupe_page(run, name, scorer, given.fields, found, decided)
    ):
        write_table(table, output, given.source)
    say(dedupe_summary(found))

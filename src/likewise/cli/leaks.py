"""likewise leaks: the test rows that also occur in training data."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from likewise.cli.cluster_option import ClusterOption, leaks_on_cluster
from likewise.cli.coverage import report_coverage
from likewise.cli.options import ModelOption, RecipeOption, ThreadsOption, open_model, say
from likewise.cli.progress import Show, progress
from likewise.cli.table_options import (
    ColumnOption,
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
    check_paths,
    min_score_option,
    shared_name,
    with_report,
)
from likewise.errors import warn
from likewise.tasks import thresholds

if TYPE_CHECKING:
    from likewise.tables.source import Source
    from likewise.text.columns import Column

FOUND_SOME = 1


def leaks(
    train: Annotated[
        str, typer.Argument(metavar="TRAIN", help="The training texts, of any size, or -.")
    ],
    test: Annotated[str, typer.Argument(metavar="TEST", help="The test texts.")],
    column: ColumnOption = None,
    train_column: Annotated[
        str | None,
        typer.Option("--train-column", metavar="COLUMN", help="Where TRAIN's is not --column."),
    ] = None,
    test_column: Annotated[
        str | None,
        typer.Option("--test-column", metavar="COLUMN", help="Where TEST's is not --column."),
    ] = None,
    min_score: Annotated[
        float | None, min_score_option("The lowest score of a near leak", thresholds.LEAKS)
    ] = None,
    exact: ExactOption = False,
    output: OutputOption = None,
    report: ReportOption = None,
    model: ModelOption = None,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    cluster: ClusterOption = None,
    sheet: SheetOption = None,
    test_sheet: Annotated[
        str | None,
        typer.Option("--test-sheet", metavar="SHEET", help="TEST's sheet; --sheet is TRAIN's."),
    ] = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Find test rows that also occur in training data. The exit status is 1 if there are any."""
    from likewise.reports.task_columns import leak_columns
    from likewise.reports.task_pages import leaks_page
    from likewise.reports.task_summaries import leaks_summary
    from likewise.tables.columns import add_columns, texts
    from likewise.tables.reading import open_table
    from likewise.tables.writing import check_output, write_table
    from likewise.tasks.leakage import LeakSearch

    check_paths(test, train, output, report)
    scorer = open_model(model, recipe, threads)
    min_score = thresholds.choose_min_score(min_score, scorer, thresholds.LEAKS)
    named = [name for name in (column, train_column, test_column) if name]
    with open_table(test, ReadOptions(test_sheet, encoding, separator, header), named) as source:
        check_output(output, source)
        position = _column(source, test_column, "--test-column", column)
        table = source.read([position])
    tested = texts(source, table, position)
    with open_table(train, ReadOptions(sheet, encoding, separator, header), named) as training:
        shared = column or shared_name(training, source, position)
        position = _column(training, train_column, "--train-column", shared)
        if cluster is None:
            with progress("Searching") as show:
                search = LeakSearch(scorer, tested, min_score, exact)
                found = search.run(_stream(training, position, show))
        else:
            found = leaks_on_cluster(cluster, scorer, training, position, tested, min_score, exact)
    with with_report(report, lambda: leaks_page(source.name, scorer, tested, found)):
        write_table(add_columns(table, leak_columns(scorer, tested, found)), output, source)
    say(leaks_summary(found))
    report_coverage(scorer)
    if (found.train_index >= 0).any():
        raise typer.Exit(FOUND_SOME)


def _column(source: "Source", own: str | None, option: str, shared: str | None) -> int:
    """--column is for both files, unless one is plain lines."""
    is_plain = len(source.names) == 1 and not source.has_header
    return choose_column(source, own or (None if is_plain else shared), option)


def _stream(source: "Source", position: int, show: Show) -> Iterator["Column"]:
    from likewise.tables.columns import texts

    rows = 0
    for batch in source.stream([position], whole_rows=False):
        yield texts(source, batch.table, position, rows)
        rows += batch.table.num_rows
        show(batch.fraction_read or 0, None if batch.fraction_read is None else 1)
    if not rows:
        warn(f"{source.name} has no rows, so nothing can have leaked from it.")

"""likewise match: the best candidates for each query."""

from typing import Annotated

import typer

from likewise.cli.coverage import report_coverage
from likewise.cli.options import ModelOption, RecipeOption, ThreadsOption, open_model, say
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
    busy,
    check_paths,
    min_score_option,
    shared_name,
    with_report,
)
from likewise.tasks import thresholds


def match(
    queries: Annotated[
        str, typer.Argument(metavar="QUERIES", help="A table of texts to look up, or -.")
    ],
    candidates: Annotated[
        str, typer.Argument(metavar="CANDIDATES", help="A table of texts to find them among.")
    ],
    column: ColumnOption = None,
    candidate_column: Annotated[
        str | None,
        typer.Option("--candidate-column", metavar="COLUMN", help="The candidates' text column."),
    ] = None,
    top_k: Annotated[
        int, typer.Option("--top-k", metavar="K", min=1, help="The most matches for each query.")
    ] = 1,
    min_score: Annotated[
        float | None, min_score_option("The lowest score of a match", thresholds.MATCH)
    ] = None,
    exact: ExactOption = False,
    output: OutputOption = None,
    report: ReportOption = None,
    model: ModelOption = None,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    sheet: SheetOption = None,
    candidate_sheet: Annotated[
        str | None,
        typer.Option("--candidate-sheet", metavar="SHEET", help="The candidates' sheet."),
    ] = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Find the best candidates for each query, or say that there is none."""
    from likewise.reports.task_columns import match_table
    from likewise.reports.task_pages import match_page
    from likewise.reports.task_summaries import match_summary
    from likewise.tables.columns import texts
    from likewise.tables.reading import open_table
    from likewise.tables.writing import check_output, write_table
    from likewise.tasks.matching import matches, rank

    check_paths(queries, candidates, output, report)
    scorer = open_model(model, recipe, threads)
    min_score = thresholds.choose_min_score(min_score, scorer, thresholds.MATCH)
    options = ReadOptions(sheet, encoding, separator, header)
    with open_table(queries, options, [column] if column else []) as source:
        check_output(output, source)
        position = choose_column(source, column)
        table = source.read([position])
    options = ReadOptions(candidate_sheet, encoding, separator, header)
    with open_table(candidates, options, [candidate_column] if candidate_column else []) as other:
        wanted = candidate_column or shared_name(other, source, position)
        other_position = choose_column(other, wanted, "--candidate-column")
        other_table = other.read([other_position])
    asked, offered = texts(source, table, position), texts(other, other_table, other_position)
    with busy("Matching"):
        ranking = rank(scorer, asked, offered, min(top_k, len(offered) or 1) + 1, exact)
        found = matches(ranking, min_score)
        others = other_table.remove_column(other_position)
        table = match_table(scorer, table, asked, others, offered, found)
    with with_report(
        report, lambda: match_page(source.name, scorer, asked, offered, ranking, min_score)
    ):
        write_table(table, output, source)
    say(match_summary(ranking, min_score))
    report_coverage(scorer)

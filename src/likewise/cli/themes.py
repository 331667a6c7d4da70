"""likewise themes: what the texts are about."""

from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.coverage import report_coverage
from likewise.cli.gold_options import SeedOption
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
    TextColumnsOption,
)
from likewise.cli.task_options import FileArgument, ReportOption, check_paths, with_report
from likewise.cli.text_options import CleanOption
from likewise.progress import busy


def themes(
    file: FileArgument,
    columns: TextColumnsOption = None,
    count: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many themes. Default: as suits the texts."),
    ] = None,
    seed: SeedOption = 0,
    output: OutputOption = None,
    report: ReportOption = None,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Sort the rows into themes, and name each."""
    import likewise
    from likewise.cli.inputs import read_input
    from likewise.jobs.grouping.views import themes_page, themes_summary, themes_table
    from likewise.tables.writing import write_table

    check_paths(file, None, output, report)
    scorer = open_model(model, recipe, threads, careful)
    options, preparer = (
        ReadOptions(sheet, encoding, separator, header),
        Preparer(clean, scorer.scorer.english_only),
    )
    given = read_input(file, options, columns, preparer, output)
    texts = given.texts
    with busy("Finding themes"):
        found = likewise.themes(texts, count, seed=seed, model=scorer)
    report_coverage(scorer)
    with with_report(report, lambda run: themes_page(run, given.source.name, scorer, texts, found)):
        write_table(themes_table(given.table, found), output, given.source)
    say(themes_summary(found, texts))

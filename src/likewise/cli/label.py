"""likewise label: puts each row into one of the user's categories."""

from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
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
    TextColumnsOption,
    column_option,
)
from likewise.cli.task_options import FileArgument, ReportOption, check_paths, with_report
from likewise.cli.text_options import CleanOption
from likewise.progress import busy


def label(
    file: FileArgument,
    examples: Annotated[
        list[str],
        typer.Argument(
            metavar="EXAMPLES...",
            help="Labels, each with an example or a description, or alone.",
        ),
    ],
    columns: TextColumnsOption = None,
    example_columns: Annotated[
        list[str] | None, column_option("--example-column", "The examples' text column.")
    ] = None,
    label_column: Annotated[
        str | None, column_option("--label-column", "The examples' column of labels.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="SHARE", help="Below this, from 0 to 1, give no label.")
    ] = 0,
    output: OutputOption = None,
    report: ReportOption = None,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    example_sheet: Annotated[
        str | None, typer.Option(metavar="SHEET", help="The examples' sheet.")
    ] = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Put each row into one of your categories, with a confidence."""
    import likewise
    from likewise.cli.inputs import read_input
    from likewise.cli.label_examples import read_examples
    from likewise.jobs.grouping.views import label_page, label_summary, label_table
    from likewise.tables.writing import write_table

    for other in examples:
        check_paths(file, other, output, report)
    scorer = open_model(model, recipe, threads, careful)
    options, preparer = (
        ReadOptions(sheet, encoding, separator, header),
        Preparer(clean, scorer.scorer.english_only),
    )
    given = read_input(file, options, columns, preparer, output)
    options = ReadOptions(example_sheet, encoding, separator, header)
    known, labels = read_examples(examples, options, example_columns, label_column, preparer)
    texts, name = given.texts, given.source.name
    with busy("Labelling"):
        found = likewise.label(texts, known, labels, min_confidence=min_confidence, model=scorer)
    report_coverage(scorer)
    with with_report(report, lambda run: label_page(run, name, scorer, texts, known, found)):
        write_table(label_table(given.table, known, found), output, given.source)
    say(label_summary(found))

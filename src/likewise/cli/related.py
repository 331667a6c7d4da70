"""likewise related: for each row, the likeliest earlier ones."""

from typing import Annotated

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
)
from likewise.cli.task_options import FileArgument, busy, check_paths, top_k_option
from likewise.cli.text_options import CleanOption


def related(
    file: FileArgument,
    columns: TextColumnsOption = None,
    top_k: Annotated[int, top_k_option("The most earlier rows for each row.")] = 5,
    output: OutputOption = None,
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
    """For each row, such as a ticket, find the likeliest earlier ones. Name the title first."""
    import likewise
    from likewise.cli.inputs import read_input
    from likewise.reports.task_columns import match_table
    from likewise.tables.writing import write_table

    check_paths(file, None, output)
    scorer = open_model(model, recipe, threads, careful)
    options, preparer = (
        ReadOptions(sheet, encoding, separator, header),
        Preparer(clean, scorer.scorer.english_only),
    )
    given = read_input(file, options, columns, preparer, output)
    with busy("Comparing"):
        found = likewise.related(
            *given.fields, top_k=min(top_k, len(given.table) or 1), model=scorer
        )
        others = given.without_texts()
        compared = [given.texts]
        table = match_table(
            scorer, given.table, compared, others, compared, given.originals[0], found
        )
    write_table(table, output, given.source)
    say(f"Ranked the earlier rows for each of {len(given.table):,}, the likeliest first.")
    report_coverage(scorer)

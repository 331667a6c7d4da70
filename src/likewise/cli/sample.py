"""likewise sample: rows that cover a file."""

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
from likewise.cli.task_options import FileArgument, check_paths
from likewise.cli.text_options import CleanOption
from likewise.progress import busy


def sample(
    file: FileArgument,
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many rows.")],
    columns: TextColumnsOption = None,
    seed: SeedOption = 0,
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
    """Choose varied rows that cover the file, for labelling or training."""
    import likewise
    from likewise.cli.inputs import read_input
    from likewise.tables.writing import write_table

    check_paths("", file, output)
    scorer = open_model(model, recipe, threads, careful)
    options, preparer = (
        ReadOptions(sheet, encoding, separator, header),
        Preparer(clean, scorer.scorer.english_only),
    )
    given = read_input(file, options, columns, preparer, output)
    with busy("Choosing"):
        found = likewise.sample(given.texts, count, seed=seed, model=scorer)
    write_table(given.table.take(found.indices), output, given.source)
    say(f"Chose {len(found.indices):,} of {len(given.table):,} rows.")
    report_coverage(scorer)

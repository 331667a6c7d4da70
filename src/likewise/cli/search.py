"""likewise search: the rows closest to a query."""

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
)
from likewise.cli.task_options import busy, check_paths, top_k_option
from likewise.cli.text_options import CleanOption
from likewise.collection import thresholds
from likewise.errors import InputError


def search(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table of texts, an index, or -.")],
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The text to look for.")],
    columns: TextColumnsOption = None,
    top_k: Annotated[int, top_k_option("The most rows to show.")] = 5,
    min_score: Annotated[
        float, typer.Option("--min-score", metavar="S", help="The lowest score to show.")
    ] = 0,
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
    """Show the rows that are closest in meaning to a query, best first."""
    from likewise.cli import inputs
    from likewise.jobs.index.index import Index
    from likewise.reports.task_columns import hit_columns
    from likewise.tables.columns import add_columns
    from likewise.tables.writing import check_output, write_table

    thresholds.check_min_score(min_score)
    if not query.strip():
        raise InputError("the query is blank. Give a text to look for.")
    check_paths("", file, output)
    given = None
    if inputs.is_index(file):
        inputs.refuse_columns(file, columns)
        check_output(output)
        index = inputs.open_index(file, model, recipe, threads, careful)
    else:
        scorer = open_model(model, recipe, threads, careful)
        options = ReadOptions(sheet, encoding, separator, header)
        given = inputs.read_input(
            file, options, columns, Preparer(clean, scorer.scorer.english_only), output
        )
        with busy("Reading"):
            index = Index(given.texts, model=scorer)
    (query,) = Preparer(clean, index.model.scorer.english_only).prepare_typed([query], "the query")
    hits = index.search(query, top_k, min_score=min_score)
    rows = given.table.take(hits.indices) if given else inputs.index_table(index, hits.indices)
    found = add_columns(rows, hit_columns(index.model, query, hits))
    write_table(found, output, given.source if given else None)
    if not hits:
        say(f"No row of {given.source.name if given else file} scores {min_score:g} or more.")
    report_coverage(index.model)

"""likewise search: the rows closest to a query."""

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
from likewise.cli.task_options import busy
from likewise.errors import InputError
from likewise.tasks.thresholds import check_min_score


def search(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A table of texts, or -.")],
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The text to look for.")],
    column: ColumnOption = None,
    top_k: Annotated[
        int, typer.Option("--top-k", metavar="K", min=1, help="The most rows to show.")
    ] = 5,
    min_score: Annotated[
        float, typer.Option("--min-score", metavar="S", help="The lowest score to show.")
    ] = 0,
    output: OutputOption = None,
    model: ModelOption = None,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Show the rows that are closest in meaning to a query, best first."""
    from likewise.reports.task_columns import hit_columns
    from likewise.tables.columns import add_columns, texts
    from likewise.tables.reading import open_table
    from likewise.tables.writing import check_output, is_input, write_table
    from likewise.tasks.index import Index

    check_min_score(min_score)
    if not query.strip():
        raise InputError("the query is blank. Give a text to look for.")
    options = ReadOptions(sheet, encoding, separator, header)
    with open_table(file, options, [column] if column else []) as source:
        check_output(output, source)
        if is_input(output, source):
            raise InputError(f"writing the result would destroy {file}. Give -o a new file.")
        position = choose_column(source, column)
        table = source.read([position])
    scorer = open_model(model, recipe, threads)
    with busy("Searching"):
        index = Index(texts(source, table, position), model=scorer)
        hits = index.search(query, top_k, min_score=min_score)
    found = add_columns(table.take(hits.indices), hit_columns(scorer, query, hits))
    write_table(found, output, source)
    if not hits:
        say(f"No row of {source.name} scores {min_score:g} or more.")
    report_coverage(scorer)

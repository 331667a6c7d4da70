"""likewise index: texts kept in a file, to be searched and added to."""

from pathlib import Path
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
    ReadOptions,
    SeparatorOption,
    SheetOption,
    TextColumnsOption,
    column_option,
)
from likewise.cli.task_options import FileArgument, check_paths
from likewise.cli.text_options import CleanOption
from likewise.errors import InputError
from likewise.progress import busy


def index(
    file: FileArgument,
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="PATH", help="The index to make, or to add to."),
    ],
    columns: TextColumnsOption = None,
    id_column: Annotated[
        str | None, column_option("--id-column", "Each row's id. Default: a running number.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the rows whose ids the index has.")
    ] = False,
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
    """Keep a table's texts in an index, which search, match and dedupe take. It can be added to."""
    import json

    from likewise.cli.inputs import open_index, read_input
    from likewise.jobs.index.index import Index
    from likewise.tables.cells import as_text
    from likewise.tables.names import distinct
    from likewise.text.whole_file import check_writable

    check_paths("", file, output)
    check_writable(output)
    if output.suffix.lower() in (".csv", ".tsv", ".txt", ".json", ".jsonl", ".parquet", ".xlsx"):
        raise InputError(f"{output} would be taken for a table. Give the index another ending.")
    if replace and not id_column:
        raise InputError("--replace goes by ids. Name their column with --id-column.")
    if output.exists() and output.stat().st_size:
        kept = open_index(str(output), model, recipe, threads, careful)
    else:
        kept = Index(model=open_model(model, recipe, threads, careful))
    options, keys = (
        ReadOptions(sheet, encoding, separator, header),
        [(id_column, "--id-column")] if id_column else [],
    )
    given = read_input(
        file, options, columns, Preparer(clean, kept.model.scorer.english_only), keys=keys
    )
    ids = (
        [_as_id(cell, row) for row, cell in enumerate(given.keys[0].to_pylist(), 1)]
        if keys
        else None
    )
    others = given.table if clean else given.without_texts()
    cells = {
        name: as_text(column).to_pylist()
        for name, column in zip(distinct(others.column_names), others.columns, strict=True)
        if name != id_column
    }
    rows = [
        json.dumps(dict(zip(cells, row, strict=True))) for row in zip(*cells.values(), strict=True)
    ]
    if ids:  # The program that made the index may have given 7 as a text.
        ids = [str(id) if str(id) in kept and not replace else id for id in ids]
    with busy("Indexing"):
        kept.remove([x for id in ids or () for x in (id, str(id)) if replace and x in kept])
        kept.add_rows(given.texts, ids, rows)
        kept.save(output)
    say(f"Added {len(given.table):,} to {output}, which now has {len(kept):,}.")
    report_coverage(kept.model)


def _as_id(cell: str, row: int) -> int | str:
    """7 is a number, whatever the file's format; 007 stays a text."""
    if not cell.strip():
        raise InputError(f"row {row:,} has no id. Give every row one, or leave --id-column out.")
    is_number = cell.isascii() and cell.isdecimal() and len(cell) < 19 and str(int(cell)) == cell
    return int(cell) if is_number else cell

"""likewise adapt: a fast model that has learned the user's own words."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.gold_options import SeedOption
from likewise.cli.options import ThreadsOption, open_model
from likewise.cli.table_options import (
    EncodingOption,
    HeaderOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    TextColumnsOption,
)
from likewise.cli.task_options import FileArgument
from likewise.cli.text_options import CleanOption
from likewise.progress import progress

_SUMMARY = (
    "{teacher} read {texts:,} texts. New words: {new words:,}.\n"
    "On {held back:,} texts that were held back, the model finds {after:.0%} of the teacher's "
    "nearest neighbours. Before, it found {before:.0%}."
)


def adapt(
    file: FileArgument,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")
    ],
    columns: TextColumnsOption = None,
    teacher: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A transformer's name or folder. Default: all-MiniLM-L6-v2."
        ),
    ] = None,
    seed: SeedOption = 0,
    clean: CleanOption = False,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="The model to start from. Default: bundled.")
    ] = None,
    threads: ThreadsOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Teach the fast model your own texts, without labels. The folder holds words from them."""
    import likewise
    from likewise.cli.inputs import read_input
    from likewise.vectors.folder import check_destination

    check_destination(output)
    start, options = (
        open_model(model, None, threads),
        ReadOptions(sheet, encoding, separator, header),
    )
    texts = read_input(file, options, columns, Preparer(clean, start.scorer.english_only)).texts
    with progress("Adapting", 1) as show:
        adapted = likewise.adapt(texts, teacher=teacher, model=start, seed=seed, progress=show)
    adapted.save(output)
    print(_SUMMARY.format_map(adapted.scorer.notes["adapt"]))
    print(f"Saved. To use it, give any command: --model {shlex.quote(str(output))}")

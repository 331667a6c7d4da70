"""likewise score: a score for every row of a table."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.cluster_option import ClusterOption, check_output_for, open_job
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
    ColumnsOption,
    EncodingOption,
    HeaderOption,
    OutputOption,
    ReadOptions,
    SeparatorOption,
    SheetOption,
    report_blank,
)
from likewise.cli.text_options import CleanOption
from likewise.progress import progress

if TYPE_CHECKING:
    from likewise.jobs.score.on_cluster import PreparePairs
    from likewise.scoring.model import Model
    from likewise.tables.source import Batch, Source

# Read while the model loads, which keeps only one core busy. Each is about 8 MB in memory.
_BATCHES_AHEAD = 8


def score(
    pairs: Annotated[
        str, typer.Argument(metavar="PAIRS", help="A table with two texts in each row, or -.")
    ],
    columns: ColumnsOption = None,
    output: OutputOption = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the conflicts and the unmatched words.")
    ] = False,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    cluster: ClusterOption = None,
    sheet: SheetOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Score every pair in a table: one number a line, or with -o the table and a new column."""
    from likewise.native.threads import set_threads, thread_count
    from likewise.tables.choosing import pair_choice, pair_columns
    from likewise.tables.columns import texts
    from likewise.tables.overlap import read_ahead
    from likewise.tables.reading import ending_of, open_table
    from likewise.tables.writing import is_input

    set_threads(threads)
    with open_table(
        pairs, ReadOptions(sheet, encoding, separator, header), columns or ()
    ) as source:
        check_output_for(cluster, output, source)
        sides = pair_columns(source, columns)
        if not columns and (choice := pair_choice(source, sides)):
            say(choice)
        keeps_table = output is not None and (
            ending_of(output) != ".txt" or is_input(output, source)
        )
        if cluster is not None:
            from likewise.jobs.score.on_cluster import score as score_on_cluster

            scorer = open_model(model, recipe, threads, careful)
            prepare = _preparing(clean, scorer, source)
            # Workers clean as one machine would, by what the first batch teaches.
            first = next(source.stream(sides, keeps_table)).table
            prepare(*(texts(source, first, side) for side in sides))
            with open_job(cluster, scorer, source) as job:
                blank = score_on_cluster(job, source, sides, output, keeps_table, explain, prepare)
        else:
            # A thread that waits on a pipe could not be stopped.
            is_file = source.path is not None and source.path.is_file()
            ahead = _BATCHES_AHEAD if is_file and thread_count() > 1 else 0
            with read_ahead(source.stream(sides, keeps_table), ahead) as batches:
                scorer = open_model(model, recipe, threads, careful)
                prepare = _preparing(clean, scorer, source)
                blank = _write_scores(
                    scorer, source, batches, sides, output, keeps_table, explain, prepare
                )
    report_blank(blank)
    report_coverage(scorer)


def _preparing(clean: bool, model: "Model", source: "Source") -> "PreparePairs":
    return partial(
        Preparer(clean, model.scorer.english_only).prepare_pairs, source_name=source.name
    )


def _write_scores(
    model: "Model",
    source: "Source",
    batches: Iterator["Batch"],
    sides: tuple[int, int],
    output: Path | None,
    keeps_table: bool,
    explain: bool,
    prepare: "PreparePairs",
) -> int:
    """Returns the number of pairs with a blank text."""
    from likewise.native.threads import thread_count
    from likewise.tables.columns import add_columns, new_table, texts
    from likewise.tables.overlap import write_behind
    from likewise.tables.score_columns import score_columns
    from likewise.tables.writing import is_standard_output, open_writer

    rows = blank = 0
    is_printed = is_standard_output(output)
    with (
        progress("Scoring") as show,
        open_writer(output, source) as writer,
        write_behind(writer.write, threaded=thread_count() > 1 and not is_printed) as write,
    ):
        for table, lines, fraction in batches:
            lefts, rights = prepare(*(texts(source, table, side, rows) for side in sides))
            new, blank_here = score_columns(model, lefts, rights, explain)
            if keeps_table:
                write(add_columns(table, new), lines)
            else:
                write(new_table(new))
            rows, blank = rows + table.num_rows, blank + blank_here
            if not (is_printed and sys.stdout.isatty()):  # A bar would break into the scores.
                show(fraction or 0, None if fraction is None else 1)
    return blank

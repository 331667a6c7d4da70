"""Scores a table block by block, while the next is read and the last is written."""

import logging
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from likewise.jobs.score.columns import Plan, score_columns
from likewise.native.threads import thread_count
from likewise.progress import progress
from likewise.running.models import report_coverage, warn_of_blank_pairs
from likewise.running.request import Request
from likewise.tables.choosing import pair_choice, pair_columns
from likewise.tables.columns import add_columns, new_table, texts
from likewise.tables.overlap import read_ahead, write_behind
from likewise.tables.shards import ending_of
from likewise.tables.source import Batch, Source
from likewise.tables.writing import check_output, is_input, is_standard_output, open_writer

# Read while the model loads, which keeps only one core busy. Each is about 8 MB in memory.
_BATCHES_AHEAD = 8


def choose_sides(request: Request, source: Source, columns: Sequence[str]) -> tuple[int, int]:
    """The positions of the two text columns: the named ones, or else the obvious ones."""
    sides = pair_columns(source, columns)
    if not columns and (choice := pair_choice(source, sides)):
        logging.getLogger("likewise").info("%s", choice)
    request.will_compare(*([row[side] for row in source.sample] for side in sides))
    return sides


def write_scores(
    request: Request,
    pairs: Any,
    output: Path | None,
    *,
    columns: Sequence[str],
    explain: bool,
    cluster: str | None,
) -> None:
    """Without an `output`, the scores alone are printed."""
    with request.open(pairs, columns, is_written_back=True) as source:
        request.check_output(output)
        if cluster is None:
            check_output(output, source)
        sides = choose_sides(request, source, columns)
        is_bare = output is None or (ending_of(output) == ".txt" and not is_input(output, source))
        plan = Plan(sides, keeps_table=not is_bare, explain=explain)
        if cluster is None:
            # A thread that waits on a pipe could not be stopped.
            is_file = source.path is not None and source.path.is_file()
            ahead = _BATCHES_AHEAD if is_file and thread_count() > 1 else 0
            with read_ahead(source.stream(sides, plan.keeps_table), ahead) as batches:
                blank = _write_batches(request, source, batches, plan, output)
        else:
            from likewise.jobs.score.on_cluster import score

            prepare = partial(request.preparer.prepare_pairs, source_name=source.name)
            blank = score(cluster, request.model, source, plan, prepare, output)
    warn_of_blank_pairs(blank)
    report_coverage(request.model)


def _write_batches(
    request: Request, source: Source, batches: Iterator[Batch], plan: Plan, output: Path | None
) -> int:
    """Returns the number of pairs with a blank text."""
    model, rows, blank = request.model, 0, 0
    is_printed = is_standard_output(output)
    with (
        progress("Scoring") as show,
        open_writer(output, source) as writer,
        write_behind(writer.write, threaded=thread_count() > 1 and not is_printed) as write,
    ):
        for table, lines, fraction in batches:
            lefts, rights = (texts(source, table, side, rows) for side in plan.sides)
            lefts, rights = request.preparer.prepare_pairs(lefts, rights, source.name)
            new, blank_here = score_columns(model, lefts, rights, plan.explain)
            if plan.keeps_table:
                write(add_columns(table, new), lines)
            else:
                write(new_table(new))
            rows, blank = rows + table.num_rows, blank + blank_here
            if not (is_printed and sys.stdout.isatty()):  # A bar would break into the scores.
                show(fraction or 0, None if fraction is None else 1)
    return blank

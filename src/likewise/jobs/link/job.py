"""`likewise.link`."""

import logging
from numbers import Real
from pathlib import Path
from typing import Unpack

import numpy as np

from likewise.errors import InputError
from likewise.jobs.link.fields import Choice, choose_fields
from likewise.jobs.link.finding import compare_tables, find
from likewise.jobs.link.result import Links
from likewise.jobs.link.sides import Sides, find_answered, read_sides
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.decision_files import read_decisions
from likewise.running.options import ColumnChoice, PageOptions, PathLike, TextsOrTable, column_names
from likewise.running.request import Request, as_path
from likewise.tables.writing import check_output
from likewise.text.rows import NONE


@job("table", "other", flags={"columns": "--column"})
def link(
    table: TextsOrTable,
    other: TextsOrTable | None = None,
    *,
    columns: ColumnChoice = None,
    column: ColumnChoice = None,
    other_column: ColumnChoice = None,
    min_confidence: float = 0.5,
    decisions: object = None,
    merged: PathLike | None = None,
    other_sheet: str | int | None = None,
    **options: Unpack[PageOptions],
) -> Links:
    """Find the rows that are the same thing, such as one customer, in one table or between two.

    Args:
        table: A DataFrame, an Arrow table, a list of dicts, a `Path`, or texts such as names.
        other: A second table, in which each row of the first is to find its partner.
        columns: The columns to go by. By default, all that help.
        column: The same, as the other jobs spell it.
        other_column: The second table's columns, one for each of `columns`. By default they are
            paired by name or by content.
        min_confidence: The lowest chance of being right at which two rows are linked.
        decisions: Answers to `questions`: a file, a table, or triples of two rows' texts and yes
            or no. A row's text is its cells in all the given columns, joined by line breaks.
        merged: A file for `merged()`: one row for each thing.
        other_sheet: The second table's sheet, if it is a workbook.
        options: Those that all jobs share, such as `model`, `output` and `report`.

    >>> link(["Tandem Software, Inc.", "Tandem Cycles", "tandem sofware"]).entity.tolist()
    [0, 1, 0]
    """
    if isinstance(min_confidence, bool) or not isinstance(min_confidence, Real):
        raise InputError(f"min_confidence is {min_confidence!r}. Give a number, such as 0.9.")
    if not 0 < min_confidence <= 1:
        raise InputError(
            f"--min-confidence is {min_confidence}. Give a chance above 0 and up to 1."
        )
    request, merged_path = Request(options), as_path(merged)
    wanted, other_wanted = column_names(columns) + column_names(column), column_names(other_column)
    sides = read_sides(request, table, other, wanted, other_wanted, other_sheet)
    decided = read_decisions(request, decisions)
    if merged_path is not None:
        _check_merged(request, sides, merged_path)
    if request.clean:  # A record's cells are no messages, so they are cleaned only on request.
        sides = Sides(sides.tables, cleaned=[request.prepare(given) for given in sides.tables])
    with busy("Reading the columns"):
        choice = choose_fields(sides.cells, in_order=bool(wanted and other_wanted))
        _tell(choice, sides)
        answered = find_answered(sides, decided)
    compared = compare_tables(choice.fields, sides.first_rows, answered, request.model)
    with busy("Weighing the evidence"):
        findings = find(compared, sides.first_rows, answered)
        outcome = findings.at(min_confidence)
    partners = np.where(outcome.partners == NONE, NONE, outcome.partners - findings.first_rows)
    links = Links(
        entity=outcome.things if other is None else None,
        partner=None if other is None else partners,
        confidence=outcome.confidence,
        min_confidence=min_confidence,
        sides=sides,
        findings=findings,
        outcome=outcome,
        decisions=decided,
        request=request,
        given=sides.tables[0],
    )
    if merged_path is not None:
        links.write_merged(merged_path)
    return links.delivered()


def _check_merged(request: Request, sides: Sides, path: Path) -> None:
    """The merged table has lost rows, so it may replace no input, not even the first table."""
    source = sides.tables[0].source
    taken = [shard.path for shard in source.shards] if source else []
    for other in filter(None, [*taken, request.output, request.report]):
        if other.resolve() == path.resolve() or (
            path.exists() and other.exists() and path.samefile(other)
        ):
            raise InputError(f"the merged table would overwrite {path}. Give --merged a new file.")
    request.check_output(path)
    check_output(path)


def _tell(choice: Choice, sides: Sides) -> None:
    """Say which columns are used, as what, and how two tables' columns were paired."""
    note = logging.getLogger("likewise").info
    if not choice.fields:
        names = [", ".join(places) for places in sides.places]
        raise InputError(
            f"no column of {sides.tables[0].name} ({names[0]}) is like one of "
            f"{sides.tables[-1].name} ({names[-1]}). Pair them with --column and --other-column."
        )
    for paired_by in dict.fromkeys(field.paired_by for field in choice.fields):
        described = ", ".join(
            field.label if field.kind == "text" else f"{field.label} ({field.kind})"
            for field in choice.fields
            if field.paired_by == paired_by
        )
        note(
            "%s: %s.", f"Columns paired by {paired_by}" if paired_by else "Using columns", described
        )
    if choice.left_out:
        note(
            "Not using: %s.", ", ".join(f"{name} ({why})" for name, why in choice.left_out.items())
        )

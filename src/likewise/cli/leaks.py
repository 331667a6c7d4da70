"""likewise leaks"""

from pathlib import Path
from typing import Annotated, Any

import typer

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, switch, takes
from likewise.cli.printing import say

FOUND_SOME = 1
_TRAIN = "The training data, of any size: a file, a folder of shards, a glob in quotes, or -."


@takes(
    shared.columns("column", "A text column of both sides, or a path such as messages.user."),
    shared.columns("train_column", "A column of TRAIN. Default: all."),
    shared.columns("test_column", "A column of TEST. Each of these three can be repeated."),
    shared.min_score("The lowest score of a near leak", default=4.5),
    option(
        "overlap",
        bool,
        "Find long shared passages, and questions with other options.",
        "--overlap/--no-overlap",
        default=True,
    ),
    switch("reworded", "Also find test items in other words. Slower."),
    shared.EXACT,
    option(
        "cleaned",
        str | None,
        "Write TRAIN without the rows that leak: as one file, or as a folder of the same shards.",
        metavar="OUT",
    ),
    option(
        "removed",
        str | None,
        "List the training rows that leak. Default with --cleaned: OUT.removed.csv.",
        metavar="LIST",
    ),
    shared.OUTPUT,
    shared.REPORT,
    option(
        "clean",
        bool | None,
        "Compare texts without markup, quoted replies, greetings, signatures, or a prompt or "
        "footer that many rows share. Default: search everything.",
        "--clean/--no-clean",
        show_default=False,
    ),
    shared.MODEL,
    shared.CAREFUL,
    shared.RECIPE,
    shared.THREADS,
    option(
        "cluster",
        str | None,
        "Run on this Dask scheduler, or on a cluster on this machine: local.",
        metavar="ADDRESS",
    ),
    shared.sheet("test_sheet", "TEST's sheet; --sheet is TRAIN's."),
    *shared.READING,
)
def leaks(
    train: Annotated[Path, shared.table_argument("TRAIN", _TRAIN)],
    tests: Annotated[list[Path], shared.table_argument("TEST...", "One test set or more.")],
    **options: Any,
) -> None:
    """Find test rows that also occur in training data. The exit status is 1 if there are any."""
    found = likewise.leaks(train, tests, **options)
    say(found.summary())
    if len(found.contaminated):
        raise typer.Exit(FOUND_SOME)

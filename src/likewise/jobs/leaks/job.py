"""`likewise.leaks`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

from likewise.cleaning.cleaner import Cleaner
from likewise.errors import InputError, warn
from likewise.jobs.leaks.destinations import check_destinations
from likewise.jobs.leaks.result import Leaks, list_beside
from likewise.jobs.leaks.search import LeakSearch, Settings
from likewise.jobs.leaks.sides import Wanted, check_sides, shards_of_tests
from likewise.jobs.leaks.tested import read_tests
from likewise.jobs.leaks.training import open_training
from likewise.progress import progress
from likewise.running.calls import job
from likewise.running.options import (
    ColumnChoice,
    PageOptions,
    PathLike,
    TextsOrTable,
    column_names,
)
from likewise.running.request import Request, as_path, is_table, sheet_name


@job("train", "test", several="test")
def leaks(
    train: TextsOrTable,
    test: TextsOrTable,
    min_score: float | None = None,
    *,
    column: ColumnChoice = None,
    train_column: ColumnChoice = None,
    test_column: ColumnChoice = None,
    overlap: bool = True,
    reworded: bool = False,
    exact: bool = False,
    cleaned: PathLike | None = None,
    removed: PathLike | None = None,
    cluster: str | None = None,
    test_sheet: str | int | None = None,
    **options: Unpack[PageOptions],
) -> Leaks:
    """Find the test rows that also occur in training data.

    Args:
        train: Texts or chats, also as a stream of any length; or a table: a DataFrame, an Arrow
            table, a list of dicts, or the `Path` of a file, a folder of shards or a glob.
        test: Texts or chats, a table, or a list of `Path`s for several test sets.
        min_score: The lowest score of a `near` leak. Default: 4.5, or a fitted model's own.
        column: A text column of both tables, or several.
        train_column: The same for `train` alone. Default: every column that has text.
        test_column: The same for `test` alone. Default: its obvious one.
        overlap: Find long shared passages, and questions with other options.
        reworded: Also find test items in other words, which is slower.
        exact: Take candidates for `near` from every pair's cosine.
        cleaned: Write `train` here without the rows that leak, as `write_cleaned` does.
        removed: List the training rows that leak in this file.
        cluster: Search on this Dask scheduler, or on a cluster on this machine: "local".
        test_sheet: The sheet of `test`; `sheet` is that of `train`.
        options: Those that all jobs share, such as `model`, `output` and `report`. Texts are
            cleaned only with `clean=True`, since a leak may lie in what cleaning takes away.

    >>> train = ["Quiz night. Which river flows through the city of Prague? Nobody knew.", "Owls."]
    >>> found = leaks(train, ["Which river flows through the city of Prague?", "Copper is soft."])
    >>> found.kind.tolist(), found.contaminated.tolist()
    (['contained', ''], [0])
    """
    request = Request(options)
    in_train, in_test = _wanted(train, test, column, train_column, test_column)
    out = as_path(cleaned)
    listing = as_path(removed) or list_beside(out)
    with ExitStack() as stack:
        is_read_twice = bool(out or request.clean)
        training = open_training(request, train, in_train, stack if is_read_twice else None)
        test_shards = shards_of_tests(test)
        check_sides(training.shards, test_shards)
        paths: dict[str, Path | None] = {"--cleaned": out, "--removed": listing}
        paths |= {"-o": request.output, "--report": request.report}
        check_destinations(training.shards, test_shards, paths)
        if out:
            training.check_rereadable()

        reading = request.reading._replace(sheet=sheet_name(test_sheet))
        given, tests = read_tests(request, test_shards or test, in_test, reading)
        request.will_compare(*(each.turns for each in tests.sets))
        model, cleaner = request.model, None
        if request.clean:
            cleaner = Cleaner(training.sample(), *(each.turns for each in tests.sets))
        settings = Settings(min_score, exact, overlap, reworded, prepare=cleaner)
        search, remote = LeakSearch(model, tests.sets, settings), None
        if cluster is not None:
            from likewise.cluster.connection import connect
            from likewise.cluster.job import Job

            training.check_on_disk()
            remote = Job(stack.enter_context(connect(cluster)), model, progress)
        outcome = search.outcome(model, training.examine(model, search, remote))
        found = Leaks(
            **vars(outcome),
            request=request,
            given=given,
            training=training,
            tests=tests.files,
            test_shards=test_shards,
            cleaned=out,
            listing=listing,
        )
        return found.delivered(remote)


def _wanted(
    train: TextsOrTable,
    test: TextsOrTable,
    column: ColumnChoice,
    train_column: ColumnChoice,
    test_column: ColumnChoice,
) -> tuple[Wanted, Wanted]:
    """Each side's columns. `column` is for whichever side is a table."""
    shared, of_train, of_test = map(column_names, (column, train_column, test_column))
    if shared and of_train and of_test:
        warn("--column is not used, since each side has its own.")
    if shared and not (is_table(train, shared) or is_table(test, shared)):
        raise InputError(
            f'neither side is a table, so there is no column "{shared[0]}". Leave it out or, if '
            "they name files, pass them as pathlib.Path."
        )
    return (
        Wanted(of_train or shared * is_table(train, shared), "--train-column"),
        Wanted(of_test, "--test-column")
        if of_test
        else Wanted(shared * is_table(test, shared), "--column"),
    )

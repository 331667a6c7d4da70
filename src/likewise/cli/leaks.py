"""likewise leaks: the test rows that also occur in training data, and that data without them."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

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
    column_option,
)
from likewise.cli.task_options import ExactOption, ReportOption, min_score_option, with_report
from likewise.cli.text_options import CleanOption
from likewise.collection import thresholds
from likewise.errors import warn
from likewise.progress import progress

FOUND_SOME = 1
_TRAIN = "The training data, of any size: a file, a folder of shards, a glob in quotes, or -."
_CLEANED = "Write TRAIN without the rows that leak: as one file, or as a folder of the same shards."
_REMOVED = "List the training rows that leak. Default with --cleaned: OUT.removed.csv."
_CLUSTER = "Run on this Dask scheduler, or on a cluster on this machine: local."


def leaks(
    train: Annotated[str, typer.Argument(metavar="TRAIN", help=_TRAIN)],
    tests: Annotated[list[str], typer.Argument(metavar="TEST...", help="One test set or more.")],
    columns: Annotated[
        list[str] | None,
        column_option("--column", "A text column of both sides, or a path such as messages.user."),
    ] = None,
    train_columns: Annotated[
        list[str] | None, column_option("--train-column", "A column of TRAIN. Default: all.")
    ] = None,
    test_columns: Annotated[
        list[str] | None, column_option("--test-column", "A column of TEST. Each can be repeated.")
    ] = None,
    min_score: Annotated[
        float | None, min_score_option("The lowest score of a near leak", thresholds.LEAKS)
    ] = None,
    overlap: Annotated[
        bool, typer.Option(help="Find long shared passages, and questions with other options.")
    ] = True,
    reworded: Annotated[
        bool, typer.Option("--reworded", help="Also find test items in other words. Slower.")
    ] = False,
    exact: ExactOption = False,
    cleaned: Annotated[Path | None, typer.Option(metavar="OUT", help=_CLEANED)] = None,
    removed: Annotated[Path | None, typer.Option(metavar="LIST", help=_REMOVED)] = None,
    output: OutputOption = None,
    report: ReportOption = None,
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    threads: ThreadsOption = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help=_CLUSTER)] = None,
    sheet: SheetOption = None,
    test_sheet: Annotated[
        str | None,
        typer.Option("--test-sheet", metavar="SHEET", help="TEST's sheet; --sheet is TRAIN's."),
    ] = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
    header: HeaderOption = None,
) -> None:
    """Find test rows that also occur in training data. The exit status is 1 if there are any."""
    from likewise.cli import leak_inputs
    from likewise.cli.leak_training import Training
    from likewise.jobs.leaks import views as reports
    from likewise.jobs.leaks.search import LeakSearch, Settings
    from likewise.tables.copying import check_copy
    from likewise.tables.shards import find_shards, rereadable
    from likewise.tables.writing import check_output, open_writer, write_table
    from likewise.text.whole_file import check_writable

    if columns and train_columns and test_columns:
        warn("--column is not used, since each side has its own.")
    shards, test_shards = find_shards(train), list(map(find_shards, dict.fromkeys(tests)))
    leak_inputs.check_sides(shards, test_shards)
    if cleaned and not removed:
        removed = Path(f"{cleaned}.removed.csv")
    paths = {"--cleaned": cleaned, "--removed": removed, "-o": output, "--report": report}
    leak_inputs.check_outputs(shards, test_shards, paths)
    if cleaned:
        check_copy(shards, cleaned)
    if report:
        check_writable(report)
    check_output(removed)

    scorer = open_model(model, recipe, threads, careful)
    settings = Settings(min_score, exact, overlap, reworded)
    options = ReadOptions(test_sheet, encoding, separator, header)
    files = leak_inputs.read_tests(test_shards, options, *_own(test_columns, "test", columns))
    lone = files[0].source if len(files) == 1 else None
    check_output(output, lone)
    sets = [file.test_set() for file in files]
    tested = reports.Files([test.name for test in test_shards], [s.row_count for s in sets])
    with ExitStack() as stack:
        if (cleaned or clean) and (path := stack.enter_context(rereadable(train))) != train:
            shards = find_shards(path)
            shards = shards._replace(name=train, shards=[shards.shards[0]._replace(name=train)])
        options = ReadOptions(sheet, encoding, separator, header)
        training = Training(shards, options, *_own(train_columns, "train", columns))
        if clean:
            from likewise.cleaning.cleaner import Cleaner

            cleaner = Cleaner(training.sample(), *(each.turns for each in sets))
            settings = settings._replace(prepare=cleaner)
        search, job = LeakSearch(scorer, sets, settings), None
        if cluster is not None:
            from likewise.cluster.connection import connect
            from likewise.cluster.job import Job

            job = Job(stack.enter_context(connect(cluster)), scorer, progress)
        found = training.search(scorer, search, job)

        report_coverage(scorer)
        # The page and the list appear only if the cleaned set does.
        shown = ", ".join(tested.names), scorer, found, tested, training.files
        stack.enter_context(with_report(report, lambda run: reports.leaks_page(run, *shown)))
        if removed:
            writer = stack.enter_context(open_writer(removed))
            for part in reports.removed_tables(found, training.files, tested):
                writer.write(part)
        if cleaned:
            training.write_cleaned(found, cleaned, job)
        table = files[0].table if lone else tested.table([file.texts() for file in files])
        write_table(reports.leaks_table(scorer, table, found), output, lone)
    say(reports.sides_summary(shards.name, training.files, training.census.columns, tested))
    say(reports.leaks_summary(found, tested))
    if cleaned:
        say(reports.cleaned_summary(found, training.files, cleaned, removed))
    if len(found.contaminated):
        raise typer.Exit(FOUND_SOME)


def _own(own: list[str] | None, side: str, shared: list[str] | None) -> tuple[list[str], str]:
    """One side's columns, and the option to name in a message."""
    if own or side == "train":
        return own or shared or [], f"--{side}-column"
    return shared or [], "--column"

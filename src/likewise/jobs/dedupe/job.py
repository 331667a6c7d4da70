"""`likewise.dedupe`."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Unpack, cast

from likewise.collection import copies, thresholds
from likewise.collection.chance import check_fitted_threshold
from likewise.collection.fields import as_columns, as_keys
from likewise.errors import InputError
from likewise.jobs.dedupe.finding import find_duplicates
from likewise.jobs.dedupe.page import dedupe_page
from likewise.jobs.dedupe.result import Duplicates
from likewise.jobs.index.as_input import open_index, prepared_for
from likewise.jobs.index.index import Index
from likewise.pages.run import Run
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.decision_files import read_decisions
from likewise.running.given import Given, Keys, Unread, choose_columns
from likewise.running.groups import named_keys
from likewise.running.models import report_coverage
from likewise.running.options import (
    ColumnChoice,
    PageOptions,
    PathLike,
    TextsOrTable,
    column_names,
)
from likewise.running.request import Request, is_table
from likewise.tables import columns
from likewise.text.columns import Column


@job("texts")
def dedupe(
    texts: TextsOrTable,
    *more_texts: Iterable[Any],
    column: ColumnChoice = None,
    group_by: Any = None,
    min_score: float | None = None,
    against: Index | PathLike | None = None,
    decisions: Any = None,
    exact: bool = False,
    drop: bool = False,
    cluster: str | None = None,
    **options: Unpack[PageOptions],
) -> Duplicates:
    """Find the rows that say the same as another, so that one of them can go.

    Args:
        texts: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        more_texts: Further columns of texts for the same rows. All columns must agree.
        column: A table's text column, or several. By default, the obvious one.
        group_by: Compare only rows that are equal in these columns, or have equal keys here.
        min_score: The lowest score of a duplicate. By default 4.5, or a fitted model's own.
        against: An index, or its path. A row that it has is not kept.
        decisions: A review's file, or triples of two texts and yes or no.
        exact: Take candidates from every pair's cosine, however many there are.
        drop: Leave the duplicates out of the result's table, and add no columns.
        cluster: Run on this Dask scheduler, or on "local". The table must be Parquet files.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> dedupe(["I can't log in", "I cannot log in!", "I can log in"]).duplicate_of.tolist()
    [-1, 0, -1]
    """
    request = Request(options)
    keys = named_keys(group_by, of_table=is_table(texts, column_names(column)))
    if min_score is not None:
        thresholds.check_min_score(min_score)
    if cluster is not None:
        if against is not None or decisions:
            raise InputError("--against and --decisions run on one machine. Leave --cluster out.")
        if not is_table(texts) or more_texts or (group_by is not None and not keys):
            raise InputError("a cluster reads Parquet files. Give their Path, and name columns.")
        return _on_cluster(
            request, cluster, texts, column, keys, min_score=min_score, exact=exact, drop=drop
        )

    index = None if against is None else open_index(request, against)
    given = request.read(texts, *more_texts, column=column, keys=keys, no_keys=True)
    if index is not None and (len(given.fields) > 1 or group_by is not None):
        raise InputError("an index holds one text for each id. Give it one column, and no groups.")
    given = request.prepare(given) if index is None else prepared_for(index, request, given)
    if keys:
        group_by = copies.group_numbers(given.keys)
    groups = [] if group_by is None else [as_keys(group_by)]
    decided = read_decisions(request, decisions, given)
    with busy("Comparing"):
        found = find_duplicates(
            request.model,
            as_columns(given.fields, *groups),
            groups,
            min_score=_threshold(request, min_score, given.fields[0]),
            exact=exact,
            against=index,
            decided=decided,
        )
    result = Duplicates(**vars(found), request=request, given=given, drop=drop, decisions=decided)
    return result.delivered()


def _threshold(request: Request, min_score: float | None, texts: Column) -> float:
    if min_score is None:
        check_fitted_threshold(request.model, texts)
    return thresholds.choose_min_score(min_score, request.model, thresholds.DEDUPE)


def _on_cluster(
    request: Request,
    cluster: str,
    table: TextsOrTable,
    column: ColumnChoice,
    keys: Keys,
    *,
    min_score: float | None,
    exact: bool,
    drop: bool,
) -> Duplicates:
    """The workers write the output. The table comes here only if the result is asked for it."""
    from likewise.cluster.output import check_destination
    from likewise.cluster.partitions import partitions_of
    from likewise.cluster.starting import open_job
    from likewise.cluster.texts import RemoteTexts
    from likewise.jobs.dedupe import on_cluster

    wanted, model = column_names(column), request.model
    with request.open(table, [*wanted, *dict(keys)], is_written_back=True) as source:
        check_destination(request.output, source)
        groups = [columns.find_column(source, *key) for key in keys]
        positions = choose_columns(source, wanted, no_keys=True)
        # Workers clean by what the first batch teaches.
        first = next(source.stream(positions, whole_rows=False)).table
        prepare = {
            position: partial(request.preparer.prepare, source_name=source.name, column=number)
            for number, position in enumerate(positions)
        }
        samples = [each(columns.texts(source, first, at)) for at, each in prepare.items()]
        min_score = _threshold(request, min_score, samples[0])
        with open_job(cluster, model, source) as remote:
            texts = RemoteTexts(remote, partitions_of(source, prepare), positions)
            found = on_cluster.dedupe(texts, groups, min_score, exact)

            def page(run: Run) -> str:
                return texts.render(partial(dedupe_page, run, source.name, model, found=found))

            with request.writing_page(request.report, page):
                if request.output is not None:
                    on_cluster.write_marked(texts, found, drop, request.output, source)
    report_coverage(request.model)
    request.output = request.output if request.output and request.output.is_file() else None
    given = cast(Given, Unread(lambda: request.prepare(request.read(table, column=column))))
    return Duplicates(**vars(found), request=request, given=given, drop=drop, decisions=[])

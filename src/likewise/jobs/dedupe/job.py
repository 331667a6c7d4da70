"""`likewise.dedupe`."""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cache, partial
from typing import Any, Unpack, cast

import pyarrow as pa

from likewise.collection import copies, thresholds
from likewise.collection.chance import check_fitted_threshold
from likewise.collection.decisions import Decision
from likewise.collection.fields import as_columns, as_keys
from likewise.errors import InputError
from likewise.jobs.dedupe.against import Against
from likewise.jobs.dedupe.finding import Finder
from likewise.jobs.dedupe.keeping import Keep, check_keep
from likewise.jobs.dedupe.marked import Marked
from likewise.jobs.dedupe.page import dedupe_page
from likewise.jobs.dedupe.result import Duplicates
from likewise.jobs.dedupe.versions import Versions, lengths_of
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
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.tables import columns
from likewise.text.columns import Column


@job("texts")
def dedupe(
    texts: TextsOrTable,
    *more_texts: Iterable[Any],
    column: ColumnChoice = None,
    group_by: Any = None,
    min_score: float | None = None,
    loose: bool = False,
    keep: Keep | None = None,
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
            Up to that default, rows that differ only harmlessly may merge at a lower score.
            With `loose`, the lowest mean score within a group, by default 3.5, or 3.7 with a
            transformer.
        loose: Also merge rewordings and edited copies, to thin a training set or count requests.
        keep: Which row of a group stays: "first", "last", "longest" or "commonest". By default
            the first, but of two documents the one that holds all of the other.
        against: An index, or its path. A row that it has is not kept.
        decisions: A review's file, or triples of two texts and yes or no.
        exact: Take candidates from every pair's cosine, however many there are.
        drop: Leave the duplicates out of the result's table, and add no columns but, with
            `loose`, `group_size`.
        cluster: Run on this Dask scheduler, or on "local". The table must be Parquet files.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> found = dedupe(["My card is lost", "My crad is lost", "My car is lost"])
    >>> found.duplicate_of.tolist()
    [-1, 0, -1]
    >>> found.reason[1]
    'typo'
    """
    request = Request(options)
    keys = named_keys(group_by, of_table=is_table(texts, column_names(column)))
    check_keep(keep)
    if min_score is not None:
        thresholds.check_min_score(min_score)
    if cluster is not None:
        if against is not None or decisions:
            raise InputError("--against and --decisions run on one machine. Leave --cluster out.")
        if loose:
            raise InputError(
                "--loose scores each row against its whole group, so it needs all rows on one "
                "machine. Leave --cluster out, or first run without --loose and with --drop."
            )
        if not is_table(texts) or more_texts or (group_by is not None and not keys):
            raise InputError("a cluster reads Parquet files. Give their Path, and name columns.")
        return _on_cluster(
            request,
            cluster,
            texts,
            column,
            keys,
            min_score=min_score,
            keep=keep,
            exact=exact,
            drop=drop,
        )

    index = None if against is None else open_index(request, against)
    given = request.read(texts, *more_texts, column=column, keys=keys, no_keys=True)
    if index is not None and (len(given.fields) > 1 or group_by is not None):
        raise InputError("an index holds one text for each id. Give it one column, and no groups.")
    if keys:
        group_by = copies.group_numbers(given.keys)
    groups = [] if group_by is None else [as_keys(group_by)]
    as_columns(given.originals, *groups)  # Refuses keys of another length.
    versions = _versions(request, given, index)
    decided = _read_decisions(request, decisions, given, versions)
    if decided and index is not None:
        raise InputError(
            "decisions cannot be applied against an index. Apply them in a run before."
        )
    min_score = _threshold(request, min_score, versions.fields[0], loose)
    with busy("Comparing"):
        finder = Finder(
            request.model,
            versions,
            groups,
            lengths=lengths_of(given.originals),
            loose=loose,
            keep=keep,
            exact=exact,
            against=None if index is None else partial(Against, index, request.clean),
            decisions=decided,
        )
        found = finder.at(min_score, warns=True)
    return _result(
        found, request, given, drop=drop, decisions=decided, width=len(given.fields)
    ).delivered()


def _versions(request: Request, given: Given, index: Index | None) -> Versions:
    if index is None:
        return Versions.prepared(request.preparer, given.name, given.originals)
    whole = index.prepare_with_shared(given.originals[0], request.clean)
    fields = prepared_for(index, request, given).fields
    return Versions.of(fields, [whole])._replace(as_given=fields[0].equals(given.originals[0]))


def _read_decisions(
    request: Request, decisions: Any, given: Given, versions: Versions
) -> list[Decision]:
    """A decision may name a row by any of its texts. From here on, the fullest stands for it."""
    if decisions is None:
        return []
    forms = versions.complete, given.originals, versions.fields
    named = [pa.concat_arrays(column) for column in zip(*forms, strict=True)]
    fullest = [pa.concat_arrays([column] * len(forms)) for column in versions.complete]
    return read_decisions(request, decisions, replace(given, originals=named, fields=fullest))


def _result(found: Marked, request: Request, given: Given, **settings: Any) -> Duplicates:
    own = {field.name: getattr(found, field.name) for field in fields(found)}
    return Duplicates(**own, request=request, given=given, **settings)


def _threshold(
    request: Request, min_score: float | None, texts: Column, loose: bool = False
) -> float:
    if min_score is None and loose:
        is_aligner = isinstance(request.model.scorer, AligningScorer)
        return thresholds.LOOSE if is_aligner else thresholds.LOOSE_OTHER_MODELS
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
    keep: Keep | None,
    exact: bool,
    drop: bool,
) -> Duplicates:
    """The workers write the output. The table comes here only if the result is asked for it."""
    from likewise.cluster.output import check_destination
    from likewise.cluster.partitions import partitions_of
    from likewise.cluster.starting import open_job
    from likewise.cluster.texts import RemoteTexts
    from likewise.jobs.dedupe import on_cluster

    wanted = column_names(column)
    with request.open(table, [*wanted, *dict(keys)], is_written_back=True) as source:
        check_destination(request.output, source)
        groups = [columns.find_column(source, *key) for key in keys]
        positions = choose_columns(source, wanted, no_keys=True, taken=groups)
        # Workers clean by what the first batch teaches.
        first = next(source.stream(positions, whole_rows=False)).table
        cells = [columns.texts(source, first, position) for position in positions]
        request.will_compare(*cells)
        model, prepare = request.model, partial(Versions.prepared, request.preparer, source.name)
        sample = prepare(cells)
        min_score = _threshold(request, min_score, sample.fields[0])
        with open_job(cluster, model, source) as remote:
            texts = RemoteTexts(remote, partitions_of(source), positions)
            spread = on_cluster.Spread(model, texts, prepare)
            found = spread.find(groups, min_score, keep, exact)
            found = replace(found, rules=found.rules._replace(as_given=sample.as_given))

            def page(run: Run) -> str:
                return texts.render(partial(dedupe_page, run, source.name, model, found=found))

            with request.writing_page(request.report, page):
                if request.output is not None:
                    spread.write(found, drop, request.output, source)
    report_coverage(model)
    request.output = request.output if request.output and request.output.is_file() else None
    given = cast(Given, Unread(lambda: request.read(table, column=column)))
    versions = cache(lambda: prepare(given.originals))
    found = replace(found, texts_of=lambda rows: versions().take(rows))
    return _result(found, request, given, drop=drop, decisions=[], width=len(positions))

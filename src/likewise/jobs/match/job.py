"""`likewise.match`."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
import pyarrow as pa

from likewise.collection import copies, thresholds
from likewise.collection.labels import as_labels
from likewise.collection.ranking import check_top_k
from likewise.errors import InputError
from likewise.jobs.index.as_input import (
    index_rows,
    is_index,
    open_index,
    prepared_for,
    refuse_columns,
)
from likewise.jobs.index.index import Index
from likewise.jobs.match.finding import Sides, find_matches
from likewise.jobs.match.result import Matches
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.decision_files import read_decisions
from likewise.running.given import Given
from likewise.running.groups import named_keys
from likewise.running.options import ColumnChoice, PageOptions, TextsOrTable, column_names
from likewise.running.request import Request, is_table
from likewise.text.columns import Column


@job("queries", "candidates")
def match(
    queries: TextsOrTable,
    candidates: TextsOrTable | Index,
    top_k: int = 1,
    min_score: float | None = None,
    *,
    column: ColumnChoice = None,
    candidate_column: ColumnChoice = None,
    also: Sequence[Sides] = (),
    group_by: Any = None,
    candidate_group_by: ColumnChoice = None,
    answer_column: str | int | None = None,
    answers: Iterable[Any] | None = None,
    one_to_one: bool = False,
    sure: bool = False,
    decisions: Any = None,
    exact: bool = False,
    candidate_sheet: str | int | None = None,
    **options: Unpack[PageOptions],
) -> Matches:
    """Find the best candidates for each query, or say that there is none.

    Args:
        queries: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        candidates: The same, or an index.
        top_k: The most matches for each query.
        min_score: The lowest score of a match. By default 2.5; 1 with `one_to_one`; or a fitted
            model's own.
        column: The queries' text column, or several, which must all agree.
        candidate_column: The candidates'. By default, those with the same names.
        also: For bare texts: further pairs of columns, the queries' first.
        group_by: Match only rows that are equal in these columns. For bare texts: a pair of
            columns of keys.
        candidate_group_by: The same columns, if the candidates name them otherwise.
        answer_column: Candidates that are equal in this column are phrasings of one entry.
        answers: For bare texts: each candidate's answer.
        one_to_one: Join two lists, and use no candidate twice.
        sure: Leave close calls unmatched.
        decisions: A review's file, or triples of two texts and yes or no.
        exact: Take candidates from every pair's cosine, however many there are.
        candidate_sheet: The candidates' sheet, in a workbook.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> faq = ["How do I reset my password?", "How long does delivery take?"]
    >>> match(["I need to reset my password", "volcano"], faq).indices.tolist()
    [[0], [-1]]
    """
    request, top_k = Request(options), check_top_k(top_k)
    if one_to_one and (top_k > 1 or answers is not None or answer_column is not None):
        raise InputError("one to one, a query has a single match. Leave out the top k and answers.")
    if min_score is not None:
        thresholds.check_min_score(min_score)
    keys = named_keys(group_by, of_table=is_table(queries, column_names(column)))
    for pair in (*also, *([] if keys or group_by is None else [group_by])):
        if not isinstance(pair, tuple | list) or len(pair) != 2 or isinstance(pair[0], str):
            raise InputError("give a pair of columns: that of the queries, and of the candidates.")
    their_groups = column_names(candidate_group_by) or [name for name, _ in keys]
    their_keys = [(name, "--candidate-group-by") for name in their_groups]
    their_keys += [(name, "--answer-column") for name in column_names(answer_column)]

    index = open_index(request, candidates) if is_index(candidates) else None  # type: ignore[arg-type]
    asked = request.read(queries, *(own for own, _ in also), column=column, keys=keys)
    if index is None:
        offered = request.read_other(
            candidates,  # type: ignore[arg-type]
            *(theirs for _, theirs in also),
            name="the candidates",
            option="--candidate-column",
            column=candidate_column,
            keys=their_keys,
            sheet=candidate_sheet,
            like=asked,
        )
        _check_facing(asked, offered)
        asked, offered = request.prepare_sides(asked, offered)
    else:
        refuse_columns(candidate_column or also)
        offered, asked = index_rows(index, keys=their_keys), prepared_for(index, request, asked)

    if keys or their_groups:
        group_by = _groups(asked.keys, offered.keys[: len(their_groups)])
    if offered.source is not None or index is not None:
        top_k = min(top_k, max(len(offered.table), 1))
    default = thresholds.JOIN if one_to_one else thresholds.MATCH
    min_score = thresholds.choose_min_score(min_score, request.model, default)
    decided = read_decisions(request, decisions, asked, offered)
    if answer_column is not None or answers is not None:
        answers = as_labels(answers if answer_column is None else offered.keys[-1], "answer")
    with busy("Matching"):
        found = find_matches(
            request.model,
            [asked.fields, offered.fields],
            top_k=top_k,
            min_score=min_score,
            exact=exact,
            one_to_one=one_to_one,
            group_by=group_by,
            answers=answers,
            sure=sure,
            decisions=decided,
        )
    return Matches(
        **vars(found),
        request=request,
        given=asked,
        offered=offered,
        answers=answers,
        min_score=min_score,
        decisions=decided,
    ).delivered()


def _check_facing(asked: Given, offered: Given) -> None:
    if len(asked.fields) != len(offered.fields):
        raise InputError(
            f"the queries have {len(asked.fields)} text columns, and the candidates "
            f"{len(offered.fields)}. Give one --candidate-column for each --column."
        )


def _groups(ours: list[Column], theirs: list[Column]) -> Sides:
    """One number for the rows of both sides that are equal in all their keys."""
    if len(ours) != len(theirs):
        raise InputError(
            "the sides have other groups. Give one --candidate-group-by for each --group-by."
        )
    both = [pa.concat_arrays(pair) for pair in zip(ours, theirs, strict=True)]
    queries, candidates = np.split(copies.group_numbers(both), [len(ours[0])])
    return queries, candidates

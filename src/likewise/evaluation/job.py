"""`likewise.evaluate`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

from likewise.collection import thresholds
from likewise.errors import InputError, warn
from likewise.evaluation import labelled
from likewise.evaluation.agreement import agreement, predictions_signature
from likewise.evaluation.agreement_views import Evaluated
from likewise.evaluation.gold import Scale, as_gold, as_numbers
from likewise.evaluation.labelled import Choices
from likewise.evaluation.lookups import retrieval, shortlists
from likewise.evaluation.result import Evaluation, LookupEvaluation, PairEvaluation
from likewise.running.calls import job
from likewise.running.models import report_coverage, warn_of_blank_pairs
from likewise.running.options import ColumnChoice, PathLike, ReportOptions, TextsOrTable
from likewise.running.request import Request, is_table
from likewise.scoring.model import judge
from likewise.tables.frames import is_path
from likewise.tables.pairs import Pairs, read_predictions


@job("lefts", several="lefts")
def evaluate(
    lefts: TextsOrTable,
    rights: Iterable[Any] | None = None,
    gold: Iterable[Any] | PathLike | None = None,
    *,
    groups: Iterable[Any] | None = None,
    predictions: Iterable[Any] | PathLike | None = None,
    scale: Scale | None = None,
    seed: int = 0,
    columns: ColumnChoice = None,
    gold_column: str | int | None = None,
    column: ColumnChoice = None,
    answer_column: str | int | None = None,
    group_column: str | int | None = None,
    **options: Unpack[ReportOptions],
) -> Evaluation:
    """Measure how well the scores agree with labels that you trust.

    The labels are grades or yes and no for pairs. Or they are each text's right answer or its
    group, and the result then says how well those are found.

    Args:
        lefts: The first text of each pair; or a table, or a list of paths to measure one by one.
        rights: The second text of each pair. Without `gold`, each text's right answer.
        gold: A label for each pair, where None leaves it out. For a table, a file of them.
        groups: In place of `rights`: equal for the texts that belong together.
        predictions: Scores to measure in place of a model's, or a file of them.
        scale: The lowest and the highest possible grade.
        seed: Fixes the resamples behind the intervals.
        columns: A table's two text columns. By default, the obvious ones.
        gold_column: Its column of labels.
        column: With one of the next two: its text column.
        answer_column: Its column of right answers.
        group_column: Its column of groups.
        options: Those that all jobs share, such as `model`, `clean` and `report`.

    >>> evaluate(["I lost my card", "It rains"], ["My card is lost", "Tax is due"], [1, 0]).auc
    1.0
    """
    request = Request(options)
    choices = Choices(columns, gold_column, column, answer_column, group_column)
    if predictions is not None and (request.names_model or request.clean):
        raise InputError("got both a model and predictions. Leave out --model and its options.")
    tables = list(lefts) if isinstance(lefts, list | tuple) and is_path(lefts) else [lefts]
    if labelled.are_lookups(lefts, gold, choices, predictions, scale, request.report):
        read = [labelled.read_lookups(request, table, rights, groups, choices) for table in tables]
        model = request.model
        min_score = thresholds.choose_min_score(None, model, thresholds.MATCH)
        found = [shortlists(model, each.texts, each.answers, each.groups) for each in read]
        results = [retrieval(each, min_score, model.signature) for each in found]
        return LookupEvaluation([each.name for each in read], results, is_path(lefts))

    golds = _one_each(gold, "--gold", tables)
    files = []
    for table, labels, scores in zip(
        tables, golds, _one_each(predictions, "--predictions", tables), strict=True
    ):
        pairs = labelled.read_pairs(request, table, rights, labels, choices)
        files.append(_measure(request, pairs, scores, scale, seed))
    model_or_none = request.model if predictions is None else None
    if model_or_none:
        report_coverage(model_or_none)
    result = PairEvaluation(files, is_path(lefts), request, model_or_none)
    if request.report:
        result.report(request.report)
    return result


def _one_each(given: Any, option: str, tables: list[Any]) -> list[Any]:
    """A value for each table, from one value or from a list of files."""
    is_list = isinstance(given, list | tuple) and is_table(tables[0])
    are_files = is_list and all(isinstance(each, str | os.PathLike) for each in given)
    several = [None] * len(tables) if given is None else list(given) if are_files else [given]
    if len(several) != len(tables):
        raise InputError(
            f"the files of pairs number {len(tables)}, but those of {option} {len(several)}. Give "
            f"{option} once for each, in the same order."
        )
    return several


def _measure(
    request: Request, pairs: Pairs, predictions: Any, scale: Scale | None, seed: int
) -> Evaluated:
    gold = as_gold(pairs.gold, scale)
    lefts, rights = pairs.lefts.to_pylist(), pairs.rights.to_pylist()
    if predictions is None:
        lefts, rights = labelled.prepared(request.preparer, pairs)
        verdicts = judge(request.model, lefts, rights)
        scores, signature = verdicts.scores.astype(float), request.model.signature
        warn_of_blank_pairs(int(verdicts.blank[gold.rows].sum()))
    elif isinstance(predictions, str | os.PathLike):
        request.protect(predictions)
        scores = read_predictions(predictions, pairs)
        signature = predictions_signature(Path(predictions).name)
    else:
        scores, signature = as_numbers(predictions, "prediction"), predictions_signature("given")
    result = agreement(lefts, rights, gold, scores, signature, seed)
    least, most = scores[gold.rows].min(), scores[gold.rows].max()
    is_on_scale = least == most or (least >= 0 and 1 < most <= 5)
    if predictions is not None and gold.scale and not is_on_scale:
        warn(
            f"the predictions run from {least:g} to {most:g}. The correlations hold on any "
            "scale, but the mean error and the worst pairs take it to be 0 to 5."
        )
    return Evaluated(pairs.name, result, gold, scores)

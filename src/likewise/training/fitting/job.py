"""`likewise.fit`."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from likewise.collection.pool import check_whole
from likewise.errors import InputError
from likewise.evaluation import labelled
from likewise.evaluation.gold import Scale, as_gold
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.models import warn_of_blank_pairs
from likewise.running.options import ColumnChoice, PathLike, ReadingOptions, TextsOrTable
from likewise.running.request import Request, as_path
from likewise.training.fitting.refitting import Fit, fit_lookups, fit_pairs
from likewise.training.fitting.summary import summary
from likewise.vectors.folder import check_destination


@dataclass(frozen=True, kw_only=True)
class Fitted(Fit):
    """The fitted `model`, and what to expect of it."""

    folder: Path | None  # Where it was saved.

    def summary(self) -> str:
        """The lines that the command prints."""
        return summary(self, self.folder)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary())}</pre>"


@job("lefts")
def fit(
    lefts: TextsOrTable,
    rights: Iterable[Any] | None = None,
    gold: Iterable[Any] | PathLike | None = None,
    *,
    groups: Iterable[Any] | None = None,
    precision: float | None = None,
    scale: Scale | None = None,
    seed: int = 0,
    columns: ColumnChoice = None,
    gold_column: str | int | None = None,
    column: ColumnChoice = None,
    answer_column: str | int | None = None,
    group_column: str | int | None = None,
    output: PathLike | None = None,
    **options: Unpack[ReadingOptions],
) -> Fitted:
    """Adapt a model's scale and threshold to 50 or more of your own labelled pairs.

    With answers or groups in place of gold, each text is paired with its nearest, right and wrong.

    Args:
        lefts: The first text of each pair, or a table.
        rights: The second text of each pair. Without `gold`, each text's right answer.
        gold: A grade, or yes or no, for each pair. For a table, a file of them.
        groups: In place of `rights`: equal for the texts that belong together.
        precision: Choose the threshold for this precision. By default, for the best F1.
        scale: The lowest and the highest possible grade.
        seed: Fixes the folds.
        columns: A table's two text columns. By default, the obvious ones.
        gold_column: Its column of labels.
        column: With one of the next two: its text column.
        answer_column: Its column of right answers.
        group_column: Its column of groups.
        output: A folder to save the model in.
        options: Those that all jobs share, such as `model` and `clean`.

    >>> fit(Path("labelled.csv"), precision=0.95, output="my-model").threshold  # doctest: +SKIP
    4.12
    """
    request, folder, seed = Request(options), as_path(output), check_whole(seed, "seed", 0)
    is_share = isinstance(precision, float | int | np.number) and 0 < precision <= 1
    if precision is not None and not is_share:
        raise InputError(f"the precision is {precision}. Give a share up to 1, such as 0.95.")
    if folder:
        check_destination(folder)
    choices = labelled.Choices(columns, gold_column, column, answer_column, group_column)
    if labelled.are_lookups(lefts, gold, choices, scale):
        read = labelled.read_lookups(request, lefts, rights, groups, choices)
        with busy("Fitting"):
            found = fit_lookups(request.model, read, precision, seed)
    else:
        pairs = labelled.read_pairs(request, lefts, rights, gold, choices)
        firsts, seconds = labelled.prepared(request.preparer, pairs)
        labels = as_gold(pairs.gold, scale)
        with busy("Fitting"):
            found = fit_pairs(request.model, firsts, seconds, labels, precision, seed)
    warn_of_blank_pairs(found.blank)
    if folder:
        found.model.save(folder)
    return Fitted(**vars(found), folder=folder)

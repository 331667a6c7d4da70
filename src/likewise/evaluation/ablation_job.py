"""`likewise.ablate`."""

import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from likewise.cleaning.preparing import Preparer
from likewise.errors import InputError, warn
from likewise.evaluation import ablation, labelled
from likewise.evaluation import ablation_views as views
from likewise.evaluation.gold import Scale, as_gold
from likewise.progress import progress
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, PathLike, ReportOptions
from likewise.running.request import Request, as_path, is_table


@dataclass(frozen=True, eq=False)
class Study:
    """The paper's runs on one table of pairs."""

    name: str
    found: ablation.Ablation = field(repr=False)
    request: Request = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as the command's JSON has them."""
        return self.found.to_dict(self.name)

    def summary(self) -> str:
        """The tables that the command prints."""
        return views.summary(self.name, self.found)

    def report(self, path: PathLike) -> None:
        """Write a page with the tables, their charts, and the pairs that each step moves most."""
        name = Path(self.name).name
        self.request.write_page(as_path(path), lambda run: views.page(run, name, self.found))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary())}</pre>"


@job("pairs")
def ablate(
    pairs: Any,
    *,
    gold: PathLike | None = None,
    columns: ColumnChoice = None,
    gold_column: str | int | None = None,
    scale: Scale | None = None,
    seed: int = 0,
    **options: Unpack[ReportOptions],
) -> Study:
    """Measure the paper's eight runs and sif side by side, and test what each step adds.

    Args:
        pairs: A table of pairs with gold labels.
        gold: A file of the labels, if the table lacks them.
        columns: The two text columns. By default, the obvious ones.
        gold_column: The column of labels.
        scale: The lowest and the highest possible grade.
        seed: Fixes the resamples.
        options: Those that all jobs share. `model` must name word vectors.

    >>> print(ablate(Path("pairs.tsv"), model="vectors").summary())  # doctest: +SKIP
    """
    request = Request(options)
    if not is_table(pairs):
        raise InputError("ablate takes a table: a DataFrame, a list of dicts or a pathlib.Path.")
    if isinstance(model := options.get("model"), str | Path):
        request.protect(model)
    read = labelled.read_pairs(request, pairs, None, gold, labelled.Choices(columns, gold_column))
    lefts, rights = labelled.prepared(Preparer(request.clean, needs_english=False), read)
    labels, vectors = as_gold(read.gold, scale), ablation.word_vectors(request.model)
    with progress("Scoring", total=len(labels.rows)) as show:
        found = ablation.ablate(vectors, lefts, rights, labels, seed, show)
    totals = [run.model.totals for run in found.runs.values()]
    max(totals, key=lambda each: each.tally.unknown_share).warn_of_unknown()
    if blank := [f"{run.blank:,} in {name}" for name, run in found.runs.items() if run.blank]:
        warn(f"pairs with a text that has no known word score 0: {', '.join(blank)}.")
    study = Study(read.name, found, request)
    if request.report:
        study.report(request.report)
    return study

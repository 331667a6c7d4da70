"""Agreement with gold labels, for a terminal and as a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from likewise.evaluation.agreement import Agreement, Miss
from likewise.evaluation.gold import FULL_SCALE, Gold
from likewise.evaluation.statistics import Interval, Numbers
from likewise.pages.run import Run
from likewise.scoring import marking
from likewise.scoring.model import Model

if TYPE_CHECKING:
    from likewise.evaluation.lookups import Retrieval

_TERMINAL_MISSES = 5
_TERMINAL_CHARACTERS = 200
_MOST_POINTS = 5_000


@dataclass(frozen=True, slots=True)
class Evaluated:
    """One file: its figures, and the labels and scores behind them."""

    name: str
    result: Agreement
    gold: Gold
    scores: Numbers


def figures(result: Agreement) -> list[tuple[str, str]]:
    """Each figure's name, and its value in words."""

    def estimate(value: float | None, bounds: Interval | None) -> str:
        if value is None or bounds is None:
            return f"undefined: {result.undefined}"
        return f"{value:.4f}  (95% interval {bounds[0]:.3f} to {bounds[1]:.3f})"

    unscored = f"  ({result.unscored:,} more have no gold label)" if result.unscored else ""
    rows = [("pairs", f"{result.pairs:,}{unscored}")]
    if result.scale is None:
        rows.append(("AUC", estimate(result.auc, result.auc_interval)))
    if cut := result.threshold:
        outcome = f"precision {cut.precision:.3f}, recall {cut.recall:.3f}"
        rows.append(("threshold", f"{cut.score}  (the best F1: {outcome})"))
    rows.append(("Pearson", estimate(result.pearson, result.pearson_interval)))
    rows.append(("Spearman", estimate(result.spearman, result.spearman_interval)))
    if result.scale is not None:
        low, high = result.scale
        mapped = "" if result.scale == FULL_SCALE else f"; gold mapped from {low:g} to {high:g}"
        rows.append(("mean error", f"{result.mean_error:.3f}  (on the 0-5 scale{mapped})"))
    return [*rows, ("signature", result.signature)]


def summary(name: str, result: Agreement) -> str:
    lines = [name, *(f"  {label:10}  {value}" for label, value in figures(result))]
    if result.worst:
        lines += ["", "  Worst pairs", f"  {'row':>7}  gold  score"]
    for miss in result.worst[:_TERMINAL_MISSES]:
        numbers = f"  {miss.position + 1:>7}  {_label(miss):>4}  {miss.score:5.2f}  "
        lines += [numbers + _opening(miss.left), " " * len(numbers) + _opening(miss.right)]
    return "\n".join(marking.printable(line).rstrip() for line in lines)


def means(evaluated: Sequence[Evaluated]) -> dict[str, Any]:
    """Each correlation's mean over the files, weighted by their pairs, as SemEval does."""
    results = [file.result for file in evaluated]
    pairs = sum(result.pairs for result in results)
    undefined = next(
        (f"in {x.name}, {x.result.undefined}" for x in evaluated if x.result.undefined), None
    )
    found = {
        name: None if undefined else sum(getattr(x, name) * x.pairs for x in results) / pairs
        for name in ("pearson", "spearman")
    }
    return {"pairs": pairs, **found, "undefined": undefined}


def _mean_line(files: Sequence[Evaluated]) -> str:
    found = means(files)
    shown = (
        "undefined: {undefined}"
        if found["undefined"]
        else "Pearson {pearson:.4f}, Spearman {spearman:.4f}"
    )
    return f"Mean of the files, weighted by their pairs: {shown.format(**found)}"


def summaries(files: Sequence[Evaluated]) -> str:
    parts = [summary(file.name, file.result) for file in files]
    return "\n\n".join(parts + [_mean_line(files)] * (len(files) > 1))


def retrieval_lines(found: "Retrieval") -> list[str]:
    recall = ", ".join(f"{share:.3f} in the top {k}" for k, share in found.recall.items())
    right = (
        "" if found.precision is None else f", and {found.precision:.3f} of those answers are right"
    )
    return [
        f"  queries     {found.queries:,}, of which {found.answerable:,} have an answer",
        f"  recall      {recall}",
        f"  answered    {found.answered:,} at --min-score {found.min_score:g}{right}",
    ]


def _opening(text: str) -> str:
    rest = len(text) - _TERMINAL_CHARACTERS
    return text if rest < 40 else f"{text[:_TERMINAL_CHARACTERS]}... ({rest:,} more characters)"


def _label(miss: Miss) -> str:
    if isinstance(miss.gold, bool):
        return "yes" if miss.gold else "no"
    return f"{miss.gold:.2f}"


def page(run: Run, files: Sequence[Evaluated], model: Model | None) -> str:
    """`model` gave the scores, and explains the worst. None for another system's predictions."""
    from likewise.pages.rendering import render

    sections = [
        {
            "name": file.name,
            "figures": figures(file.result),
            "plot": _plot(file),
            "worst": [_explained(miss, model) for miss in file.result.worst],
        }
        for file in files
    ]
    mean = _mean_line(files) if len(files) > 1 else ""
    title, command = "Run this again", run.command()
    if model and len(files) == 1 and run.arguments:
        title = "To fit the scores to these labels"
        command = Run(["fit", *run.arguments[1:], "-o", "fitted-model"], []).command("--report")
    return render(
        "agreement.html", run, sections=sections, mean=mean, next_title=title, next_command=command
    )


def _explained(miss: Miss, model: Model | None) -> dict[str, Any]:
    rows: list[marking.Row]
    if model is None:
        rows = [("first", [(miss.left, "plain")]), ("second", [(miss.right, "plain")])]
    else:
        layout = marking.layout(model.explain(miss.left, miss.right))
        rows = [row for row in layout if row[0] not in ("score", "in both")]
    return {"miss": miss, "gold": _label(miss), "rows": rows}


def _plot(file: Evaluated) -> dict[str, Any]:
    """Points and ticks as shares of the plot's width and height."""
    scores, graded = (
        np.asarray(file.scores[file.gold.rows], np.float64),
        file.gold.scale is not None,
    )
    low, high = min(0.0, np.floor(scores.min())), max(5.0, np.ceil(scores.max()))
    random = np.random.default_rng(0)
    if graded:
        across, labels = file.gold.values / 5, [(grade / 5, grade) for grade in range(6)]
    else:  # Spread out, or the points of one label would hide each other.
        across = 0.25 + file.gold.values / 2 + random.uniform(-0.17, 0.17, len(scores))
    up = (scores - low) / (high - low)
    worst = np.searchsorted(file.gold.rows, [miss.position for miss in file.result.worst])
    threshold = file.result.threshold
    return {
        "points": [(across[x], up[x]) for x in random.permutation(len(scores))[:_MOST_POINTS]],
        "count": len(scores),
        "worst": [(across[x], up[x], file.gold.rows[x] + 1) for x in worst],
        "x_ticks": labels if graded else [(0.25, "no"), (0.75, "yes")],
        "y_ticks": [(step / 5, f"{low + (high - low) * step / 5:g}") for step in range(6)],
        "diagonal": (-low / (high - low), (5 - low) / (high - low)) if graded else None,
        "threshold": (threshold.score - low) / (high - low) if threshold else None,
    }

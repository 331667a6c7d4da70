"""What `likewise fit` found, for a terminal."""

import shlex
from pathlib import Path

from likewise.evaluation.agreement_views import retrieval_lines
from likewise.evaluation.gold import Gold
from likewise.training.fitting.refitting import FOLDS, SAME_FROM, Fit

_POOR_PRECISION = 0.75
_LABELS = {
    "pearson": "Pearson",
    "spearman": "Spearman",
    "mean_error": "mean error",
    "auc": "AUC",
    "precision": "precision",
    "recall": "recall",
}


def summary(fit: Fit, folder: Path | None) -> str:
    gold = fit.gold
    unscored = gold.count - fit.pairs
    left_out = f" ({unscored:,} more have no label)" if unscored else ""
    lines = [
        f"{fit.pairs:,} pairs{left_out}, cross-validated in {FOLDS} folds",
        f"{'':12}{'before':>10}{'after':>10}",
    ]
    for name, label in _LABELS.items():
        both = getattr(fit.before, name), getattr(fit.after, name)
        if both != (None, None):
            cells = ("undefined" if value is None else f"{value:.3f}" for value in both)
            lines.append(f"  {label:10}" + "".join(f"{cell:>10}" for cell in cells))
    lines += retrieval_lines(fit.retrieval) if fit.retrieval else []
    lines += ["", _verdict(fit, gold)]
    if fit.model.threshold is not None:
        lines.append(_recommendation(fit, gold))
    if fit.figures.precision is not None and fit.figures.precision < _POOR_PRECISION:
        lines.append("Many pairs would pass it wrongly. For a stricter one, use --precision.")
    if folder:
        lines.append(f"Saved. To use it, give any command: --model {shlex.quote(str(folder))}")
    return "\n".join(lines)


def _verdict(fit: Fit, gold: Gold) -> str:
    if not fit.helps:
        return (
            "Refitting does not help beyond chance on these pairs, so the scores stay as they were."
        )
    if gold.scale is None:
        return "Refitting helps: the new scores part yes from no better."
    return "Refitting helps: the new scores are closer to your grades."


def _recommendation(fit: Fit, gold: Gold) -> str:
    line = f"Recommended threshold: {fit.model.threshold}"
    if fit.figures.precision is not None:
        line += f", with precision {fit.figures.precision:.3f} and recall {fit.figures.recall:.3f}"
    if gold.scale is not None:
        low, high = gold.scale
        line += f", for grades of {low + (high - low) * SAME_FROM / 5:g} or more"
    return f"{line}."

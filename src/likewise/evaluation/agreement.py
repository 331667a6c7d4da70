"""How well scores agree with gold labels."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise._version import __version__
from likewise.errors import InputError
from likewise.evaluation.gold import Gold, Scale
from likewise.evaluation.statistics import (
    RESAMPLES,
    Interval,
    Numbers,
    Threshold,
    auc,
    best_threshold,
    interval,
    pearson,
    spearman,
)

WORST_PAIRS = 10


@dataclass(frozen=True, slots=True)
class Miss:
    """A pair whose score is far from its gold label: a grade from 0 to 5, or True or False."""

    position: int
    left: str
    right: str
    gold: float | bool
    score: float


@dataclass(frozen=True, slots=True)
class Agreement:
    """Figures over the pairs that have a gold label, with 95% bootstrap intervals.

    `mean_error` is for grades, `auc` and `threshold` for yes/no labels; otherwise they are None.
    Where the correlations have no value they are None too, and `undefined` says why.
    """

    pairs: int
    unscored: int
    scale: Scale | None
    pearson: float | None
    pearson_interval: Interval | None
    spearman: float | None
    spearman_interval: Interval | None
    mean_error: float | None
    auc: float | None
    auc_interval: Interval | None
    threshold: Threshold | None
    undefined: str | None
    signature: str
    worst: tuple[Miss, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON. Rows count from 1."""
        plain = asdict(self)
        plain["worst"] = [{"row": miss.pop("position") + 1} | miss for miss in plain["worst"]]
        return plain


def predictions_signature(name: str) -> str:
    return f"predictions:{name}|version:{__version__}"


def agreement(
    lefts: list[str], rights: list[str], gold: Gold, scores: Numbers, signature: str, seed: int = 0
) -> Agreement:
    """The figures for scores that are known already, one for every pair."""
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number, 0 or more.")
    scores = _labelled_scores(scores, gold)
    graded, undefined = gold.scale is not None, _why_undefined(scores, gold.values)
    area = np.nan if graded else auc(scores, gold.values)
    threshold = None if graded or undefined else best_threshold(scores, gold.values)
    worst = (
        Miss(
            position := int(gold.rows[row]),
            lefts[position],
            rights[position],
            float(gold.values[row]) if graded else bool(gold.values[row]),
            float(scores[row]),
        )
        for row in _worst_rows(scores, gold, threshold)
    )
    return Agreement(
        pairs=len(scores),
        unscored=gold.count - len(scores),
        scale=gold.scale,
        pearson=None if undefined else pearson(scores, gold.values),
        pearson_interval=interval(pearson, scores, gold.values, seed=seed),
        spearman=None if undefined else spearman(scores, gold.values),
        spearman_interval=interval(spearman, scores, gold.values, seed=seed),
        mean_error=float(np.abs(scores - gold.values).mean()) if graded else None,
        auc=None if np.isnan(area) else area,
        auc_interval=None if graded else interval(auc, scores, gold.values, seed=seed),
        threshold=threshold,
        undefined=undefined,
        signature=f"{signature}|resamples:{RESAMPLES}|seed:{seed}",
        worst=tuple(worst),
    )


def _labelled_scores(scores: Numbers, gold: Gold) -> NDArray[np.float64]:
    if len(scores) != gold.count:
        raise InputError(
            f"got {len(scores):,} predictions for {gold.count:,} pairs. Give one for every pair, "
            "the unscored ones too."
        )
    labelled = np.asarray(scores, np.float64)[gold.rows]
    if len(missing := gold.rows[np.isnan(labelled)]):
        raise InputError(
            f"pair {missing[0] + 1:,} has a gold label but no prediction. Give it a number."
        )
    return labelled


def _why_undefined(scores: Numbers, gold: Numbers) -> str | None:
    if len(gold) < 2:
        return "only one pair has a gold label"
    if np.ptp(gold) == 0:
        return "the gold labels are constant"
    if np.ptp(scores) == 0:
        return "the predicted scores are constant"
    return None


def _worst_rows(scores: Numbers, gold: Gold, threshold: Threshold | None) -> Numbers:
    """Furthest from their grade, or furthest on the wrong side of the threshold."""
    if gold.scale is not None:
        errors = np.abs(scores - gold.values)
    else:
        errors = (scores - (threshold.score if threshold else 2.5)) * (1 - 2 * gold.values)
    rows = np.argsort(-errors, kind="stable")[:WORST_PAIRS]
    return rows[errors[rows] > 0]

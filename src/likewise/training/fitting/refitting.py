"""Refits the last layer and chooses a threshold, cross-validated. docs/fit.md has the method."""

import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from likewise.collection import thresholds
from likewise.collection.chance import merges_strangers
from likewise.errors import InputError, warn
from likewise.evaluation.gold import Gold, as_gold
from likewise.evaluation.labelled import Lookups
from likewise.evaluation.lookups import Retrieval, retrieval, shortlists
from likewise.evaluation.statistics import Numbers, auc, best_threshold, interval, pearson, spearman
from likewise.scoring.model import Model, judge
from likewise.scoring.scorer import Scorer
from likewise.text.columns import as_column
from likewise.training.fitting.shrinkage import (
    Examples,
    Floats,
    best_strength,
    refit,
    weighted_sums,
)

FEWEST_PAIRS = 50
FOLDS = 5
SAME_FROM = 4.0  # The lowest grade that counts as a yes: "same but for unimportant details".

_MARGIN = 1.0  # How far a yes should score above the middle, and a no below it.
_ANCHOR_RISE = 1.5  # How far a mismatched pair may rise unpunished; room for a 1-5 scale.
_MOST_ANCHORS, _MOST_QUERIES = 2_000, 2_000
_LEAST_GAIN = 0.005  # In AUC or in root mean squared error. Less is not worth another model.


@dataclass(frozen=True, slots=True)
class Figures:
    """Each pair is judged by weights and a threshold that never saw it. None: does not apply."""

    pearson: float | None
    spearman: float | None
    mean_error: float | None
    auc: float | None
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Fit:
    """`model` has the refitted weights if they help, and otherwise those that it had."""

    model: Model
    pairs: int
    blank: int
    helps: bool
    before: Figures
    after: Figures
    gold: Gold = field(repr=False)
    scores: Numbers = field(repr=False)  # Those that `figures` are of.
    retrieval: Retrieval | None = None  # From answers or groups.

    @property
    def figures(self) -> Figures:
        """What to expect of `model`."""
        return self.after if self.helps else self.before

    @property
    def threshold(self) -> float | None:
        return self.model.threshold

    @property
    def precision(self) -> float | None:
        return self.figures.precision

    @property
    def recall(self) -> float | None:
        return self.figures.recall

    def to_dict(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "helps": self.helps,
            "threshold": self.threshold,
            "precision": self.precision,
            "recall": self.recall,
            "before": asdict(self.before),
            "after": asdict(self.after),
        } | ({"retrieval": self.retrieval.to_dict()} if self.retrieval else {})


def fit_lookups(model: Model, read: Lookups, precision: float | None, seed: int) -> Fit:
    """Each text is paired with its nearest, right and wrong."""
    found = shortlists(model, read.texts, read.answers, read.groups)
    drawn = np.sort(np.random.default_rng(seed).permutation(len(found.indices))[:_MOST_QUERIES])
    found = found.take(drawn)
    cells = np.nonzero(found.indices >= 0)
    lefts, rights = found.queries.take(cells[0]), found.candidates.take(found.indices[cells])
    gold = as_gold(found.is_right[cells])
    result = fit_pairs(model, lefts.to_pylist(), rights.to_pylist(), gold, precision, seed)
    found.scores[cells] = result.scores
    min_score = thresholds.choose_min_score(None, result.model, thresholds.MATCH)
    return replace(result, retrieval=retrieval(found, min_score, result.model.signature))


def fit_pairs(
    model: Model,
    lefts: list[str],
    rights: list[str],
    gold: Gold,
    precision: float | None,
    seed: int,
) -> Fit:
    """The threshold has the best F1, or else the best recall at the given `precision`."""
    _check(gold)
    lefts, rights = [lefts[row] for row in gold.rows], [rights[row] for row in gold.rows]
    graded, random = gold.scale is not None, np.random.default_rng(seed)
    scorer, verdicts = model.scorer, judge(model, lefts, rights)
    before = verdicts.scores.astype(np.float64)
    _check_direction(before, gold.values)
    folds = _folds(lefts, rights, gold.values, random)
    train = _trainer(scorer, lefts, rights, gold, folds, random)

    after = np.empty_like(before)
    for fold in range(FOLDS):
        held = np.flatnonzero(folds == fold)
        sides = [lefts[row] for row in held], [rights[row] for row in held]
        after[held] = _scores(scorer, train(folds != fold), *sides)

    related = _are_related(after, gold.values) or _are_related(before, gold.values)
    if not related:
        warn("the scores follow these labels no better than chance would. Check the labels.")
    helps = related and _gains(before, after, gold)
    yes = (gold.values >= SAME_FROM - 1e-9).astype(np.float64) if graded else gold.values
    scale = train(folds >= 0) if helps else scorer.scale()
    threshold = _threshold(after if helps else before, yes, precision)
    # A signature names all that a score depends on.
    name = f"{model.name}+fit-{zlib.crc32(scale.tobytes()):08x}" if helps else model.name
    old, new = (_figures(scores, gold, yes, folds, precision) for scores in (before, after))
    fitted = Model(scorer.rescaled(scale, threshold, name))
    if threshold is not None and not _is_safe(fitted, lefts + rights, threshold, related):
        threshold, fitted = None, Model(scorer.rescaled(scale, None, name))
    blank = int(verdicts.blank.sum())
    result = Fit(fitted, len(lefts), blank, helps, old, new, gold, after if helps else before)
    noted = scorer.rescaled(scale, threshold, name, {"fit": result.to_dict()})
    return replace(result, model=Model(noted))


def _is_safe(model: Model, texts: list[str], threshold: float, related: bool) -> bool:
    if related and not merges_strangers(model, as_column(texts), threshold):
        return True
    cause = "would merge texts that have nothing to do with each other"
    warn(
        f"no threshold is saved: the best one, {threshold:g}, {cause if related else 'is chance'}. "
        "Add pairs that are plainly alike and plainly unlike, or ask for a higher --precision."
    )
    return False


def _check(gold: Gold) -> None:
    if len(gold.rows) < FEWEST_PAIRS:
        raise InputError(
            f"only {len(gold.rows)} pairs have a label, and fitting needs {FEWEST_PAIRS} or more. "
            "Label more pairs."
        )
    commonest = np.unique(gold.values, return_counts=True)[1].max()
    if (others := len(gold.rows) - commonest) < FOLDS:
        raise InputError(
            f"{commonest:,} of the {len(gold.rows):,} pairs have the same label, and fitting needs "
            f"{FOLDS} or more with another, not {others}. Add both alike and unlike pairs."
        )


def _are_related(scores: Numbers, labels: Numbers) -> bool:
    bounds = interval(spearman, scores, labels)
    return bounds is not None and bounds[0] > 0


def _check_direction(scores: Numbers, labels: Numbers) -> None:
    # Hard pairs can run mildly against a model; only a reversed scale runs against it this much.
    if (correlation := pearson(scores, labels)) < -0.5:
        raise InputError(
            f"the labels fall as the scores rise (Pearson {correlation:.2f}). Give alike pairs "
            "the higher grade, or yes."
        )


def _folds(
    lefts: list[str], rights: list[str], labels: Numbers, random: np.random.Generator
) -> NDArray[np.intp]:
    """Each fold gets its share of every label. Repeats of a pair stay together."""
    folds = np.empty(len(labels), np.intp)
    dealt: dict[frozenset[str], int] = {}
    for row in np.lexsort((random.random(len(labels)), labels)):
        folds[row] = dealt.setdefault(frozenset((lefts[row], rights[row])), len(dealt) % FOLDS)
    if len(dealt) < FEWEST_PAIRS // 2:
        raise InputError(
            f"the {len(labels):,} pairs are repeats of only {len(dealt)}. Label {FEWEST_PAIRS} or "
            "more different pairs."
        )
    return folds


def _trainer(
    scorer: Scorer,
    lefts: list[str],
    rights: list[str],
    gold: Gold,
    folds: NDArray[np.intp],
    random: np.random.Generator,
) -> Callable[[NDArray[np.bool_]], NDArray[np.float32]]:
    """A function from the chosen pairs to the scale that is fitted on them alone."""
    scale = scorer.scale().astype(np.float64)
    signals = scorer.signals(lefts, rights).astype(np.float64)
    # No weights move the score of a blank or equal pair, or lift a conflict to 4.
    floor, ceiling = (_scores(scorer, _flat(scorer, level), lefts, rights) for level in (0, 5))
    present = np.clip(weighted_sums(signals, scale), floor, ceiling)
    anchors = _anchors(scorer, lefts, rights, random)

    def train(chosen: NDArray[np.bool_]) -> NDArray[np.float32]:
        low = high = gold.values
        if gold.scale is None:
            yes = gold.values == 1
            sides = [present[side].mean() for side in (chosen & yes, chosen & ~yes) if side.any()]
            middle = np.clip(np.mean(sides), _MARGIN, 5 - _MARGIN)
            low, high = np.where(yes, middle + _MARGIN, 0), np.where(yes, 5, middle - _MARGIN)
        # A sum beyond the bounds scores as one on them.
        low = np.where(low <= floor, -np.inf, np.minimum(low, ceiling))
        high = np.where(high >= ceiling, np.inf, np.maximum(high, floor))
        chosen = chosen & (floor < ceiling)
        examples = Examples(signals, low, high).take(chosen)
        # Thousands of tiny products: on a busy machine, BLAS's threads spend minutes waiting.
        with threadpool_limits(1, "blas"):
            strength = best_strength(scale, examples, folds[chosen], anchors)
            return refit(scale, examples.joined(anchors), strength).astype(np.float32)

    return train


def _scores(
    scorer: Scorer, scale: NDArray[np.float32], lefts: list[str], rights: list[str]
) -> NDArray[np.float32]:
    return scorer.rescaled(scale).judge(lefts, rights)[0].scores


def _flat(scorer: Scorer, level: float) -> NDArray[np.float32]:
    scale = np.zeros_like(scorer.scale())
    scale[-1] = level
    return scale


def _anchors(
    scorer: Scorer, lefts: list[str], rights: list[str], random: np.random.Generator
) -> Examples:
    """The user's texts, paired at random, must stay low.

    People label the hard pairs, but most pairs in a collection are unrelated.
    """
    first, second = random.integers(len(lefts), size=(2, min(len(lefts), _MOST_ANCHORS)))
    signals = scorer.signals([lefts[row] for row in first], [rights[row] for row in second])
    sums: Floats = weighted_sums(signals.astype(np.float64), scorer.scale().astype(np.float64))
    high = np.maximum(sums, 0) + _ANCHOR_RISE
    return Examples(signals.astype(np.float64), np.full_like(high, -np.inf), high)


def _gains(before: Numbers, after: Numbers, gold: Gold) -> bool:
    """Whether `after` beats `before` by more than the standard error of the difference."""

    def merit(scores: Numbers, labels: Numbers) -> float:
        if gold.scale is None:
            return auc(scores, labels)
        return -float(np.sqrt(np.mean(np.square(scores - labels))))

    def gain(old: Numbers, new: Numbers, labels: Numbers) -> float:
        return merit(new, labels) - merit(old, labels)

    low, high = interval(gain, before, after, gold.values) or (0, np.inf)
    return bool(gain(before, after, gold.values) > max(_LEAST_GAIN, (high - low) / (2 * 1.96)))


def _threshold(scores: Numbers, yes: Numbers, precision: float | None) -> float | None:
    if np.ptp(yes) == 0:
        warn(
            f"{'every' if yes[0] else 'no'} pair has a grade of {SAME_FROM:g} or more out of 5, so "
            "there is no threshold to recommend. Add both alike and unlike pairs."
        )
        return None
    threshold = best_threshold(scores, yes, precision)
    if threshold is None:
        raise InputError(
            f"no threshold has a precision of {precision:g} on these pairs. Ask for a lower one."
        )
    return threshold.score


def _figures(
    scores: Numbers, gold: Gold, yes: Numbers, folds: NDArray[np.intp], precision: float | None
) -> Figures:
    chosen = np.zeros(len(scores), np.bool_)
    for fold in range(FOLDS):
        held = folds == fold
        if threshold := best_threshold(scores[~held], yes[~held], precision):
            chosen[held] = scores[held] >= threshold.score
    graded, split, right = gold.scale is not None, np.ptp(yes) > 0, yes[chosen].sum()
    values = (
        pearson(scores, gold.values) if graded else np.nan,
        spearman(scores, gold.values) if graded else np.nan,
        np.abs(scores - gold.values).mean() if graded else np.nan,
        auc(scores, yes),
        right / chosen.sum() if split and chosen.any() else np.nan,
        right / yes.sum() if split else np.nan,
    )
    return Figures(*(None if np.isnan(value) else float(value) for value in values))

"""The paper's study: every recipe on the same pairs, and what each step adds."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.evaluation.agreement import Agreement, agreement
from likewise.evaluation.gold import Gold
from likewise.evaluation.paired import Difference, difference, resampled_pearsons
from likewise.scoring.model import Model, judge
from likewise.scoring.word_vectors import WordVectorScorer
from likewise.text.recipes import PAPER_RECIPES, RECIPES, SIF
from likewise.text.tagging import tag, tagger

# Each step's name, and the field of a recipe that turns it on.
STEPS = {"content words": "content_words", "lemmas": "lemmas", "drop stop words": "no_stop_words"}
_BLOCK_PAIRS = 128
_EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class Run:
    model: Model
    result: Agreement
    scores: NDArray[np.float32]  # Of the pairs that have a gold label.
    blank: int

    @property
    def unknown_share(self) -> float:
        return self.model.totals.tally.unknown_share


@dataclass(frozen=True, slots=True)
class Comparison:
    """The Pearson of the run `after`, less that of the run `before`."""

    before: str
    after: str
    difference: Difference | None

    def to_dict(self) -> dict[str, Any]:
        return {"before": self.before, "after": self.after} | _plain(self.difference)


@dataclass(frozen=True, slots=True)
class Effect:
    """What one step adds to the four runs that lack it. The first of them is plain run3."""

    step: str
    mean: Difference | None
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True, slots=True)
class Ablation:
    lefts: list[str]  # Of the pairs that have a gold label.
    rights: list[str]
    gold: Gold
    runs: dict[str, Run]
    effects: tuple[Effect, ...]
    # From the best of the paper's eight runs to each of the others, and to sif.
    from_best: tuple[Comparison, ...]

    def to_dict(self, file: str) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        effects = {
            effect.step: _plain(effect.mean) | {"runs": [x.to_dict() for x in effect.comparisons]}
            for effect in self.effects
        }
        return {
            "runs": {
                name: {"file": file} | run.result.to_dict() for name, run in self.runs.items()
            },
            "effects": effects,
            "from_best": [comparison.to_dict() for comparison in self.from_best],
            "unknown_share": {name: run.unknown_share for name, run in self.runs.items()},
            "blank_pairs": {name: run.blank for name, run in self.runs.items()},
        }

    def most_changed(self, comparison: Comparison) -> tuple[list[int], list[int]]:
        """The labelled pairs that a step helps most, and those that it hurts most.

        Pearson's r is 1 - mean((score - gold) ** 2) / 2 when both are standardised, so each pair
        has its own share of a change in r.
        """
        if comparison.difference is None:
            return [], []
        before, after = (self.runs[name].scores for name in (comparison.before, comparison.after))
        gold = _standardised(self.gold.values)
        gains = (_standardised(before) - gold) ** 2 - (_standardised(after) - gold) ** 2
        gains[before == after] = 0  # These moved only against the other pairs.
        order = np.argsort(-gains, kind="stable")
        helped, hurt = order[:_EXAMPLES], order[::-1][:_EXAMPLES]
        return helped[gains[helped] > 0].tolist(), hurt[gains[hurt] < 0].tolist()


def word_vectors(model: Model) -> WordVectorScorer:
    """Refuses, before any work, what cannot run the study."""
    if not isinstance(model.scorer, WordVectorScorer):
        raise InputError(
            f"the paper's runs need word vectors, which {model.name} is not. Give --model a "
            "folder from likewise train, or a word2vec, GloVe or fastText .vec file."
        )
    tagger()
    return model.scorer


def ablate(
    vectors: WordVectorScorer,
    lefts: list[str],
    rights: list[str],
    gold: Gold,
    seed: int = 0,
    advance: Callable[[int], None] = lambda pairs: None,
) -> Ablation:
    tag_once = cache(tag)
    models = [Model(vectors.following(recipe, tag_once)) for recipe in RECIPES.values()]
    labelled = [lefts[row] for row in gold.rows], [rights[row] for row in gold.rows]
    scores, blank = _scores(models, *labelled, advance)
    runs = {}
    for name, one, row, blanks in zip(RECIPES, models, scores, blank, strict=True):
        for_all = np.full(gold.count, np.nan)
        for_all[gold.rows] = row
        result = agreement(lefts, rights, gold, for_all, one.signature, seed)
        runs[name] = Run(one, result, row, int(blanks.sum()))
    resampled = dict(zip(runs, resampled_pearsons(scores, gold.values, seed), strict=True))

    def change(pairs: Sequence[tuple[str, str]]) -> Difference | None:
        return difference(np.mean([resampled[b] - resampled[a] for a, b in pairs], axis=0))

    def compared(pairs: Sequence[tuple[str, str]]) -> tuple[Comparison, ...]:
        return tuple(Comparison(*pair, change([pair])) for pair in pairs)

    contrasts = {step: _contrasts(field) for step, field in STEPS.items()}
    effects = (Effect(step, change(pairs), compared(pairs)) for step, pairs in contrasts.items())
    ranked = sorted(runs, key=lambda name: -np.nan_to_num(resampled[name][0], nan=-2))
    best = next(name for name in ranked if name != SIF.name)
    from_best = compared([(best, name) for name in ranked if name != best])
    return Ablation(*labelled, gold, runs, tuple(effects), from_best)


def _scores(
    models: list[Model],
    lefts: list[str],
    rights: list[str],
    advance: Callable[[int], None],
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    scores = np.empty((len(models), len(lefts)), np.float32)
    blank = np.empty(scores.shape, np.bool_)
    for start in range(0, len(lefts), _BLOCK_PAIRS):
        block = slice(start, min(start + _BLOCK_PAIRS, len(lefts)))
        for run, model in enumerate(models):
            verdicts = judge(model, lefts[block], rights[block])
            scores[run, block], blank[run, block] = verdicts.scores, verdicts.blank
        advance(block.stop)
    return scores, blank


def _contrasts(field: str) -> list[tuple[str, str]]:
    """The pairs of runs that differ in one step only, those with the fewest other steps first."""

    def steps(name: str) -> frozenset[str]:
        return frozenset(step for step in STEPS.values() if getattr(RECIPES[name], step))

    names = {steps(recipe.name): recipe.name for recipe in PAPER_RECIPES}
    without = sorted((taken for taken in names if field not in taken), key=len)
    return [(names[taken], names[taken | {field}]) for taken in without]


def _standardised(values: NDArray[Any]) -> NDArray[np.float64]:
    return (values - values.mean(dtype=np.float64)) / values.std(dtype=np.float64)


def _plain(found: Difference | None) -> dict[str, Any]:
    return asdict(found) if found else {"change": None, "interval": None, "p": None}

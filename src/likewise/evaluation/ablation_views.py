"""The ablation, for a terminal and as a page."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from likewise.evaluation.ablation import Ablation, Comparison, Effect, Run
from likewise.evaluation.paired import PAIRED_RESAMPLES, SIGNIFICANT, Difference
from likewise.pages.run import Run as Invocation
from likewise.scoring.marking import printable
from likewise.text.recipes import PAPER_RECIPES, SIF

Cells = list[list[str]]

_MOST_POINTS = 1_500
_SIF = (
    "sif is not one of the paper's runs. It keeps every word, weighs each by its smooth inverse "
    "frequency (Arora et al. 2017), so that common ones count little, and centres the vectors."
)
_TEST = (
    f"Paired bootstrap of {PAIRED_RESAMPLES:,} resamples; * marks p < {SIGNIFICANT}, two-sided and "
    "not corrected for the number of tests."
)


def summary(name: str, study: Ablation) -> str:
    effects = [["", "change", "95% interval", "p"]]
    for effect in study.effects:
        effects.append([f"{effect.step}, mean", *_cells(effect.mean)])
        effects += [[f"  {_arrow(x)}", *_cells(x.difference)] for x in effect.comparisons]
    parts = (
        [printable(f"{name}: {_scope(study)}")],
        ["Pearson, with its 95% interval", *_aligned(_runs_table(study))],
        ["The effect of each step on Pearson", *_aligned(effects)],
        [_best_title(study), *_aligned(_best_table(study))],
        [_TEST, *_notes(study)],
    )
    return "\n\n".join("\n".join(lines) for lines in parts)


def page(how: Invocation, name: str, study: Ablation) -> str:
    from likewise.pages.rendering import render

    return render(
        "ablation.html",
        how,
        name=name,
        scope=_scope(study),
        notes=[*_notes(study), *_blanks(study), _SIF],
        test=_TEST,
        runs=_runs_table(study),
        best_title=_best_title(study),
        best=_best_table(study),
        chart=_chart(study.effects),
        plots=_plots(study),
        graded=study.gold.scale is not None,
        pairs=len(study.lefts),
        examples=[_examples(study, effect) for effect in study.effects],
    )


def _scope(study: Ablation) -> str:
    run = study.runs[SIF.name]
    unscored = f" ({run.result.unscored:,} more have no gold label)" if run.result.unscored else ""
    return f"{run.result.pairs:,} pairs{unscored}, vectors {run.model.name}"


def _notes(study: Ablation) -> list[str]:
    undefined: dict[str, list[str]] = {}
    for name, run in study.runs.items():
        if run.result.undefined:
            undefined.setdefault(run.result.undefined, []).append(name)
    return [f"Undefined for {', '.join(names)}: {why}." for why, names in undefined.items()]


def _blanks(study: Ablation) -> list[str]:
    counts = ", ".join(f"{x.blank:,} in {name}" for name, x in study.runs.items() if x.blank)
    return [
        f"Pairs that score 0 because a text has no known word left: {counts}. A step that empties "
        "texts owes some of its effect, or most, to these."
    ] * bool(counts)


def _runs_table(study: Ablation) -> Cells:
    """Laid out as in the paper: a row for each run, with and without stop words."""
    header = ["", "content words", "lemmas", "stop words kept", "dropped (-nostop)", "no vector"]
    rows = [header]
    for recipe in PAPER_RECIPES:
        if not recipe.no_stop_words:
            both = study.runs[recipe.name], study.runs[f"{recipe.name}-nostop"]
            steps = ("yes" if taken else "no" for taken in (recipe.content_words, recipe.lemmas))
            shares = " / ".join(f"{run.unknown_share:.1%}" for run in both)
            rows.append([recipe.name, *steps, *map(_pearson, both), shares])
    sif = study.runs[SIF.name]
    return [*rows, [SIF.name, "no", "no", _pearson(sif), "", f"{sif.unknown_share:.1%}"]]


def _best_title(study: Ablation) -> str:
    return f"Against {study.from_best[0].before}, the best of the paper's runs here"


def _best_table(study: Ablation) -> Cells:
    rows = ([x.after, *_cells(x.difference)] for x in study.from_best)
    return [["", "change", "95% interval", "p"], *rows]


def _pearson(run: Run) -> str:
    value, bounds = run.result.pearson, run.result.pearson_interval
    if value is None or bounds is None:
        return "undefined"
    return f"{value:.4f} ({bounds[0]:.3f} to {bounds[1]:.3f})"


def _arrow(comparison: Comparison) -> str:
    return f"{comparison.before} -> {comparison.after}"


def _cells(found: Difference | None) -> list[str]:
    if found is None:
        return ["undefined", "", ""]
    p = f"{found.p:.3f}" if found.p >= 0.001 else "<0.001"
    interval = "{:+.3f} to {:+.3f}".format(*found.interval)
    return [f"{found.change:+.4f}", interval, f"{p} *" if found.significant else p]


def _aligned(rows: Cells) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows]


def _chart(effects: Sequence[Effect]) -> dict[str, Any]:
    """A row for each change and its interval, with places as shares of the chart's width."""
    rows: list[tuple[str, bool, Difference | None]] = []
    for effect in effects:
        rows.append((f"{effect.step}, mean", True, effect.mean))
        rows += [(_arrow(x).replace("->", "→"), False, x.difference) for x in effect.comparisons]
    values = [0.0, *(x for *_, found in rows if found for x in (found.change, *found.interval))]
    step = next(size for size in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if np.ptp(values) <= 8 * size)
    first, last = int(min(values) // step), int(max(values) // step) + 1

    def place(value: float) -> float:
        return (value / step - first) / (last - first)

    return {
        "ticks": [
            (place(n * step), f"{n * step:+.2f}" if n else "0") for n in range(first, last + 1)
        ],
        "rows": [
            {
                "label": label,
                "is_mean": is_mean,
                "cells": _cells(found),
                "places": found and [place(x) for x in (found.change, *found.interval)],
                "significant": bool(found and found.significant),
            }
            for label, is_mean, found in rows
        ],
    }


def _plots(study: Ablation) -> list[dict[str, Any]]:
    """Each run's points, as shares of the plot's sides. All show the same pairs."""
    random = np.random.default_rng(0)
    shown = random.permutation(len(study.lefts))[:_MOST_POINTS]
    across = study.gold.values[shown] / 5
    if study.gold.scale is None:  # Spread out, or the points of one label would hide each other.
        across = 0.25 + study.gold.values[shown] / 2 + random.uniform(-0.17, 0.17, len(shown))
    return [
        {
            "name": name,
            "pearson": _pearson(run).split()[0],
            "points": list(zip(across, run.scores[shown] / 5, strict=True)),
        }
        for name, run in study.runs.items()
    ]


def _examples(study: Ablation, effect: Effect) -> dict[str, Any]:
    alone = effect.comparisons[0]
    before, after = study.runs[alone.before], study.runs[alone.after]

    def described(pair: int) -> dict[str, Any]:
        texts, gold = (study.lefts[pair], study.rights[pair]), study.gold.values[pair]
        return {
            "row": study.gold.rows[pair] + 1,
            "gold": f"{gold:.2f}" if study.gold.scale else ("no", "yes")[int(gold)],
            "scores": [f"{run.scores[pair]:.2f}" for run in (before, after)],
            "texts": [(text, " ".join(after.model.scorer.steps(text)[-1][1])) for text in texts],
        }

    helped, hurt = ([described(pair) for pair in pairs] for pairs in study.most_changed(alone))
    groups = {"Helps most": helped, "Hurts most": hurt}
    return {"step": effect.step, "runs": (alone.before, alone.after), "groups": groups}

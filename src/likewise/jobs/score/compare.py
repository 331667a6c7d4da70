"""`likewise.compare`."""

import os
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from likewise.cleaning.preparing import Preparer
from likewise.errors import InputError
from likewise.running.models import choose_model, report_coverage, warn_of_blank_pairs
from likewise.scoring import marking
from likewise.scoring.explanation import Explanation
from likewise.scoring.loading import ModelChoice
from likewise.scoring.model import judge


@dataclass(frozen=True, slots=True)
class Step:
    """The words of each text that remain after one step of a recipe."""

    step: str
    left: list[str]
    right: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison(Explanation):
    """An explanation, with the model that gave it."""

    signature: str
    steps: tuple[Step, ...] | None  # Only word vectors have a recipe.

    def summary(self, paint: Callable[[str, str], str] = lambda text, _: text) -> str:
        """The lines that the command prints. `paint` is given each stretch of text and its mark."""
        rows = marking.layout(self)
        for step in self.steps or ():
            for label, words in ((step.step, step.left), ("", step.right)):
                rows.append((label, [(" ".join(words) or "(no words)", "plain")]))
        return marking.as_text(rows, paint)


def compare(
    first: str,
    second: str,
    *,
    clean: bool | None = None,
    model: ModelChoice = None,
    careful: bool = False,
    recipe: str | None = None,
) -> Comparison:
    """Score two texts, and show the words that match, differ or conflict.

    Unlike `Model.explain`, this first cleans the texts if they need it.

    Args:
        first: A text.
        second: Another.
        clean: Whether to leave out markup and signatures. By default, if the texts have them.
        model: A `Model`, or whatever `load` takes.
        careful: Let a transformer read the texts too.
        recipe: How word vectors read a text.

    >>> [str(conflict) for conflict in compare("Take 20 mg", "Take 40 mg").conflicts]
    ['number: "20" / "40"']
    """
    if not (isinstance(first, str) and isinstance(second, str)):
        raise InputError("compare takes two texts. For a table of pairs, use score.")
    if os.path.isfile(first) and os.path.isfile(second):
        raise InputError(
            f"compare takes two texts, not files, and {first} and {second} are files. Give their "
            'contents, as in "$(cat FILE)". To compare the names, add a space after one.'
        )
    opened = choose_model(model, recipe, careful, columns=[[first, second]])
    preparer = Preparer(clean, needs_english=opened.scorer.english_only)
    first, second = preparer.prepare_typed([first, second], "the pair")
    explanation = opened.explain(first, second)
    report_coverage(opened)
    if explanation.score == 0:
        warn_of_blank_pairs(int(judge(opened, [first], [second]).blank[0]))
    both = zip(opened.scorer.steps(first), opened.scorer.steps(second), strict=True)
    steps = tuple(Step(step, left, right) for (step, left), (_, right) in both)
    found: dict[str, Any] = {x.name: getattr(explanation, x.name) for x in fields(explanation)}
    return Comparison(**found, signature=opened.signature, steps=steps or None)

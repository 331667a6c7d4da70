"""likewise compare: one pair, explained."""

import json
import os
import sys
from typing import Annotated

import typer

from likewise.cleaning.preparing import Preparer
from likewise.cli.coverage import report_coverage
from likewise.cli.options import CarefulOption, JsonOption, ModelOption, RecipeOption, open_model
from likewise.cli.table_options import report_blank
from likewise.cli.text_options import CleanOption

_COLOURS = {"similar": "cyan", "unmatched": "yellow", "conflict": "red"}


def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="A text.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another text.")],
    clean: CleanOption = False,
    model: ModelOption = None,
    careful: CarefulOption = False,
    recipe: RecipeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score two texts, and show the words that match, differ or conflict.

    Put -- before the texts if one of them begins with a dash.
    """
    from likewise.scoring import marking
    from likewise.scoring.model import judge

    opened = open_model(model, recipe, careful=careful)
    first, second = Preparer(clean, opened.scorer.english_only).prepare_typed(
        [first, second], "the pair"
    )
    explanation = opened.explain(first, second)
    report_coverage(opened)
    if explanation.score == 0:
        report_blank(int(judge(opened, [first], [second]).blank[0]))
    both = zip(opened.scorer.steps(first), opened.scorer.steps(second), strict=True)
    steps = [(step, left, right) for (step, left), (_, right) in both]
    if as_json:
        result = explanation.to_dict() | {"signature": opened.signature}
        if steps:
            result["steps"] = [dict(zip(("step", "left", "right"), x, strict=True)) for x in steps]
        print(json.dumps(result, indent=2))
        return
    rows = marking.layout(explanation)
    for step, left, right in steps:
        for label, words in ((step, left), ("", right)):
            rows.append((label, [(" ".join(words) or "(no words)", "plain")]))
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    typer.echo(marking.as_text(rows, _paint) if coloured else marking.as_text(rows))


def _paint(text: str, mark: str) -> str:
    if mark == "plain":
        return text
    return typer.style(text, fg=_COLOURS[mark], bold=mark == "conflict")

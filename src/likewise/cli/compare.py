"""likewise compare"""

import os
import sys
from typing import Annotated, Any

import typer

import likewise
from likewise.cli import shared
from likewise.cli.declaring import takes
from likewise.cli.printing import print_result

_COLOURS = {"similar": "cyan", "unmatched": "yellow", "conflict": "red"}


@takes(shared.CLEAN, shared.MODEL, shared.CAREFUL, shared.RECIPE, shared.JSON)
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="A text.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another text.")],
    **options: Any,
) -> None:
    """Score two texts, and show the words that match, differ or conflict.

    Put -- before the texts if one of them begins with a dash.
    """
    as_json = options.pop("as_json")
    found = likewise.compare(first, second, **options)
    if not as_json and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        typer.echo(found.summary(_paint))
    else:
        print_result(found, as_json)


def _paint(text: str, mark: str) -> str:
    if mark == "plain":
        return text
    return typer.style(text, fg=_COLOURS[mark], bold=mark == "conflict")

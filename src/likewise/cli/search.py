"""likewise search"""

from pathlib import Path
from typing import Annotated, Any

import typer

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import say


@takes(
    shared.COLUMN,
    shared.top_k("The most rows to show.", default=5),
    option("min_score", float, "The lowest score to show.", default=0, metavar="S"),
    shared.OUTPUT,
    *shared.COMPARING,
    *shared.READING,
)
def search(
    file: Annotated[Path, shared.table_argument("FILE", "A table of texts, an index, or -.")],
    query: Annotated[str, typer.Argument(metavar="QUERY", help="The text to look for.")],
    **options: Any,
) -> None:
    """Show the rows that are closest in meaning to a query, best first."""
    found = likewise.search(file, query, **options)
    if not found:
        say(found.summary())

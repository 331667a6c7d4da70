"""likewise index"""

from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, switch, takes
from likewise.cli.printing import say


@takes(
    option(
        "output",
        str,
        "The index to make, or to add to.",
        "-o",
        "--output",
        default=...,
        metavar="PATH",
    ),
    shared.columns("column", "The text column, by name or number. Repeat it to join several."),
    shared.one_column("id_column", "Each row's id. Default: a running number."),
    switch("replace", "Replace the rows whose ids the index has."),
    *shared.COMPARING,
    *shared.READING,
)
def index(file: shared.File, **options: Any) -> None:
    """Keep a table's texts in an index, which search, match and dedupe take. It can be added to."""
    say(likewise.index(file, **options).summary())

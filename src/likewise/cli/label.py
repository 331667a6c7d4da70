"""likewise label"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, switch, takes
from likewise.cli.printing import say

Examples = Annotated[
    list[Path],
    shared.table_argument(
        "EXAMPLES...",
        "Labels, each with an example or a description, or alone. Or the output of themes.",
    ),
]


@takes(
    shared.COLUMN,
    shared.columns("example_column", "The examples' text column."),
    shared.one_column("label_column", "The examples' column of labels."),
    option(
        "min_confidence",
        float,
        "Below this, from 0 to 1, give no label.",
        default=0,
        metavar="SHARE",
    ),
    switch("new_themes", "Sort the rows that fit no label into themes of their own."),
    option(
        "decisions",
        list[str] | None,
        "Apply corrections: a table of text and label.",
        metavar="FILE",
    ),
    shared.OUTPUT,
    shared.REPORT,
    shared.COUNTS,
    *shared.COMPARING,
    shared.sheet("example_sheet", "The examples' sheet."),
    *shared.READING,
)
def label(file: shared.File, examples: Examples, **options: Any) -> None:
    """Put each row into one of your categories, with a confidence."""
    say(likewise.label(file, examples, **options).summary())

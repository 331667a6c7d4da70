"""likewise link"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import say


@takes(
    shared.columns("column", "A column to go by. Repeat it for several. Default: all that help."),
    shared.columns("other_column", "OTHER's column for each --column. Default: found for you."),
    option(
        "min_confidence",
        float,
        "The lowest chance of being right at which rows are linked.",
        default=0.5,
        metavar="C",
    ),
    shared.DECISIONS,
    shared.OUTPUT,
    option("merged", str | None, "Also write one row for each thing.", metavar="FILE"),
    shared.REPORT,
    shared.MODEL,
    shared.THREADS,
    shared.sheet("other_sheet", "OTHER's sheet."),
    *shared.READING,
)
def link(
    file: Annotated[Path, shared.table_argument("FILE", "A table of records, or -.")],
    other: Annotated[
        Path | None, shared.table_argument("[OTHER]", "A table to find each row's partner in.")
    ] = None,
    **options: Any,
) -> None:
    """Find the rows that are the same thing, such as one customer, in one table or two."""
    say(likewise.link(file, other, **options).summary())

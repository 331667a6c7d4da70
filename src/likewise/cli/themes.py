"""likewise themes"""

from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import say


@takes(
    shared.COLUMN,
    option(
        "count", int | None, "How many themes. Default: as suits the texts.", metavar="N", min=1
    ),
    shared.SEED,
    shared.OUTPUT,
    shared.REPORT,
    shared.COUNTS,
    *shared.COMPARING,
    *shared.READING,
)
def themes(file: shared.File, **options: Any) -> None:
    """Sort the rows into themes, and name each."""
    say(likewise.themes(file, **options).summary())

"""likewise evaluate"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import print_result


@takes(
    option(
        "gold",
        list[str] | None,
        "Gold labels, one a line. Once for each file of pairs.",
        metavar="FILE",
    ),
    option(
        "predictions",
        list[str] | None,
        "Measure these scores, not a model's. Once for each file of pairs.",
        metavar="FILE",
    ),
    option("report", str | None, "Write a page with a plot and the worst pairs.", metavar="HTML"),
    shared.JSON,
    *shared.LABELLED_PAIRS,
    *shared.LOOKUPS,
    *shared.COMPARING,
    *shared.READING,
)
def evaluate(
    files: Annotated[
        list[Path], shared.table_argument("PAIRS...", "Pairs with grades or yes/no labels.")
    ],
    **options: Any,
) -> None:
    """Measure how well the scores agree with gold grades or yes/no labels."""
    as_json = options.pop("as_json")
    print_result(likewise.evaluate(files, **options), as_json)

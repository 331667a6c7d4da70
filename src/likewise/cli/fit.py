"""likewise fit"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import print_result


@takes(
    shared.MODEL_FOLDER,
    option(
        "precision",
        float | None,
        "Choose the threshold for this precision, such as 0.95. Default: for the best F1.",
        metavar="SHARE",
    ),
    shared.JSON,
    shared.GOLD,
    *shared.LABELLED_PAIRS,
    *shared.LOOKUPS,
    *shared.COMPARING,
    *shared.READING,
)
def fit(
    file: Annotated[
        Path, shared.table_argument("PAIRS", "50 or more pairs with grades or yes/no labels.")
    ],
    **options: Any,
) -> None:
    """Adapt a model's scale and threshold to your own labelled pairs."""
    as_json = options.pop("as_json")
    print_result(likewise.fit(file, **options), as_json)

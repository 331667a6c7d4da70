"""likewise ablate"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import print_result


@takes(
    option(
        "model",
        str | None,
        "Word vectors: a folder from likewise train, or a word2vec, GloVe or .vec file.",
        metavar="MODEL",
    ),
    shared.GOLD,
    shared.JSON,
    shared.REPORT,
    *shared.LABELLED_PAIRS,
    shared.CLEAN,
    shared.THREADS,
    *shared.READING,
)
def ablate(
    pairs: Annotated[Path, shared.table_argument("PAIRS", "Pairs of texts, with gold labels.")],
    **options: Any,
) -> None:
    """Measure the paper's eight runs and sif side by side, and test what each step adds."""
    as_json = options.pop("as_json")
    print_result(likewise.ablate(pairs, **options), as_json)

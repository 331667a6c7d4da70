"""likewise score"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, switch, takes


@takes(
    shared.PAIR_COLUMNS,
    option(
        "output",
        str | None,
        "Write the table with a new column: .csv, .tsv, .jsonl, .json, .parquet, .xlsx, or -.",
        "-o",
        "--output",
        metavar="OUT",
    ),
    switch("explain", "Add the conflicts and the unmatched words."),
    *shared.COMPARING,
    shared.CLUSTER,
    *shared.READING,
)
def score(
    pairs: Annotated[
        Path, shared.table_argument("PAIRS", "A table with two texts in each row, or -.")
    ],
    **options: Any,
) -> None:
    """Score every pair in a table: one number a line, or with -o the table and a new column."""
    scores = likewise.score(pairs, **options)
    if options["output"] is None:
        scores.write()

"""likewise match"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import switch, takes
from likewise.cli.printing import say


@takes(
    shared.COLUMN,
    shared.columns("candidate_column", "The candidates' text column, once for each --column."),
    shared.GROUP_BY,
    shared.columns("candidate_group_by", "The same, if the candidates name it otherwise."),
    shared.one_column("answer_column", "Candidates that are equal in this are one entry."),
    switch("one_to_one", "Join: use no candidate twice. --min-score is then 1."),
    shared.top_k("The most matches for each query.", default=1),
    shared.min_score("The lowest score of a match", default=2.5),
    switch("sure", "Leave close calls unmatched."),
    shared.DECISIONS,
    shared.EXACT,
    shared.OUTPUT,
    shared.REPORT,
    *shared.COMPARING,
    shared.sheet("candidate_sheet", "The candidates' sheet."),
    *shared.READING,
)
def match(
    queries: Annotated[
        Path, shared.table_argument("QUERIES", "A table of texts to look up, or -.")
    ],
    candidates: Annotated[
        Path, shared.table_argument("CANDIDATES", "A table or an index to find them in.")
    ],
    **options: Any,
) -> None:
    """Find the best candidates for each query, or say that there is none."""
    say(likewise.match(queries, candidates, **options).summary())

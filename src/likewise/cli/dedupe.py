"""likewise dedupe"""

from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, switch, takes
from likewise.cli.printing import say


@takes(
    shared.columns(
        "column", "The text column, by name or number. Repeat it for several: all must agree."
    ),
    shared.GROUP_BY,
    shared.min_score("The lowest score of a duplicate", default=4.5),
    switch(
        "loose",
        "Also merge rewordings and edited copies: from a mean score of 3.5, or 3.7 with --careful.",
    ),
    option(
        "keep",
        str | None,
        "Which row of a group stays: first (the default), last, longest or commonest.",
        metavar="WHICH",
    ),
    option("against", str | None, "Also remove the rows that this index has.", metavar="INDEX"),
    shared.DECISIONS,
    shared.EXACT,
    switch("drop", "Write only the kept rows, with no new columns but --loose's counts."),
    shared.OUTPUT,
    shared.REPORT,
    *shared.COMPARING,
    shared.CLUSTER,
    *shared.READING,
)
def dedupe(file: shared.File, **options: Any) -> None:
    """Mark the rows that say the same as another, and point out near misses."""
    say(likewise.dedupe(file, **options).summary())

"""likewise related"""

from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import takes
from likewise.cli.printing import say


@takes(
    shared.COLUMN,
    shared.top_k("The most earlier rows for each row.", default=5),
    shared.OUTPUT,
    *shared.COMPARING,
    *shared.READING,
)
def related(file: shared.File, **options: Any) -> None:
    """For each row, such as a ticket, find the likeliest earlier ones. Name the title first."""
    say(likewise.related(file, **options).summary())

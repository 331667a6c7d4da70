"""likewise sample"""

from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes
from likewise.cli.printing import say


@takes(
    option("count", int, "How many rows.", default=..., metavar="N", min=1),
    shared.COLUMN,
    shared.SEED,
    shared.OUTPUT,
    *shared.COMPARING,
    *shared.READING,
)
def sample(file: shared.File, **options: Any) -> None:
    """Choose varied rows that cover the file, for labelling or training."""
    say(likewise.sample(file, **options).summary())

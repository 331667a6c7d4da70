"""likewise adapt"""

import shlex
from typing import Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes


@takes(
    shared.MODEL_FOLDER,
    shared.COLUMN,
    option(
        "teacher",
        str | None,
        "A transformer's name or folder. Default: all-MiniLM-L6-v2.",
        metavar="NAME",
    ),
    shared.SEED,
    shared.CLEAN,
    option("model", str | None, "The model to start from. Default: bundled.", metavar="DIR"),
    shared.THREADS,
    *shared.READING,
)
def adapt(file: shared.File, **options: Any) -> None:
    """Teach the fast model your own texts, without labels. The folder holds words from them."""
    likewise.adapt(file, **options)
    print(f"Saved. To use it, give any command: --model {shlex.quote(options['output'])}")

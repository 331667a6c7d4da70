"""likewise train"""

from pathlib import Path
from typing import Annotated, Any

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes


@takes(
    shared.MODEL_FOLDER,
    option("epochs", int, "Passes over the corpus.", default=5),
    option("dimensions", int, "Length of a vector.", default=200),
    option("window", int, "Words of context on each side.", default=5),
    option("min_count", int, "Rarer words get no vector.", default=5),
    option("negative", int, "Negative samples for each context word.", default=5),
    option("sample", float, "Subsample words more frequent than this; 0: none.", default=1e-3),
    option("learning_rate", float, "At the start; it falls in a straight line.", default=0.025),
    option("seed", int, "With --threads 1, it fixes the result.", default=1),
    shared.ENCODING,
    shared.THREADS,
)
def train(
    corpus: Annotated[
        list[Path],
        shared.table_argument(
            "CORPUS...", "Text files, folders of them or Wikipedia XML dumps; plain or compressed."
        ),
    ],
    **options: Any,
) -> None:
    """Train word2vec vectors on text or a Wikipedia dump.

    If training is interrupted, the same command goes on after the last finished epoch.
    """
    likewise.train(corpus, **options)

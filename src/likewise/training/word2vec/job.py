"""`likewise.train`."""

import logging
import os
from collections.abc import Sequence

from likewise.native.threads import using_threads
from likewise.running.arguments import at_home
from likewise.running.options import PathLike
from likewise.training.word2vec import run
from likewise.training.word2vec.settings import Settings


def train(
    corpus: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    epochs: int = 5,
    dimensions: int = 200,
    window: int = 5,
    min_count: int = 5,
    negative: int = 5,
    sample: float = 1e-3,
    learning_rate: float = 0.025,
    seed: int = 1,
    encoding: str | None = None,
    threads: int | None = None,
) -> None:
    """Train word2vec vectors, and write a model folder that `load` opens.

    If training is interrupted, the same call goes on after the last finished epoch. `dimensions`
    and `window` are the paper's by default, and the rest are those of word2vec's C toolkit.

    Args:
        corpus: Text files, folders of them or Wikipedia XML dumps, plain or compressed.
        output: The model folder to write.
        epochs: Passes over the corpus.
        dimensions: The length of a vector.
        window: Words of context on each side.
        min_count: Rarer words get no vector.
        negative: Negative samples for each context word.
        sample: Words that are more frequent than this are subsampled. 0 keeps all.
        learning_rate: At the start. It falls in a straight line.
        seed: With one thread, it fixes the result.
        encoding: That of the files. By default, found from each.
        threads: By default, every CPU that is allowed.

    >>> train("wikipedia/", "vectors", epochs=2)  # doctest: +SKIP
    """
    settings = Settings(
        dimensions=dimensions,
        window=window,
        epochs=epochs,
        min_count=min_count,
        negative=negative,
        sample=sample,
        learning_rate=learning_rate,
        seed=seed,
        encoding=encoding,
    )
    paths = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    with using_threads(threads):
        trained = run.train(list(map(at_home, paths)), at_home(output), settings)
    logging.getLogger("likewise").info(
        "%s",
        f"Wrote {output}: vectors for {trained.words:,} words, from {trained.tokens:,} tokens.",
    )

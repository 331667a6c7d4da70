"""likewise train"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from likewise.cli.options import ThreadsOption, say
from likewise.cli.table_options import EncodingOption
from likewise.progress import progress
from likewise.training.word2vec.settings import Settings

_DEFAULT = Settings()


def train(
    corpus: Annotated[
        list[Path],
        typer.Argument(
            metavar="CORPUS...",
            help="Text files, folders of them or Wikipedia XML dumps; plain, .gz, .bz2 or .xz.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")
    ],
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the corpus.")] = _DEFAULT.epochs,
    dimensions: Annotated[
        int, typer.Option(min=1, max=10_000, help="Length of a vector.")
    ] = _DEFAULT.dimensions,
    window: Annotated[
        int, typer.Option(min=1, max=1_000, help="Words of context on each side.")
    ] = _DEFAULT.window,
    min_count: Annotated[
        int, typer.Option(min=1, help="Rarer words get no vector.")
    ] = _DEFAULT.min_count,
    negative: Annotated[
        int, typer.Option(min=1, max=1_000, help="Negative samples for each context word.")
    ] = _DEFAULT.negative,
    sample: Annotated[
        float,
        typer.Option(min=0, max=0.5, help="Subsample words more frequent than this; 0: none."),
    ] = _DEFAULT.sample,
    learning_rate: Annotated[
        float, typer.Option(min=1e-6, max=1, help="At the start; it falls in a straight line.")
    ] = _DEFAULT.learning_rate,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="With --threads 1, it fixes the result.")
    ] = _DEFAULT.seed,
    encoding: EncodingOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Train word2vec vectors on text or a Wikipedia dump.

    If training is interrupted, the same command goes on after the last finished epoch.
    """
    from likewise.native.threads import set_threads
    from likewise.training.word2vec import run

    set_threads(threads)
    settings = Settings(
        dimensions, window, epochs, min_count, negative, sample, learning_rate, seed, encoding
    )
    trained = run.train(corpus, output, settings, _Terminal())
    say(f"Wrote {output}: vectors for {trained.words:,} words, from {trained.tokens:,} tokens.")


class _Terminal:
    """A bar while a stage runs, and a line when it ends, which a log keeps too."""

    say = staticmethod(say)

    @contextmanager
    def stage(self, name: str, total: int) -> Iterator[Callable[[int], None]]:
        start = time.monotonic()
        with progress(name, total=total or None) as show:
            yield show
        say(f"{name} took {timedelta(seconds=round(time.monotonic() - start))}.")

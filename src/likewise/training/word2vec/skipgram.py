"""Skip-gram with negative sampling, by gensim.

gensim is given sentences, not its `corpus_file`. That mode shares a file out by bytes but stops
each thread by words, so some text is never trained; it shows no progress; and it spins for ever on
a file that it cannot open.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.training.word2vec.pieces import read_piece
from likewise.training.word2vec.settings import Settings

_LAST_RATE = 1e-4  # Of the first, as in the C toolkit.


class Weights(NamedTuple):
    vectors: NDArray[np.float32]
    contexts: NDArray[np.float32]


class SkipGram:
    def __init__(self, counts: dict[str, int], settings: Settings) -> None:
        """`counts` holds the words to train, the most frequent first."""
        from gensim.models import Word2Vec

        self._settings = settings
        self._model = Word2Vec(
            sg=1,
            vector_size=settings.dimensions,
            window=settings.window,
            negative=settings.negative,
            sample=settings.sample,
            seed=settings.seed,
            # The caller has chosen and ordered the words; `train_epoch` sets epochs and threads.
            min_count=1,
            sorted_vocab=0,
            epochs=1,
            workers=1,
        )
        self._model.build_vocab_from_freq(dict(counts))
        self.weights = Weights(self._model.wv.vectors, self._model.syn1neg)

    def train_epoch(
        self,
        epoch: int,
        folder: Path,
        sizes: Sequence[int],
        threads: int,
        advance: Callable[[int], None],
    ) -> None:
        """Change `weights` by one pass over the pieces in `folder`, which hold `sizes` tokens."""
        settings, ended, faults = self._settings, threading.Event(), list[Exception]()

        def sentences() -> Iterator[list[str]]:
            # This runs in a thread of gensim's, which would wait for ever after an exception.
            try:
                done = 0
                for number, size in enumerate(sizes):
                    for sentence in read_piece(folder, number, size):
                        if ended.is_set():
                            return
                        yield sentence
                    advance(done := done + size)
            except Exception as fault:
                faults.append(fault)

        def rate(epochs_done: int) -> float:
            return settings.learning_rate * max(1 - epochs_done / settings.epochs, _LAST_RATE)

        self._model.workers = threads
        # Seeded anew, so that a resumed training draws what an unbroken one would.
        self._model.random = np.random.RandomState([settings.seed, epoch])
        try:
            self._model.train(
                sentences(),
                total_words=sum(sizes),
                epochs=1,
                start_alpha=rate(epoch),
                end_alpha=rate(epoch + 1),
            )
        finally:
            ended.set()
        if faults:
            raise faults[0]

"""Skip-gram with negative sampling, by gensim's own compiled loop.

gensim's `train(corpus_file=...)` runs that loop once for each thread and epoch. Here it runs once
for each piece of the corpus, which gives progress and Ctrl-C within an epoch, and trains every
token once: gensim shares the file out by bytes but stops each thread by words.
"""

import copy
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.training.word2vec.pieces import piece_path
from likewise.training.word2vec.settings import Settings

_LAST_RATE = 1e-4  # Of the first, as in the C toolkit.


class Weights(NamedTuple):
    vectors: NDArray[np.float32]
    contexts: NDArray[np.float32]


class SkipGram:
    def __init__(self, counts: dict[str, int], settings: Settings) -> None:
        """`counts` holds the words to train, the most frequent first."""
        from gensim.models import Word2Vec
        from gensim.models.word2vec_corpusfile import CythonVocab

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
        self._vocabulary = CythonVocab(self._model.wv)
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
        from gensim.models.word2vec_corpusfile import train_epoch_sg

        settings, ends = self._settings, [0, *accumulate(sizes)]

        def rate(tokens: int) -> float:
            progress = (epoch + tokens / ends[-1]) / settings.epochs
            return settings.learning_rate * max(1 - progress, _LAST_RATE)

        def train_piece(number: int) -> None:
            model = copy.copy(self._model)  # Shares the weights.
            model.alpha, model.min_alpha = rate(ends[number]), rate(ends[number + 1])
            model.random = np.random.RandomState([settings.seed, epoch, number])
            work, hidden = np.zeros((2, settings.dimensions), np.float32)
            path, size = str(piece_path(folder, number)), max(sizes[number], 1)
            train_epoch_sg(model, path, 0, self._vocabulary, 0, None, size, work, hidden, False)

        pool = ThreadPoolExecutor(threads)
        try:
            for end, _ in zip(ends[1:], pool.map(train_piece, range(len(sizes))), strict=True):
                advance(end)
        finally:
            pool.shutdown(cancel_futures=True)

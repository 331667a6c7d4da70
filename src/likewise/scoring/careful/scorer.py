"""The aligner and a transformer, as one scorer."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.careful.reader import Reader, plain
from likewise.scoring.explanation import Explanation
from likewise.scoring.scorer import Contents, Scorer, Vectors, Verdicts
from likewise.scoring.tally import ALL_READ, Tally
from likewise.text.columns import Texts, as_list


class CarefulScorer(Scorer):
    def __init__(self, aligner: Scorer, transformer: Scorer) -> None:
        self.aligner, self.transformer, self._read = aligner, transformer, Reader(transformer)
        self.name, self.dimensions = f"{aligner.name}+{transformer.name}", transformer.dimensions
        self.multilingual, self.english_only = False, True
        self._scale = np.array([0.3, 4, 0], np.float32)

    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        return self._read([plain(text) for text in as_list(texts)]), ALL_READ

    def embed_for_search(self, texts: Texts) -> tuple[Vectors, Tally]:
        return self.aligner.embed_for_search(texts)

    def judge(self, lefts: Texts, rights: Texts) -> tuple[Verdicts, Tally]:
        found = self.aligner.judge(lefts, rights)[0]
        sums = (self.signals(lefts, rights) * self._scale[:-1]).sum(axis=1) + self._scale[-1]
        scores = np.clip(sums, 0, 4.99)
        scores = np.where((found.conflicts > 0) & (scores > 3), 3 + (scores - 3) * 0.45, scores)
        fixed = found.blank | (found.scores == 5)
        return found._replace(scores=np.where(fixed, found.scores, scores)), ALL_READ

    def explain(self, left: str, right: str) -> tuple[Explanation, Tally]:
        score = self.score_one(left, right)[0]
        return replace(self.aligner.explain(left, right)[0], score=score), ALL_READ

    def signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        cosines = (self.embed(lefts)[0] * self.embed(rights)[0]).sum(axis=1)
        return np.column_stack([self.aligner.judge(lefts, rights)[0].scores, cosines])

    def scale(self) -> NDArray[np.float32]:
        return self._scale

    def _set_scale(self, scale: NDArray[np.float32]) -> None:
        self._scale = scale

    def contents(self) -> Contents:
        raise NotImplementedError


def join(aligner: Scorer, transformer: Scorer) -> CarefulScorer:
    return CarefulScorer(aligner, transformer)

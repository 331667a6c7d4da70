"""Kernel ridge regression, by which `label`'s examples and an answer's phrasings vote together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import search_in_blocks
from likewise.collection.candidates.search import Proposals
from likewise.collection.ranking import count_within
from likewise.scoring.model import Model
from likewise.text.rows import Vectors

# `benchmarks.groups` and `benchmarks.match` give the accuracy of these.
_SHARPNESS, RIDGE = 2.0, 0.1
_BLOCK_QUERIES = 64
# Their mean cosine is what "unrelated" means to a model: near 0 for some, and 0.7 for others.
_UNRELATED = [
    "The goalkeeper saved a late penalty.",
    "How long should lentils simmer?",
    "Interest rates rose again in March",
    "my laptop will not connect to the printer",
    "Glaciers carve deep valleys.",
    "She plays cello in a quartet.",
    "Book a room for two nights",
    "Is this rash an allergy?",
    "The senate rejected the treaty.",
    "cotton shirt, blue, size large",
]


class Kernel:
    """How much one text says about another: exp(_SHARPNESS * (cosine - 1))."""

    def __init__(self, model: Model) -> None:
        unrelated = model.scorer.embed(_UNRELATED)[0]
        cosines = (unrelated @ unrelated.T)[np.tril_indices(len(unrelated), -1)]
        self.baseline = float(cosines.mean().clip(0, 0.9))

    def __call__(self, cosines: NDArray[np.float32]) -> Any:
        values = cosines - 1
        values *= _SHARPNESS / (1 - self.baseline)
        return np.exp(values, out=values)

    def votes(self, near: Proposals, candidates: Vectors) -> NDArray[np.float32]:
        """Each pair's weight in a regression on that query's few candidates alone.

        A query's votes add up to about 1, and near copies share one. This is as accurate as a
        regression on all the candidates, and its cost does not grow with their number.
        """
        found, places = np.empty(len(near.lefts), np.float32), count_within(near.lefts)
        starts = np.append(np.flatnonzero(places == 0), len(places))
        owners = np.cumsum(places == 0) - 1

        def solve_block(start: int, stop: int) -> None:
            pairs = slice(starts[start], starts[stop])
            cells, size = (owners[pairs] - start, places[pairs]), places[pairs].max() + 1
            vectors = np.zeros((stop - start, size, candidates.shape[1]), np.float32)
            wanted, is_used = np.zeros((2, stop - start, size, 1), np.float32)
            vectors[cells] = candidates[near.rights[pairs]]
            wanted[cells], is_used[cells] = self(near.cosines[pairs, None]), 1
            systems = self(vectors @ vectors.mT) * is_used * is_used.mT
            systems += RIDGE * np.eye(size, dtype=np.float32)
            found[pairs] = np.linalg.solve(systems, wanted)[cells][:, 0]

        search_in_blocks(solve_block, len(starts) - 1, _BLOCK_QUERIES)
        return found

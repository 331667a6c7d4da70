import itertools
import random

import numpy as np
import pytest

from likewise import Model
from likewise.scoring.cosine import CosineScorer
from likewise.scoring.tally import ALL_READ
from likewise.text.columns import as_list


class GivenVectors(CosineScorer):
    """A model whose vectors the test chooses."""

    name = "given"

    def __init__(self, vectors):
        self.vectors = {text: row / np.linalg.norm(row) for text, row in vectors.items()}
        self.dimensions = len(next(iter(vectors.values())))

    def embed(self, texts):
        rows = [self.vectors.get(text, np.zeros(self.dimensions)) for text in as_list(texts)]
        return np.array(rows, np.float32).reshape(-1, self.dimensions), ALL_READ

    def contents(self):
        raise NotImplementedError


@pytest.fixture
def given_vectors():
    return lambda vectors: Model(GivenVectors(vectors))


@pytest.fixture(scope="session")
def sentences():
    """Distinct sentences in random order, of which many differ in one word."""
    parts = (
        ["The baker", "A pilot", "My neighbour", "Our teacher", "The judge", "A farmer"],
        ["painted", "sold", "repaired", "photographed", "borrowed"],
        ["a wooden boat", "the piano", "an old tractor", "the garden fence", "a telescope"],
        ["in the rain", "for the museum", "near the harbour", "with great care"],
    )
    texts = [" ".join(words) for words in itertools.product(*parts)]
    random.Random(0).shuffle(texts)
    return texts


@pytest.fixture
def cosines_computed(monkeypatch):
    """A list that gets the size of every matrix product in the candidate search."""
    from likewise.tasks.candidates import nearest

    sizes, offer = [], nearest.offer

    def counting(cosines, *others):
        sizes.append(cosines.size)
        offer(cosines, *others)

    monkeypatch.setattr(nearest, "offer", counting)
    return sizes

"""Checks a threshold against random pairs of the user's texts."""

import numpy as np
import pyarrow.compute as pc

from likewise.collection import copies
from likewise.errors import InputError
from likewise.scoring.model import Model
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column

_MOST_TEXTS, _MOST_PAIRS, _MOST_CHARACTERS = 200, 5_000, 1_000
# A random pair may be a true duplicate, above all in a small file, but hardly below this cosine.
# Fitting changes scores and leaves cosines alone.
_UNRELATED = 0.55
# Each row meets thousands of others, so even this share of pairs would merge many rows.
_MOST_UNRELATED = 0.001
# For models that give any two texts a high cosine.
_MOST_OF_ALL, _FEWEST_FOR_ALL = 0.8, 20


def check_fitted_threshold(model: Model, texts: Column) -> None:
    if model.threshold is not None and merges_strangers(model, texts, model.threshold):
        raise InputError(
            f"the threshold of {model.name}, {model.threshold:g}, would merge texts that have "
            "nothing to do with each other. Give --min-score, or min_score=, such as 4.5."
        )


def merges_strangers(model: Model, texts: Column, threshold: float) -> bool:
    """Whether texts that have nothing to do with each other reach this threshold."""
    random = np.random.default_rng(0)
    drawn = random.choice(len(texts), min(len(texts), 10 * _MOST_TEXTS), replace=False)
    sample = pc.utf8_slice_codeunits(texts.take(drawn), 0, _MOST_CHARACTERS).unique()[:_MOST_TEXTS]
    # The scorer is called directly, so that these texts are not counted in any warning.
    vectors = model.scorer.embed_for_search(sample)[0]
    rows = np.flatnonzero(copies.is_readable(vectors))
    if len(rows) < 2:
        return False
    pairs = random.permutation(rows[np.column_stack(np.tril_indices(len(rows), -1))])
    lefts, rights = pairs[:_MOST_PAIRS].T.copy()
    embedded = Embedded(sample, vectors)
    verdicts = model.scorer.judge_rows(embedded, embedded, lefts, rights)[0]
    passes = (verdicts.scores >= threshold) & (verdicts.conflicts == 0)
    is_unrelated = np.einsum("ij,ij->i", vectors[lefts], vectors[rights]) < _UNRELATED
    if (passes & is_unrelated).mean() > _MOST_UNRELATED:
        return True
    return bool(len(rows) >= _FEWEST_FOR_ALL and passes.mean() > _MOST_OF_ALL)

"""Scores pairs of long texts from 0 to 5, without aligning each word with each."""

import numpy as np
from numpy.typing import NDArray

from likewise.collection.passages.differences import Comparison, compare
from likewise.collection.passages.sizes import LEAST_SHARE, is_long
from likewise.text.columns import Column
from likewise.text.rows import Rows

__all__ = ["copy_scores", "is_long", "long_scores"]

COPY = 4.5  # The least that a text scores with one that holds all of it and little more.
CHANGED = 3.95  # The most that any other pair scores: one changed word may be a conflict.
# The score of texts that share no passage, at these cosines. It roughly follows the aligner's
# median score on bug reports and encyclopaedia articles of 160 words.
_COSINES, _SCORES = (0.0, 0.3, 0.5, 0.8, 1.0), (0.0, 0.2, 0.9, 2.2, 3.7)
_LEAST_COSINE = 0.5  # Below it, texts share too little to be worth comparing.


def long_scores(
    left: Column, right: Column, lefts: Rows, rights: Rows, cosines: NDArray[np.float32]
) -> NDArray[np.float32]:
    """The scores of chosen pairs of long texts, whose vectors have these `cosines`.

    The cosine says how near their topics are, and shared passages raise the score from there.
    """
    scores = np.interp(cosines, _COSINES, _SCORES)

    def measure(compared: Comparison) -> NDArray[np.float64]:
        return np.stack([compared.shares(), compared.are_held()])

    if len(near := np.flatnonzero(cosines >= _LEAST_COSINE)):
        shares, are_held = np.hstack(compare(left, right, lefts[near], rights[near], measure))
        raised = scores[near] + (CHANGED - scores[near]) * shares
        scores[near] = np.where(are_held, copy_scores(shares), raised)
    return scores.astype(np.float32)


def copy_scores(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """From COPY to 5, for texts that have these shares of one that holds them."""
    return np.interp(shares, (LEAST_SHARE, 1), (COPY, 5))

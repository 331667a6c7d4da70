"""Kernel ridge regression from a text's vector to a 1 for its category and a 0 for the others.

It needs no iterations, works from one example each, and gives leave-one-out results for nothing.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from likewise.collection.ridge import RIDGE, Kernel
from likewise.jobs.label.categories import Examples
from likewise.scoring.model import Model
from likewise.text.rows import NONE, Rows, Vectors

# Further examples are learned from, but are no centres of the kernel (Nyström's method).
_MOST_CENTRES = 2_000
_JITTER = 1e-3  # Near copies would make the centres' matrix singular.
_BLOCK = 2_048


class Evidence(NamedTuple):
    """A row for each text."""

    outputs: NDArray[np.floating]  # A column for each category.
    cosines: NDArray[np.float32]  # With the best category's nearest example; 0 is unrelated.
    nearest: Rows  # That example's position among the user's.


class Classifier:
    def __init__(self, model: Model, examples: Examples) -> None:
        self.examples = examples
        self._of_cosines = Kernel(model)
        total, categories = len(examples.vectors), examples.categories
        self._members = [np.flatnonzero(categories == x) for x in range(len(examples.labels))]
        self._centres = examples.vectors[_in_turn(self._members)]
        self._targets = sparse.csr_array((np.ones(total), (np.arange(total), categories)))
        system = self._kernel(self._centres).astype(np.float64)
        system = RIDGE * (system + _JITTER * np.eye(len(system)))
        sums = np.zeros((len(system), len(examples.labels)))
        for start in range(0, total, _BLOCK):
            block = self._kernel(examples.vectors[start : start + _BLOCK]).astype(np.float64)
            system += block.T @ block
            sums += block.T @ self._targets[start : start + _BLOCK]
        self._factor = linalg.cholesky(system, lower=True)
        self._weights = linalg.cho_solve((self._factor, True), sums).astype(np.float32)

    def evidence(self, vectors: Vectors) -> Evidence:
        outputs = self._kernel(vectors) @ self._weights
        return self._with_nearest(vectors, outputs, np.full(len(vectors), NONE))

    def left_out(self, rows: Rows) -> Evidence:
        """For each of these examples, the evidence of a classifier that never saw it."""
        vectors = self.examples.vectors[rows]
        kernel = self._kernel(vectors)
        whitened = linalg.solve_triangular(self._factor, kernel.T, lower=True)
        leverages = np.square(whitened).sum(axis=0)[:, None]
        outputs = kernel @ self._weights - leverages * self._targets[rows].toarray()
        return self._with_nearest(vectors, outputs / (1 - leverages), rows)

    def _kernel(self, vectors: Vectors) -> Any:
        return self._of_cosines(vectors @ self._centres.T)

    def _with_nearest(self, vectors: Vectors, outputs: Any, hidden: Rows) -> Evidence:
        best = outputs.argmax(axis=1)
        highest, nearest = np.empty(len(best), np.float32), np.empty(len(best), np.int64)
        for category in np.unique(best):
            rows, members = np.flatnonzero(best == category), self._members[category]
            cosines = vectors[rows] @ self.examples.vectors[members].T
            cosines[hidden[rows, None] == members] = -1
            highest[rows] = cosines.max(axis=1)
            positions = self.examples.positions[members]
            cosines[:, positions == NONE] = -np.inf
            nearest[rows] = positions[cosines.argmax(axis=1)]
        baseline = self._of_cosines.baseline
        return Evidence(outputs, (highest - baseline) / (1 - baseline), nearest)


def _in_turn(members: list[Rows]) -> Rows:
    """The centres. The categories take turns, so that a rare one keeps all of its examples."""
    random = np.random.default_rng(0)
    turns = np.concatenate([random.permutation(len(rows)) for rows in members])
    order = np.argsort(turns, kind="stable")
    return np.concatenate(members)[order[: max(_MOST_CENTRES, 2 * len(members))]]

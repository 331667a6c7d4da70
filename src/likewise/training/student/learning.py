"""The loss, the batches and the steps by which a student learns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.training.student.network import Floats, Gradient, unit

# Chosen on the rewording mean.
GROUP = 32  # A batch is made of groups of this many similar texts.
TEMPERATURE = 0.07
_FIRST_SQUARE = 0.1


def linear_map(sources: Floats, targets: Floats) -> Floats:
    """The ridge regression of targets on unit sources."""
    width = sources.shape[1]
    ridge = np.float32(0.05 * len(sources) / width + 1) * np.eye(width, dtype=np.float32)
    found: Floats = np.linalg.solve(sources.T @ sources + ridge, sources.T @ targets)
    return found


def loss_slopes(sums: Floats, targets: Floats, ranking: float) -> tuple[Floats, float]:
    """The gradient of the loss in `sums`, and the mean cosine to the targets.

    The loss is minus that cosine, plus `ranking` times how far each text's ranking of its group is
    from the targets' (the KL divergence of softmaxes). Search lives on those small differences.
    """
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", sums, sums)), 1e-3)[:, None]
    units = sums / lengths
    own, wanted = (each.reshape(-1, GROUP, sums.shape[1]) for each in (units, targets))
    gaps = (_choices(own) - _choices(wanted)) * np.float32(ranking / TEMPERATURE)
    slopes = ((gaps + gaps.transpose(0, 2, 1)) @ own).reshape(sums.shape) - targets
    slopes -= units * np.einsum("ij,ij->i", slopes, units)[:, None]
    return slopes / lengths, float(np.vdot(units, targets)) / len(units)


def _choices(groups: Floats) -> Floats:
    chances = np.exp((groups @ groups.transpose(0, 2, 1) - 1) / np.float32(TEMPERATURE))
    chances *= 1 - np.eye(GROUP, dtype=np.float32)
    shares: Floats = chances / chances.sum(axis=2, keepdims=True)
    return shares


def batches(
    targets: NDArray[Any], size: int, rng: np.random.Generator
) -> Iterator[NDArray[np.int64]]:
    """The texts of one epoch. The last group is filled up with repeats."""
    count = len(targets)
    coarse = _nearest_drawn(targets, int(np.sqrt(count / GROUP)) + 1, rng)
    by_coarse = np.argsort(coarse, kind="stable")
    order = []
    for members in np.split(by_coarse, np.flatnonzero(np.diff(coarse[by_coarse])) + 1):
        fine = _nearest_drawn(targets[members], len(members) // GROUP + 1, rng)
        order.append(members[np.argsort(fine, kind="stable")])
    groups = np.resize(np.concatenate(order), (-(-count // GROUP), GROUP))
    for chosen in np.array_split(rng.permutation(groups), -(-count // size)):
        yield chosen.ravel()


def _nearest_drawn(vectors: NDArray[Any], count: int, rng: np.random.Generator) -> NDArray[Any]:
    """Which of `count` vectors, drawn at random, is nearest to each."""
    drawn = unit(vectors[rng.choice(len(vectors), count, replace=False)].astype(np.float32))
    blocks = np.array_split(vectors, len(vectors) // 8_192 + 1)
    return np.concatenate([(block @ drawn.T).argmax(axis=1) for block in blocks])


class RowSteps:
    """Adagrad with one rate for each row, so that a rare word learns from its few texts."""

    def __init__(self, table: Floats, rate: float) -> None:
        self._table, self._rate = table, rate
        self.squares = np.full(len(table), _FIRST_SQUARE, np.float32)

    def step(self, gradient: Gradient, pace: float) -> None:
        rows, values = gradient
        self.squares[rows] += np.einsum("ij,ij->i", values, values)
        values *= (np.float32(self._rate * pace) / np.sqrt(self.squares[rows]))[:, None]
        self._table[rows] -= values

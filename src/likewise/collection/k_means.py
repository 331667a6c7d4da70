"""Spherical k-means: divides unit vectors into clusters, by their cosines."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from likewise.text.rows import Rows, Vectors

_MOST_ROUNDS = 50  # Later rounds move a handful of rows, and do not change NMI.


def k_means(
    vectors: Vectors, count: int, seed: int, weights: Any = None, restarts: int = 1
) -> Rows:
    """Each vector's cluster. They are numbered without gaps, and may be fewer than `count`."""
    random = np.random.default_rng(seed)
    weights = np.ones(len(vectors), np.float32) if weights is None else weights
    # Threads would add their parts in any order, and a seed would then not fix the result.
    with threadpool_limits(1):
        starts = (_far_apart(vectors, count, weights, random) for _ in range(restarts))
        tried = (vectors @ refined(vectors, start, _MOST_ROUNDS, weights).T for start in starts)
        best = max(tried, key=lambda cosines: weights @ cosines.max(axis=1))
    return np.unique(best.argmax(axis=1), return_inverse=True)[1]


def refined(
    vectors: Vectors,
    centroids: Vectors,
    rounds: int,
    weights: Any = None,
    clusters_for: Callable[[Vectors], Rows] | None = None,
) -> Vectors:
    """Lloyd's rounds: each centroid moves to the mean direction of the vectors nearest to it.

    `clusters_for(centroids)` is a faster way to each vector's nearest than all the cosines.
    """
    clusters = None
    for _ in range(rounds):
        before = clusters
        clusters = clusters_for(centroids) if clusters_for else (vectors @ centroids.T).argmax(1)
        if before is not None and (before == clusters).all():
            break
        sums = membership(clusters, len(centroids), weights) @ vectors
        centroids = np.where(sums.any(axis=1, keepdims=True), unit(sums), centroids)
    return centroids


def membership(clusters: Rows, count: int | None = None, weights: Any = None) -> Any:
    """A sparse matrix with a row for each cluster, and a 1 or a weight for each of its members."""
    total = len(clusters)
    values = np.ones(total, np.float32) if weights is None else weights
    shape = None if count is None else (count, total)
    return sparse.csr_array((values, (clusters, np.arange(total))), shape)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _far_apart(vectors: Vectors, count: int, weights: Any, random: np.random.Generator) -> Vectors:
    """Greedy k-means++: each start is the best of a few, drawn from far off the earlier ones."""
    draws = 2 + int(np.log(count))  # As Arthur and Vassilvitskii suggest.
    chosen: list[int] = []
    distances = np.full(len(vectors), 2, np.float32)
    for _ in range(count):
        odds = np.cumsum(weights * distances, dtype=float)
        drawn = odds.searchsorted(random.random((draws if chosen else 1,)) * odds[-1])
        nearer = np.clip(1 - vectors[drawn] @ vectors.T, 0, distances)
        best = (nearer @ weights).argmin()
        chosen.append(drawn[best])
        distances = nearer[best]
    return vectors[chosen]

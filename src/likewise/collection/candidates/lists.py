"""Finds the centroids that divide very many rows into lists of rows near each other."""

from collections.abc import Callable

import numpy as np

from likewise.collection.candidates.nearest import nearest
from likewise.text.rows import Rows, Vectors

# Rough centroids will do: `python -m benchmarks.jobs recall` shows what these lists lose.
SAMPLE_PER_LIST = 32
_ROUNDS = 6


def find_centroids(
    vectors: Vectors, count: int, homes_of: Callable[[Rows, Vectors], Rows] | None = None
) -> Vectors:
    """Spherical k-means on a sample. The same vectors always give the same centroids.

    `homes_of(rows, centroids)` is a faster way than the cosine to each row's nearest centroid.
    """
    from likewise.collection.k_means import refined  # It needs SciPy, which is slow to import.

    size = min(len(vectors), count * SAMPLE_PER_LIST)
    rows = np.random.default_rng(0).choice(len(vectors), size, replace=False)
    sample = vectors[rows]

    def clusters_for(centroids: Vectors) -> Rows:
        if homes_of is not None:
            return homes_of(rows, centroids)
        return nearest(sample, centroids, 1).rows[:, 0].astype(np.int64)

    return refined(sample, sample[:count], _ROUNDS, clusters_for=clusters_for)

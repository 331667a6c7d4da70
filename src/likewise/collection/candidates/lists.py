"""k-means, for dividing many rows into lists of rows that are near each other."""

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
    from scipy.sparse import csc_array

    size = min(len(vectors), count * SAMPLE_PER_LIST)
    rows = np.random.default_rng(0).choice(len(vectors), size, replace=False)
    sample = vectors[rows]
    centroids = sample[:count].copy()
    for _ in range(_ROUNDS):
        homes = homes_of(rows, centroids) if homes_of else nearest(sample, centroids, 1).rows[:, 0]
        members = np.ones(size, np.float32), homes, np.arange(size + 1)
        totals = csc_array(members, (len(centroids), size)) @ sample
        lengths = np.linalg.norm(totals, axis=1, keepdims=True)
        np.divide(totals, lengths, out=centroids, where=lengths > 0)
    return centroids

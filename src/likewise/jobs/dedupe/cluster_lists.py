"""Coarse k-means lists: each is one worker's share of the search for duplicates.

A row goes to its nearest list, and to the next few if they are almost as near. Two rows meet if
they share any list, and within a list the search is the same as on one machine.
"""

from math import isqrt

import numpy as np

from likewise.collection.candidates.nearest import nearest
from likewise.text.rows import Rows, Vectors

_FEWEST_ROWS = 25_000  # Of a list. Below this, Dask's cost for a task is felt.
# `python -m benchmarks.scale` shows the recall and the copies of a row that these give.
MOST_PROBES = 4
MARGIN = 0.1  # Of cosine.


def list_count(rows: int) -> int:
    """Lists grow in size and in number alike, so that neither memory nor finding them dominates."""
    return max(min(rows // _FEWEST_ROWS, isqrt(rows) // 8), 1)


def probed(vectors: Vectors, centroids: Vectors) -> tuple[Rows, Rows]:
    """Positions of rows, each as often as it has lists; and those lists."""
    found = nearest(vectors, centroids, min(MOST_PROBES, len(centroids)))
    rows, ranks = np.nonzero(found.cosines >= found.cosines.max(axis=1, keepdims=True) - MARGIN)
    return rows, found.rows[rows, ranks].astype(np.int64)

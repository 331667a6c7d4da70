"""k-means lists: a query is compared only with the members of the few lists nearest to it."""

from collections.abc import Iterator
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import (
    Allowed,
    Nearest,
    compare_some,
    nearest,
    products_in_blocks,
)
from likewise.text.rows import Rows, Vectors

# Rough centroids will do: on Tatoeba these lists lose under 1% of the duplicates.
SAMPLE_PER_LIST = 32
ROUNDS = 6
_LONGEST_PART = 4_096
_QUERIES_PER_LIST = 32  # In one thread's block, so that each product is large enough to be fast.


def list_count(rows: int, probes: int) -> int:
    """The count at which finding a row's lists costs about as much as searching them."""
    return max(isqrt(rows * probes // 4), 1)


def find_centroids(vectors: Vectors, count: int) -> Vectors:
    """Spherical k-means on a sample. The same vectors always give the same centroids."""
    random = np.random.default_rng(0)
    size = min(len(vectors), count * SAMPLE_PER_LIST)
    sample = vectors[random.choice(len(vectors), size, replace=False)]
    centroids = sample[:count].copy()
    for _ in range(ROUNDS):
        homes = nearest(sample, centroids, 1).rows[:, 0]
        for number, members in enumerate(_by_list(homes, len(centroids))):
            total = sample[members].sum(axis=0)
            if length := np.linalg.norm(total):
                centroids[number] = total / length
    return centroids


def nearest_lists(vectors: Vectors, centroids: Vectors, probes: int) -> NDArray[np.int32]:
    """The lists that each row probes, nearest first. The first is its home."""
    found = nearest(vectors, centroids, min(probes, len(centroids)))
    return np.take_along_axis(found.rows, np.argsort(-found.cosines, kind="stable"), axis=1)


def compare_in_lists(
    queries: Vectors,
    asking: Rows,
    candidates: Vectors,
    allowed: Allowed,
    found: Nearest,
    probes: int,
) -> None:
    """Offer to each query in `asking` the allowed members of its nearest lists."""
    centroids = find_centroids(candidates, list_count(len(candidates), probes))
    probed = nearest_lists(queries, centroids, probes)
    homes = probed if queries is candidates else nearest_lists(candidates, centroids, 1)
    lists = _by_list(homes[:, 0], len(centroids))
    splits = {
        number: _Split(candidates, members)
        for number, members in enumerate(lists)
        if len(members) > _LONGEST_PART
    }

    def compare_block(start: int, stop: int) -> None:
        # From the end, where a search among earlier rows has most to do, so threads end together.
        block = asking[len(asking) - stop : len(asking) - start]
        bounds = allowed.starts[block].min(), allowed.stops[block].max()
        for number, places in enumerate(_by_list(probed[block].reshape(-1), len(lists))):
            probers, split = block[places // probed.shape[1]], splits.get(number)
            for some, members in (
                split.route(queries, probers) if split else [(probers, lists[number])]
            ):
                first, last = members.searchsorted(bounds)
                compare_some(queries, some, candidates, members[first:last], allowed, found)

    products_in_blocks(compare_block, len(asking), _QUERIES_PER_LIST * len(lists))


class _Split:
    """A list of rows that k-means cannot tell apart, cut into parts along one direction.

    Without this, one template's rows would cost their square.
    """

    def __init__(self, candidates: Vectors, members: Rows) -> None:
        self._direction = np.random.default_rng(0).standard_normal(candidates.shape[1], np.float32)
        places = self._places(candidates, members)
        order = np.argsort(places, kind="stable")
        parts = np.array_split(order, 2 * len(members) // _LONGEST_PART)
        self._ends = np.array([places[part[-1]] for part in parts[:-1]])
        self._parts = [np.sort(members[part]) for part in parts]

    def route(self, queries: Vectors, probers: Rows) -> Iterator[tuple[Rows, Rows]]:
        """Each part with its queries. Equal vectors all go to where the first of them is."""
        numbers = self._ends.searchsorted(self._places(queries, probers))
        for places, part in zip(_by_list(numbers, len(self._parts)), self._parts, strict=True):
            yield probers[places], part

    def _places(self, vectors: Vectors, rows: Rows) -> NDArray[np.float32]:
        # Unlike BLAS, einsum gives equal rows equal sums wherever they stand.
        blocks = np.array_split(rows, len(rows) // _LONGEST_PART + 1)
        return np.concatenate([np.einsum("ij,j", vectors[b], self._direction) for b in blocks])


def _by_list(numbers: NDArray[np.integer], count: int) -> list[Rows]:
    """For each number below `count`, the positions that hold it, in order."""
    ends = np.cumsum(np.bincount(numbers, minlength=count))
    return np.split(np.argsort(numbers, kind="stable"), ends[:-1])

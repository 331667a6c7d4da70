"""Turns the chances of pairs into things: groups within one table, or partners between two."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from likewise.collection.candidates.search import pack_pairs
from likewise.text.rows import NONE, Rows

Chances = NDArray[np.float64]

# A pair that was never compared counts as this much of a pair that is surely two things. In a
# large group most pairs are not compared, so it must count for little.
_UNCOMPARED = 0.05


def components(size: int, lefts: Rows, rights: Rows) -> Rows:
    """One number for the records that these pairs join, however far round."""
    graph = sparse.coo_array((np.ones(len(lefts), np.bool_), (lefts, rights)), shape=(size, size))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def best_pairs(size: int, owners: Rows, values: NDArray[np.floating]) -> Rows:
    """For each owner, the position of its highest value, the first among equals; or NONE."""
    highest = np.full(size, -np.inf, values.dtype)
    np.maximum.at(highest, owners, values)
    places = np.flatnonzero(values == highest[owners])[::-1]
    best = np.full(size, NONE)
    best[owners[places]] = places
    return best


def group(
    size: int, lefts: Rows, rights: Rows, chances: Chances, answers: NDArray[np.int8], least: float
) -> Rows:
    """Average linkage: two groups join while the mean chance of their pairs is at least `least`.

    So one link does not chain two groups whose other pairs speak against it. A positive answer
    always joins its pair, and no other link joins a pair with a negative one.
    """
    is_link = (chances >= least) | (answers > 0)
    reach = components(size, lefts[is_link], rights[is_link])
    is_inside = reach[lefts] == reach[rights]
    groups = components(size, lefts[answers > 0], rights[answers > 0])
    ones, others = groups[lefts[is_inside]], groups[rights[is_inside]]
    sums = np.where(answers < 0, -np.inf, chances)[is_inside]
    counts: NDArray[Any] = np.ones(len(sums))
    while True:
        are_apart = ones != others
        packed = pack_pairs(np.minimum(ones, others), np.maximum(ones, others))[are_apart]
        packed, places = np.unique(packed, return_inverse=True)
        sums, counts = np.bincount(places, sums[are_apart]), np.bincount(places, counts[are_apart])
        ones, others = packed >> 32, packed & 0xFFFFFFFF
        sizes = np.bincount(groups, minlength=size)
        means = sums / (counts + _UNCOMPARED * (sizes[ones] * sizes[others] - counts))
        able = np.flatnonzero(means >= least)
        if not len(able):
            return groups
        # Pairs that are each other's best join at once. Ties are broken as if at random, or a
        # large group would gain only one record in each round.
        keys = np.round(means[able], 2) + packed[able] % 1_000_003 * 7_919 % 1_000_003 * 1e-9
        ends = np.column_stack([ones[able], others[able]])
        best = best_pairs(size, ends.ravel(), keys.repeat(2)) // 2
        ends = ends[(best[ends] == np.arange(len(able))[:, None]).all(axis=1)]
        renamed = np.arange(size)
        renamed[ends[:, 1]] = ends[:, 0]
        groups, ones, others = renamed[groups], renamed[ones], renamed[others]

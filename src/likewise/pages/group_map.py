"""The map of themes or labels: a disc of dots for each group, with alike groups near each other."""

import numpy as np
from numpy.typing import NDArray

from likewise.collection.k_means import membership, unit
from likewise.collection.pool import embed_for_grouping
from likewise.pages.work_page import MOST_ROWS
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

Places = dict[int, tuple[float, float]]

_MOST_DOTS, _FEWEST_DOTS = 2_000, 5
_PUSHES = 60  # Enough to part 100 discs, by eye.
_GAP = 1.15  # Between two centres, as a share of the discs' radii.


def map_places(model: Model, texts: Column, groups: Rows) -> Places:
    """For a sample of the rows, a point from 0 to 1 on each axis. NONE is in no group."""
    random = np.random.default_rng(0)
    rows = random.permutation(np.flatnonzero(groups != NONE))[:_MOST_DOTS]
    if len(rows) < _FEWEST_DOTS:
        return {}
    vectors = embed_for_grouping(model, texts.take(rows))
    _, numbers, sizes = np.unique(groups[rows], return_inverse=True, return_counts=True)
    radii = np.sqrt(sizes / len(rows))
    centres = _flattened(unit(membership(numbers) @ vectors))
    # Without a nudge, discs with one centre would have no direction to part in.
    centres = _pushed_apart(centres + random.normal(0, 1e-3, centres.shape), radii)
    points = centres[numbers]
    for number, radius in enumerate(radii):
        points[numbers == number] += radius * _in_a_disc(vectors[numbers == number])
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return dict(zip(rows.tolist(), map(tuple, points.round(3).tolist()), strict=True))


def fitting(order: Rows, places: Places) -> list[int]:
    """If the page cannot hold all rows, it still holds those on the map."""
    is_mapped = np.isin(order, list(places))
    return order[is_mapped | (np.cumsum(~is_mapped) <= MOST_ROWS - len(places))].tolist()


def _flattened(vectors: Vectors) -> NDArray[np.float64]:
    """The first two principal components, each with a spread of 1."""
    points = np.zeros((len(vectors), 2))
    components = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, :2]
    points[:, : components.shape[1]] = components * np.sqrt(len(vectors))
    return points


def _in_a_disc(vectors: Vectors) -> NDArray[np.float64]:
    """Each keeps its direction from the middle and its rank by distance. They fill it evenly."""
    across, up = _flattened(vectors).T
    ranks = np.hypot(across, up).argsort().argsort()
    angles = np.arctan2(up, across)
    return np.sqrt(ranks / len(ranks))[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _pushed_apart(centres: NDArray[np.float64], radii: NDArray[np.float64]) -> NDArray[np.float64]:
    centres, wanted = centres / 2, _GAP * (radii[:, None] + radii)
    for _ in range(_PUSHES):
        offsets = centres[:, None] - centres
        distances = np.maximum(np.linalg.norm(offsets, axis=2), 1e-9)
        overlaps = np.maximum(wanted - distances, 0)
        centres += np.einsum("ij,ijk->ik", overlaps / distances / 3, offsets)
    return centres

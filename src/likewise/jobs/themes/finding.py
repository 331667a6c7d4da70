"""Sorts texts into themes. A large collection is clustered by a sample, which the rest join."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import nearest
from likewise.collection.k_means import membership, unit
from likewise.collection.pairs import pick
from likewise.collection.pool import BLOCK_TEXTS, Pool, draw_pool, embed_for_grouping
from likewise.jobs.themes.clustering import cluster
from likewise.jobs.themes.naming import name_clusters
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

_POOL_TEXTS, _POOL_TEXTS_PER_THEME = 10_000, 20
_EXAMPLES = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Grouped:
    """The themes are numbered from 0, the largest first."""

    theme: Rows  # For each text; -1 for a blank one.
    typicality: NDArray[np.float32]  # For each text, from 0 to 1; NaN for a blank one.
    names: list[str]
    sizes: Rows
    examples: list[Rows]  # The positions of each theme's most typical texts, the most first.


def find_themes(model: Model, texts: Column, count: int | None, seed: int) -> Grouped:
    pool = draw_pool(model, texts, max(_POOL_TEXTS, _POOL_TEXTS_PER_THEME * (count or 0)), seed)
    if len(pool.rows):
        return _themes(model, texts, pool, count, seed)
    return Grouped(
        theme=np.full(len(texts), NONE),
        typicality=np.full(len(texts), np.nan, np.float32),
        names=[],
        sizes=np.empty(0, np.int64),
        examples=[],
    )


def _themes(model: Model, texts: Column, pool: Pool, count: int | None, seed: int) -> Grouped:
    pooled, centre = texts.take(pool.rows), pool.vectors.mean(axis=0)
    # Copies count, but an automatic message must not take the themes from all other texts.
    weights = np.sqrt(pool.copies, dtype=np.float32)
    centred = unit(pool.vectors - centre)
    clusters = cluster(model, pooled, centred, weights, count, seed)
    members = membership(clusters)
    sums = members @ (pool.vectors * weights[:, None])
    # Each text is left out of its own theme's mean, or a stray alone in a theme would be typical.
    others = sums[clusters] - pool.vectors
    cosines = np.einsum("ij,ij->i", pool.vectors, unit(others))
    theme, typicality = pick(clusters, pool.members, NONE), pick(cosines, pool.members, np.nan)

    rest = np.flatnonzero(theme == NONE)
    theme[rest], typicality[rest] = _assign(
        model, texts.take(rest), centre, unit(members @ centred), unit(sums)
    )
    sizes = np.bincount(theme[theme != NONE])
    order = np.argsort(-sizes, kind="stable")
    places = np.argsort(order)
    ranked = np.argsort(-cosines, kind="stable")
    return Grouped(
        theme=pick(places, theme, NONE),
        typicality=typicality.clip(0, 1),
        names=name_clusters(pooled.to_pylist(), places[clusters]),
        sizes=sizes[order],
        examples=[pool.rows[ranked[clusters[ranked] == number][:_EXAMPLES]] for number in order],
    )


def _assign(
    model: Model, texts: Column, centre: Vectors, centroids: Vectors, means: Vectors
) -> tuple[Rows, NDArray[np.float32]]:
    """For texts outside the pool: the cluster of the nearest centroid, and the typicality."""
    firsts, numbers = copies.number_rows([texts])
    clusters, cosines = np.empty(len(firsts), np.int64), np.empty(len(firsts), np.float32)
    for start in range(0, len(firsts), BLOCK_TEXTS):
        block = slice(start, start + BLOCK_TEXTS)
        vectors = embed_for_grouping(model, texts.take(firsts[block]))
        best, readable = (
            nearest(vectors - centre, centroids, 1).rows[:, 0],
            copies.is_readable(vectors),
        )
        clusters[block] = np.where(readable, best, NONE)
        cosines[block] = np.where(readable, np.einsum("ij,ij->i", vectors, means[best]), np.nan)
    return clusters[numbers], cosines[numbers]

"""What a collection of texts is about. See docs/themes.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import NONE, Rows, Vectors, nearest
from likewise.collection.k_means import membership, unit
from likewise.collection.pairs import pick
from likewise.errors import InputError, warn
from likewise.jobs.grouping.clustering import cluster
from likewise.jobs.grouping.naming import name_clusters
from likewise.jobs.grouping.pool import BLOCK_TEXTS, Pool, check_whole, draw_pool
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model import Model
from likewise.scoring.results import Result
from likewise.text.columns import Column, as_column

MOST_THEMES = 1_000
_POOL_TEXTS, _POOL_TEXTS_PER_THEME = 10_000, 20
_EXAMPLES = 5


@dataclass(frozen=True, slots=True, eq=False)
class Themes(Result):
    """The themes are numbered from 0, the largest first. As a table, a row for each text."""

    theme: Rows  # For each text; -1 for a blank one.
    typicality: NDArray[np.float32]  # For each text, from 0 to 1; NaN for a blank one.
    names: list[str]
    sizes: Rows
    examples: list[Rows]  # The positions of each theme's most typical texts, the most first.

    def _columns(self) -> dict[str, NDArray[Any]]:
        names = pick(np.array(self.names, object), self.theme, None)
        return {"theme": self.theme, "theme_name": names, "typicality": self.typicality}


def themes(
    texts: Iterable[Any], count: int | None = None, *, seed: int = 0, model: ModelChoice = None
) -> Themes:
    """Sort the texts into `count` themes, or else into as many as suit them, and name each."""
    count, seed = None if count is None else _check_count(count), check_whole(seed, "seed", 0)
    model, column = as_model(model), as_column(texts)
    pool = draw_pool(model, column, max(_POOL_TEXTS, _POOL_TEXTS_PER_THEME * (count or 0)), seed)
    if len(pool.rows):
        found = _themes(model, column, pool, count, seed)
    else:
        blank = np.full(len(column), NONE), np.full(len(column), np.nan, np.float32)
        found = Themes(*blank, [], np.empty(0, np.int64), [])
    copies.warn_of_blanks(found.theme == NONE, "texts", "left without a theme")
    if count and 0 < len(found.names) < count:
        warn(f"the texts are too few or alike for {count:,} themes, and have {len(found.names):,}.")
    return found


def _check_count(wanted: object) -> int:
    if (count := check_whole(wanted, "count", 1)) > MOST_THEMES:
        raise InputError(
            f"{count:,} themes are over the limit of {MOST_THEMES:,}. Ask for fewer; for small "
            "groups of texts that mean the same, use dedupe."
        )
    return count


def _themes(model: Model, texts: Column, pool: Pool, count: int | None, seed: int) -> Themes:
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
    return Themes(
        pick(places, theme, NONE),
        typicality.clip(0, 1),
        name_clusters(pooled.to_pylist(), places[clusters]),
        sizes[order],
        [pool.rows[ranked[clusters[ranked] == number][:_EXAMPLES]] for number in order],
    )


def _assign(
    model: Model, texts: Column, centre: Vectors, centroids: Vectors, means: Vectors
) -> tuple[Rows, NDArray[np.float32]]:
    """For texts outside the pool: the cluster of the nearest centroid, and the typicality."""
    firsts, numbers = copies.number_rows([texts])
    clusters, cosines = np.empty(len(firsts), np.int64), np.empty(len(firsts), np.float32)
    for start in range(0, len(firsts), BLOCK_TEXTS):
        block = slice(start, start + BLOCK_TEXTS)
        vectors = model.embed(texts.take(firsts[block]))
        best, readable = (
            nearest(vectors - centre, centroids, 1).rows[:, 0],
            copies.is_readable(vectors),
        )
        clusters[block] = np.where(readable, best, NONE)
        cosines[block] = np.where(readable, np.einsum("ij,ij->i", vectors, means[best]), np.nan)
    return clusters[numbers], cosines[numbers]

"""A few texts that cover a collection. See docs/themes.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import Rows, Vectors
from likewise.collection.k_means import k_means, membership, unit
from likewise.collection.pairs import best_of_each
from likewise.errors import warn
from likewise.jobs.grouping.pool import check_whole, draw_pool
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.results import Result
from likewise.text.columns import as_column

_POOL_TEXTS, _POOL_TEXTS_PER_CHOICE = 20_000, 4
# k-means costs texts times clusters, so a larger count is first shared out among a few parts.
_MOST_CLUSTERS, _PARTS = 128, 8


@dataclass(frozen=True, slots=True, eq=False)
class Sample(Result):
    indices: Rows  # The chosen positions, in order.

    def _columns(self) -> dict[str, NDArray[Any]]:
        return {"position": self.indices}


def sample(texts: Iterable[Any], count: int, *, seed: int = 0, model: ModelChoice = None) -> Sample:
    """Choose `count` varied texts: the most typical one of each of as many clusters.

    No blank text is chosen, and no two copies.
    """
    count, seed = check_whole(count, "count", 1), check_whole(seed, "seed", 0)
    most = max(_POOL_TEXTS, _POOL_TEXTS_PER_CHOICE * count)
    pool = draw_pool(as_model(model), as_column(texts), most, seed)
    if len(pool.rows) < count:
        warn(
            f"the sample has {len(pool.rows):,} texts, not {count:,}: there are no more that "
            "differ and are not blank."
        )
    if len(pool.rows) <= count:
        return Sample(pool.rows)
    return Sample(np.sort(pool.rows[_choose(pool.vectors, count, seed)]))


def _choose(vectors: Vectors, count: int, seed: int) -> Rows:
    if count == len(vectors):
        return np.arange(count)
    wanted = count if count <= _MOST_CLUSTERS else _PARTS
    clusters = k_means(vectors, wanted, seed)
    if clusters.max() + 1 < wanted:  # They differ by rounding alone, so any parts will do.
        clusters = np.arange(len(vectors)) % wanted
    if wanted == count:
        means = unit(membership(clusters) @ vectors)
        return best_of_each(clusters, [-np.einsum("ij,ij->i", vectors, means[clusters])])
    # Each part gets one choice, and a share of the rest by its size.
    spare = np.cumsum(np.bincount(clusters) - 1)
    shares = 1 + np.diff(spare * (count - _PARTS) // spare[-1], prepend=0)
    parts = (np.flatnonzero(clusters == number) for number in range(_PARTS))
    return np.concatenate(
        [rows[_choose(vectors[rows], x, seed)] for rows, x in zip(parts, shares, strict=True)]
    )

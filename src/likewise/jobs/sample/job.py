"""`likewise.sample`."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from likewise.collection.k_means import k_means, membership, unit
from likewise.collection.pairs import best_of_each
from likewise.collection.pool import check_whole, draw_pool
from likewise.errors import warn
from likewise.progress import busy
from likewise.running.calls import job
from likewise.running.options import ColumnChoice, TableOptions, TextsOrTable
from likewise.running.request import Request
from likewise.running.result import JobResult
from likewise.running.wording import counted
from likewise.text.rows import Rows, Vectors

_POOL_TEXTS, _POOL_TEXTS_PER_CHOICE = 20_000, 4
# k-means costs texts times clusters, so a larger count is first shared out among a few parts.
_MOST_CLUSTERS, _PARTS = 128, 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample(JobResult):
    """The chosen rows."""

    indices: Rows  # Their positions, in order.

    def summary(self) -> str:
        return f"Chose {len(self.indices):,} of {counted(len(self.given.table), 'row')}."

    def _columns(self) -> dict[str, NDArray[Any]]:
        return {"position": self.indices}

    def _rows(self) -> Rows:
        return self.indices

    def _rows_of_arrays(self) -> Rows:
        return self.indices


@job("texts")
def sample(
    texts: TextsOrTable,
    count: int,
    *,
    column: ColumnChoice = None,
    seed: int = 0,
    **options: Unpack[TableOptions],
) -> Sample:
    """Choose varied rows that cover a table: the most typical one of each of `count` clusters.

    No blank text is chosen, and no two copies.

    Args:
        texts: Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `Path`.
        count: How many rows.
        column: A table's text column, or several.
        seed: The same seed gives the same rows.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> sample(["My parcel is late", "My parcel is late", "Reset my password"], 2).indices.tolist()
    [0, 2]
    """
    count, seed = check_whole(count, "count", 1), check_whole(seed, "seed", 0)
    request = Request(options)
    given = request.prepare(request.read(texts, column=column, is_written_back=False))
    with busy("Choosing"):
        most = max(_POOL_TEXTS, _POOL_TEXTS_PER_CHOICE * count)
        pool = draw_pool(request.model, given.texts, most, seed)
        rows = pool.rows[_choose(pool.vectors, min(count, len(pool.rows)), seed)]
    if len(rows) < count:
        warn(
            f"the sample has {len(rows):,} texts, not {count:,}: there are no more that differ "
            "and are not blank."
        )
    return Sample(indices=np.sort(rows), request=request, given=given).delivered()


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

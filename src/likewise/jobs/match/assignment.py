"""Gives each query a candidate of its own, so that the scores add up to the most."""

from collections.abc import Callable

import numpy as np

from likewise.collection.ranking import SHORTLIST, Ranking, count_within, empty_ranking
from likewise.text.rows import NONE, Rows

_CONFIRMED = 100  # Added to the score of a pair that a person has said yes to.
_STEPS = 10_000  # To a point. With whole numbers, rounding cannot keep the solver going round.


def one_each(
    search: Callable[..., Ranking], numbers: Rows, candidates: int, min_score: float
) -> Ranking:
    """Each query's match, and then its best other candidate. `numbers` is equal for equal queries.

    A query whose whole shortlist went to others looks again, among the candidates that are left.
    """
    result, asking = empty_ranking(len(numbers), 2), np.arange(len(numbers))
    ranking, taken = search(SHORTLIST), np.empty(0, np.int64)
    while True:
        ranks = _assign(ranking, candidates, min_score)
        chosen = ranking.of_ranks(np.column_stack([ranks, ranks == 0]))
        for array, part in zip(result.arrays, chosen.arrays, strict=True):
            array[asking] = part
        taken = np.append(taken, chosen.indices[ranks != NONE, 0])
        is_crowded = (ranks == NONE) & (ranking.scores[:, -1] >= min_score)
        asking = asking[is_crowded]
        if not len(asking) or len(taken) == candidates or (ranks == NONE).all():
            return result
        ranking = _again(search, asking, numbers[asking], taken)


def _again(search: Callable[..., Ranking], asking: Rows, numbers: Rows, taken: Rows) -> Ranking:
    """Many copies of one query would all have the same shortlist, so each gets its own part."""
    _, firsts, which, counts = np.unique(numbers, True, True, True)
    if counts.max() <= SHORTLIST:
        return search(SHORTLIST, asking, taken)
    crowd = counts.argmax()
    ranking = search(SHORTLIST, asking, taken)
    deep = search(int(counts[crowd]) + SHORTLIST, asking[firsts[[crowd]]], taken)
    ranks = count_within(which[which == crowd])[:, None] + np.arange(SHORTLIST)
    for array, part in zip(ranking.arrays, deep.arrays, strict=True):
        array[which == crowd] = part[0, ranks]
    return ranking


def _assign(ranking: Ranking, candidates: int, min_score: float) -> Rows:
    """The rank of each query's match, or NONE. Each query has a spare column, for no match."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    count = len(ranking.indices)
    rows, ranks = np.nonzero((ranking.scores >= min_score) | ranking.confirmed)
    gains = ranking.scores[rows, ranks] + _CONFIRMED * ranking.confirmed[rows, ranks]
    weights = np.append(2 + np.rint(_STEPS * gains.astype(float)), np.ones(count))
    queries = np.arange(count)
    cells = np.append(rows, queries), np.append(ranking.indices[rows, ranks], candidates + queries)
    graph = csr_array(
        (weights, [each.astype(np.int32) for each in cells]), (count, candidates + count)
    )
    partners = min_weight_full_bipartite_matching(graph, maximize=True)[1] if count else queries
    is_chosen = ranking.indices == partners[:, None]
    return np.where(is_chosen.any(axis=1), is_chosen.argmax(axis=1), NONE)

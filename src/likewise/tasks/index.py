"""Texts that are embedded once and searched many times."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, warn
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model import embed_for_search
from likewise.scoring.results import Result, kind_names
from likewise.scoring.scorer import Embedded
from likewise.tasks import copies, thresholds
from likewise.tasks.candidates.nearest import NO_FLOOR, NONE, Rows
from likewise.tasks.candidates.search import Candidates, Reach
from likewise.tasks.pairs import Pairs, verify
from likewise.text.columns import as_column

# The candidates that get a full score for each query.
SHORTLIST = 32
# A query's best candidate may be far from it, so lists must be searched more widely than for
# duplicates, and are put off for longer.
_PROBES = 32
_EXACT_PAIRS = 4e9
_BLOCK_PAIRS = 1 << 20


class Hit(NamedTuple):
    position: int
    text: str
    score: float
    conflicts: str


@dataclass(frozen=True, slots=True, eq=False)
class Hits(Result):
    """The texts closest to a query, best first. Iterate over it to get one `Hit` at a time."""

    indices: NDArray[np.int64]
    texts: NDArray[np.object_]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.object_]  # Their kinds, as text.

    def __len__(self) -> int:
        return len(self.indices)

    @overload
    def __getitem__(self, rank: int) -> Hit: ...
    @overload
    def __getitem__(self, rank: slice) -> "Hits": ...
    def __getitem__(self, rank: int | slice) -> "Hit | Hits":
        if isinstance(rank, slice):
            return Hits(*(array[rank] for array in self._columns().values()))
        position, score = int(self.indices[rank]), float(self.scores[rank])
        return Hit(position, self.texts[rank], score, self.conflicts[rank])

    def __iter__(self) -> Iterator[Hit]:
        return (self[rank] for rank in range(len(self)))

    def _columns(self) -> dict[str, NDArray[Any]]:
        return dict(
            zip(Hit._fields, (self.indices, self.texts, self.scores, self.conflicts), strict=True)
        )


class Ranking(NamedTuple):
    """A row for each query and a column for each rank: NONE and NaN where there are too few."""

    indices: Rows
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]


class Index:
    """Embeds texts once, to be asked many times. Blank texts are never found."""

    def __init__(self, texts: Iterable[Any], *, model: ModelChoice = None) -> None:
        self._model, self._texts = as_model(model), as_column(texts)
        embedded, _, numbers = copies.distinct_texts(self._model, self._texts)
        copies.warn_of_blanks(numbers == NONE, "candidates", "left out of the search")
        self._candidates = Candidates(embedded)
        # Distinct text i stands at self._places[self._starts[i] : self._starts[i + 1]].
        self._places = np.argsort(numbers, kind="stable")
        self._starts = np.cumsum(np.bincount(numbers + 1, minlength=1))

    def __len__(self) -> int:
        return len(self._texts)

    def __repr__(self) -> str:
        return f"<likewise.Index of {len(self):,} texts>"

    def search(self, query: str, top_k: int = 5, *, min_score: float = 0) -> Hits:
        """Up to `top_k` texts that score at least `min_score` against the query."""
        if isinstance(query, Iterable) and not isinstance(query, str):
            raise InputError("search takes one text. For a list of queries, use likewise.match.")
        top_k, min_score = min(check_top_k(top_k), len(self)), thresholds.check_min_score(min_score)
        texts = as_column([query])
        vectors = embed_for_search(self._model, texts)
        if not vectors.any():
            warn("the query is blank, so nothing is found.")
        ranking = self._rank(Embedded(texts, vectors), top_k if vectors.any() else 0)
        kept = ranking.scores >= min_score
        indices, conflicts = ranking.indices[kept], kind_names(ranking.conflicts[kept])
        found = np.array(self._texts.take(indices).to_pylist(), object)
        return Hits(indices, found, ranking.scores[kept], conflicts)

    def _rank(self, queries: Embedded, top_k: int, exact: bool = False) -> Ranking:
        count, embedded = len(queries.vectors), self._candidates.embedded
        shape = (count, top_k)
        ranking = Ranking(np.full(shape, NONE), np.full(shape, np.nan, "f4"), np.zeros(shape, "u1"))
        reach = Reach(max(SHORTLIST, 2 * top_k), NO_FLOOR, _PROBES, _EXACT_PAIRS)
        lefts, rights = self._candidates.propose(queries, reach, exact=exact)
        step = max(_BLOCK_PAIRS // reach.nearest, 1)
        cuts = lefts.searchsorted(range(step, count, step))
        for block in zip(np.split(lefts, cuts), np.split(rights, cuts), strict=True):
            self._fill(ranking, verify(self._model, queries, embedded, *block), queries)
        return ranking

    def _fill(self, ranking: Ranking, pairs: Pairs, queries: Embedded) -> None:
        """Rank each query's pairs by score. Each copy of a text takes a rank of its own."""
        top_k, starts = ranking.indices.shape[1], self._starts
        # Among texts that score 5, the query's very twin comes first.
        is_other = np.ones(len(pairs.lefts), np.bool_)
        if len(tops := np.flatnonzero(pairs.scores == 5)):
            texts = self._candidates.embedded.texts.take(pairs.rights[tops])
            is_other[tops] = ~copies.are_equal(queries.texts.take(pairs.lefts[tops]), texts)
        order = np.lexsort([is_other, -pairs.scores, pairs.lefts])
        order = order[_count_within(pairs.lefts[order]) < top_k]
        rights = pairs.rights[order]
        order = order.repeat(np.minimum(starts[rights + 1] - starts[rights], top_k))
        places = self._places[starts[pairs.rights[order]] + _count_within(order)]
        ranks = _count_within(pairs.lefts[order])
        order, places, ranks = (array[ranks < top_k] for array in (order, places, ranks))
        cells = pairs.lefts[order], ranks
        ranking.indices[cells], ranking.scores[cells] = places, pairs.scores[order]
        ranking.conflicts[cells] = pairs.conflicts[order]


def _count_within(runs: Rows) -> Rows:
    """0, 1, 2 and so on, anew for each run of equal values."""
    positions = np.arange(len(runs))
    return positions - np.maximum.accumulate(positions * (np.diff(runs, prepend=-1) != 0))


def check_top_k(top_k: object) -> int:
    if isinstance(top_k, bool) or not isinstance(top_k, Integral) or int(top_k) < 1:
        raise InputError(f"top_k is {top_k!r}. Give a whole number, 1 or more.")
    return int(top_k)

"""Texts that are embedded once and searched many times."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, warn
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model import embed_for_search
from likewise.scoring.results import Result, kind_names
from likewise.scoring.scorer import Embedded
from likewise.tasks import copies, thresholds
from likewise.tasks.candidates.nearest import NONE
from likewise.tasks.candidates.search import Candidates
from likewise.tasks.ranking import check_top_k, places_of, rank
from likewise.text.columns import as_column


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


class Index:
    """Embeds texts once, to be asked many times. Blank texts are never found."""

    def __init__(self, texts: Iterable[Any], *, model: ModelChoice = None) -> None:
        self._model, self._texts = as_model(model), as_column(texts)
        embedded, _, numbers = copies.distinct_texts(self._model, self._texts)
        copies.warn_of_blanks(numbers == NONE, "candidates", "left out of the search")
        self._candidates = Candidates(embedded)
        self._places = places_of(numbers)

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
        depth = top_k if vectors.any() else 0
        ranking = rank(self._model, Embedded(texts, vectors), self._candidates, self._places, depth)
        kept = ranking.scores >= min_score
        indices, conflicts = ranking.indices[kept], kind_names(ranking.conflicts[kept])
        found = np.array(self._texts.take(indices).to_pylist(), object)
        return Hits(indices, found, ranking.scores[kept], conflicts)

"""What a search of an index finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.results import Result


class _Hit(NamedTuple):
    position: int
    text: str
    score: float
    conflicts: str


class Hit(_Hit):
    """It unpacks to its four fields. The id is an attribute beside them."""

    id: int | str


@dataclass(frozen=True, slots=True, eq=False)
class Hits(Result):
    """The texts closest to a query, best first. Iterate over it to get one `Hit` at a time."""

    indices: NDArray[np.int64]
    texts: NDArray[np.object_]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    ids: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.indices)

    @overload
    def __getitem__(self, rank: int) -> Hit: ...
    @overload
    def __getitem__(self, rank: slice) -> "Hits": ...
    def __getitem__(self, rank: int | slice) -> "Hit | Hits":
        if isinstance(rank, slice):
            return Hits(*(array[rank] for array in (*self._columns().values(), self.ids)))
        position, score = int(self.indices[rank]), float(self.scores[rank])
        hit = Hit(position, self.texts[rank], score, self.conflicts[rank])
        hit.id = self.ids[rank]
        return hit

    def __iter__(self) -> Iterator[Hit]:
        return (self[rank] for rank in range(len(self)))

    def _columns(self) -> dict[str, NDArray[Any]]:
        found = {"position": self.indices, "text": self.texts, "score": self.scores}
        return found | {"conflicts": self.conflicts}

"""An index in memory: a few segments, so that an add touches only the newest texts."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.search import Candidates, Proposals, Reach
from likewise.collection.contrast import Contrast
from likewise.collection.pairs import pick
from likewise.collection.ranking import (
    Places,
    places_of,
)
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

_TINY = 128  # A segment up to this size takes in the next, however small that is.
# One up to this size is rebuilt on any removal, and a larger one once this share of it is gone.
_SMALL, _MOST_REMOVED = 2_048, 0.25
_BLOCK_ROWS = 1 << 15


class Entries(NamedTuple):
    positions: Rows  # Ascending.
    ids: NDArray[np.object_]
    texts: Column
    cells: NDArray[np.object_]  # JSON of the other columns of the row that it came from, or None.
    vectors: Vectors | None = None  # None until they are embedded.

    def take(self, rows: Rows) -> "Entries":
        vectors = None if self.vectors is None else self.vectors[rows]
        texts = self.texts.take(rows)
        return Entries(self.positions[rows], self.ids[rows], texts, self.cells[rows], vectors)


def join_entries(parts: list[Entries]) -> Entries:
    positions, ids, texts, cells, vectors = zip(*parts, strict=True)
    return Entries(
        np.concatenate(positions),
        np.concatenate(ids),
        pa.concat_arrays(texts),
        np.concatenate(cells),
        None if any(each is None for each in vectors) else np.concatenate(vectors),
    )


class Segment:
    def __init__(self, model: Model, entries: Entries) -> None:
        firsts, numbers = copies.number_rows([entries.texts])
        texts = copies.take(entries.texts, firsts)
        vectors = (
            embed_for_search(model, texts) if entries.vectors is None else entries.vectors[firsts]
        )
        readable = copies.is_readable(vectors)
        firsts, self.numbers = copies.keep_numbered(firsts, numbers, readable)
        self.embedded = Embedded(  # The distinct texts.
            copies.take(entries.texts, firsts), copies.keep_vectors(vectors, readable)
        )
        self.entries, self.is_live = entries._replace(vectors=None), np.ones(len(numbers), bool)
        self._candidates = Candidates(self.embedded, lasting=True)

    def __len__(self) -> int:
        return len(self.numbers)

    def live(self, start: int = 0, vectors: bool = True) -> Entries:
        """The entries from the position `start` on."""
        rows = np.flatnonzero(self.is_live & (self.entries.positions >= start))
        found, own = self.entries.take(rows), self.embedded.vectors
        return found._replace(vectors=pick(own, self.numbers[rows], 0)) if vectors else found

    def remove(self, rows: Rows) -> None:
        """A text without rows loses its vector, so that it takes no place in a shortlist."""
        gone = self.numbers[rows]
        self.is_live[rows], self.numbers[rows] = False, NONE
        self.embedded.vectors[np.setdiff1d(gone[gone != NONE], self.numbers)] = 0
        vars(self).pop("_places", None)

    @cached_property
    def _places(self) -> Places:
        places = places_of(self.numbers)
        lacking = len(self.embedded.vectors) + 1 - len(places.starts)
        return places._replace(starts=np.pad(places.starts, (0, lacking), "edge"))

    def count_in(self, contrast: Contrast, rows: Rows | None = None, times: int = 1) -> None:
        """Add these rows, or all, to an index's statistics; with `times=-1`, take them out."""
        numbers = self.numbers if rows is None else self.numbers[rows]
        numbers = numbers[numbers != NONE]
        for start in range(0, len(numbers), _BLOCK_ROWS):
            contrast.count(self.embedded.take(numbers[start : start + _BLOCK_ROWS]), times)

    def nearest(self, queries: Embedded, reach: Reach) -> tuple[Rows, Rows]:
        """Pairs of a query and a likely row of `entries`: of equal texts, the first."""
        near = self.near(queries, reach)
        return near.lefts, self._places.rows[self._places.starts[near.rights]]

    def near(self, queries: Embedded, reach: Reach) -> Proposals:
        """Pairs of a query and a likely text of `embedded`."""
        near, starts = self._candidates.near(queries, reach), self._places.starts
        return near.where(starts[near.rights + 1] > starts[near.rights])

    def rows_of(self, text: int, most: int) -> Rows:
        """The first rows of `entries` that have one of its distinct texts."""
        rows, starts = self._places
        return rows[starts[text] : starts[text + 1]][:most]


def tidied(model: Model, segments: list[Segment]) -> list[Segment]:
    """Each is left over twice as large as the next, so a text is moved a few times at most."""
    kept: list[Segment] = []
    for segment in segments:
        removed = len(segment) - int(segment.is_live.sum())
        if removed > (len(segment) > _SMALL) * _MOST_REMOVED * len(segment):
            segment = Segment(model, segment.live())
        while kept and len(kept[-1]) <= max(2 * len(segment), _TINY):
            segment = Segment(model, join_entries([kept.pop().live(), segment.live()]))
        kept += [segment] if len(segment) else []
    return kept

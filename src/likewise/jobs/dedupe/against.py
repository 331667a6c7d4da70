"""Finds the rows that an index already has, by the same decision as within a table."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.candidates.search import Reach
from likewise.collection.pairs import best_of_each, pick
from likewise.errors import InputError
from likewise.jobs.dedupe import rewordings
from likewise.jobs.dedupe.close_pairs import ClosePairs
from likewise.jobs.dedupe.comparing import Comparer
from likewise.jobs.dedupe.grounds import Ground, reasons_from_texts
from likewise.jobs.dedupe.proposing import is_close
from likewise.jobs.dedupe.resolution import judge_some
from likewise.jobs.dedupe.sides import Rules, Side
from likewise.jobs.dedupe.versions import Versions
from likewise.jobs.index.index import Index, entries_at
from likewise.scoring.model import embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.rows import NONE, Rows

_TRIED = 8  # The nearest, of which any may differ too much.


class Twins(NamedTuple):
    """For each row, the entry of the index that it repeats, or else one that it nearly does."""

    is_found: NDArray[np.bool_]
    positions: Rows  # NONE where no entry reaches the threshold.
    ids: NDArray[np.object_]
    scores: NDArray[np.float32]
    grounds: NDArray[np.uint8]
    texts_at: Callable[[Rows], Versions]  # Of the entries at some positions.

    def take(self, rows: Rows) -> "Twins":
        """A row of NONE has no twin."""
        return self._replace(
            is_found=pick(self.is_found, rows, False),
            positions=pick(self.positions, rows, NONE),
            ids=pick(self.ids, rows, None),
            scores=pick(self.scores, rows, np.nan),
            grounds=pick(self.grounds, rows, Ground.NOTHING),
        )

    def reasons(self, rules: Rules, texts: Versions) -> list[str]:
        """For rows that all name an entry."""
        found = reasons_from_texts(rules, texts, self.texts_at(self.positions), self.grounds)
        found[self.grounds == Ground.REWORDED] = "rewording"
        return [
            f"in the index: {reason or 'exact repeat'}"
            if is_found
            else f"near {id} in the index: {reason}"
            for reason, is_found, id in zip(found, self.is_found, self.ids, strict=True)
        ]


class _Met(NamedTuple):
    """The entries that some rows were compared with. They are the right side of the pairs."""

    positions: Rows
    comparer: Comparer
    pairs: ClosePairs


class Against:
    """Compares the distinct rows of a table with an index."""

    def __init__(self, index: Index, clean: bool | None, rules: Rules, side: Side) -> None:
        if rules.model.signature != index.model.signature:
            raise InputError(
                f"the index has the model {index.model.name}. Load it with {rules.model.name}."
            )
        self._index, self._clean, self._rules, self._side = index, clean, rules, side
        self._met: dict[float, _Met] = {}

    def twins(self, min_score: float) -> Twins:
        floor = thresholds.search_floor(min_score)
        if floor not in self._met:
            self._met[floor] = self._meet(floor)
        positions, comparer, pairs = self._met[floor]
        pairs = pairs.where(is_close(pairs, min_score))
        plain_score = max(min_score, self._rules.default) if self._rules.loose else min_score
        judge_some(pairs, plain_score, comparer)
        values = np.where(pairs.by_passages, pairs.closeness, pairs.scores)
        pairs = pairs.where(np.maximum(values, pairs.limits) >= min_score)
        is_copy = merges = pairs.can_merge(plain_score)
        if self._rules.loose:
            grades = rewordings.grades(comparer, pairs.lefts, pairs.rights)
            merges = is_copy | ((grades >= min_score) & ~pairs.by_passages)
        cases = [pairs.by_passages, is_copy, merges]
        grounds = np.select(cases, [Ground.DOCUMENT, Ground.COPY, Ground.REWORDED], Ground.HELD)
        best = best_of_each(pairs.lefts, [~merges, ~is_copy, -pairs.scores, pairs.rights])
        places = np.full(len(self._side.is_long), NONE)
        places[pairs.lefts[best]] = best
        return Twins(
            is_found=merges,
            positions=positions[pairs.rights],
            ids=entries_at(self._index, positions[pairs.rights]).ids,
            scores=pairs.scores,
            grounds=grounds.astype(np.uint8),
            texts_at=self._texts_at,
        ).take(places)

    def _meet(self, floor: float) -> _Met:
        model, side = self._rules.model, self._side
        (queries,) = side.embedded
        if side.is_long.any():  # They have no vectors so far.
            queries = Embedded(queries.texts, embed_for_search(model, queries.texts))
        lefts, found = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for segment in self._index.segments:
            rows, entries = segment.nearest(queries, Reach(_TRIED, floor))
            lefts.append(rows)
            found.append(segment.entries.positions[entries])
        positions, rights = np.unique(np.concatenate(found), return_inverse=True)
        comparer = Comparer(self._rules, side, Side.of(model, self._texts_at(positions)))
        return _Met(positions, comparer, comparer.score(np.concatenate(lefts), rights))

    def _texts_at(self, positions: Rows) -> Versions:
        entries = entries_at(self._index, positions)
        whole = self._index.prepare_with_shared(self._index.as_given(entries), self._clean)
        return Versions.of([entries.texts], [whole])

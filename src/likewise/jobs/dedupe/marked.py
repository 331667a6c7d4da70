"""What `dedupe` found for each row."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.errors import InputError
from likewise.jobs.dedupe.against import Twins
from likewise.jobs.dedupe.grounds import Ground, fixed_reasons, needs_texts, reasons_from_texts
from likewise.jobs.dedupe.settling import Settled
from likewise.jobs.dedupe.sides import Rules
from likewise.jobs.dedupe.versions import Versions
from likewise.scoring.results import Result, kind_names
from likewise.text.rows import NONE, Rows


@dataclass(frozen=True, eq=False)
class Marked(Result):
    """For each row, in order. Its score and conflicts are those of the pair that it names."""

    settled: Settled = field(repr=False)
    min_score: float
    rules: Rules = field(repr=False)
    texts_of: Callable[[Rows], Versions] = field(repr=False)
    rerun: "Callable[[float], Marked] | None" = field(default=None, repr=False)
    twins: Twins | None = field(default=None, repr=False)  # With `against`, for each row.

    @property
    def duplicate_of(self) -> NDArray[np.int64]:
        """The position of the row that is kept in this one's place; -1 if there is none."""
        return self.settled.duplicate_of

    @property
    def scores(self) -> NDArray[np.float32]:
        """NaN where the row names no other."""
        return self.settled.scores

    @cached_property
    def conflicts(self) -> NDArray[np.object_]:
        """Their kinds, as text."""
        return kind_names(self.settled.conflicts)

    @cached_property
    def review_with(self) -> NDArray[np.int64]:
        """For a kept row that came close to merging, the row that it came close to; else -1."""
        is_open = self.kept & (self.grounds != Ground.DECIDED_APART)
        return np.where(is_open, self.partners, NONE)

    @cached_property
    def reason(self) -> NDArray[np.object_]:
        """For a merged row, the kind of copy. For one held back, the difference. Else empty."""
        return self.reasons(np.arange(len(self.kept)))

    @cached_property
    def group(self) -> NDArray[np.int64]:
        """One number for the rows of a group, from 0 in the order of their first rows."""
        leaders = np.where(self.duplicate_of == NONE, np.arange(len(self.kept)), self.duplicate_of)
        if self.twins is not None:
            leaders = np.where(self.twins.is_found, len(leaders) + self.twins.positions, leaders)
        return copies.number_rows([pa.array(leaders)])[1]

    @cached_property
    def group_size(self) -> NDArray[np.int64]:
        """How many rows the row's group has."""
        return np.bincount(self.group)[self.group]

    @cached_property
    def kept(self) -> NDArray[np.bool_]:
        """True for each row that is no duplicate."""
        return (self.duplicate_of == NONE) & (self.twins is None or ~self.twins.is_found)

    @cached_property
    def indexed(self) -> list[int | str | None] | None:
        """With `against`: the id of each row's twin in the index, or None."""
        if self.twins is None:
            return None
        twins = zip(self.twins.ids, self.twins.is_found, strict=True)
        return [id if is_found else None for id, is_found in twins]

    @property
    def to_review(self) -> Rows:
        """The positions of the rows that have a `review_with`."""
        return np.flatnonzero(self.review_with != NONE)

    @property
    def partners(self) -> Rows:
        return self.settled.partners

    @property
    def grounds(self) -> NDArray[np.uint8]:
        return self.settled.grounds

    @property
    def loose(self) -> bool:
        return self.rules.loose

    @property
    def can_vary(self) -> bool:
        """Whether `at` can be asked. After a run on a cluster it cannot."""
        return self.rerun is not None

    def at(self, min_score: float) -> "Marked":
        """Exactly what a run at another threshold finds, for a part of the work."""
        if min_score == self.min_score:
            return self
        if self.rerun is None:
            raise InputError("a cluster's result holds one threshold. Run it again for another.")
        return self.rerun(min_score)

    def reasons(self, rows: Rows) -> NDArray[np.object_]:
        """`reason` for some rows only."""
        grounds = self.grounds[rows]
        reasons, is_worded = fixed_reasons(grounds, self.rules.as_given), needs_texts(grounds)
        if len(own := rows[is_worded]):
            sides = self.texts_of(own), self.texts_of(self.partners[own])
            reasons[is_worded] = reasons_from_texts(self.rules, *sides, grounds[is_worded])
        if self.twins is not None:
            is_named = (grounds == Ground.NOTHING) & (self.twins.positions[rows] != NONE)
            own = rows[is_named]
            reasons[is_named] = self.twins.take(own).reasons(self.rules, self.texts_of(own))
        return reasons

    def _columns(self) -> dict[str, NDArray[Any]]:
        names = (
            "duplicate_of",
            "score",
            "conflicts",
            "review_with",
            "reason",
            "group",
            "group_size",
        )
        return {name: self.scores if name == "score" else getattr(self, name) for name in names}

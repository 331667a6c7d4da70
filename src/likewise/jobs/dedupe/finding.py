"""The whole search on one machine: distinct rows, their close pairs, and then their groups."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from likewise.collection import copies
from likewise.collection.decisions import Decision, locate
from likewise.collection.fields import DistinctRows
from likewise.jobs.dedupe.against import Against, Twins
from likewise.jobs.dedupe.comparing import Comparer
from likewise.jobs.dedupe.grounds import Ground
from likewise.jobs.dedupe.keeping import Keep, Repeats
from likewise.jobs.dedupe.marked import Marked
from likewise.jobs.dedupe.proposing import Proposer
from likewise.jobs.dedupe.rewordings import group_rewordings
from likewise.jobs.dedupe.settling import Settled, Settling
from likewise.jobs.dedupe.sides import Rules, Side
from likewise.jobs.dedupe.versions import Versions
from likewise.sameness.usage import Usage
from likewise.scoring.model import Model
from likewise.text.rows import NONE, Rows


class Distinct(NamedTuple):
    """The distinct rows of a table that are not blank, group by group."""

    side: Side
    groups: Rows
    firsts: Rows  # Where each first occurs.
    numbers: Rows  # For each row of the table, which of these it is, or NONE.


def distinct_of(model: Model, texts: Versions, keys: Sequence[pa.Array]) -> Distinct:
    """Only rows whose `keys` are equal are in one group."""
    keys = [copies.tidy(key) if key.type == pa.large_string() else key for key in keys]
    firsts, numbers = copies.number_rows([*texts.columns, *keys])
    groups = np.zeros(len(firsts), np.int64)
    if keys:
        groups = copies.number_rows(keys)[1][firsts]
        order = np.argsort(groups, kind="stable")
        groups, firsts, numbers = groups[order], firsts[order], np.argsort(order)[numbers]
    side = Side.of(model, texts.take(firsts))
    is_readable = side.is_readable
    firsts, numbers = copies.keep_numbered(firsts, numbers, is_readable)
    return Distinct(side.without_blanks(), groups[is_readable], firsts, numbers)


def proposer_of(
    comparer: Comparer, distinct: Distinct, exact: bool, decisions: Sequence[Decision] = ()
) -> Proposer:
    """Decisions name rows by their fullest texts, since cleaning can make two rows equal."""
    side = distinct.side
    fields = [
        field._replace(texts=texts)
        for field, texts in zip(side.embedded, side.texts.complete, strict=True)
    ]
    rows = DistinctRows(fields, distinct.groups, distinct.firsts, distinct.numbers)
    return Proposer(comparer, distinct.groups, locate(list(decisions), rows, rows), exact)


class Finder:
    """Finds a table's duplicates at any threshold. What one has found serves the next."""

    def __init__(
        self,
        model: Model,
        texts: Versions,
        keys: Sequence[pa.Array],
        *,
        lengths: Rows,
        loose: bool,
        keep: Keep | None,
        exact: bool,
        against: Callable[[Rules, Side], Against] | None,
        decisions: Sequence[Decision],
    ) -> None:
        """`lengths` are those of the rows as they were given."""
        distinct = distinct_of(model, texts, keys)
        copies.warn_of_blanks(distinct.numbers == NONE, "texts", "kept, and compared with nothing")
        side, usage = distinct.side, Usage(distinct.side.texts.fields)
        self._texts, self._keep = texts, keep
        self._rules = Rules(
            model, usage, loose, keeps_fuller=not loose or keep is None, as_given=texts.as_given
        )
        self._repeats = Repeats(distinct.numbers, len(distinct.firsts), lengths)
        self._comparer = Comparer(self._rules, side, side, distinct.groups if keys else None)
        self._proposer = proposer_of(self._comparer, distinct, exact, decisions)
        self._against = None if against is None else against(self._rules, side)

    def at(self, min_score: float, warns: bool = False) -> Marked:
        pairs, twins = self._proposer.close_pairs(min_score), None
        if self._against is not None:
            twins = self._against.twins(min_score)
            pairs = pairs.where(~twins.is_found[pairs.lefts] & ~twins.is_found[pairs.rights])
        settled = self._settling(min_score).settle(pairs, warns)
        if twins is not None:
            twins = twins.take(self._repeats.numbers)
            _leave_to_index(settled, twins)
        return Marked(settled, min_score, self._rules, self._texts.take, self.at, twins)

    def _settling(self, min_score: float) -> Settling:
        if not self._rules.loose:
            return Settling(self._repeats, self._proposer, self._keep, min_score)
        return Settling(
            self._repeats,
            self._proposer,
            self._keep,
            min_score=max(min_score, self._rules.default),
            regroup=partial(group_rewordings, self._comparer, min_score=min_score),
            loose_score=min_score,
        )


def _leave_to_index(settled: Settled, twins: Twins) -> None:
    """A row that the index has names no row of the table, not even one that it repeats."""
    rows = np.flatnonzero(twins.is_found)
    settled.duplicate_of[rows] = settled.partners[rows] = NONE
    settled.grounds[rows], settled.scores[rows] = Ground.NOTHING, twins.scores[rows]

"""Turns what was found for items and texts into a result for rows."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import NONE, Rows
from likewise.collection.pairs import pick
from likewise.collection.passages.runs import equal_pairs
from likewise.errors import warn
from likewise.jobs.leaks.findings import (
    CLEAR,
    CLOSE,
    CONFLICTING,
    CONTAINED,
    KINDS,
    NO_MATCHES,
    Findings,
    Matches,
    best_for,
)
from likewise.jobs.leaks.items import Items
from likewise.jobs.leaks.overlap import STOCK_TEXTS, are_stock
from likewise.scoring.model import Model, judge
from likewise.scoring.results import Result, kind_names
from likewise.text.columns import as_column

_AT_ANY_THRESHOLD = 6


class Closest(NamedTuple):
    """For each test row, the closest training text, whether or not it is a leak."""

    trains: Rows  # NONE if nothing is near.
    closeness: NDArray[np.float32]  # What the threshold is applied to; above 5 if it has no say.
    tested: NDArray[np.object_]  # The row's text, or the turn or stem that was found.
    before: NDArray[np.object_]  # Some of the training text before the part that matches,
    texts: NDArray[np.object_]  # that part,
    after: NDArray[np.object_]  # and some after it.


class Removed(NamedTuple):
    """For each training row that leaks, in order."""

    trains: Rows
    tests: Rows  # The test row that it is most like.
    kinds: NDArray[np.uint8]  # Positions in KINDS.


@dataclass(frozen=True, slots=True, eq=False)
class Leaks(Result):
    """For each test text, in order."""

    train_index: NDArray[np.int64]  # The position of the training text; -1 if clear.
    kind: NDArray[np.object_]  # One of KINDS; empty if clear.
    scores: NDArray[np.float32]  # Against the part of the training text that matches; or NaN.
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    min_score: float
    closest: Closest = field(repr=False)
    removed: Removed = field(repr=False)

    @property
    def contaminated(self) -> NDArray[np.int64]:
        """The sorted positions of every training text that leaks."""
        return self.removed.trains


def leaks_of(model: Model, items: Items, findings: Findings, min_score: float) -> Leaks:
    links, count = items.links, len(items.joined)
    copies.warn_of_blanks(~np.isin(np.arange(count), links.rows), "test texts", "counted as clear")
    leaks = np.concatenate([NO_MATCHES, *findings.leaks])
    is_stock = are_stock(leaks)
    leaks, stock = leaks[~is_stock], leaks[is_stock]
    _warn_of_stock(items, stock)
    stock_passages = set(stock[["item", "passage"]].tolist())
    passages = findings.closest[["item", "passage"]].tolist()
    kept = np.flatnonzero([passage not in stock_passages for passage in passages])
    kept = kept[np.argsort(findings.closest["item"][kept], kind="stable")]

    linked, places = equal_pairs(links.items, findings.closest["item"][kept])
    best = best_for(links.rows[linked], findings.closest[kept[places]])
    linked, chosen = linked[best], kept[places[best]]
    found, excerpts = findings.closest[chosen], findings.excerpts[chosen]
    tested, quoted = links.texts.take(linked), as_column(excerpts[:, 1])
    is_leak, is_quote = found["grade"] != CLEAR, found["kind"] == CONTAINED
    sides = (pc.if_else(is_quote, items.strip(side), side) for side in (tested, quoted))
    scores, conflicts = np.full(len(found), np.nan, np.float32), np.zeros(len(found), np.uint8)
    scores[is_leak], conflicts[is_leak], *_ = judge(model, *(s.filter(is_leak) for s in sides))
    is_scored = np.isin(found["grade"], (CLEAR, CONFLICTING, CLOSE))

    at = np.full(count, NONE)
    at[links.rows[linked]] = np.arange(len(linked))
    closest = Closest(
        pick(found["train"], at, NONE),
        pick(np.where(is_scored, found["value"], np.float32(_AT_ANY_THRESHOLD)), at, np.nan),
        pick(np.array(tested.to_pylist(), object), at, ""),
        *pick(excerpts, at, "").T,
    )
    leaks = leaks[best_for(leaks["train"], leaks)]
    return Leaks(
        pick(np.where(is_leak, found["train"], NONE), at, NONE),
        pick(np.where(is_leak, np.array(KINDS, object)[found["kind"]], ""), at, ""),
        pick(scores, at, np.nan),
        kind_names(pick(conflicts, at, 0)),
        min_score,
        closest,
        Removed(leaks["train"].copy(), items.rows[leaks["item"]], leaks["kind"].copy()),
    )


def _warn_of_stock(items: Items, stock: Matches) -> None:
    if len(rows := np.unique(items.rows[stock["item"]])):
        warn(
            f"in {len(rows):,} of the test texts, such as number {rows[0] + 1:,}, a passage is "
            f"taken for a stock phrase and not for a leak, since {STOCK_TEXTS} or more different "
            "training texts have it without the rest."
        )

"""Turns what was found for items and texts into a result for rows."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.pairs import pick
from likewise.collection.passages.runs import equal_pairs
from likewise.errors import warn
from likewise.jobs.leaks.findings import (
    CLEAR,
    CONTAINED,
    KINDS,
    NO_MATCHES,
    Findings,
    Matches,
    best_for,
    ranked,
)
from likewise.jobs.leaks.items import Items, Links
from likewise.jobs.leaks.overlap import STOCK_TEXTS, are_stock
from likewise.scoring.model import Model, judge
from likewise.scoring.results import kind_names
from likewise.text.columns import as_column
from likewise.text.rows import NONE, Rows


class Closest(NamedTuple):
    """For each test row, the closest training text, whether or not it is a leak."""

    trains: Rows  # NONE if nothing is near.
    closeness: NDArray[np.float32]  # The highest threshold at which the row would be a leak.
    tested: NDArray[np.object_]  # The row's text, or the turn or stem that was found.
    texts: NDArray[np.object_]  # The part of the training text that matches.


class Sightings(NamedTuple):
    """Each test row with each training row that leaks it, or else its nearest miss; best first."""

    tests: Rows
    trains: Rows
    kinds: NDArray[np.uint8]
    quotes: Rows  # A position in `excerpts`, or NONE if the text was not kept.
    excerpts: NDArray[np.object_]  # Some text before the part that matches, that part, and after.


class Removed(NamedTuple):
    """For each training row that leaks, in order."""

    trains: Rows
    tests: Rows  # The test row that it is most like.
    kinds: NDArray[np.uint8]  # Positions in KINDS.


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """For each test text, in order."""

    train_index: NDArray[np.int64]  # The position of the training text; -1 if clear.
    kind: NDArray[np.object_]  # One of KINDS; empty if clear.
    scores: NDArray[np.float32]  # Against the part of the training text that matches; or NaN.
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    min_score: float
    foreseen: float = field(repr=False)  # Up to this threshold, `closest` tells what a run gives.
    closest: Closest = field(repr=False)
    sightings: Sightings = field(repr=False)
    removed: Removed = field(repr=False)

    @property
    def contaminated(self) -> NDArray[np.int64]:
        """The sorted positions of every training text that leaks."""
        return self.removed.trains


def outcome_of(
    model: Model, items: Items, findings: Findings, min_score: float, foreseen: float
) -> Outcome:
    links, count = items.links, len(items.joined)
    copies.warn_of_blanks(~np.isin(np.arange(count), links.rows), "test texts", "counted as clear")
    leaks = np.concatenate([NO_MATCHES, *findings.leaks])
    is_stock = are_stock(leaks)
    leaks, stock = leaks[~is_stock], leaks[is_stock]
    _warn_of_stock(items, stock)
    stock_passages = set(stock[["item", "passage"]].tolist())
    is_kept = findings.closest["passage"] == NONE
    doubtful = findings.closest[["item", "passage"]][~is_kept].tolist()
    is_kept[~is_kept] = [passage not in stock_passages for passage in doubtful]
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(findings.closest["item"][kept], kind="stable")]

    linked, places = equal_pairs(links.items, findings.closest["item"][kept])
    sightings = _sightings(links, findings, kept, leaks)
    best = best_for(links.rows[linked], findings.closest[kept[places]])
    linked, chosen = linked[best], kept[places[best]]
    found, excerpts = findings.closest[chosen], findings.excerpts[chosen]
    tested, quoted = links.texts.take(linked), as_column(excerpts[:, 1])
    is_leak, is_quote = found["grade"] != CLEAR, found["kind"] == CONTAINED
    sides = (pc.if_else(is_quote, items.strip(side), side) for side in (tested, quoted))
    scores, conflicts = np.full(len(found), np.nan, np.float32), np.zeros(len(found), np.uint8)
    scores[is_leak], conflicts[is_leak], *_ = judge(model, *(s.filter(is_leak) for s in sides))

    at = np.full(count, NONE)
    at[links.rows[linked]] = np.arange(len(linked))
    limits, closeness = np.full(len(items), np.nan, np.float32), np.full(count, np.nan, np.float32)
    for matches in (findings.closest[kept], leaks):
        np.fmax.at(limits, matches["item"], matches["limit"])
    np.fmax.at(closeness, links.rows, limits[links.items])
    closest = Closest(
        trains=pick(found["train"], at, NONE),
        closeness=closeness,
        tested=pick(np.array(tested.to_pylist(), object), at, ""),
        texts=pick(excerpts[:, 1], at, ""),
    )
    leaks = leaks[best_for(leaks["train"], leaks)]
    return Outcome(
        train_index=pick(np.where(is_leak, found["train"], NONE), at, NONE),
        kind=pick(np.where(is_leak, np.array(KINDS, object)[found["kind"]], ""), at, ""),
        scores=pick(scores, at, np.nan),
        conflicts=kind_names(pick(conflicts, at, 0)),
        min_score=min_score,
        foreseen=foreseen,
        closest=closest,
        sightings=sightings,
        removed=Removed(leaks["train"].copy(), items.rows[leaks["item"]], leaks["kind"].copy()),
    )


def _sightings(links: Links, findings: Findings, quoted: Rows, leaks: Matches) -> Sightings:
    """`quoted` are the positions of those of the closest matches that are no stock phrase."""
    matches = np.concatenate([findings.closest[quoted], leaks])
    quotes = np.append(quoted, np.full(len(leaks), NONE))
    by_item = np.argsort(matches["item"], kind="stable")
    linked, places = equal_pairs(links.items, matches["item"][by_item])
    tests, chosen = links.rows[linked], by_item[places]
    once = best_for(pack_pairs(tests, matches["train"][chosen]), matches[chosen])
    order, ranks = ranked([tests[once]], matches[chosen[once]])
    shown = once[order[(ranks == 0) | (matches["grade"][chosen[once[order]]] != CLEAR)]]
    tests, chosen = tests[shown], chosen[shown]
    return Sightings(
        tests, matches["train"][chosen], matches["kind"][chosen], quotes[chosen], findings.excerpts
    )


def _warn_of_stock(items: Items, stock: Matches) -> None:
    if len(rows := np.unique(items.rows[stock["item"]])):
        warn(
            f"in {len(rows):,} of the test texts, such as number {rows[0] + 1:,}, a passage is "
            f"taken for a stock phrase and not for a leak, since {STOCK_TEXTS} or more different "
            "training texts have it without the rest."
        )

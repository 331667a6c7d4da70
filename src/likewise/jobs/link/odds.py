"""The odds that a pair is one thing, from its own evidence and from what the tables show.

The first round sees a pair alone. Each later one also sees what the round before made of the
others: the pair's rivals, how common links are here, and how linked records differ in each field.
"""

import json
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from likewise.jobs.link import variants
from likewise.jobs.link.comparing import Compared, Floats
from likewise.jobs.link.evidence import (
    APART,
    DOUBT,
    HELD,
    LEVELS,
    UNKNOWN,
    distinctions,
    levels,
    signals,
)
from likewise.jobs.link.grouping import best_pairs
from likewise.jobs.link.roles import Roles
from likewise.text.rows import NONE, Rows

Weights = dict[str, float]
Signals = Iterator[tuple[str, Floats]]

NO_RIVAL = -8.0  # The log odds of a rival that is not there.
# How linked records compare in a field, by level, until the tables show otherwise; and the number
# of pairs that this counts as.
_USUAL_LEVELS, _USUAL_PAIRS = np.array([0.5, 0.17, 0.12, 0.09, 0.04, 0.08]), 10
_HELD = -0.4  # The log odds of a pair whose names tell it apart: no link, but a good question.
_APART = -3.0  # Those of a pair that is plainly two things, as the parts of one work are.
_USUAL_RENAMING = 0.03  # From this share of links on, another name holds a pair back less and less.
_NEAR = -2.0  # The log odds from which a pair shows whether the table is a series.
_BLOCK = 20_000


class Pairs(NamedTuple):
    """What every round needs of each pair."""

    compared: Compared
    cosines: Floats
    levels: NDArray[np.uint8]
    distinctions: NDArray[np.uint8]
    is_variant: NDArray[np.bool_]  # In a series, it would be two things.
    is_tidy: NDArray[np.bool_]
    ends: Rows  # The left records, then the right ones.
    is_series: bool = False

    @classmethod
    def of(cls, compared: Compared, roles: Roles) -> "Pairs":
        parts = []
        for block in blocks(compared):
            varied = variants.variation(block, roles)
            told, is_variant = distinctions(block, roles), varied.telling(roles)
            parts.append((levels(block), told.max(axis=1), is_variant.any(axis=1), varied.is_tidy))
        found, told, is_variant, is_tidy = map(np.concatenate, zip(*parts, strict=True))
        ends = np.append(compared.lefts, compared.rights)
        return cls(compared, compared.cosines(), found, told, is_variant, is_tidy, ends)

    def after(self, logs: Floats) -> "Pairs":
        """The same, knowing whether a round with these log odds has shown a series."""
        is_series = self.is_series or variants.is_series(
            self.compared, logs > _NEAR, self.is_variant & self.is_tidy
        )
        return self._replace(is_series=is_series)


class Odds(NamedTuple):
    logs: Floats  # Each pair's log odds.
    held: Floats  # What its ceiling took from them.
    weights: Weights  # Those of the last round.
    by_level: Floats  # By field and level: what it adds to the log odds in these tables.
    is_series: bool  # Whether the table is a catalogue or a log.


@cache
def stored_weights() -> dict[str, list[Weights]]:
    """Each round's, for "one table" and for "two tables". benchmarks/link_weights.py fits them."""
    stored: dict[str, list[Weights]] = json.loads(
        resources.files(__package__).joinpath("weights.json").read_text()
    )
    return stored


def blocks(compared: Compared) -> Iterator[Compared]:
    """A few pairs at a time, in full floats and field after field, where NumPy is far faster."""
    for start in range(0, len(compared.lefts), _BLOCK):
        block = compared.take(slice(start, start + _BLOCK))
        by_field = np.ascontiguousarray(block.measures.transpose(0, 2, 1), np.float32)
        yield block._replace(measures=by_field.transpose(0, 2, 1))


def weigh_pairs(compared: Compared, roles: Roles, rounds: list[Weights]) -> Odds:
    if not len(compared.lefts):
        no_levels = np.zeros((len(roles.importance), len(LEVELS)), np.float32)
        nothing = np.empty(0, np.float32)
        return Odds(nothing, nothing, rounds[-1], no_levels, False)
    pairs = Pairs.of(compared, roles)
    own = np.concatenate([_own_odds(block, roles, rounds) for block in blocks(pairs.compared)])
    logs = None
    for at, weights in enumerate(rounds):
        ratios = level_ratios(pairs, logs)
        around = context(pairs, logs, ratios)
        logs = sum(
            (weights[name] * values for name, values in around), own[:, at] + weights["start"]
        )
        pairs = pairs.after(logs)
        held = np.minimum(ceilings(pairs, logs) - logs, 0)
        logs += held
    assert logs is not None
    scales = np.where(ratios > 0, weights["usual in links"], weights["unusual in links"])
    return Odds(logs, held, weights, ratios * scales, pairs.is_series)


def _own_odds(compared: Compared, roles: Roles, rounds: list[Weights]) -> Floats:
    """By pair and round: what the pair's own fields add."""
    found = signals(compared, roles)
    weights = np.array([[weights[name] for weights in rounds] for name in found], np.float32)
    return np.array([np.einsum("pf->p", values) for values in found.values()]).T @ weights


def context(pairs: Pairs, logs: Floats | None, ratios: Floats) -> Signals:
    """What the other pairs say of each. `logs` are from the round before."""
    records, cosines = pairs.compared.records, pairs.cosines
    if records.split:
        leads = np.clip(cosines - _rivals(pairs, cosines, 0.1), -0.3, 0.3)
        yield "lead in letters", leads.max(axis=0)
        yield "lead in letters both ways", leads.min(axis=0)
        overlap = _overlap(int((leads.min(axis=0) > 0).sum()), records.split, records.size)
        yield "the tables overlap", np.full(len(cosines), overlap, np.float32)
        yield "best where they overlap", overlap * np.tanh(20 * leads.min(axis=0))
    if logs is None:
        return
    by_field = ratios[np.arange(len(ratios)), pairs.levels]
    yield "usual in links", np.maximum(by_field, 0).sum(axis=1)
    yield "unusual in links", np.minimum(by_field, 0).sum(axis=1)
    del by_field
    yield "no near stranger", -_rivals(pairs, cosines * (logs < 0), 0.1).mean(axis=0)
    _, best, second = _best_two(records.size, pairs.ends, np.tile(logs, 2), NO_RIVAL)
    leads = np.clip(logs - _rivals(pairs, logs, NO_RIVAL), -6, 6)
    if not records.split:
        is_repeated = np.bincount(records.numbers + 1)[1:] > 1
        linked = (np.maximum(expit(1.5 * best - 1), is_repeated).sum() + 1) / (records.size + 3)
        yield "not behind", np.minimum(leads, 0).max(axis=0)
    else:
        sides = slice(records.split), slice(records.split, None)
        linked = max((expit(best[side]).sum() + 1) / (len(best[side]) + 2) for side in sides)
        linked = max(linked, overlap)
        yield "surest where they overlap", overlap * np.tanh(leads.min(axis=0))
        for name, side, lead in zip(("first", "second"), sides, leads, strict=True):
            # A rival matters less where records often have two sure partners.
            twice = (expit(second[side] - 2).sum() + 0.3) / (expit(best[side] - 2).sum() + 2)
            matters = max(0, 1 - 2 * twice)
            yield f"not behind for the {name}", np.minimum(lead, 0) * matters
            yield f"best for the {name}", np.tanh(lead) * matters
    yield "links are common", np.full(len(logs), np.log(linked), np.float32)


def ceilings(pairs: Pairs, logs: Floats) -> Floats:
    """The most that each pair's log odds may be, however much else agrees.

    Twins share all but a name, and the parts of a work all but a number. Only tables that have
    many links both with and without another name show that a name may change. In a series,
    whatever differs by design tells rows apart.
    """
    is_doubted, is_apart = pairs.distinctions == DOUBT, pairs.distinctions == APART
    chances = expit(logs)
    doubted, others = chances[is_doubted].sum(), chances[pairs.distinctions == 0].sum()
    share = (min(doubted, others / 2) + 0.1) / (doubted + others + 100)
    held = _HELD + 6 * max(np.log(share / _USUAL_RENAMING), 0)
    is_held = (pairs.distinctions == HELD) | pairs.is_variant & pairs.is_series
    most = np.select([is_apart, is_held, is_doubted], [_APART, _HELD, held], np.inf)
    return (most + np.minimum(logs - 8, 0) / 10).astype(np.float32)  # Their order stays.


def _overlap(mutual: int, first: int, both: int) -> float:
    """The share of the smaller table that is in the other, going by the pairs of mutual bests.

    It needs no odds, so it holds where even true pairs have little in common. The share of mutual
    bests between unrelated tables was measured; it rises with the ratio of their sizes.
    """
    smaller = min(first, both - first)
    larger_share = 1 - smaller / both
    by_chance = 0.8 * larger_share + 0.2 * larger_share**8
    return max(mutual / smaller - by_chance, 0) / (1.1 - by_chance) * smaller / (smaller + 30)


def level_ratios(pairs: Pairs, logs: Floats | None) -> Floats:
    """By field and level: the log of how much likelier it is in links than in near misses."""
    ratios = np.zeros((pairs.levels.shape[1], len(LEVELS)), np.float32)
    if logs is None:
        return ratios
    chances, compared = expit(logs), pairs.compared
    if compared.records.split:
        chances *= expit(2 * (logs - _rivals(pairs, logs, NO_RIVAL).max(axis=0)) + 1)
    links = np.bincount(pairs.ends, np.tile(chances, 2))
    crowding = np.sqrt(np.maximum((links[compared.lefts] + links[compared.rights]) / 2, 1))
    kinds = chances**2 / crowding, (1 - chances) * expit(logs + 4)
    for field, column in enumerate(pairs.levels.T):
        linked, missed = (
            np.bincount(column, kind, len(LEVELS))[:UNKNOWN] + _USUAL_PAIRS * _USUAL_LEVELS
            for kind in kinds
        )
        ratios[field, :UNKNOWN] = np.log(linked / linked.sum() / (missed / missed.sum()))
    return ratios


def _rivals(pairs: Pairs, values: Floats, none: float) -> Floats:
    """For the left and the right record of each pair: the highest value among its other pairs."""
    ends = pairs.ends
    places, best, second = _best_two(pairs.compared.records.size, ends, np.tile(values, 2), none)
    rivals = best[ends]
    rivals[places[places != NONE]] = second[places != NONE]
    return rivals.reshape(2, -1)


def _best_two(size: int, owners: Rows, values: Floats, none: float) -> tuple[Rows, Floats, Floats]:
    """For each owner: where its highest value is, that value, and the next. Uses up `values`."""
    places = best_pairs(size, owners, values)
    best = np.where(places != NONE, np.maximum(values[places], none), none).astype(np.float32)
    values[places[places != NONE]] = none
    second = np.full(size, none, values.dtype)
    np.maximum.at(second, owners, values)
    return places, best, second

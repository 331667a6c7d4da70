"""From the cells of one table or two to the chance of each pair, and from there to links."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from likewise.collection.candidates.search import pack_pairs
from likewise.collection.pairs import pick
from likewise.jobs.link import answers, blocking, evidence, odds, variants
from likewise.jobs.link.comparing import Compared, Floats, compare
from likewise.jobs.link.fields import Field
from likewise.jobs.link.grouping import Chances, best_pairs, components, group
from likewise.jobs.link.records import Answered, Records, read_records
from likewise.jobs.link.roles import Roles, find_roles
from likewise.scoring.model import Model
from likewise.text.rows import NONE, Rows

LOWEST = 0.02  # A pair with less of a chance is not asked about or shown.
_SURE = 0.85  # Records this surely one thing are asked about, and answered for, together.
_SURE_ENOUGH_TO_SKIP = 0.995


class Outcome(NamedTuple):
    """What a threshold makes of each row of the first table."""

    things: Rows  # With one table, one number for each thing, in the order of their first rows.
    partners: Rows  # The row of its surest link, counted through both tables; or NONE.
    pairs: Rows  # That link's place among the pairs; NONE also if the two rows read alike.
    confidence: NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Findings:
    """Every pair that was worth comparing, and its chance of being one thing."""

    compared: Compared
    first_rows: int  # The length of the first table.
    is_join: bool
    roles: Roles
    odds: odds.Odds
    said: NDArray[np.int8]  # For each pair: 1 for a yes, -1 for a no, else 0.
    answered: Answered
    lessons: Floats
    covariance: Floats
    chances: Chances

    def at(self, least: float) -> Outcome:
        """The links that have at least this chance."""
        records, lefts, rights, _ = self.compared
        numbers = records.numbers[: self.first_rows]
        rows = np.arange(len(numbers))
        is_link = (self.chances >= least) & (self.said >= 0)
        if self.is_join:
            things, links = rows, np.flatnonzero(is_link)
            owners, others = lefts[links], rights[links]
        else:
            groups = group(records.size, lefts, rights, self.chances, self.said, least)
            things = _in_order(np.where(numbers == NONE, -1 - rows, pick(groups, numbers, NONE)))
            inside = np.flatnonzero(groups[lefts] == groups[rights])
            links, owners = np.tile(inside, 2), np.append(lefts[inside], rights[inside])
            others = np.append(rights[inside], lefts[inside])
        ranks = self.chances[links] + self.said[links]
        best = pick(best_pairs(records.size, owners, ranks), numbers, NONE)
        pairs, partners = pick(links, best, NONE), pick(records.rows[others], best, NONE)
        confidence = pick(self.chances, pairs, np.nan).astype(np.float32)
        if self.is_join:  # A yes names the very row, of several that read alike.
            ones, other_rows, is_yes = self.answered
            partners[ones[is_yes]] = other_rows[is_yes]
        else:
            firsts = np.where(numbers == NONE, rows, pick(records.rows, numbers, NONE))
            repeats = np.flatnonzero(firsts != rows)
            partners[firsts[repeats[::-1]]], partners[repeats] = repeats[::-1], firsts[repeats]
            for alike in (repeats, firsts[repeats]):
                pairs[alike], confidence[alike] = NONE, 1
        return Outcome(things, partners, pairs, confidence)

    def questions(self) -> Rows:
        """The places of the pairs to ask about, the most useful first."""
        return answers.order_questions(self.compared, *self.open_pairs(), self.covariance)

    def open_pairs(self) -> tuple[Rows, Chances, Rows]:
        """The places of the pairs that could be asked about, their chances, and their stakes."""
        records, lefts, rights, _ = self.compared
        chances, copies = self.chances, np.bincount(records.numbers + 1)[1:]
        if self.is_join:
            pairs = best_pairs(
                records.size, lefts, np.where(self.said < 0, -1, chances + self.said)
            )
            pairs = pairs[pairs != NONE]
            chances, stakes = chances[pairs], copies[lefts[pairs]]
        else:
            cores = group(records.size, lefts, rights, chances, self.said, _SURE)
            pairs, chances, stakes = _between(cores, self.compared, chances, self.said, copies)
        is_open = (self.said[pairs] == 0) & (chances >= LOWEST) & (chances < _SURE_ENOUGH_TO_SKIP)
        return pairs[is_open], chances[is_open], stakes[is_open]

    def by_field(self, pairs: Rows) -> Floats:
        """By pair and field: what the field adds to the pair's log odds."""
        compared = self.compared.take(pairs)
        signals = evidence.signals(compared, self.roles)
        own = sum(self.odds.weights.get(name, 0) * values for name, values in signals.items())
        levels = self.odds.by_level[np.arange(len(self.odds.by_level)), evidence.levels(compared)]
        told = evidence.distinctions(compared, self.roles) > 0
        if self.odds.is_series:
            told |= variants.variation(compared, self.roles).telling(self.roles)
        held = told * (self.odds.held[pairs] / np.maximum(told.sum(axis=1), 1))[:, None]
        # Words that a blank's partner shares with other fields are no evidence from the blank.
        return (own + levels + answers.by_field(compared, self.lessons)) * compared.known() + held


def compare_tables(
    fields: list[Field], first_rows: int | None, answered: Answered, model: Model
) -> Compared:
    """The pairs of records that may be one thing, and those that were answered, measured."""
    records = read_records(fields, first_rows, answered)
    lefts, rights = _answered_pairs(records, answered)
    if records.size > 1 and (first_rows is None or 0 < records.split < records.size):
        proposed = blocking.propose(records, model)
        lefts, rights = np.append(lefts, proposed[0]), np.append(rights, proposed[1])
    lefts, rights = blocking.distinct_pairs(lefts, rights)
    return Compared(records, lefts, rights, compare(records, lefts, rights, model))


def find(
    compared: Compared,
    first_rows: int | None,
    answered: Answered,
    weights: dict[str, list[odds.Weights]] | None = None,
) -> Findings:
    """`first_rows` is the length of the first table, if there are two."""
    records, lefts, rights, _ = compared
    is_join = first_rows is not None
    roles = find_roles(compared)
    rounds = (weights or odds.stored_weights())["two tables" if is_join else "one table"]
    found = odds.weigh_pairs(compared, roles, rounds)
    ones, others = _answered_pairs(records, answered)
    places = pack_pairs(lefts, rights).searchsorted(pack_pairs(ones, others)[ones != others])
    said = np.zeros(len(lefts), np.int8)
    said[places] = np.where(answered.is_yes[ones != others], 1, -1)
    places = np.flatnonzero(said)
    lessons, covariance = answers.learn(
        answers.inputs(compared.take(places)), found.logs[places], said[places] > 0
    )
    logs = found.logs.astype(np.float64)
    if len(places):
        logs += np.concatenate([answers.inputs(block) @ lessons for block in odds.blocks(compared)])
    chances = expit(logs)
    if len(places) and not is_join:
        _answer_for_cores(compared, chances, said)
    chances[places] = said[places] > 0
    rows = len(records.numbers) if first_rows is None else first_rows
    return Findings(
        compared, rows, is_join, roles, found, said, answered, lessons, covariance, chances
    )


def _answered_pairs(records: Records, answered: Answered) -> tuple[Rows, Rows]:
    ones, others = records.numbers[answered.ones], records.numbers[answered.others]
    return np.minimum(ones, others), np.maximum(ones, others)


def _answer_for_cores(compared: Compared, chances: Chances, said: NDArray[np.int8]) -> None:
    """An answer about two records holds for all that are surely one with them."""
    records, lefts, rights, _ = compared
    cores = group(records.size, lefts, rights, chances, np.minimum(said, 0), _SURE)
    between = pack_pairs(*np.sort([cores[lefts], cores[rights]], axis=0))
    are_apart = cores[lefts] != cores[rights]
    chances[are_apart & np.isin(between, between[said > 0])] = _SURE_ENOUGH_TO_SKIP
    chances[are_apart & np.isin(between, between[said < 0])] = 0


def _between(
    cores: Rows, compared: Compared, chances: Chances, said: NDArray[np.int8], copies: Rows
) -> tuple[Rows, Chances, Rows]:
    """For each two cores: their likeliest pair, their mean chance, and the links at stake.

    A core's own weakest link is doubtful too, though less so.
    """
    ones, others = np.sort([cores[compared.lefts], cores[compared.rights]], axis=0)
    _, places = np.unique(pack_pairs(ones, others), return_inverse=True)
    counts = np.bincount(places)
    pairs = best_pairs(len(counts), places, np.where(ones == others, -chances, chances))
    means = np.bincount(places, np.where(said < 0, -np.inf, chances)) / counts
    sizes = np.bincount(cores, copies).astype(np.int64)
    ones, others = ones[pairs], others[pairs]
    yeses = components(len(cores), compared.lefts[said > 0], compared.rights[said > 0])
    means[yeses[compared.lefts[pairs]] == yeses[compared.rights[pairs]]] = 1
    return pairs, means, np.where(ones == others, 1, sizes[ones] * sizes[others])


def _in_order(groups: Rows) -> Rows:
    """Numbered from 0 as they first occur."""
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[places]

"""Ranks the answers of an FAQ that has several phrasings of each question."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.collection.candidates.nearest import are_highest
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import as_columns
from likewise.collection.labels import as_labels
from likewise.collection.pairs import NO, YES, best_of_each
from likewise.collection.ranking import (
    Places,
    Shortlists,
    count_within,
    depth_among,
    places_of,
    reach_for,
    worth_scoring,
)
from likewise.collection.ridge import Kernel
from likewise.jobs.match.sides import Facing
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

# The nearest phrasings vote, and all of their votes are worth so many points of merit. Chosen on
# the FAQ task and two other sets of intents: see `python -m benchmarks.match`.
_VOTERS, _VOTE_POINTS = 64, 40
_MOST_PHRASINGS = 256  # The candidates that are searched for distinct answers.
_SCORED_PHRASINGS = 3  # Of each answer.


def entries_of(answers: Iterable[Any], candidates: list[Column]) -> Rows:
    """A number for each candidate's answer. One without an answer is an entry of its own."""
    labels, numbers = as_labels(answers, "answer"), dict[Any, int]()
    as_columns(candidates, pa.nulls(len(labels)))
    found = [row if x is None else numbers.setdefault(x, row) for row, x in enumerate(labels)]
    return np.array(found, np.int64)


def by_answer(facing: Facing, entries: Rows, depth: int) -> Shortlists:
    """One pair for each query and answer, with the row of the phrasing that scores highest."""
    phrasings = int(np.bincount(entries).max(initial=1))
    reach = reach_for(depth)
    if phrasings > 1:
        nearest = max(reach.nearest, _VOTERS, min(depth * phrasings, _MOST_PHRASINGS))
        reach = reach._replace(nearest=nearest)
    near = facing.near(reach)
    likeness, votes = facing.likeness(near), np.zeros(len(near.lefts), np.float32)
    if phrasings > 1:
        is_voter = are_highest(near.lefts, near.cosines, _VOTERS)
        votes[is_voter] = Kernel(facing.model).votes(
            near.where(is_voter), facing.candidates.vectors
        )

    # From here on, a text counts once for each answer that it is a phrasing of.
    places = _once_for_each_entry(facing.right.numbers, entries)
    pairs, rows = _with_rows(near.rights, places)
    near, likeness = near.where(pairs), likeness[pairs]
    answers = pack_pairs(near.lefts, entries[rows])
    known, numbers = np.unique(answers, return_inverse=True)
    shares = votes[pairs] / np.bincount(pairs)[pairs]
    likeness += (_VOTE_POINTS * np.bincount(numbers, shares))[numbers]

    decided = facing.decided  # A no is to the whole entry.
    said, said_rows = _with_rows(decided.rights, places)
    refused = pack_pairs(decided.lefts[said], entries[said_rows])[decided.decisions[said] == NO]
    is_confirmed = decided.of(near.lefts, near.rights) == YES
    order = np.lexsort([-likeness, ~is_confirmed, numbers])
    chosen = order[count_within(numbers[order]) < _SCORED_PHRASINGS]
    chosen = chosen[is_confirmed[chosen] | ~np.isin(answers[chosen], refused)]
    wanted = _SCORED_PHRASINGS * depth_among(len(np.unique(entries)), depth)
    is_worth = worth_scoring(near.where(chosen), likeness[chosen], wanted)
    chosen = chosen[is_worth | is_confirmed[chosen]]

    scored = facing.scored(near.where(chosen), likeness[chosen])._replace(rights=rows[chosen])
    merits = np.full(len(known), -np.inf, np.float32)
    np.maximum.at(merits, numbers[chosen], scored.merits)
    shown = best_of_each(numbers[chosen], [~scored.confirmed, -scored.scores, -scored.merits])
    return scored._replace(merits=merits[numbers[chosen]]).where(shown).in_order()


def _once_for_each_entry(numbers: Rows, entries: Rows) -> Places:
    """Without the rows that repeat both the text and the answer of an earlier one."""
    firsts = np.unique(pack_pairs(numbers, entries), return_index=True)[1]
    kept = np.full(len(numbers), NONE)
    kept[firsts] = numbers[firsts]
    return places_of(kept)


def _with_rows(texts: Rows, places: Places) -> tuple[Rows, Rows]:
    """Each position in `texts`, once for each row that has its text; and those rows."""
    positions = np.arange(len(texts)).repeat(places.starts[texts + 1] - places.starts[texts])
    return positions, places.rows[places.starts[texts[positions]] + count_within(positions)]

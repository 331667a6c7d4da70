"""The page of `link`: pairs of records side by side, with each field's evidence."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from likewise.collection.candidates.search import pack_pairs
from likewise.collection.decisions import Decision
from likewise.jobs.link import evidence
from likewise.jobs.link.finding import LOWEST, Findings, Outcome
from likewise.jobs.link.grouping import best_pairs
from likewise.jobs.link.sides import Sides
from likewise.pages.run import Run
from likewise.pages.slider import CONFIDENCE, slider
from likewise.pages.work_page import Evidence, Item, Side, work_page
from likewise.text.rows import NONE, Rows

_QUESTIONS = 20  # One round: few enough to answer at a sitting.
_MOST_PAIRS = 5_000
_KINDS = {
    "question": "An answer here teaches the most about the other pairs.",
    "reads alike": "The two rows differ at most in case, punctuation and the like.",
}


def link_page(
    run: Run,
    words: dict[str, Any],
    sides: Sides,
    findings: Findings,
    min_confidence: float,
    decisions: list[Decision],
) -> str:
    at = cache(findings.at)
    steps = slider(
        _best_chances(findings),
        lambda least: at(least).partners != NONE,
        min_confidence,
        lowest=1 / CONFIDENCE.steps_per_point,
        scale=CONFIDENCE,
        partners=lambda least: at(least).partners if findings.is_join else at(least).things,
    )
    questions = findings.questions()[:_QUESTIONS]
    pairs = np.append(questions, _other_pairs(findings, questions))
    outcomes = [at(step) for step in steps.steps]
    repeats = _repeats(findings)
    shown = _Shown(sides, findings, outcomes, at(min_confidence))
    items = [*shown.pairs(pairs[:_MOST_PAIRS], len(questions))]
    items += shown.repeats(repeats[: _MOST_PAIRS - len(items)])
    words = words | {
        "title": f"Links in {' and '.join(table.name for table in sides.tables)}",
        "summary": words["summary"].partition("\n")[0],
        "question": "Are these the same thing?",
        "value": "confidence",
        "counted": "rows would be linked",
        "passed": "linked",
        "failed": "not linked",
        "axis": "Confidence of the row's best link",
        "unit": "Rows",
        "caption": "Answer the questions first, then run the command again: all pairs improve.",
        "kinds": _KINDS,
        "marks": {"unmatched": "not shared"},
    }
    total = len(pairs) + len(repeats)
    return work_page(run, words, items, total, steps, queue=len(questions), decisions=decisions)


def _best_chances(findings: Findings) -> np.ndarray:
    records, lefts, rights, _ = findings.compared
    best = np.zeros(records.size + 1)
    np.maximum.at(best, np.append(lefts, rights), np.tile(findings.chances, 2))
    best[records.numbers[_repeats(findings)]] = 1
    return best[records.numbers[: findings.first_rows]]


def _repeats(findings: Findings) -> Rows:
    """The rows of one table that read as an earlier one does."""
    records = findings.compared.records
    rows = np.flatnonzero((records.numbers != NONE) & (not findings.is_join))
    return rows[records.rows[records.numbers[rows]] != rows]


def _other_pairs(findings: Findings, questions: Rows) -> Rows:
    """The fewest pairs that show every link and every answer, the most doubtful first."""
    records, lefts, rights, _ = findings.compared
    chances = findings.chances
    pairs = np.flatnonzero(chances >= LOWEST)
    if findings.is_join:
        best = best_pairs(records.size, lefts[pairs], chances[pairs])
        pairs = pairs[best[best != NONE]]
    else:
        edges = 2 - chances[pairs], (lefts[pairs].astype(np.int32), rights[pairs].astype(np.int32))
        tree = minimum_spanning_tree(sparse.csr_array(edges, shape=(records.size,) * 2)).tocoo()
        ends = np.sort(np.array([tree.row, tree.col], np.int64), axis=0)
        pairs = pack_pairs(lefts, rights).searchsorted(pack_pairs(*ends))
    pairs = np.setdiff1d(np.append(pairs, np.flatnonzero(findings.said)), questions)
    return pairs[np.argsort(np.abs(chances[pairs] - 0.5), kind="stable")]


class _Shown:
    """Turns pairs into the page's items. `outcomes` are those of the slider's steps."""

    def __init__(
        self, sides: Sides, findings: Findings, outcomes: list[Outcome], chosen: Outcome
    ) -> None:
        self._findings, self._outcomes, self._chosen = findings, outcomes, chosen
        self._records = findings.compared.records
        self._names = [table.name for table in sides.tables]
        self._texts = [table.texts for table in sides.tables]
        self._leaders = np.unique(chosen.things, return_index=True)[1][chosen.things]

    def pairs(self, pairs: Rows, questions: int) -> Iterator[Item]:
        compared = self._findings.compared.take(pairs)
        ones, others = self._records.rows[compared.lefts], self._records.rows[compared.rights]
        weights, levels = self._findings.by_field(pairs), evidence.levels(compared)
        for at, (one, other) in enumerate(zip(ones.tolist(), others.tolist(), strict=True)):
            item = self._item(one, other, weights[at], levels[at])
            chance = float(self._findings.chances[pairs[at]])
            yield item._replace(value=chance, tags=["question"] * (at < questions))

    def repeats(self, rows: Rows) -> Iterator[Item]:
        for row in rows.tolist():
            record = self._records.numbers[row]
            levels = np.where(self._records.values[record] == NONE, evidence.UNKNOWN, 0)
            item = self._item(int(self._records.rows[record]), row, 0.0 * levels, levels)
            is_copy = item.sides[0].text.split() == item.sides[1].text.split()
            yield item._replace(value=1.0, tags=["reads alike"], is_fixed=is_copy)

    def _item(self, one: int, other: int, weights: np.ndarray, levels: np.ndarray) -> Item:
        columns = [
            Evidence(
                column=field.label,
                left=field.texts[field.numbers[one]].as_py(),
                right=field.texts[field.numbers[other]].as_py(),
                weight=weight,
                remark=evidence.LEVELS[level],
            )
            for field, weight, level in zip(self._records.fields, weights, levels, strict=True)
        ]
        is_linked = [self._are_linked(outcome, one, other) for outcome in self._outcomes]
        is_grouped = not self._findings.is_join and self._are_linked(self._chosen, one, other)
        return Item(
            sides=[self._side(one), self._side(other)],
            value=None,
            tags=[],
            flips=np.flatnonzero(np.diff(is_linked, prepend=False)).tolist(),
            evidence=columns,
            group=int(self._leaders[one]) if is_grouped else None,
        )

    def _are_linked(self, outcome: Outcome, one: int, other: int) -> bool:
        if not self._findings.is_join:
            return bool(outcome.things[one] == outcome.things[other])
        numbers, partner = self._records.numbers, outcome.partners[one]
        return bool(partner != NONE and numbers[partner] == numbers[other])

    def _side(self, row: int) -> Side:
        table, row = (0, row) if row < len(self._texts[0]) else (1, row - len(self._texts[0]))
        caption = f"{self._names[table]}, row" if self._findings.is_join else "Row"
        return Side(caption, row, self._texts[table][row].as_py())

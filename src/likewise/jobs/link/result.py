"""What `link` gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.decisions import Decision
from likewise.jobs.link import evidence, merging
from likewise.jobs.link.finding import Findings, Outcome
from likewise.jobs.link.page import link_page
from likewise.jobs.link.sides import Sides
from likewise.pages.run import Run
from likewise.running.result import JobResult
from likewise.running.wording import counted, row_numbers
from likewise.tables import frames
from likewise.tables.writing import write_table
from likewise.text.rows import NONE, Rows

_DOUBTFUL = 0.9  # A link below this confidence is counted apart in the summary.


@dataclass(frozen=True, eq=False, kw_only=True)
class Links(JobResult):
    """Which rows are the same thing.

    Attributes:
        entity: With one table: one number for the rows that are one thing, from 0.
        partner: With two: each row's position in the second table, or -1.
        confidence: The chance that a row's link is right; NaN if it has none.
    """

    entity: Rows | None
    partner: Rows | None
    confidence: NDArray[np.float32]
    min_confidence: float = field(repr=False)
    sides: Sides = field(repr=False)
    findings: Findings = field(repr=False)
    outcome: Outcome = field(repr=False)
    decisions: list[Decision] = field(repr=False)

    @cached_property
    def questions(self) -> list[tuple[int, int]]:
        """Pairs of positions, the most useful to have answered first. None is decided already."""
        records, lefts, rights, _ = self.findings.compared
        pairs = self.findings.questions()
        others = records.rows[rights[pairs]] - (self.sides.first_rows or 0)
        return list(zip(records.rows[lefts[pairs]].tolist(), others.tolist(), strict=True))

    def merged(self) -> Any:
        """One row for each thing, as the kind of table that was given.

        Each column has its commonest value, blanks are filled from the thing's other rows, and
        `source_rows` names those rows. With two tables, the things of both are there.
        """
        return frames.like(self.given.frame, self._merged())

    def write_merged(self, path: Path) -> None:
        write_table(self._merged(), path, self.given.source)

    def summary(self) -> str:
        rows, is_linked = len(self.confidence), self.outcome.partners != NONE
        if self.entity is None:
            found = f"{is_linked.sum():,} of {counted(rows, 'row')} with a partner."
        else:
            sizes = np.bincount(self.entity)
            found = f"{counted(rows, 'row')}, {counted(len(sizes), 'thing')}."
            if is_linked.any():
                groups = counted(int((sizes > 1).sum()), "group")
                found += (
                    f" {is_linked.sum():,} rows are in {groups}; the largest has {sizes.max():,}."
                )
        lines = [found]
        if doubtful := int((self.confidence < _DOUBTFUL).sum()):
            lines.append(f"{counted(doubtful, 'row')} linked with a confidence below {_DOUBTFUL}.")
        if empty := int((self.findings.compared.records.numbers[:rows] == NONE).sum()):
            lines.append(f"{counted(empty, 'row')} left alone, with too little to go by.")
        if self.findings.odds.is_series:
            lines.append(
                "The table looks like a catalogue or a log, so rows with another size, date or the "
                "like stay apart. To go by fewer columns, give --column."
            )
        chances = self.findings.open_pairs()[1]
        if in_doubt := int((np.maximum(chances, 1 - chances) < _DOUBTFUL).sum()):
            lines.append(
                f"{counted(in_doubt, 'pair')} in doubt. The page (--report) asks the most "
                "useful questions."
            )
        return "\n".join(lines)

    def _columns(self) -> dict[str, NDArray[Any]]:
        arrays = {"entity": self.entity, "partner": self.partner, "confidence": self.confidence}
        return {name: array for name, array in arrays.items() if array is not None}

    def _new_columns(self) -> list[tuple[str, Any]]:
        why = [("confidence", self.confidence), ("evidence", self._evidence())]
        if self.entity is None:
            assert self.partner is not None
            other = self.sides.tables[1].table
            found = other.take(pa.array(self.partner, mask=self.partner == NONE))
            named = zip(found.column_names, found.columns, strict=True)
            cells = [(f"partner_{name}", column) for name, column in named]
            return [("partner_row", row_numbers(self.partner)), *why, *cells]
        columns = [
            ("entity", self.entity + 1),
            ("entity_size", np.bincount(self.entity)[self.entity]),
            ("linked_to", row_numbers(self.outcome.partners)),
            *why,
        ]
        fields = self.findings.compared.records.fields
        if len(fields) == 1:
            cells = self.given.table.column(self.sides.places[0][fields[0].names[0][0]])
            columns.append(
                ("standard", cells.take(merging.commonest(cells, self.entity)[self.entity]))
            )
        return columns

    def _evidence(self) -> pa.Array:
        """How each row compares with its partner, as "same: name, phone; different: city"."""
        compared, pairs = self.findings.compared, self.outcome.pairs
        records, rows = compared.records, np.flatnonzero(self.outcome.partners != NONE)
        levels = np.where(records.values[records.numbers[rows]] == NONE, evidence.UNKNOWN, 0)
        levels[pairs[rows] != NONE] = evidence.levels(compared.take(pairs[pairs != NONE]))
        texts = np.full(len(pairs), None)
        if len(rows):
            firsts, numbers = copies.number_rows([pa.array(column) for column in levels.T])
            labels = np.array([" + ".join(field.names[0]) for field in records.fields])
            texts[rows] = np.array([_worded(labels, own) for own in levels[firsts]], object)[
                numbers
            ]
        return pa.array(texts, pa.large_string())

    def _merged(self) -> pa.Table:
        if self.entity is not None:
            return merging.merge(self.given.table, self.entity)
        assert self.partner is not None
        first, second = (given.table for given in self.sides.tables)
        own = np.where(self.partner == NONE, len(second) + np.arange(len(first)), self.partner)
        things = copies.number_rows([pa.array(np.append(own, np.arange(len(second))))])[1]
        paired = merging.paired_places(self.findings.compared.records.fields, self.sides.places)
        return merging.merge(merging.stacked(first, second, paired), things, len(first))

    def _telling_rows(self) -> Rows:
        rows = np.flatnonzero(self.outcome.partners != NONE)
        return rows[np.argsort(self.outcome.things[rows], kind="stable")]

    def _page(self, run: Run) -> str:
        words = {"summary": self.summary(), "signature": self.request.model.signature}
        return link_page(run, words, self.sides, self.findings, self.min_confidence, self.decisions)


def _worded(labels: NDArray[np.str_], levels: Rows) -> str:
    found = np.unique(levels[levels != evidence.UNKNOWN])
    return "; ".join(f"{evidence.LEVELS[at]}: {', '.join(labels[levels == at])}" for at in found)

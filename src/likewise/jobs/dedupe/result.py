"""What `dedupe` gives back."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from likewise.collection.decisions import Decision
from likewise.jobs.dedupe.columns import Marks, marked_columns
from likewise.jobs.dedupe.finding import Marked
from likewise.jobs.dedupe.page import dedupe_page
from likewise.jobs.dedupe.summary import dedupe_summary
from likewise.pages.run import Run
from likewise.running.result import JobResult
from likewise.running.wording import id_column
from likewise.text.rows import NONE, Rows


@dataclass(frozen=True, eq=False, kw_only=True)
class Duplicates(Marked, JobResult):
    """For each row, whether it repeats another."""

    drop: bool = field(repr=False)
    decisions: list[Decision] = field(repr=False)

    def summary(self) -> str:
        return dedupe_summary(self)

    def _rows(self) -> Rows | None:
        return np.flatnonzero(self.kept) if self.drop else None

    def _new_columns(self) -> list[tuple[str, Any]]:
        if self.drop:
            return []
        marks = Marks(self.duplicate_of, self.review_with, self.scores, self.conflicts != "")
        fields, partners = self.given.fields, np.maximum(self.duplicate_of, self.review_with)
        columns = marked_columns(self.request.model, marks, fields, fields, partners)
        if self.indexed is not None:
            columns.append(("in_index", id_column(self.indexed)))
        return columns

    def _telling_rows(self) -> Rows | None:
        return None if self.drop else np.flatnonzero(~self.kept | (self.review_with != NONE))

    def _page(self, run: Run) -> str:
        model, given = self.request.model, self.given
        return dedupe_page(run, given.name, model, given.fields, self, self.decisions)

"""What `dedupe` gives back."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from likewise.collection.decisions import Decision
from likewise.jobs.dedupe.columns import Marks, group_columns, pair_columns
from likewise.jobs.dedupe.marked import Marked
from likewise.jobs.dedupe.page import dedupe_page
from likewise.jobs.dedupe.summary import dedupe_summary
from likewise.pages.run import Run
from likewise.running.result import JobResult
from likewise.running.wording import id_column
from likewise.text.rows import NONE, Rows


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Duplicates(Marked, JobResult):
    """For each row, whether it repeats another, and why."""

    drop: bool
    decisions: list[Decision]
    width: int  # How many text columns were compared.

    def summary(self) -> str:
        return dedupe_summary(self, has_several_columns=self.width > 1)

    def __repr__(self) -> str:
        return f"<likewise.Duplicates: {(~self.kept).sum():,} of {len(self.kept):,} rows>"

    def _rows(self) -> Rows | None:
        return np.flatnonzero(self.kept) if self.drop else None

    def _new_columns(self) -> list[tuple[str, Any]]:
        if self.drop:
            return [("group_size", self.group_size[self.kept])] if self.loose else []
        marks, fields = Marks.of(self), self.texts_of(np.arange(len(self.kept))).fields
        columns = pair_columns(self.request.model, marks, fields, fields, self.partners)
        if self.indexed is not None:
            columns.append(("in_index", id_column(self.indexed)))
        return columns + group_columns(marks, self.reason)

    def _telling_rows(self) -> Rows | None:
        return None if self.drop else np.flatnonzero(~self.kept | (self.review_with != NONE))

    def _page(self, run: Run) -> str:
        shown = self.texts_of(np.arange(len(self.kept))).complete
        return dedupe_page(run, self.given.name, self.request.model, shown, self, self.decisions)

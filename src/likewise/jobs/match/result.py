"""What `match` and `related` give back."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.decisions import Decision
from likewise.collection.fields import as_one
from likewise.jobs.match.choosing import Ranked
from likewise.jobs.match.page import match_page
from likewise.jobs.match.summary import match_summary
from likewise.pages.run import Run
from likewise.running.given import Given
from likewise.running.result import JobResult
from likewise.running.wording import conflict_words, row_numbers
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows


@dataclass(frozen=True, eq=False, kw_only=True)
class _RankedRows(Ranked, JobResult):
    """Its table has a row for each match, and one for each query without any."""

    def _is_written(self) -> NDArray[np.bool_]:
        return (self.indices != NONE) | (np.arange(self.indices.shape[1]) == 0)

    def _rows(self) -> Rows:
        return np.nonzero(self._is_written())[0]

    def _rows_of_arrays(self) -> Rows:
        return np.indices(self.indices.shape)[0].reshape(-1)

    def _match_columns(
        self, queries: list[Column], candidates: list[Column], shown: Column, others: pa.Table
    ) -> list[tuple[str, Any]]:
        """The first two are as they were compared. `shown` and `others` are the candidates'."""
        is_written = self._is_written()
        rows, ranks = np.nonzero(is_written)
        found = self.indices[is_written]
        taken = pa.array(found, mask=found == NONE)
        has_conflict = self.conflicts[is_written] != ""
        asked = [column.take(rows) for column in queries]
        conflicts = conflict_words(self.request.model, asked, candidates, found, has_conflict)
        named = zip(others.column_names, others.columns, strict=True)
        return [
            ("match_row", row_numbers(found)),
            ("match_text", shown.take(taken)),
            ("rank", ranks + 1),
            ("score", self.scores[is_written]),
            ("runner_up_score", self.runner_up_scores[is_written]),
            ("conflicts", conflicts),
            *((f"match_{name}", column.take(taken)) for name, column in named),
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Matches(_RankedRows):
    """For each query, its best candidates."""

    min_score: float
    offered: Given = field(repr=False)
    answers: list[Any] | None = field(repr=False)  # For each candidate.
    decisions: list[Decision] = field(repr=False)

    def at(self, min_score: float) -> "Matches":
        """What a run with another minimum score gives. Only a join may score some further pairs."""
        min_score = thresholds.check_min_score(min_score)
        return replace(self, **vars(self.choice.at(min_score)), min_score=min_score)

    def summary(self) -> str:
        told = match_summary(self, self.min_score)
        if len(self.given.fields) == 1:
            return told
        return (
            f"{told}\nEvery column had to agree. To find records of the same thing, where cells "
            "may differ or be missing, use likewise link."
        )

    def _new_columns(self) -> list[tuple[str, Any]]:
        offered, is_close = self.offered, self.close_calls[self._rows()]
        columns = self._match_columns(
            queries=self.given.fields,
            candidates=offered.fields,
            shown=as_one(offered.originals),
            others=offered.without_texts(),
        )
        marks = pa.array(["yes"] * len(is_close), pa.large_string(), mask=~is_close)
        return [*columns, ("close_call", marks)]

    def _page(self, run: Run) -> str:
        return match_page(
            run,
            self.request.model,
            asked=self.given,
            offered=self.offered,
            answers=self.answers,
            found=self,
            min_score=self.min_score,
            decisions=self.decisions,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Related(_RankedRows):
    """For each row, the likeliest earlier ones."""

    def summary(self) -> str:
        return f"Ranked the earlier rows for each of {len(self.indices):,}, the likeliest first."

    def _new_columns(self) -> list[tuple[str, Any]]:
        given, texts = self.given, [self.given.texts]
        return self._match_columns(texts, texts, given.originals[0], given.without_texts())

"""What `leaks` gives back: its columns, its summary, and the training data without its leaks."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa

from likewise.jobs.leaks.destinations import check_destinations
from likewise.jobs.leaks.findings import KINDS, OVERLAP
from likewise.jobs.leaks.outcome import Outcome
from likewise.jobs.leaks.page import leaks_page
from likewise.jobs.leaks.sides import Files
from likewise.jobs.leaks.training import Training
from likewise.pages.run import Run
from likewise.running.models import report_coverage
from likewise.running.options import PathLike
from likewise.running.request import as_path
from likewise.running.result import JobResult
from likewise.running.wording import conflict_words, counted, row_numbers
from likewise.tables.columns import new_table
from likewise.tables.shards import Shards
from likewise.tables.source import BATCH_ROWS
from likewise.tables.writing import open_writer
from likewise.text.columns import as_column
from likewise.text.rows import NONE, Rows

if TYPE_CHECKING:
    from likewise.cluster.job import Job

_MOST_NAMED = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class Leaks(Outcome, JobResult):
    """For each test row, whether and where the training data has it."""

    training: Training = field(repr=False)
    tests: Files = field(repr=False)
    test_shards: list[Shards] = field(repr=False)
    cleaned: Path | None = field(repr=False)  # What `cleaned=` and `removed=` asked for.
    listing: Path | None = field(repr=False)

    def write_cleaned(self, path: PathLike, removed: PathLike | None = None) -> None:
        """Write the training data without the rows that leak, and a list of those rows.

        Args:
            path: One file, or a folder for the same shards. All else stays as it was.
            removed: The list. Default: `path` with `.removed.csv` after it.
        """
        out = as_path(path)
        listing = as_path(removed) or list_beside(out)
        paths = {"--cleaned": out, "--removed": listing}
        check_destinations(self.training.shards, self.test_shards, paths)
        with self._listing(listing):
            self._write_cleaned(out, None)

    def summary(self) -> str:
        lines = [self._sides()] if self.training.shards or self.test_shards else []
        lines.append(self._counts())
        if self.cleaned:
            rows = sum(self.training.census.row_counts) - len(self.contaminated)
            lines.append(
                f"Wrote {counted(rows, 'clean row')} to {self.cleaned}. The removed ones are "
                f"listed in {self.listing}."
            )
        return "\n".join(lines)

    def delivered(self, job: "Job | None" = None) -> Self:
        """The page and the list appear only if the cleaned set does."""
        report_coverage(self.request.model)
        with (
            self.request.writing_page(self.request.report, self._page),
            self._listing(self.listing),
        ):
            self._write_cleaned(self.cleaned, job)
            if self.request.output is not None:
                self._write(self.request.output)
        return self

    def _new_columns(self) -> list[tuple[str, Any]]:
        tested, trains = as_column(self.closest.tested), as_column(self.closest.texts)
        rows, has_conflict = np.arange(len(tested)), self.conflicts != ""
        conflicts = conflict_words(self.request.model, [tested], [trains], rows, has_conflict)
        return [
            ("train_row", row_numbers(self.train_index)),
            ("kind", pa.array(self.kind, pa.large_string(), mask=self.train_index == NONE)),
            ("score", self.scores),
            ("conflicts", conflicts),
        ]

    def _telling_rows(self) -> Rows:
        return np.flatnonzero(self.train_index != NONE)

    def _page(self, run: Run) -> str:
        words = {
            "title": f"Leaks in {self.given.name}",
            "summary": self._counts(),
            "signature": self.request.model.signature,
        }
        return leaks_page(run, words, self, self.tests, self.training.files)

    def _write_cleaned(self, out: Path | None, job: "Job | None") -> None:
        if out is not None:
            self.training.check_rereadable()
            self.training.write_without(self.contaminated, out, job)

    @contextmanager
    def _listing(self, path: Path | None) -> Iterator[None]:
        """List the training rows that leak, if the block ends well."""
        if path is None:
            yield
            return
        with open_writer(path) as writer:
            for start in range(0, max(len(self.contaminated), 1), BATCH_ROWS):
                writer.write(self._removed_rows(slice(start, start + BATCH_ROWS)))
            yield

    def _removed_rows(self, rows: slice) -> pa.Table:
        """The list holds no text, so that it cannot leak in its turn."""
        trains = self.removed.trains[rows]
        train_file, file_row = self.training.files.locate(trains)
        test_file, test_row = self.tests.locate(self.removed.tests[rows])
        return new_table(
            {
                "train_row": trains + 1,
                "train_file": train_file,
                "file_row": file_row,
                "test_file": test_file,
                "test_row": test_row,
                "kind": as_column(list(KINDS)).take(self.removed.kinds[rows]),
            }
        )

    def _sides(self) -> str:
        """Names both sides, since the shell may have turned shards into test files."""
        census = self.training.census
        read = counted(sum(census.row_counts), "row")
        if len(census.row_counts) > 1:
            read += f" in {len(census.row_counts):,} files"
        if census.columns:
            read += f", in {_listed([json.dumps(c, ensure_ascii=False) for c in census.columns])}"
        return f"Searched {self.training.name} ({read}) for {_listed(self.tests.names)}."

    def _counts(self) -> str:
        """With a line for each of several test files."""
        rows = np.arange(len(self.kind))
        lines = [self._count(rows, f" at --min-score {self.min_score:g}")]
        if len(self.tests.names) > 1:
            parts = np.split(rows, np.cumsum(self.tests.row_counts)[:-1])
            for name, part in zip(self.tests.names, parts, strict=True):
                lines.append(f"  {name}: {self._count(part)}")
        if len(self.contaminated):
            lines.append(f"Training rows that leak: {len(self.contaminated):,}.")
        return "\n".join(lines)

    def _count(self, rows: Rows, setting: str = "") -> str:
        where = counted(len(rows), "test row") + setting
        counts = {kind: int((self.kind[rows] == kind).sum()) for kind in KINDS}
        if not any(counts.values()):
            return f"No leaks in {where}."
        shown = ["exact", "near", "contained", *(kind for kind in KINDS[OVERLAP:] if counts[kind])]
        listed = ", ".join(f"{counts[kind]:,} {kind}" for kind in shown)
        conflicting = int((self.conflicts[rows] != "").sum())
        note = f" With a conflict: {conflicting:,}." if conflicting else ""
        return f"{counted(sum(counts.values()), 'leak')} in {where}: {listed}.{note}"


def list_beside(cleaned: Path | None) -> Path | None:
    """Where the removed rows are listed, unless the user says."""
    return cleaned and Path(f"{cleaned}.removed.csv")


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more

"""What `leaks` writes: its columns, the list of removed rows, its summary and its page."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from likewise.collection import thresholds
from likewise.collection.candidates.nearest import NONE, Rows
from likewise.jobs.leaks.findings import KINDS, OVERLAP
from likewise.jobs.leaks.result import Leaks
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, slider, work_page
from likewise.running.wording import conflict_words, counted, row_numbers
from likewise.scoring.marking import Stretch
from likewise.scoring.model import Model
from likewise.tables.columns import add_columns, new_table
from likewise.tables.source import BATCH_ROWS
from likewise.text.columns import Column, as_column

_MOST_NAMED = 8


class Files(NamedTuple):
    """The files of one side, whose rows are numbered as one."""

    names: Sequence[str]
    row_counts: Sequence[int]

    def split(self, rows: Rows) -> list[Rows]:
        """Sorted positions, as the positions within each file."""
        starts = np.cumsum([0, *self.row_counts])
        parts = np.split(rows, rows.searchsorted(starts[1:-1]))
        return [part - start for part, start in zip(parts, starts[:-1], strict=True)]

    def _places(self, rows: Rows) -> tuple[Rows, Rows]:
        """The position of each one's file, and its position there."""
        starts = np.cumsum([0, *self.row_counts])
        files = starts.searchsorted(rows, "right") - 1
        return files, rows - starts[files]

    def locate(self, rows: Rows) -> tuple[pa.Array, Rows]:
        """Each position's file, and its row there, from 1."""
        files, places = self._places(rows)
        return as_column(list(self.names)).take(files), places + 1

    def caption(self, side: str, row: int) -> tuple[str, int]:
        """What a page calls a position, and its place in its own file."""
        if len(self.names) == 1:
            return f"{side} row", row
        file, place = (int(each[0]) for each in self._places(np.array([row])))
        return f"{side} file {self.names[file]}, row", place

    def table(self, texts: Sequence[Column]) -> pa.Table:
        """For several test files, whose own columns may have nothing in common."""
        files, rows = self.locate(np.arange(sum(self.row_counts)))
        return new_table({"test_file": files, "test_row": rows, "text": pa.concat_arrays(texts)})


def leaks_table(model: Model, tests: pa.Table, found: Leaks) -> pa.Table:
    tested, trains = as_column(found.closest.tested), as_column(found.closest.texts)
    rows, has_conflict = np.arange(len(tested)), found.conflicts != ""
    columns = {
        "train_row": row_numbers(found.train_index),
        "kind": pa.array(found.kind, pa.large_string(), mask=found.train_index == NONE),
        "score": found.scores,
        "conflicts": conflict_words(model, [tested], [trains], rows, has_conflict),
    }
    return add_columns(tests, columns)


def removed_tables(found: Leaks, train: Files, tests: Files) -> Iterator[pa.Table]:
    """The list, in parts. It holds no text, so that it cannot leak in its turn."""
    names = ("train_row", "train_file", "file_row", "test_file", "test_row", "kind")
    for start in range(0, max(len(found.contaminated), 1), BATCH_ROWS):
        rows = slice(start, start + BATCH_ROWS)
        trains, tested = found.removed.trains[rows], found.removed.tests[rows]
        kind = as_column(list(KINDS)).take(found.removed.kinds[rows])
        columns = (trains + 1, *train.locate(trains), *tests.locate(tested), kind)
        yield new_table(dict(zip(names, columns, strict=True)))


def cleaned_summary(found: Leaks, train: Files, out: Path, removed: Path | None) -> str:
    kept = counted(sum(train.row_counts) - len(found.contaminated), "clean row")
    return f"Wrote {kept} to {out}. The removed ones are listed in {removed}."


def sides_summary(name: str, train: Files, columns: Sequence[str], tests: Files) -> str:
    """Names both sides, since the shell may have turned shards into test files."""
    files = f" in {len(train.names):,} files" if len(train.names) > 1 else ""
    where = (
        f", in {_listed([json.dumps(c, ensure_ascii=False) for c in columns])}" if columns else ""
    )
    rows = counted(sum(train.row_counts), "row")
    return f"Searched {name} ({rows}{files}{where}) for {_listed(tests.names)}."


def leaks_summary(found: Leaks, tests: Files | None = None) -> str:
    """With a count for each of several test files."""
    lines = [_count(found, np.arange(len(found.kind)), f" at --min-score {found.min_score:g}")]
    if tests and len(tests.names) > 1:
        parts = np.split(np.arange(len(found.kind)), np.cumsum(tests.row_counts)[:-1])
        lines += [f"  {n}: {_count(found, p)}" for n, p in zip(tests.names, parts, strict=True)]
    if len(found.contaminated):
        lines.append(f"Training rows that leak: {len(found.contaminated):,}.")
    return "\n".join(lines)


def leaks_page(run: Run, name: str, model: Model, found: Leaks, tests: Files, trains: Files) -> str:
    closest = found.closest
    closeness = np.where(closest.trains == NONE, np.nan, closest.closeness)
    lowest = found.min_score - thresholds.REPORT_MARGIN
    steps = slider(np.minimum(closeness, 5), lambda at: closeness >= at, found.min_score, lowest)
    order = np.flatnonzero(closeness >= lowest)
    order = order[np.argsort(-closeness[order], kind="stable")]

    def items() -> Iterator[Item]:
        for row in order.tolist():
            before, quoted, after = closest.before[row], closest.texts[row], closest.after[row]
            train = Side(
                *trains.caption("Training", int(closest.trains[row])), before + quoted + after
            )
            test = Side(*tests.caption("Test", row), closest.tested[row])
            if before or after:
                opening, ending = (f"[…] {before}" * bool(before), f"{after} […]" * bool(after))
                marked: list[Stretch] = [(opening, "plain"), (quoted, "similar"), (ending, "plain")]
                train, test = (
                    train._replace(stretches=marked),
                    test._replace(stretches=[(test.text, "plain")]),
                )
            tags = [found.kind[row] or "near miss"] + ["with a conflict"] * bool(
                found.conflicts[row]
            )
            yield Item(
                [test, train],
                min(float(closeness[row]), 5),
                tags,
                steps.flips(row),
                found.conflicts[row],
            )

    words = {
        "title": f"Leaks in {name}",
        "summary": leaks_summary(found),
        "signature": model.signature,
        "counted": "test rows would be leaks",
        "passed": "leak",
        "failed": "clear",
        "value": "closeness",
        "axis": "Closeness to the training data",
        "unit": "Test rows",
        "caption": "Closeness is the best score, as it would be without conflicts and without "
        "sentences that many test rows share. A leak that no threshold clears stands at 5. In a "
        "longer training text, the part that matches is marked. A new run at a lower threshold "
        "searches further, and may find more.",
        "command": run.command("--min-score"),
    }
    return work_page(run, words, items(), len(order), steps)


def _count(found: Leaks, rows: Rows, setting: str = "") -> str:
    where = counted(len(rows), "test row") + setting
    counts = {kind: int((found.kind[rows] == kind).sum()) for kind in KINDS}
    if not any(counts.values()):
        return f"No leaks in {where}."
    shown = ["exact", "near", "contained", *(kind for kind in KINDS[OVERLAP:] if counts[kind])]
    listed = ", ".join(f"{counts[kind]:,} {kind}" for kind in shown)
    conflicting = int((found.conflicts[rows] != "").sum())
    note = f" With a conflict: {conflicting:,}." if conflicting else ""
    return f"{counted(sum(counts.values()), 'leak')} in {where}: {listed}.{note}"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more

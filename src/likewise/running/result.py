"""What every job gives back: its findings, which become a table, a file or a page."""

import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.pages.run import Run
from likewise.running.given import Given
from likewise.running.models import report_coverage
from likewise.running.options import PathLike
from likewise.running.request import Request, as_path
from likewise.running.wording import shortened
from likewise.scoring.results import Result
from likewise.tables import frames
from likewise.tables.cells import as_text
from likewise.tables.columns import add_columns
from likewise.tables.writing import write_table

_SHOWN_ROWS, _SHOWN_CHARACTERS = 10, 120


@dataclass(frozen=True, eq=False, kw_only=True)
class JobResult(Result):
    """A job's own result derives from this, and says which rows and columns its table has."""

    request: Request = field(repr=False)
    given: Given = field(repr=False)

    def table(self) -> Any:
        """The rows with their new columns, as the kind of table that was given.

        pandas keeps its index. A file, or a list of texts, gives an Arrow table.
        """
        return self.given.as_it_came(self._rows(), self._marked())

    def write(self, path: PathLike = "-") -> None:
        """Write the very file that the command writes, whole or not at all.

        Args:
            path: Its ending names the format. "-" is standard output.
        """
        self._write(as_path(path))
        self.request.output = as_path(path)  # A page's command then writes there too.

    def report(self, path: PathLike) -> None:
        """Write a page to read and review the result in.

        Args:
            path: A new file, or an earlier page.
        """
        self.request.write_page(as_path(path), self._page)

    def summary(self) -> str:
        """What the job found, in the lines that the command prints."""
        raise NotImplementedError

    def to_pandas(self) -> Any:
        frame = self.to_arrow().to_pandas()
        if frames.library_of(self.given.frame) == "pandas":
            rows, index = self._rows_of_arrays(), self.given.frame.index
            frame.index = index if rows is None else index.take(rows)
        return frame

    def delivered(self) -> Self:
        """A job's last step: writes what `output=` and `report=` asked for, both or neither."""
        report_coverage(self.request.model)
        with self.request.writing_page(self.request.report, self._page):
            if self.request.output is not None:
                self._write(self.request.output)
        return self

    def _rows(self) -> NDArray[np.int64] | None:
        """The given rows that the table has, in its order. None stands for all, once each."""
        return None

    def _rows_of_arrays(self) -> NDArray[np.int64] | None:
        """The same for `to_arrow`."""
        return None

    def _new_columns(self) -> list[tuple[str, Any]]:
        """Names and values, as `add_columns` takes them."""
        return []

    def _page(self, run: Run) -> str:
        raise InputError("this job has no page. Use the result's table() or write().")

    def _telling_rows(self) -> NDArray[np.int64] | None:
        """The rows of the table that a notebook shows first, where only some have findings."""
        return None

    def _marked(self) -> pa.Table:
        rows = self._rows()
        table = self.given.table if rows is None else self.given.table.take(rows)
        return add_columns(table, self._new_columns())

    def _write(self, path: Path | None) -> None:
        self.request.check_output(path)
        write_table(self._marked(), path, self.given.source)

    def _repr_html_(self) -> str:
        table, telling = self._marked(), self._telling_rows()
        rows = np.arange(len(table)) if telling is None or not len(telling) else telling
        shown = table.take(rows[:_SHOWN_ROWS])
        cells = zip(*(as_text(column).to_pylist() for column in shown.columns), strict=True)
        lines = [_line("th", "row", shown.column_names)]
        lines += [_line("td", str(row + 1), own) for row, own in zip(rows, cells, strict=False)]
        summary = html.escape(self.summary()).replace("\n", "<br>")
        rest = f"{len(shown):,} of {len(table):,} rows. <code>.table()</code> has all."
        return f"<p>{summary}</p><table>{''.join(lines)}</table><p>{rest}</p>"


def _line(tag: str, row: str, cells: Any) -> str:
    short = (shortened(cell, _SHOWN_CHARACTERS) for cell in cells)
    return f"<tr><th>{row}</th>{''.join(f'<{tag}>{html.escape(x)}</{tag}>' for x in short)}</tr>"

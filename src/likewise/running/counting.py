"""What the results that put rows into groups share: a table of the groups' sizes."""

from typing import Any

import pyarrow as pa

from likewise.running.options import PathLike
from likewise.running.request import as_path
from likewise.running.result import JobResult
from likewise.scoring.marking import printable
from likewise.tables import frames
from likewise.tables.writing import write_table

MOST_LISTED = 30  # Groups, in a summary.


class CountedResult(JobResult):
    def counts(self) -> Any:
        """A row for each group, with its number of `rows` and their `share` of all.

        It is a DataFrame if one was given, and else an Arrow table.
        """
        frame = self.given.frame
        return frames.like(frame if frames.library_of(frame) else None, self._counts())

    def write_counts(self, path: PathLike) -> None:
        """Write `counts()`, as --counts does.

        Args:
            path: Its ending names the format.
        """
        self.request.check_further_output(path, "--counts")
        write_table(self._counts(), as_path(path))

    def _counts(self) -> pa.Table:
        raise NotImplementedError


def listing(lines: list[str]) -> list[str]:
    """The first of a summary's lines on groups, which come largest first."""
    listed = [printable(line) for line in lines[:MOST_LISTED]]
    if len(lines) > MOST_LISTED:
        listed.append(f"      and {len(lines) - MOST_LISTED:,} smaller ones")
    return listed

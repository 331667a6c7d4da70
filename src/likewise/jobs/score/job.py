"""`likewise.score`."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.jobs.score.columns import score_columns
from likewise.jobs.score.streaming import choose_sides, write_scores
from likewise.native.threads import using_threads
from likewise.running.calls import job
from likewise.running.given import Given, Unread, of_source
from likewise.running.models import report_coverage, warn_of_blank_pairs
from likewise.running.options import ColumnChoice, PathLike, TableOptions, pair_of_names
from likewise.running.request import Request, as_path, frame_of, is_table
from likewise.running.result import JobResult
from likewise.running.wording import counted
from likewise.tables.frames import is_path


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Scores(JobResult):
    """A score for each row. `write` streams a file; all else reads it whole, on first use."""

    pairs: Any
    columns: list[str]
    explain: bool
    cluster: str | None

    @property
    def scores(self) -> NDArray[np.float32]:
        return cast(NDArray[np.float32], self._scored["score"])

    def write(self, path: PathLike | None = None) -> None:
        """Write the very file that the command writes. Without a path, print the scores alone."""
        self._write(as_path(path))

    def summary(self) -> str:
        return f"Scored {counted(len(self.scores), 'pair')}."

    def __repr__(self) -> str:
        is_scored = "_scored" in vars(self)
        return f"Scores({self.scores!r})" if is_scored else "<likewise.Scores, not yet read>"

    @cached_property
    def _scored(self) -> dict[str, Any]:
        left, right = self.given.originals
        left, right = self.request.preparer.prepare_pairs(left, right, self.given.name)
        with using_threads(self.request.threads):
            columns, blank = score_columns(self.request.model, left, right, self.explain)
        warn_of_blank_pairs(blank)
        report_coverage(self.request.model)
        return columns

    def _columns(self) -> dict[str, NDArray[Any]]:
        return {name: np.asarray(values) for name, values in self._scored.items()}

    def _new_columns(self) -> list[tuple[str, Any]]:
        return list(self._scored.items())

    def _write(self, path: Path | None) -> None:
        with using_threads(self.request.threads):
            write_scores(
                self.request,
                self.pairs,
                path,
                columns=self.columns,
                explain=self.explain,
                cluster=self.cluster,
            )


@job("pairs")
def score(
    pairs: Any,
    *,
    columns: ColumnChoice = None,
    explain: bool = False,
    cluster: str | None = None,
    **options: Unpack[TableOptions],
) -> Scores:
    """Score every pair in a table, from 0 to 5. For two lists of texts, use `Model.score`.

    A file is read when the result is used, and `write` needs no more memory for more rows.

    Args:
        pairs: A table with two texts in each row: a DataFrame, an Arrow table, a list of dicts or
            a `Path`.
        columns: The two text columns. By default, the obvious ones.
        explain: Add the conflicts and the unmatched words.
        cluster: Write on this Dask scheduler, or on "local". The table must be Parquet files.
        options: Those that all jobs share, such as `model`, `clean` and `output`.

    >>> score([{"text1": "I can't log in", "text2": "I cannot log in"}]).table()[0]["score"]
    5.0
    """
    request, names = Request(options), pair_of_names(columns)
    if not is_table(pairs, names):
        raise InputError(
            "score takes a table: a DataFrame, a list of dicts or a pathlib.Path. For two lists of "
            "texts, use likewise.load().score."
        )
    if (frame := frame_of(pairs)) is not None:
        pairs = frame
    given = cast(Given, Unread(partial(_read, request, pairs, names)))
    result = Scores(
        request=request, given=given, pairs=pairs, columns=names, explain=explain, cluster=cluster
    )
    if request.output is not None:
        result.write(request.output)
    elif not is_path(pairs):
        _ = result.scores  # So that errors and warnings come from this call.
    return result


def _read(request: Request, pairs: Any, columns: list[str]) -> Given:
    with request.open(pairs, columns, is_written_back=True) as source:
        return of_source(
            source, list(choose_sides(request, source, columns)), keys=[], frame=frame_of(pairs)
        )

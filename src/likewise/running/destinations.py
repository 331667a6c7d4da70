"""Keeps a job from writing over what it reads, or over a file that is not its own."""

import os
from contextlib import suppress
from pathlib import Path

from likewise.errors import InputError
from likewise.text.whole_file import check_writable

_PAGE_MARK = "· likewise</title>".encode()
_PAGE_START = 8_192  # Bytes. A page's title comes within these.


class Inputs:
    """The files that a job has read."""

    def __init__(self) -> None:
        self._kept: list[Path] = []
        self._replaceable: list[Path] = []

    def add(self, path: Path, is_written_back: bool = False) -> None:
        """`is_written_back`: the result is this table with new columns, so it may replace it."""
        # What comes through standard input is not looked at for all that replacing it would lose.
        (self._replaceable if is_written_back and str(path) != "-" else self._kept).append(path)

    def check_output(self, output: Path | None) -> None:
        if output is None or str(output) == "-" or _among(output, self._replaceable):
            return
        if _among(output, self._kept):
            raise InputError(f"writing the result would destroy {output}. Give -o a new file.")

    def check_further_output(self, path: Path, option: str, *others: Path | None) -> None:
        """For a table beside the result. `others` are the files that the run writes too."""
        is_taken = any(other and other.resolve() == path.resolve() for other in others)
        if is_taken or _among(path, self._kept + self._replaceable):
            raise InputError(f"{option} would write over {path}. Give it a file of its own.")

    def check_report(self, report: Path | None, output: Path | None = None) -> None:
        if report is None:
            return
        if str(report) == "-":
            raise InputError("the page cannot go to standard output. Give --report a file.")
        check_writable(report)
        is_output = output is not None and output.resolve() == report.resolve()
        if is_output or _among(report, self._kept + self._replaceable):
            raise InputError(f"the page would overwrite {report}. Give --report a new file.")
        if report.is_file() and not _is_page(report):
            raise InputError(
                f"the page would overwrite {report}, which is no page of likewise. Give --report "
                "a new file."
            )


def _among(path: Path, others: list[Path]) -> bool:
    """By any name: through a link, or as the file that standard input is redirected from."""
    for other in others if path.is_file() else ():
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(0) if str(other) == "-" else other.stat()):
                return True
    return False


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(_PAGE_START)
    return not start or _PAGE_MARK in start

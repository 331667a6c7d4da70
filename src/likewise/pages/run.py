"""How a page came to be."""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

# PowerShell reads $, ` and curly quotes there, and cmd reads %NAME%. No escape suits both shells.
_READ_IN_DOUBLE_QUOTES = re.compile("[$`“”„]|%.+%")


class Run(NamedTuple):
    arguments: list[str] | None  # None if no command could repeat the run, as on a DataFrame.
    warnings: list[str]
    is_windows: bool = os.name == "nt"

    def writing(self, output: Path | None, report: Path) -> "Run":
        """With the files that the run writes. One that replaces its table cannot be repeated."""
        if self.arguments is None:
            return self
        if output and os.path.realpath(output) in map(os.path.realpath, self.arguments[1:]):
            return self._replace(arguments=None)
        table = [] if output is None or str(output) == "-" else ["-o", str(output)]
        return self._replace(arguments=[*self.arguments, *table, "--report", str(report)])

    def command(self, *without: str) -> str | None:
        """The command line, without these options and their values."""
        if self.arguments is None:
            return None
        kept, is_value = ["likewise"], False
        for argument in self.arguments:
            if not is_value and argument.partition("=")[0] not in without:
                kept.append(argument)
            is_value = not is_value and argument in without
        return " ".join(map(_windows_quoted, kept)) if self.is_windows else shlex.join(kept)


def _windows_quoted(argument: str) -> str:
    """For cmd and PowerShell alike, or else for PowerShell. next.js does the same to a download."""
    if re.fullmatch(r"[\w.:\\/-]+", argument):
        return argument
    if _READ_IN_DOUBLE_QUOTES.search(argument):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", argument) + "'"
    # Backslashes count only before a quote, where each is doubled.
    escaped = re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", argument)
    return f'"{escaped}"'

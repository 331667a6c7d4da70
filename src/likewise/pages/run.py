"""How a page came to be."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    arguments: list[str] | None  # None if no command could repeat the run, as on a DataFrame.
    warnings: list[str]

    def writing(self, output: Path | None, report: Path) -> "Run":
        """With the files that the run writes."""
        if self.arguments is None:
            return self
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
        return subprocess.list2cmdline(kept) if os.name == "nt" else shlex.join(kept)

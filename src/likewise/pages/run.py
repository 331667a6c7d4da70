"""How a page came to be."""

import os
import shlex
import subprocess
from typing import NamedTuple


class Run(NamedTuple):
    arguments: list[str]
    warnings: list[str]

    def command(self, *without: str) -> str:
        """The command line, without these options and their values."""
        kept, is_value = ["likewise"], False
        for argument in self.arguments:
            if not is_value and argument.partition("=")[0] not in without:
                kept.append(argument)
            is_value = not is_value and argument in without
        return subprocess.list2cmdline(kept) if os.name == "nt" else shlex.join(kept)

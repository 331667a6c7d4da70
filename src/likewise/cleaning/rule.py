"""A pattern that costs nothing until it is used: most files need none."""

import re
from functools import cached_property


class Rule:
    """A Python regular expression, in verbose form."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.VERBOSE)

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


def mentions(text: str, words: tuple[str, ...]) -> bool:
    """Whether a text has one of these lower-case strings. It spares most texts a slow pattern."""
    return any(map(text.lower().__contains__, words))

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


class CuedRule:
    """A slow pattern, tried only near a cue: a lower-case string that each of its matches has.

    A match starts at most `reach` characters before its cue.
    """

    def __init__(self, source: str, cues: tuple[str, ...], reach: int) -> None:
        self._source, self._cues, self._reach = source, cues, reach

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def search(self, text: str, lowered: str) -> re.Match[str] | None:
        """The first match. `lowered` is `lower(text)`."""
        first = None
        for cue in self._cues:
            if cue in lowered:
                place = lowered.find(cue)
                first = place if first is None else min(first, place)
        return None if first is None else self.pattern.search(text, first - self._reach)


def lower(text: str) -> str:
    """The text in lower case, with each character in its place. Only "İ" would become two."""
    return text.replace("İ", "I").lower()


def mentions(text: str, words: tuple[str, ...]) -> bool:
    """Whether a text has one of these lower-case strings. It spares most texts a slow pattern."""
    lowered = text.lower()
    for word in words:  # noqa: SIM110 (`any` takes twice as long)
        if word in lowered:
            return True
    return False

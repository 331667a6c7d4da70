"""What the cleaning rules are made of."""

import re
from collections.abc import Callable
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from likewise.text.columns import Column


class Rule:
    """A Python regular expression that is compiled when first used: most files need none."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.VERBOSE)


def strings(texts: Column) -> list[str]:
    found: list[str] = texts.to_numpy(zero_copy_only=False).tolist()
    return found


def where(texts: Column, hint: str, step: Callable[[Column], Column]) -> Column:
    """Run a step on the texts in which Arrow finds `hint`, far sooner than Python could.

    A text that the step would empty stays as it is.
    """
    is_chosen = pc.match_substring_regex(texts, hint)
    if not is_chosen.true_count:
        return texts
    before = texts.filter(is_chosen)
    return pc.replace_with_mask(texts, is_chosen, unless_empty(step(before), before))


def unless_empty(after: Column, before: Column) -> Column:
    after = pc.utf8_trim_whitespace(after)
    return pc.if_else(pc.match_substring_regex(after, r"[^\s[:punct:]]|[:;]-?[()]"), after, before)


def each(edit: Callable[[str], str]) -> Callable[[Column], Column]:
    """A step that edits the texts one at a time."""
    return lambda texts: pa.array(list(map(edit, strings(texts))), pa.large_string())


def replace(texts: Column, pattern: str, replacement: str = "") -> Column:
    """Replace an RE2 pattern, in linear time. A text that this would empty stays as it is."""
    return where(
        texts, pattern, lambda some: pc.replace_substring_regex(some, pattern, replacement)
    )

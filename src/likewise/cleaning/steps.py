"""Runs cleaning rules on columns.

`pa.array` and `to_numpy` are avoided: they import pandas, which takes longer than most cleaning.
"""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from likewise.text.columns import Column, pack


def column_of(texts: list[str]) -> Column:
    data, offsets = pack([text.encode() for text in texts])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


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
    return lambda texts: column_of(list(map(edit, texts.to_pylist())))


def replace(texts: Column, pattern: str, replacement: str = "") -> Column:
    """Replace an RE2 pattern, in linear time. A text that this would empty stays as it is."""
    return where(
        texts, pattern, lambda some: pc.replace_substring_regex(some, pattern, replacement)
    )

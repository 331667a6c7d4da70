"""Splits texts into sentences. A line break or a colon ends one too."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.text.columns import Column

_END = r"""[.!?:]["')\]]?"""
_BREAK = re.compile(rf"({_END}\s+|\n\s*)")


class Sentences(NamedTuple):
    texts: Column
    owners: NDArray[np.int64]  # The position of the text that each is from.


def sentences_of(text: str) -> list[str]:
    """One text's sentences, each with the space after it, so that they add up to the text."""
    pieces = _BREAK.split(text)
    return list(map(str.__add__, pieces[::2], [*pieces[1::2], ""]))


def split_sentences(texts: Column) -> Sentences:
    """The sentences of a whole column, trimmed, and without the empty ones."""
    import pyarrow.compute as pc

    lines = pc.split_pattern(pc.replace_substring_regex(texts, rf"({_END})\s", "\\1\n"), "\n")
    sentences = pc.utf8_trim_whitespace(lines.flatten())
    rows = np.flatnonzero(pc.binary_length(sentences).to_numpy())
    return Sentences(sentences.take(rows), pc.list_parent_indices(lines).to_numpy()[rows])

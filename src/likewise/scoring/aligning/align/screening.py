"""Tells, at a fraction of the cost of aligning them, that two texts have nothing in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.native.memory import keep_scalar
from likewise.scoring.aligning.stored.traits import FUNCTION, NEGATOR
from likewise.scoring.aligning.workspace import MARKS, Side
from likewise.vectors.keys import mix


@inline
def _mark(word: Any) -> int:
    return (mix(word.key, 0) >> 32) & (MARKS - 1)


@inline
def are_far(left: Side, right: Side, cosine: float, marks: NDArray[np.uint8]) -> bool:
    """`marks` is all zeros before and after. Words that collide in it only cost an alignment."""
    count, right_count = left.tally[0].words, right.tally[0].words
    if cosine >= left.constants[0].far:
        return False
    shared = content = right_content = 0
    for at in range(count):
        word = left.words[at]
        is_content = word.traits & (FUNCTION | NEGATOR) != FUNCTION
        marks[_mark(word)] |= is_content
        content += is_content
    for at in range(right_count):
        word = right.words[at]
        is_content = word.traits & (FUNCTION | NEGATOR) != FUNCTION
        shared |= marks[_mark(word)] & is_content
        right_content += is_content
        keep_scalar()
    for at in range(count):
        marks[_mark(left.words[at])] = 0
        keep_scalar()
    return not shared and max(content, right_content) >= left.constants[0].fewest_words

"""Tells, at a fraction of the cost of aligning them, that two texts have nothing in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.native.memory import keep_scalar
from likewise.scoring.aligning.traits import FUNCTION, NEGATOR
from likewise.scoring.aligning.workspace import MARKS, Side
from likewise.vectors.keys import mix

# Below this cosine, aligning texts that share no content word gains nothing on dev.
FAR = 0.2
_FEWEST_WORDS = 4  # In a shorter text, one typo can bring the cosine that low.


@inline
def _mark(word: Any) -> int:
    return (mix(word.key, 0) >> 32) & (MARKS - 1)


@inline
def are_far(left: Side, right: Side, cosine: float, marks: NDArray[np.uint8]) -> bool:
    """`marks` is all zeros before and after. Words that collide in it only cost an alignment."""
    count, right_count = left.tally[0].words, right.tally[0].words
    if cosine >= FAR or min(count, right_count) < _FEWEST_WORDS:
        return False
    shared = 0
    for at in range(count):
        word = left.words[at]
        marks[_mark(word)] |= word.traits & (FUNCTION | NEGATOR) != FUNCTION
    for at in range(right_count):
        word = right.words[at]
        shared |= marks[_mark(word)] & (word.traits & (FUNCTION | NEGATOR) != FUNCTION)
        keep_scalar()
    for at in range(count):
        marks[_mark(left.words[at])] = 0
        keep_scalar()
    return not shared

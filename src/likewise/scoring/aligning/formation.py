"""Opposites by word formation, for words that no dictionary lists."""

from typing import Any

import numpy as np

from likewise.native.jit import inline
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import same_bytes

# Beginnings that make opposites of any root.
SURE_PREFIXES = (
    ("", "un"), ("", "non"), ("", "anti"), ("hyper", "hypo"), ("over", "under"), ("up", "down"),
    ("pre", "post"), ("endo", "exo"), ("intra", "extra"), ("micro", "macro"), ("homo", "hetero"),
)  # fmt: skip
# These mislead in old words (display, income, intend), but not in new ones.
LIKELY_PREFIXES = (
    *(("", prefix) for prefix in ("dis", "de", "in", "im", "ir", "il", "a")),
    ("in", "ex"), ("in", "out"), ("en", "de"), ("en", "dis"), ("on", "off"), ("pro", "anti"),
)  # fmt: skip
SHORTEST_ROOT = 4

_PREFIXES = np.array(
    [
        [number for prefix in way for number in (int.from_bytes(prefix.encode()), len(prefix))]
        for pair in SURE_PREFIXES + LIKELY_PREFIXES
        for way in (pair, pair[::-1])
    ]
)


@inline
def _prefix(side: Side, word: Any, length: int) -> int:
    value = 0
    for at in range(word.start, word.start + length):
        value = value << 8 | side.folded[at]
    return value


@inline
def formed_opposites(left: Side, word: Any, right: Side, other: Any) -> bool:
    """Unmute and mute, hyperkalemic and hypokalemic."""
    for pair in range(len(_PREFIXES)):
        skip, other_skip = _PREFIXES[pair, 1], _PREFIXES[pair, 3]
        root = word.length - skip
        if (
            root == other.length - other_skip
            and root >= SHORTEST_ROOT
            and _prefix(left, word, skip) == _PREFIXES[pair, 0]
            and _prefix(right, other, other_skip) == _PREFIXES[pair, 2]
            and same_bytes(
                left.folded, word.start + skip, right.folded, other.start + other_skip, root
            )
        ):
            return True
    return False

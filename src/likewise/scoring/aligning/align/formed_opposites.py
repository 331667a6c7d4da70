"""Opposites by word formation, for words that no dictionary lists."""

from typing import Any

from likewise.native.jit import inline
from likewise.scoring.aligning.stored.lexicon import Lexicon
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import same_bytes


@inline
def _prefix(side: Side, word: Any, length: int) -> int:
    value = 0
    for at in range(word.start, word.start + length):
        value = value << 8 | side.folded[at]
    return value


@inline
def formed_opposites(lexicon: Lexicon, left: Side, word: Any, right: Side, other: Any) -> bool:
    """Unmute and mute, hyperkalemic and hypokalemic."""
    prefixes = lexicon.prefixes
    for pair in range(0, 4 * lexicon.prefix_pairs, 4):
        skip, other_skip = prefixes[pair + 1], prefixes[pair + 3]
        root = word.length - skip
        if (
            root == other.length - other_skip
            and root >= left.constants[0].shortest_root
            and _prefix(left, word, skip) == prefixes[pair]
            and _prefix(right, other, other_skip) == prefixes[pair + 2]
            and same_bytes(
                left.folded, word.start + skip, right.folded, other.start + other_skip, root
            )
        ):
            return True
    return False

"""Tells quickly that two texts are no copies, where one has a word that nothing could explain.

A list's rows differ by the same few words again and again, so the answers are kept.
"""

from functools import lru_cache

from likewise.sameness.forms import may_say_the_same
from likewise.sameness.spelling import is_one_keystroke
from likewise.sameness.tokens import Shape, Token, plain_characters, tokens_of
from likewise.scoring.aligning.stored import traits as t

_ANSWERS_KEPT = 1 << 14
_LONGEST_MIDDLE = 24  # Words. Each is held against each of the other text's.


def surely_differ(left: str, right: str) -> bool:
    """False says nothing: then `compare` must decide."""
    ours, theirs = left.split(), right.split()
    start, end, shorter = 0, 0, min(len(ours), len(theirs))
    while start < shorter and ours[start] == theirs[start]:
        start += 1
    while start + end < shorter and ours[-1 - end] == theirs[-1 - end]:
        end += 1
    if max(len(ours), len(theirs)) - start - end > _LONGEST_MIDDLE:
        return False
    return _differ(tuple(ours[start : len(ours) - end]), tuple(theirs[start : len(theirs) - end]))


@lru_cache(_ANSWERS_KEPT)
def _differ(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    ours, theirs = (
        [token for chunk in side for token in tokens_of(plain_characters(chunk), False)]
        for side in (left, right)
    )
    if any(token.term.traits & (t.NUMBER | t.MEASURE) for token in ours + theirs):
        return False
    return _has_stranger(ours, theirs) or _has_stranger(theirs, ours)


def _has_stranger(ours: list[Token], theirs: list[Token]) -> bool:
    keys = {token.key for token in theirs}
    return any(
        not any(_may_explain(token, other) for other in theirs)
        for token in ours
        if token.key not in keys
        and token.shape is Shape.WORD
        and not token.term.traits & (t.FUNCTION | t.MARKER)
    )


def _may_explain(one: Token, other: Token) -> bool:
    is_part = one.key in other.key or one.key.startswith(other.key)
    return is_part or may_say_the_same(one.term, other.term) or is_one_keystroke(one.key, other.key)

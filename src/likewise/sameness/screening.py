"""Tells quickly that two texts are no copies, where one has a word that nothing could explain.

A list's rows differ by the same few words again and again, so the answers are kept.
"""

import re
from functools import lru_cache

from likewise.sameness.forms import may_say_the_same
from likewise.sameness.small_words import are_other_tenses, may_be_dropped
from likewise.sameness.spelling import is_one_keystroke
from likewise.sameness.tokens import CHUNKS, Chunk, Shape, Token, plain_characters
from likewise.sameness.wording import FOREIGN
from likewise.scoring.aligning.stored import traits as t

_ANSWERS_KEPT = 1 << 14
_LONGEST_MIDDLE = 24  # Words. Each is held against each of the other text's.
_ASKS_FOR_CAUSE = re.compile(r"(?i)\b(?:why|how)\b")

Written = tuple[str, ...]  # What stands between spaces.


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
    own, other = tuple(ours[start : len(ours) - end]), tuple(theirs[start : len(theirs) - end])
    if len(own) == len(other) == 1 and are_other_tenses(own[0].lower(), other[0].lower()):
        return not _ASKS_FOR_CAUSE.search(left)
    return _differ(own, other)


@lru_cache(_ANSWERS_KEPT)
def _differ(left: Written, right: Written) -> bool:
    ours: list[Token] = []
    theirs: list[Token] = []
    for tokens, side in ((ours, left), (theirs, right)):
        for chunk in map(_read, side):
            if chunk.traits & (t.NUMBER | t.MEASURE):
                return False
            tokens += chunk.tokens
    return _has_stranger(ours, theirs) or _has_stranger(theirs, ours)


@lru_cache(_ANSWERS_KEPT)
def _read(written: str) -> Chunk:
    return CHUNKS[plain_characters(written)]


def _has_stranger(ours: list[Token], theirs: list[Token]) -> bool:
    keys = [token.key for token in theirs]
    for token in ours:
        if token.key in keys or token.shape is not Shape.WORD or may_be_dropped(token.term):
            continue
        if not any(_may_explain(token, other) for other in theirs):
            return True
    return False


def _may_explain(one: Token, other: Token) -> bool:
    is_part = one.key in other.key or one.key.startswith(other.key)
    is_one_person = one.term.traits & t.PERSON and one.term.family == other.term.family
    if is_part or is_one_person or may_say_the_same(one.term, other.term):
        return True
    may_be_slip = (one.term.traits | other.term.traits) & FOREIGN != 0
    return may_be_slip and is_one_keystroke(one.key, other.key)

"""Tells quickly that two texts are copies, where all that differs is one plain slip of the keys.

It asks the lexicon about all pairs at once, which is several times as quick as `compare`. It
accepts only what `compare` would.
"""

import re

import numpy as np
from numpy.typing import NDArray

from likewise.sameness.programs import is_program
from likewise.sameness.spelling import is_inner_slip, is_one_keystroke
from likewise.sameness.terms import read_terms, traits_of
from likewise.sameness.usage import Usage
from likewise.sameness.wording import FOREIGN, has_few_foreign
from likewise.vectors.keys import ABSENT

_PLAIN_PROSE = re.compile(r"(?:[A-Za-z0-9'-]++[,.;:!?]*+(?:\s++|$))++")
_SENTENCE = re.compile(r"(?:\W*[A-Za-z]\S*+\s++){2}.*[A-Za-z][.!?]$")
_WORD = re.compile(r"[a-z']+")
_ONE_WORD = re.compile(r"([a-z]+)([,.;:!?]*) ([a-z]+)\2")


def are_lone_slips(lefts: list[str], rights: list[str], usage: Usage) -> NDArray[np.bool_]:
    """For each pair. False says nothing: then `compare` must decide."""
    found = np.zeros(len(lefts), np.bool_)
    differing = {
        pair: both
        for pair, texts in enumerate(zip(lefts, rights, strict=True))
        if (both := _differing_words(*texts))
    }
    if not differing:
        return found
    words = [word for both in differing.values() for word in both]
    usage.look_up(words)
    terms, rightly_spelled = read_terms(words), {}
    for pair, (ours, theirs) in differing.items():
        is_left_wrong = terms[ours].entry == ABSENT
        wrong, right = (ours, theirs) if is_left_wrong else (theirs, ours)
        is_sentence = bool(_SENTENCE.match(lefts[pair]))
        is_slip = terms[wrong].entry == ABSENT and is_inner_slip(wrong, terms[right], is_sentence)
        if is_slip and not usage.is_meant(wrong, right):
            rightly_spelled[pair] = rights[pair] if is_left_wrong else lefts[pair]
    found[list(rightly_spelled)] = _are_english(list(rightly_spelled.values()))
    return found


def _differing_words(left: str, right: str) -> tuple[str, str] | None:
    """The one word of each that differs, if both are in small letters, in a text without code."""
    ours, theirs = left.split(), right.split()
    if len(ours) != len(theirs) or len(ours) < 2:
        return None
    differing = [f"{one} {other}" for one, other in zip(ours, theirs, strict=True) if one != other]
    words = _ONE_WORD.fullmatch(differing[0]) if len(differing) == 1 else None
    if not words or not is_one_keystroke(words[1], words[3]) or not _PLAIN_PROSE.fullmatch(left):
        return None
    return None if is_program(left) or is_program(right) else (words[1], words[3])


def _are_english(texts: list[str]) -> list[bool]:
    words = [_WORD.findall(text.lower()) for text in texts]
    counts = [len(own) for own in words]
    is_foreign = traits_of([word for own in words for word in own]) & FOREIGN != 0
    foreign = np.bincount(np.repeat(np.arange(len(texts)), counts), is_foreign, len(texts))
    return list(map(has_few_foreign, foreign.tolist(), counts))

"""The order of the passes that link two texts' words.

Each pass runs only if the texts' traits give it something to do. It reads the words that have no
`partner`, and writes `partner`, `relation`, `best` and `is_firm`. It may change a text's pieces
through `borrow_vector`.
"""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.scoring.aligning.align.closest_words import link_similar
from likewise.scoring.aligning.align.codes import link_codes
from likewise.scoring.aligning.align.digit_runs import link_digit_runs
from likewise.scoring.aligning.align.equal_words import link_equals
from likewise.scoring.aligning.align.phrases import expect_phrases, link_phrases
from likewise.scoring.aligning.align.respellings import link_compounds, link_typos
from likewise.scoring.aligning.align.shortenings import (
    link_abbreviations,
    link_acronyms,
    link_initials,
)
from likewise.scoring.aligning.align.spans import link_spans
from likewise.scoring.aligning.read.literals import list_literals
from likewise.scoring.aligning.read.values import list_values
from likewise.scoring.aligning.stored.constants import SECOND_RULES
from likewise.scoring.aligning.stored.lexicon import Lexicon
from likewise.scoring.aligning.stored.traits import (
    ACRONYM,
    CODE,
    DIGITS,
    LISTED_SHORT,
    MEASURE,
    NAME,
    NUMBER,
    PHRASAL,
    RARE,
    SHORT,
    SIGNS,
    UNLISTED,
)
from likewise.scoring.aligning.workspace import Side

_VALUED = NUMBER | MEASURE


@inline
def link_count(left: Side, right: Side) -> int:
    return left.tally[0].links + right.tally[0].links  # type: ignore[no-any-return]


@inline
def link_words(lexicon: Lexicon, left: Side, right: Side, slots: NDArray[np.int32]) -> np.float32:
    """The surest links come first. Returns the cosine of the words that were left to the last."""
    traits, right_traits = left.tally[0].traits, right.tally[0].traits
    has_second_rules = left.constants[0].rules >= SECOND_RULES
    for side in (left, right):
        expect_phrases(lexicon, side)
        if traits & right_traits & SIGNS:
            list_literals(side)
        if traits & _VALUED and right_traits & _VALUED:
            list_values(lexicon, side)
    for this, other in ((left, right), (right, left)):
        if this.tally[0].spans:
            link_spans(this, other)
    if traits & right_traits & DIGITS:
        if has_second_rules:
            link_digit_runs(left, right)
        link_codes(left, right)
        link_codes(right, left)
    link_equals(left, right, slots)
    links = link_count(left, right)
    if has_second_rules:  # Before a phrase can take "health care" for a mere synonym.
        link_compounds(left, right)
        link_compounds(right, left)
    for this, other in ((left, right), (right, left)):
        own = this.tally[0].traits
        if own & (UNLISTED | RARE | NAME):
            link_typos(lexicon, this, other)
        if not has_second_rules:
            link_compounds(this, other)
        if own & (SHORT | LISTED_SHORT | UNLISTED):
            link_abbreviations(lexicon, this, other)
        if (links and own & (NAME | UNLISTED | DIGITS)) or own & ACRONYM:
            link_acronyms(this, other)
        if links and own & CODE:
            link_initials(this, other)
        if own & PHRASAL:
            link_phrases(lexicon, this, other)
    return np.float32(link_similar(lexicon, left, right, links))

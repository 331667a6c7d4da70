"""The order of the passes that link two texts' words, and of those that find conflicts.

Each pass runs only if the texts' traits give it something to do. A linking pass reads the words
that have no `partner`, and writes `partner`, `relation`, `best` and `is_firm`; it may change a
text's pieces through `borrow_vector`. A checking pass reads those fields and calls `record`. It
takes the trait that it checks off a word that it has dealt with, so nothing is reported twice.
"""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.scoring.aligning.codes import link_codes
from likewise.scoring.aligning.counterparts import check_emoticons, oppose_joiners, oppose_persons
from likewise.scoring.aligning.equals import link_equals
from likewise.scoring.aligning.lexicon import Lexicon
from likewise.scoring.aligning.literals import list_literals
from likewise.scoring.aligning.negation import (
    check_negations,
    check_opposites,
    mark_negations,
    oppose_particles,
    pair_negations,
)
from likewise.scoring.aligning.operators import check_operators
from likewise.scoring.aligning.order import check_order
from likewise.scoring.aligning.phrases import expect_phrases, link_phrases
from likewise.scoring.aligning.quantities import check_in_place, check_leftovers, check_owners
from likewise.scoring.aligning.shortenings import link_abbreviations, link_acronyms, link_initials
from likewise.scoring.aligning.similarity import link_similar
from likewise.scoring.aligning.spans import check_spans, link_spans
from likewise.scoring.aligning.traits import (
    ACRONYM,
    CODE,
    DIGITS,
    EMOTICON,
    JOINER,
    LISTED_SHORT,
    MEASURE,
    NAME,
    NEGATIVE,
    NEGATOR,
    NUMBER,
    PARTICLE,
    PERSON,
    PHRASAL,
    RARE,
    SHORT,
    SIGNS,
    UNLISTED,
)
from likewise.scoring.aligning.unit_marks import check_unit_marks
from likewise.scoring.aligning.values import list_values
from likewise.scoring.aligning.variants import link_compounds, link_typos
from likewise.scoring.aligning.workspace import Side

_VALUED = NUMBER | MEASURE


@inline
def _links(left: Side, right: Side) -> int:
    return left.tally[0].links + right.tally[0].links  # type: ignore[no-any-return]


@inline
def link_words(lexicon: Lexicon, left: Side, right: Side, slots: NDArray[np.int32]) -> np.float32:
    """The surest links come first. Returns the cosine of the words that were left to the last."""
    traits, right_traits = left.tally[0].traits, right.tally[0].traits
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
        link_codes(left, right)
        link_codes(right, left)
    link_equals(left, right, slots)
    links = _links(left, right)
    for this, other in ((left, right), (right, left)):
        own = this.tally[0].traits
        if own & (UNLISTED | RARE | NAME):
            link_typos(lexicon, this, other)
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


@inline
def check_signs(left: Side, right: Side) -> None:
    """The conflicts that lie in punctuation too."""
    if left.tally[0].spans:
        check_spans(left, right)
    if left.tally[0].traits & right.tally[0].traits & DIGITS:
        check_unit_marks(left, right)
    if left.tally[0].traits & right.tally[0].traits & SIGNS:
        check_operators(left, right, False)
        check_operators(right, left, True)


@inline
def check_words(lexicon: Lexicon, left: Side, right: Side) -> None:
    traits, right_traits, links = left.tally[0].traits, right.tally[0].traits, _links(left, right)
    either, both = traits | right_traits, traits & right_traits
    if links and both & PARTICLE:
        oppose_particles(lexicon, left, right)
    if links and both & PERSON:
        oppose_persons(lexicon, left, right)
    if both & JOINER:
        oppose_joiners(left, right)
    if both & EMOTICON:
        check_emoticons(left, right)
    check_opposites(left, right)
    if either & (NEGATOR | NEGATIVE):
        mark_negations(left)
        mark_negations(right)
        pair_negations(left, right)
        pair_negations(right, left)
        check_negations(left, right)
        check_negations(right, left)
    if either & (NUMBER | CODE):
        check_in_place(left, right)
        check_in_place(right, left)
        check_leftovers(CODE, left, right)
        check_leftovers(NUMBER, left, right)
    if both & NUMBER and not left.tally[0].kinds:
        check_owners(left, right)
    if links >= 2:
        check_order(left, right)

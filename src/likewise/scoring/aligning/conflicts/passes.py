"""The order of the passes that find conflicts.

Each pass runs only if the texts' traits give it something to do. It reads the alignment and calls
`record`. It takes the trait that it checks off a word that it has dealt with, so that nothing is
reported twice.
"""

from likewise.native.jit import inline
from likewise.scoring.aligning.align.passes import link_count
from likewise.scoring.aligning.conflicts.negation import (
    check_negations,
    check_opposites,
    mark_negations,
    oppose_particles,
    pair_negations,
)
from likewise.scoring.aligning.conflicts.operators import check_operators
from likewise.scoring.aligning.conflicts.order import check_order
from likewise.scoring.aligning.conflicts.quantities import (
    check_in_place,
    check_leftovers,
    check_owners,
    likeness,
    read_codes_as_words,
)
from likewise.scoring.aligning.conflicts.small_words import (
    check_emoticons,
    oppose_joiners,
    oppose_persons,
)
from likewise.scoring.aligning.conflicts.spans import check_spans
from likewise.scoring.aligning.conflicts.unit_marks import check_unit_marks
from likewise.scoring.aligning.stored.constants import SECOND_RULES
from likewise.scoring.aligning.stored.lexicon import Lexicon
from likewise.scoring.aligning.stored.traits import (
    CODE,
    DIGITS,
    EMOTICON,
    JOINER,
    NEGATIVE,
    NEGATOR,
    NUMBER,
    PARTICLE,
    PERSON,
    SIGNS,
)
from likewise.scoring.aligning.workspace import Side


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
    traits, right_traits, links = (
        left.tally[0].traits,
        right.tally[0].traits,
        link_count(left, right),
    )
    either, both = traits | right_traits, traits & right_traits
    if links and both & PARTICLE:
        oppose_particles(lexicon, left, right)
    if links and both & PERSON:
        oppose_persons(lexicon, left, right)
    if both & JOINER:
        oppose_joiners(left, right)
    if both & EMOTICON:
        check_emoticons(left, right)
    check_opposites(lexicon, left, right)
    if either & (NEGATOR | NEGATIVE):
        mark_negations(left)
        mark_negations(right)
        pair_negations(left, right)
        pair_negations(right, left)
        check_negations(left, right)
        check_negations(right, left)
    if either & (NUMBER | CODE):
        constants, alike = left.constants[0], 1.0
        if either & CODE and constants.rules >= SECOND_RULES:
            alike = likeness(left, right)
        if alike < constants.alike_in_place:
            read_codes_as_words(left)
            read_codes_as_words(right)
        check_in_place(left, right)
        check_in_place(right, left)
        check_leftovers(CODE, left, right, alike >= constants.alike_anywhere)
        check_leftovers(NUMBER, left, right, True)
    if both & NUMBER and not left.tally[0].kinds:
        check_owners(left, right)
    if links >= 2:
        check_order(left, right)

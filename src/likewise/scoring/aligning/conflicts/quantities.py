"""Conflicts of numbers and of identifiers."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import borrow_vector, is_linked, link
from likewise.scoring.aligning.conflicts.recording import (
    IDENTIFIER_CONFLICT,
    NUMBER_CONFLICT,
    record,
)
from likewise.scoring.aligning.read.scanning import HYPHEN
from likewise.scoring.aligning.stored.constants import SECOND_RULES
from likewise.scoring.aligning.stored.lexicon import NONE, ONE, VALUE_KEY
from likewise.scoring.aligning.stored.traits import (
    ACTOR,
    AFTER_STOP,
    AUXILIARY,
    CLAUSE,
    CODE,
    FORM,
    FUNCTION,
    GLUED,
    I_,
    JOINER,
    MEASURE,
    NAME,
    NUMBER,
    SAME,
    SHARED_CODE,
    SYNONYM,
    UNIT,
    A,
)
from likewise.scoring.aligning.workspace import Side

_ONE_KEY = 4 * ONE + VALUE_KEY


@inline
def _group(side: Side, at: int, trait: int) -> tuple[int, int]:
    """The first and last of the glued words around `at` that have a trait."""
    words, first, last = side.words, at, at
    while first and words[first].traits & GLUED and words[first - 1].traits & trait:
        first -= 1
    while last + 1 < side.tally[0].words and ~words[last + 1].traits & (GLUED | trait) == 0:
        last += 1
    return first, last


@part
def _record_groups(trait: int, this: Side, at: int, other: Side, other_at: int) -> None:
    """Record a conflict once for two whole groups."""
    (first, last), (other_first, other_last) = (
        _group(this, at, trait),
        _group(other, other_at, trait),
    )
    kind = IDENTIFIER_CONFLICT if trait == CODE else NUMBER_CONFLICT
    record(kind, this, first, last, other, other_first, other_last)
    for position in range(first, last + 1):
        this.words[position].traits &= ~(CODE | NUMBER)
    for position in range(other_first, other_last + 1):
        other.words[position].traits &= ~(CODE | NUMBER)


@inline
def _is_left_over(word: Any, trait: int) -> bool:
    return word.traits & trait != 0 and not is_linked(word)


@inline
def _beside(this: Side, at: int, other: Side, step: int) -> int:
    """The word that stands where `at` does, going by the neighbour at `at + step`."""
    neighbour = at + step
    if 0 <= neighbour < this.tally[0].words and is_linked(this.words[neighbour]):
        counterpart = this.words[neighbour].partner - step
        if 0 <= counterpart < other.tally[0].words:
            return counterpart
    return NONE


@inline
def _recounted(number: Any, counted: Any, rival: Any) -> bool:
    """Both texts have the number, but count different things with it: 2 hats and 3 shirts."""
    is_counted = counted.traits & (ACTOR | FUNCTION | NUMBER | NAME | AFTER_STOP) == ACTOR
    both_linked = is_linked(number) and is_linked(rival)
    return (
        is_counted
        and both_linked
        and number.traits & rival.traits & NUMBER != 0
        and number.key != rival.key
    )


@inline
def _is_one(word: Any, neighbour: Any, step: int) -> bool:
    """Whether a word counts as 1: "Part I"; or "a pill" beside "pills", not "the second pill"."""
    return word.entry == I_ if step < 0 else word.entry == A and neighbour.relation == FORM


@inline
def _roman_letter(side: Side, word: Any) -> int:
    """The value of a V or an X that stands alone, or 0."""
    letter = side.folded[word.start]
    is_alone = word.length == 1 and not word.traits & GLUED and side.folded[word.stop] != HYPHEN
    return is_alone * (5 * (letter == ord("v")) + 10 * (letter == ord("x")))


@inline
def _are_units(side: Side, word: Any, rival: Any) -> bool:
    """A lone letter, such as the s of 10 s or the A of 5 A, is one where it faces a unit."""
    if side.constants[0].rules < SECOND_RULES:
        return word.traits & rival.traits & UNIT != 0  # type: ignore[no-any-return]
    is_letter = rival.length == 1 and (rival.traits & MEASURE != 0 or rival.entry == A)
    return word.traits & UNIT != 0 and (rival.traits & UNIT != 0 or is_letter)


@part
def likeness(left: Side, right: Side) -> float:
    """The share of both texts' weight, apart from codes, that says the same in the other."""
    same = mass = 0.0
    for side in (left, right):
        for at in range(side.tally[0].words):
            word = side.words[at]
            weight = word.weight * (word.traits & CODE == 0)
            same, mass = same + weight * word.is_firm, mass + weight
    return same / mass if mass else 1.0


@part
def read_codes_as_words(side: Side) -> None:
    """Make mere names of a text's codes. Texts that differ anyway may well name other things."""
    for at in range(side.tally[0].words):
        if side.words[at].traits & CODE:
            side.words[at].traits = side.words[at].traits & ~(CODE | NUMBER) | NAME


@part
def check_in_place(this: Side, other: Side) -> None:
    """Conflicts that only their place shows: a changed part or unit, or the letter A or I."""
    for at in range(this.tally[0].words):
        word = this.words[at]
        if not word.traits & (CODE | NUMBER | UNIT):
            continue
        for step in range(-1, 2, 2):
            if not 0 <= at + step < this.tally[0].words or not is_linked(this.words[at + step]):
                continue
            neighbour, counterpart = this.words[at + step], _beside(this, at, other, step)
            twin, rival = other.words[neighbour.partner], other.words[max(counterpart, 0)]
            is_glued = this.words[max(at, at + step)].traits & GLUED != 0
            shared = word.traits & neighbour.traits & twin.traits
            if is_glued and shared & CODE and (counterpart == NONE or word.partner != counterpart):
                # XR-200 and XR-200S; but not XR-200 and a bare 200.
                _record_groups(CODE, this, at, other, neighbour.partner)
            elif is_glued and shared & NUMBER and word.partner == neighbour.partner + step:
                _record_groups(NUMBER, this, at, other, neighbour.partner)  # 3-1 and 1-3
            elif step == 1 and counterpart != NONE and _recounted(word, neighbour, rival):
                record(NUMBER_CONFLICT, this, at, at + 1, other, counterpart, neighbour.partner)
                word.traits &= ~NUMBER
                rival.traits &= ~NUMBER
            elif counterpart == NONE or min(word.relation, rival.relation) <= SYNONYM:
                continue
            elif twin.traits & NUMBER and _are_units(this, word, rival):
                record(NUMBER_CONFLICT, this, at, at + step, other, counterpart, neighbour.partner)
                word.traits &= ~(UNIT | CODE)
                rival.traits &= ~(UNIT | CODE)
            elif word.traits & CODE and word.length == 1 and rival.entry in (A, I_):
                _record_groups(CODE, this, at, other, counterpart)
            elif word.traits & NUMBER and word.key != _ONE_KEY and _is_one(rival, neighbour, step):
                _record_groups(NUMBER, this, at, other, counterpart)
            elif word.traits & NUMBER and step < 0 and _roman_letter(other, rival):
                if word.key == 4 * ONE * _roman_letter(other, rival) + VALUE_KEY:
                    link(this, at, other, counterpart, SAME, 1.0)
                    borrow_vector(other, counterpart, counterpart, this, at, at)
                elif not is_linked(word):
                    _record_groups(NUMBER, this, at, other, counterpart)


@part
def _owner(side: Side, at: int, step: int) -> int:
    """The nearest content word on one side of a number, within its phrase and past its unit."""
    for _ in range(side.constants[0].lead):
        at += step
        if not 0 <= at < side.tally[0].words or side.words[max(at, at - step)].traits & AFTER_STOP:
            break
        if side.words[at].traits & (JOINER | NUMBER | CLAUSE):
            break
        if not side.words[at].traits & (FUNCTION | UNIT):
            return at
    return NONE


@part
def _stands_as(left: Side, at: int, right: Side, other: int) -> bool:
    """Whether two numbers have an owner in common."""
    before, after, found = _owner(right, other, -1), _owner(right, other, 1), False
    for step in range(-1, 2, 2):
        owner = _owner(left, at, step)
        if owner != NONE and left.words[owner].is_firm:
            found |= left.words[owner].partner in (before, after)
    return found


@part
def check_owners(left: Side, right: Side) -> None:
    """Two numbers have traded owners: adults $10, children $5."""
    earlier = NONE
    for at in range(left.tally[0].words):
        word = left.words[at]
        if (
            word.traits & (NUMBER | CODE) != NUMBER
            or not word.is_firm
            or _stands_as(left, at, right, word.partner)
        ):
            continue
        first = left.words[max(earlier, 0)]
        if earlier != NONE and first.key != word.key and _stands_as(left, at, right, first.partner):  # noqa: SIM102
            if _stands_as(left, earlier, right, word.partner):
                record(NUMBER_CONFLICT, left, at, at, right, first.partner, first.partner)
                return
        earlier = at


@part
def _check_facing(trait: int, left: Side, right: Side) -> None:
    for at in range(left.tally[0].words):
        for step in range(-1, 2, 2):
            other = _beside(left, at, right, step) if _is_left_over(left.words[at], trait) else NONE
            if other != NONE and _is_left_over(right.words[other], trait):
                _record_groups(trait, left, at, right, other)


@part
def check_leftovers(trait: int, left: Side, right: Side, anywhere: bool) -> None:
    """Each text has a number, or an identifier, that the other lacks.

    Titles that share a model number are about one thing, and each may tell other facts of it. Then,
    and unless `anywhere`, only two in the same place conflict.
    """
    traits, right_traits = left.tally[0].traits, right.tally[0].traits
    are_titles = not traits & right_traits & AUXILIARY
    if not anywhere or ((traits | right_traits) & SHARED_CODE and are_titles):
        _check_facing(trait, left, right)
        return
    at = other = 0
    while at < left.tally[0].words and other < right.tally[0].words:
        # The digits in a code are no amount.
        if not _is_left_over(left.words[at], trait) or left.words[at].traits & CODE & ~trait:
            at += 1
        elif (
            not _is_left_over(right.words[other], trait)
            or right.words[other].traits & CODE & ~trait
        ):
            other += 1
        else:
            _record_groups(trait, left, at, right, other)
    if trait == NUMBER and (traits | right_traits) & CODE:
        _check_facing(trait, left, right)

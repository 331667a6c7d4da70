"""Opposites and negations, and where the two cancel."""

from typing import Any

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import (
    borrow_vector,
    drop_vector,
    is_linked,
    link,
    nearby,
)
from likewise.scoring.aligning.conflicts.recording import (
    NEGATION_CONFLICT,
    OPPOSITE_CONFLICT,
    record,
)
from likewise.scoring.aligning.stored.lexicon import (
    NONE,
    STEM_KEY,
    Lexicon,
    have_middle,
    listed_relation,
)
from likewise.scoring.aligning.stored.traits import (
    ACTOR,
    AFTER_STOP,
    AUXILIARY,
    BE,
    CLAUSE,
    CODE,
    DIGITS,
    FREE,
    FUNCTION,
    GLUED,
    NEGATED_OPPOSITE,
    NEGATIVE,
    NEGATOR,
    NO,
    ONLY,
    OPENER,
    OPPOSITE,
    OR,
    PARTICLE,
    QUESTION,
    REFUSAL,
    RIVAL,
    SIMILAR,
    SYNONYM,
    TO,
    VERB,
)
from likewise.scoring.aligning.workspace import Side


@inline
def _negator_before(side: Side, at: int) -> int:
    """The negation that applies straight to a word: "not" in "not very clean"."""
    for before in range(at - 1, max(at - 1 - side.constants[0].lead, -1), -1):
        traits = side.words[before].traits
        if side.words[before + 1].traits & (AFTER_STOP | CLAUSE):
            break
        if traits & NEGATOR:
            return before
        # A particle belongs to the verb before it: "not turned on".
        is_its_verb = side.words[at].traits & PARTICLE and before == at - 1
        if traits & (VERB | ACTOR) and not traits & FUNCTION and not is_its_verb:
            break
    return NONE


@inline
def _cancel(this: Side, negator: int, at: int, other: Side, opposite: int) -> None:
    """What "is not open" is closed, and what "did not obey" disobeyed. But "do not come" only
    agrees with "go": it does not say as much."""
    word, cover = this.words[negator], this.constants[0].firm
    is_state = negator > 0 and this.words[negator - 1].key == 4 * BE + STEM_KEY
    traits = this.words[at].traits | other.words[opposite].traits
    if this.words[at].traits & GLUED and not traits & NEGATIVE:
        # "non-negative" is coined because "positive" says something else.
        link(this, at, other, opposite, RIVAL, 0.0)
        word.traits &= ~(NEGATOR | NEGATIVE)
        return
    if is_state or traits & NEGATIVE or not traits & (VERB | PARTICLE):
        cover = this.constants[0].negated_cover
        borrow_vector(this, at, at, other, opposite, opposite)
    link(this, at, other, opposite, NEGATED_OPPOSITE, cover)
    if word.partner != NONE and other.words[word.partner].traits & NEGATOR:
        # Its twin stays in force, so the other text's negation may now lack an answer.
        other.words[word.partner].best, other.words[word.partner].is_firm = 0, False
    word.traits &= ~(NEGATOR | NEGATIVE)
    word.partner, word.relation, word.best = opposite, NEGATED_OPPOSITE, cover
    word.is_firm = cover >= this.constants[0].firm
    drop_vector(this, negator, negator)


@inline
def _in_same_place(left: Side, at: int, right: Side, other: int) -> bool:
    """Whether two particles follow the same verb or come before the same word."""
    if at + 1 < left.tally[0].words and left.words[at + 1].partner == other + 1:
        before = at > 0 and left.words[at - 1].partner == other - 1
        if before or not left.words[at].traits & right.words[other].traits & FUNCTION:
            return left.words[at + 1].is_firm
    lead = left.constants[0].lead
    for before in range(at - 1, max(at - 1 - lead, -1), -1):
        word = left.words[before]
        if word.is_firm and 0 < other - word.partner <= lead:
            adjacent = (before == at - 1) + (word.partner == other - 1)
            if adjacent == 2 or (adjacent == 1 and word.traits & (VERB | AUXILIARY)):
                return True
    return False


@part
def oppose_particles(lexicon: Lexicon, left: Side, right: Side) -> None:
    for at in range(left.tally[0].words):
        word = left.words[at]
        if not word.traits & PARTICLE or is_linked(word):
            continue
        for candidate in nearby(left, at, right):
            other = right.words[candidate]
            if (
                other.traits & PARTICLE
                and not is_linked(other)
                and listed_relation(lexicon, word.entry, other.entry) == OPPOSITE
                and _in_same_place(left, at, right, candidate)
            ):
                link(left, at, right, candidate, OPPOSITE, 0.0)
                break


@part
def check_opposites(lexicon: Lexicon, left: Side, right: Side) -> None:
    """Two opposites conflict, unless just one of them is negated."""
    for at in range(left.tally[0].words):
        other = left.words[at].partner
        if left.words[at].relation != OPPOSITE or right.words[other].relation != OPPOSITE:
            continue
        negator, other_negator = _negator_before(left, at), _negator_before(right, other)
        if (negator == NONE) == (other_negator == NONE):
            record(OPPOSITE_CONFLICT, left, at, at, right, other, other)
        elif have_middle(lexicon, left.words[at].entry, right.words[other].entry):
            link(left, at, right, other, RIVAL, 0.0)
        elif negator != NONE:
            _cancel(left, negator, at, right, other)
        else:
            _cancel(right, other_negator, other, left, at)
        left.words[at].traits &= ~NEGATIVE
        right.words[other].traits &= ~NEGATIVE


@inline
def _scope_end(side: Side, at: int) -> int:
    stop, limit = at + 1, min(at + 1 + side.constants[0].scope, side.tally[0].words)
    while stop < limit and not side.words[stop].traits & (AFTER_STOP | CLAUSE):
        stop += 1
    return stop


@inline
def _negates(side: Side, at: int) -> bool:
    """Not so in "not only", "or not", "why not?", "isn't it?", "No, thanks". "Failed to" does."""
    word, stop = side.words[at], _scope_end(side, at)
    following = side.words[at + 1].entry if stop > at + 1 else NONE
    if word.traits & CODE:
        return False
    if not word.traits & NEGATOR:
        return following == TO and word.traits & REFUSAL != 0 and not is_linked(word)
    earlier, before = side.words[max(at - 2, 0)], side.words[max(at - 1, 0)]
    is_label = before.traits & (ACTOR | FUNCTION) == ACTOR and word.entry == NO  # Order no 55.
    if (before.entry == OR and earlier.traits & CLAUSE) or (
        is_label and stop > at + 1 and side.words[at + 1].traits & DIGITS
    ):
        return False
    if stop == at + 1:
        return word.entry != NO and before.entry != OR and not before.traits & QUESTION
    if stop == at + 2 and at > 2 and ~side.words[at - 1].traits & (AFTER_STOP | AUXILIARY) == 0:
        return ~side.words[at + 1].traits & (OPENER | ACTOR) != 0
    return following != ONLY


@inline
def _answer(this: Side, at: int, other: Side) -> int:
    """A negation in the other text that covers some of the same words."""
    stop = _scope_end(this, at)
    for candidate in nearby(this, at, other):
        if not other.words[candidate].traits & NEGATOR:
            continue
        other_stop = _scope_end(other, candidate)
        for covered in range(at + 1, stop):
            word = this.words[covered]
            if is_linked(word) and candidate < word.partner < other_stop:  # noqa: SIM102
                if not word.traits & FUNCTION:
                    return candidate
    return NONE


@inline
def _spend_any(this: Side, at: int, other: Side, traits: int) -> bool:
    """Use up a nearby word that may say what this negation does."""
    for candidate in nearby(this, at, other):
        word = other.words[candidate]
        if word.traits & traits and (word.traits & NEGATOR or not word.is_firm):
            word.traits &= ~(NEGATOR | NEGATIVE)
            return True
    return False


@inline
def _is_shared_verb(word: Any) -> bool:
    """An adverb before one, as in "no longer use", does not take the negation from it."""
    return word.traits & VERB != 0 and word.is_firm


@part
def _has_spare(this: Side, at: int, other: Side) -> bool:
    """Whether the other text has a content word of its own near this place."""
    found = False
    for candidate in nearby(this, at, other):
        word = other.words[candidate]
        found |= not word.traits & FUNCTION and not word.is_firm
    return found


@part
def _target(this: Side, at: int, other: Side) -> int:
    """The word that is negated here and has a partner there, or NONE if the texts part ways."""
    stop, fallback = _scope_end(this, at), NONE
    if not this.words[at].traits & (FUNCTION | REFUSAL) and _has_spare(this, at, other):
        return NONE  # "lack of" may be "shortage of".
    for covered in range(at + 1, stop):
        word = this.words[covered]
        if word.traits & FUNCTION:
            fallback = covered if fallback == NONE and word.is_firm else fallback
        elif word.is_firm:
            return covered
        elif (
            word.traits & (ACTOR | VERB)
            or covered + 1 == stop
            or not _is_shared_verb(this.words[covered + 1])
        ):
            # "does not work" may be "is broken", but only if the other text has a word to spare.
            if _has_spare(this, at, other):
                return NONE
            fallback = NONE - 1
    if fallback == NONE and at and this.words[at - 1].is_firm:
        return at - 1
    return max(fallback, NONE)


@part
def mark_negations(side: Side) -> None:
    """Leave NEGATOR on just those words that negate something."""
    for at in range(side.tally[0].words):
        word = side.words[at]
        if word.traits & (NEGATOR | NEGATIVE):
            word.traits = word.traits | NEGATOR if _negates(side, at) else word.traits & ~NEGATOR


@part
def pair_negations(this: Side, other: Side) -> None:
    """Take out the negations that the other text answers."""
    for at in range(this.tally[0].words):
        word = this.words[at]
        answer = _answer(this, at, other) if word.traits & NEGATOR else NONE
        if answer != NONE:
            word.traits &= ~(NEGATOR | NEGATIVE)
            other.words[answer].traits &= ~(NEGATOR | NEGATIVE)
            if is_linked(word) or is_linked(other.words[answer]):
                continue
            if word.traits & other.words[answer].traits & FUNCTION:  # "never" and "not"
                link(this, at, other, answer, SYNONYM, this.constants[0].negated_cover)
                borrow_vector(this, at, at, other, answer, answer)
            else:
                link(this, at, other, answer, SIMILAR, this.constants[0].firm)


@inline
def _is_plain(side: Side, negator: int, target: int) -> bool:
    """Whether the target is the first content word after its negation."""
    at = negator + 1
    while at < target and side.words[at].traits & FUNCTION:
        at += 1
    return at == target and not side.words[target].traits & FUNCTION


@inline
def _has_own_target(this: Side, at: int, other: Side) -> bool:
    """Whether a negation in the other text applies to a content word that this text also has."""
    for candidate in nearby(this, at, other):
        if other.words[candidate].traits & NEGATOR:
            target = _target(other, candidate, this)
            if not _is_plain(other, candidate, target):
                return False
    return True


@inline
def _is_denied(side: Side, at: int) -> bool:
    """Whether a word that can deny it stands close by: no sugar, without added sugar."""
    lead, traits = side.constants[0].lead, 0
    for near in range(max(at - lead, 0), min(at + lead, side.tally[0].words)):
        traits |= side.words[near].traits
    return traits & (NEGATOR | NEGATIVE) != 0


@part
def check_negations(this: Side, other: Side) -> None:
    """A negation that is left conflicts, if the other text affirms what it denies."""
    for at in range(this.tally[0].words):
        word = this.words[at]
        if word.entry == FREE and word.traits & GLUED and at and not is_linked(word):  # sugar-free
            denied = this.words[at - 1]
            if denied.is_firm and not _is_denied(other, denied.partner):
                record(NEGATION_CONFLICT, this, at - 1, at, other, denied.partner, denied.partner)
        target = _target(this, at, other) if word.traits & NEGATOR else NONE
        if target == NONE:
            continue
        # Two negations agree unless each plainly has a word of its own: "tea, not coffee".
        is_plain = _is_plain(this, at, target) and _has_own_target(this, at, other)
        if _spend_any(this, at, other, NEGATIVE if is_plain else NEGATIVE | NEGATOR):
            word.traits &= ~NEGATOR
        else:
            partner = this.words[target].partner
            record(NEGATION_CONFLICT, this, at, target, other, partner, partner)

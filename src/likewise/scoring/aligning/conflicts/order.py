"""Conflicts of order: two words that have traded roles.

A word's role is the preposition that governs it, or else its side of the verb. Phrases that move
with their prepositions, items of a list and the passive voice trade no roles.
"""

from typing import Any

from likewise.native.jit import inline, part
from likewise.native.memory import keep_scalar
from likewise.scoring.aligning.conflicts.recording import ORDER_CONFLICT, record
from likewise.scoring.aligning.read.scanning import SLASH
from likewise.scoring.aligning.stored.lexicon import NONE
from likewise.scoring.aligning.stored.traits import (
    ACTOR,
    AFTER_STOP,
    AUXILIARY,
    BY,
    CLAUSE,
    FUNCTION,
    GLUED,
    JOINER,
    MARKER,
    NAME,
    OF,
    OPENER,
    PARTICIPLE,
    POSSESSIVE,
    RECIPROCAL,
    SHORT,
    UNIT,
    UNLISTED,
    VERB,
)
from likewise.scoring.aligning.workspace import Side


@inline
def _mark_roles(side: Side) -> None:
    """Set each word's `role` to the entry of the marker that governs it, or NONE."""
    words, marker, has_head, over_clause = side.words, NONE, False, False
    for at in range(side.tally[0].words):
        word = words[at]
        traits = word.traits
        # Few branches, since none could be guessed.
        ends_phrase = (traits & AUXILIARY != 0) | ((traits & OPENER != 0) & has_head)
        goes_on = (traits & (AFTER_STOP | CLAUSE) == 0) & (over_clause | (not ends_phrase))
        marker = marker if goes_on else NONE
        has_head, over_clause = has_head & goes_on, over_clause & goes_on
        if word.entry == POSSESSIVE and at:
            words[at - 1].role = OF
        elif traits & (MARKER | JOINER) == MARKER:
            # "because it rained" and "before you go" govern a clause, not just a phrase.
            following = words[min(at + 1, side.tally[0].words - 1)].traits
            has_subject = (traits & FUNCTION == 0) & (~following & (OPENER | ACTOR) == 0)
            marker, has_head, over_clause = word.entry, False, (traits & CLAUSE != 0) | has_subject
        else:
            is_verb = traits & (VERB | ACTOR | PARTICIPLE | JOINER) == VERB
            marker = NONE if is_verb & has_head & (not over_clause) else marker
            has_head = (has_head | (traits & ACTOR != 0)) & (traits & JOINER == 0)
        word.role = marker


@inline
def _is_actor(word: Any) -> bool:
    """Linked, and able to hold a role."""
    return (word.traits & ACTOR != 0) & word.is_firm


@inline
def _can_be_marked(word: Any) -> bool:
    """Any content word can: from hot to cold."""
    return (word.traits & (FUNCTION | ACTOR) != FUNCTION) & word.is_firm


@inline
def _is_parted(side: Side, first: int, last: int, traits: int) -> bool:
    found = 0
    for at in range(min(first, last) + 1, max(first, last) + 1):
        found |= side.words[at].traits
        keep_scalar()
    return found & traits != 0


@inline
def _traded_markers(left: Side, right: Side) -> bool:
    """From savings to checking, and from checking to savings."""
    count, reach = left.tally[0].words, left.constants[0].trade_reach
    for at in range(count):
        word = left.words[at]
        role = right.words[max(word.partner, 0)].role
        if not (role ^ word.role) * _can_be_marked(word):
            continue
        for later in range(at + 1, min(at + reach, count)):
            other = left.words[later]
            if (
                other.role == role
                and _can_be_marked(other)
                and right.words[other.partner].role == word.role
                and other.key != word.key
                and abs(other.partner - word.partner) < reach
            ):
                # A word with no marker may be anywhere, so it must really have changed places.
                if role == NONE or word.role == NONE:  # noqa: SIM102
                    if not _changed_places(left, at, later, right):
                        continue
                record(ORDER_CONFLICT, left, at, later, right, word.partner, other.partner)
                return True
    return False


@part
def _is_mutual(side: Side, one: int, another: int) -> bool:
    """Whether what relates two words holds both ways: A is next to B; compare A with B."""
    first, words = min(one, another), side.words
    for at in range(first + 1, max(one, another)):
        if words[at].traits & RECIPROCAL and (
            words[at].traits & VERB or words[at + 1].traits & MARKER
        ):
            return True
    for at in range(first - 1, max(first - 1 - side.constants[0].role_reach, -1), -1):
        if words[at + 1].traits & (AFTER_STOP | CLAUSE):
            break
        if words[at].traits & (VERB | FUNCTION) == VERB or words[at].traits & RECIPROCAL:
            return words[at].traits & RECIPROCAL != 0 and (
                words[at].traits & VERB != 0 or words[at + 1].traits & (MARKER | AUXILIARY) != 0
            )
    return False


@inline
def _changed_places(left: Side, at: int, later: int, right: Side) -> bool:
    word, other = left.words[at], left.words[later]
    parting = AFTER_STOP | JOINER
    if _is_mutual(left, at, later) or _is_mutual(right, word.partner, other.partner):
        return False
    if _is_parted(left, at, later, parting) or _is_parted(
        right, word.partner, other.partner, parting
    ):
        return False
    # "John's wife" and "the wife of John" keep their roles, so an owner need not move.
    return other.partner < word.partner or OF in (word.role, other.role)


@inline
def _agent(side: Side, verb: int) -> int:
    """The first linked word after a verb's "by", or NONE if the verb is not passive."""
    for at in range(verb + 1, min(verb + side.constants[0].role_reach, side.tally[0].words)):
        word = side.words[at]
        if word.traits & (AFTER_STOP | CLAUSE) or (word.role == NONE and word.traits & ACTOR):
            break
        if word.role == BY and _is_actor(word):
            return at
    return NONE


@inline
def _argument(side: Side, verb: int, step: int) -> int:
    """The nearest linked word without a marker, before (-1) or after (1) a verb."""
    at = verb + step
    while 0 <= at < side.tally[0].words and abs(at - verb) <= side.constants[0].role_reach:
        word = side.words[at]
        if side.words[max(at, at - step)].traits & (AFTER_STOP | CLAUSE | JOINER):
            break
        if word.role == NONE and _is_actor(word):
            return at
        at += step
    return NONE


@inline
def _acts_as_verb(side: Side, at: int) -> bool:
    traits = side.words[at].traits
    if traits & (VERB | FUNCTION | RECIPROCAL) != VERB or not at:
        return False
    before = side.words[at - 1].traits
    if traits & PARTICIPLE:  # Not in "running shoes", unless an object is plainly next.
        opens = at + 1 < side.tally[0].words and side.words[at + 1].traits & OPENER != 0
        return before & AUXILIARY != 0 or opens
    return before & (OPENER | ACTOR) != OPENER


@inline
def _could_trade_sides(this: Side, other: Side) -> bool:
    """Only where links cross, or one leads to an agent. Most pairs have neither."""
    found, last = False, NONE
    for at in range(this.tally[0].words):
        word = this.words[at]
        counts = word.is_firm & (word.traits & (ACTOR | VERB) != 0)
        found |= counts & ((word.partner < last) | (other.words[max(word.partner, 0)].role == BY))
        last = word.partner if counts else last
        keep_scalar()
    return found


@part
def _traded_sides(this: Side, other: Side) -> bool:
    """The dog chased the postman; and the postman chased the dog, or it was chased by him."""
    for verb in range(this.tally[0].words if _could_trade_sides(this, other) else 0):
        twin = this.words[verb].partner
        if not this.words[verb].is_firm or not _acts_as_verb(this, verb):
            continue
        subject, target = _argument(this, verb, -1), _argument(this, verb, 1)
        if subject == NONE or target == NONE or not _acts_as_verb(other, twin):
            continue
        if this.words[subject].key == this.words[target].key or _agent(this, verb) != NONE:
            continue
        was_subject, was_target = this.words[subject].partner, this.words[target].partner
        if max(abs(was_subject - twin), abs(was_target - twin)) > this.constants[0].role_reach:
            continue
        if _agent(other, twin) != NONE:
            traded = was_subject < twin < was_target and other.words[was_target].role == BY
        else:
            traded = was_target < twin < was_subject and other.words[was_subject].role == NONE
        if traded and not _is_parted(other, was_subject, was_target, AFTER_STOP | JOINER):
            record(ORDER_CONFLICT, this, subject, target, other, was_subject, was_target)
            return True
    return False


@inline
def _turned_round(left: Side, right: Side) -> None:
    """Two names joined by a sign have a direction: EUR/USD, Oslo-Rome, src/lib."""
    for at in range(1, left.tally[0].words):
        word, before = left.words[at], left.words[at - 1]
        if (
            word.traits & GLUED
            and word.is_firm
            and before.is_firm
            and before.partner == word.partner + 1
        ):
            are_names = word.traits & (NAME | UNIT) and before.traits & (NAME | UNIT)
            is_path = left.folded[word.start - 1] == SLASH and (word.traits | before.traits) & (
                SHORT | UNLISTED
            )
            if (
                (are_names or is_path)
                and word.key != before.key
                and right.words[before.partner].traits & GLUED
            ):
                record(ORDER_CONFLICT, left, at - 1, at, right, word.partner, before.partner)


@part
def check_order(left: Side, right: Side) -> None:
    if left.tally[0].traits & GLUED:
        _turned_round(left, right)
    _mark_roles(left)
    _mark_roles(right)
    if not _traded_markers(left, right) and not _traded_sides(left, right):
        _traded_sides(right, left)

"""Small words that stand in each other's place and differ: my, your; and, or; :) and :(."""

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import in_same_place, is_linked, link, nearby
from likewise.scoring.aligning.conflicts.recording import OPPOSITE_CONFLICT, record
from likewise.scoring.aligning.stored.lexicon import Lexicon
from likewise.scoring.aligning.stored.traits import AND, AUXILIARY, EMOTICON, OR, PERSON, RIVAL
from likewise.scoring.aligning.workspace import Side


@inline
def _is_asked_otherwise(side: Side) -> bool:
    """ "How do I renew my passport?" and "How do you renew your passport?" ask the same."""
    for at in range(1, min(side.tally[0].words, side.constants[0].lead)):
        word = side.words[at]
        if word.traits & PERSON and side.words[at - 1].traits & AUXILIARY and not is_linked(word):
            return True
    return False


@part
def oppose_persons(lexicon: Lexicon, left: Side, right: Side) -> None:
    """Makes rivals of two pronouns, each of which then weighs as a content word does."""
    if _is_asked_otherwise(left) and _is_asked_otherwise(right):
        return
    for at in range(left.tally[0].words):
        word = left.words[at]
        if not word.traits & PERSON or is_linked(word):
            continue
        for candidate in nearby(left, at, right):
            other = right.words[candidate]
            if (
                other.traits & PERSON
                and not is_linked(other)
                and lexicon.entries[word.entry].family != lexicon.entries[other.entry].family
                and in_same_place(left, at, right, candidate)
            ):
                link(left, at, right, candidate, RIVAL, 0.0)
                word.weight = other.weight = max(word.weight, other.weight, 1.0)
                break


@part
def oppose_joiners(left: Side, right: Side) -> None:
    """The same for "and" and "or", where they follow one word."""
    for at in range(1, left.tally[0].words):
        word, place = left.words[at], left.words[at - 1].partner + 1
        if word.entry in (AND, OR) and not is_linked(word) and 0 < place < right.tally[0].words:
            other = right.words[place]
            if word.entry + other.entry == AND + OR and not is_linked(other):
                link(left, at, right, place, RIVAL, 0.0)
                word.weight = other.weight = max(word.weight, other.weight, 1.0)


@part
def check_emoticons(left: Side, right: Side) -> None:
    for at in range(left.tally[0].words):
        if left.words[at].traits & EMOTICON and not left.words[at].best:
            for candidate in nearby(left, at, right):
                if right.words[candidate].traits & EMOTICON and not right.words[candidate].best:
                    record(OPPOSITE_CONFLICT, left, at, at, right, candidate, candidate)
                    return

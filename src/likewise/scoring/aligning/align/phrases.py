"""Links a phrase to a word or phrase that means the same, or the opposite: pass away and die."""

from likewise.native.jit import inline, part
from likewise.native.memory import keep_scalar
from likewise.scoring.aligning.align.equal_words import borrow_vector, drop_vector, link, nearby
from likewise.scoring.aligning.align.spans import link_as_one
from likewise.scoring.aligning.stored.lexicon import NONE, Lexicon, stem_of
from likewise.scoring.aligning.stored.pair_table import expect, look_up
from likewise.scoring.aligning.stored.traits import (
    AFTER_STOP,
    CLAUSE,
    FUNCTION,
    JOINED,
    MARKER,
    MOVABLE,
    OPPOSITE,
    PHRASAL,
    SYNONYM,
    UNRELATED,
    VERB,
)
from likewise.scoring.aligning.workspace import Side

_LONGEST_OBJECT = 3  # In words, as in "turn the alarm off".


@inline
def _extended(lexicon: Lexicon, phrase: int, side: Side, at: int) -> int:
    if at >= side.tally[0].words:
        return NONE
    word = side.words[at]
    if word.entry == NONE or word.traits & AFTER_STOP:
        return NONE
    return look_up(lexicon.phrases, phrase, stem_of(lexicon, word.entry))


@part
def _phrase_at(lexicon: Lexicon, side: Side, first: int) -> tuple[int, int, bool]:
    """The longest phrase from a word on, or NONE; its last word; and whether an object parts it."""
    words, count = side.words, side.tally[0].words
    if not words[first].traits & PHRASAL or words[first].entry == NONE:
        return NONE, first, False
    stem = stem_of(lexicon, words[first].entry)
    phrase, last, prefix = NONE, first, stem
    for at in range(first + 1, count):
        prefix = _extended(lexicon, prefix, side, at)
        if prefix == NONE:
            break
        if look_up(lexicon.phrase_relations, prefix, prefix) != NONE:  # More than a beginning.
            phrase, last = prefix, at
    if phrase == NONE and words[first].traits & VERB:
        for at in range(first + 2, min(first + 2 + _LONGEST_OBJECT, count)):
            if words[at - 1].traits & (AFTER_STOP | CLAUSE | MARKER):
                break
            ends = at + 1 == count or words[at + 1].traits & (AFTER_STOP | CLAUSE | MARKER)
            if words[at].traits & MOVABLE and ends:
                return _extended(lexicon, stem, side, at), at, True
    return phrase, last, False


@inline
def _absorb(side: Side, particle: int, head: int) -> None:
    """A particle that stands apart is covered as its verb is."""
    word, verb = side.words[particle], side.words[head]
    word.partner, word.relation, word.best = verb.partner, verb.relation, verb.best
    word.is_firm = verb.is_firm
    drop_vector(side, particle, particle)


@inline
def _link_phrase(lexicon: Lexicon, this: Side, at: int, other: Side) -> None:
    phrase, last, is_parted = _phrase_at(lexicon, this, at)
    if phrase == NONE:
        return
    best, start, end, other_is_parted = UNRELATED, NONE, NONE, False
    for candidate in nearby(this, at, other):
        word = other.words[candidate]
        if word.partner != NONE or word.entry == NONE or word.traits & FUNCTION:
            continue
        twin, twin_last, apart = _phrase_at(lexicon, other, candidate)
        relation = NONE if twin == NONE else look_up(lexicon.phrase_relations, phrase, twin)
        if relation == NONE:
            twin_last, apart = candidate, False
            relation = look_up(lexicon.phrase_relations, phrase, stem_of(lexicon, word.entry))
        if NONE < relation < best and twin != phrase:
            best, start, end, other_is_parted = relation, candidate, twin_last, apart
    constants = this.constants[0]
    if best == OPPOSITE:
        link(this, at, other, start, OPPOSITE, 0.0)
        for later in range(at + 1, at if is_parted else last + 1):
            this.words[later].traits |= JOINED
        for later in range(start + 1, start if other_is_parted else end + 1):
            other.words[later].traits |= JOINED
    elif best != UNRELATED:
        cover = constants.phrase_cover if best == SYNONYM else constants.like_phrase_cover
        if not (is_parted or other_is_parted):
            link_as_one(other, start, end, this, at, last, best, cover)
            return
        borrow_vector(this, at, at, other, start, start)
        link(this, at, other, start, best, cover)
        _absorb(this, last, at)
        if end > start:
            _absorb(other, end, start)


@inline
def expect_phrases(lexicon: Lexicon, side: Side) -> None:
    """Start to fetch what `link_phrases` will look up."""
    for at in range(1, side.tally[0].words):
        word = side.words[at - 1]
        is_phrasal = word.traits & PHRASAL != 0
        expect(
            lexicon.phrases, is_phrasal * (word.key >> 2), is_phrasal * (side.words[at].key >> 2)
        )
        keep_scalar()


@part
def link_phrases(lexicon: Lexicon, this: Side, other: Side) -> None:
    for at in range(this.tally[0].words - 1):
        if (this.words[at].traits & PHRASAL != 0) & (this.words[at].partner == NONE):
            _link_phrase(lexicon, this, at, other)

"""Links the words that two texts share, one to one, in time linear in their length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.read.summing import splice
from likewise.scoring.aligning.stored.lexicon import NONE
from likewise.scoring.aligning.stored.traits import FORM, NEGATED_OPPOSITE, NUMBER, SAME, SPELLED
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import mix, same_bytes


@inline
def is_linked(word: Any) -> bool:
    return word.relation <= NEGATED_OPPOSITE


@inline
def are_equal(this: Side, word: Any, other: Side, twin: Any) -> bool:
    if word.key != twin.key:
        return False
    return not word.traits & SPELLED or (
        word.length == twin.length
        and same_bytes(this.folded, word.start, other.folded, twin.start, word.length)
    )


@inline
def link(this: Side, at: int, other: Side, other_at: int, relation: int, cover: float) -> None:
    word, twin = this.words[at], other.words[other_at]
    word.partner, twin.partner = other_at, at
    this.tally[0].links += 1
    word.relation = twin.relation = relation
    word.best = twin.best = cover
    word.is_firm = twin.is_firm = (relation <= NEGATED_OPPOSITE) & (cover >= this.constants[0].firm)


@inline
def drop_vector(side: Side, first: int, last: int) -> None:
    """Take words `first` to `last` out of their text's sum."""
    side.tally[0].changed = True
    for piece in range(side.words[first].first_piece, side.words[last].last_piece):
        side.factors[piece] = 0


@part
def borrow_vector(this: Side, first: int, last: int, other: Side, start: int, end: int) -> None:
    """Let words `first` to `last` count in their text's sum as the other's `start` to `end` do."""
    tally, weight = this.tally[0], np.float32(0)
    drop_vector(this, first, last)
    borrowed = tally.pieces
    for piece in range(other.words[start].first_piece, other.words[end].last_piece):
        this.rows[tally.pieces] = other.rows[piece]
        this.factors[tally.pieces] = other.factors[piece]
        tally.pieces += 1
    splice(this, this.words[last].last_piece - 1, borrowed)
    for at in range(start, end + 1):
        weight += other.words[at].weight
    for at in range(first, last + 1):
        this.words[at].weight = weight / (last + 1 - first)


@inline
def nearby(this: Side, at: int, other: Side) -> range:
    """The other text's words around the place that matches `at`: in a short text, all of them."""
    count, reach = other.tally[0].words, other.constants[0].reach
    if count <= reach:
        return range(count)
    centre = at * count // this.tally[0].words
    if at and this.words[at - 1].partner != NONE:
        centre = this.words[at - 1].partner + 1
    return range(max(centre - reach, 0), min(centre + reach, count))


@part
def in_same_place(this: Side, at: int, other: Side, twin: int) -> bool:
    """Whether two words have linked neighbours on one side, or are each a whole text."""
    count = this.tally[0].words
    before = at > 0 and this.words[at - 1].is_firm and this.words[at - 1].partner == twin - 1
    after = at + 1 < count and this.words[at + 1].partner == twin + 1
    return before or after or (count == 1 and not twin)


@inline
def _slot(slots: NDArray[np.int32], mask: int, this: Side, word: Any, right: Side) -> int:
    slot = (mix(word.key, 0) >> 32) & mask
    doubt = (right.words[max(slots[slot], 0)].key ^ word.key) | (word.traits & SPELLED)
    if min(np.uint64(slots[slot] + 1), np.uint64(doubt)) == 0:  # One branch, mostly taken.
        return slot
    while slots[slot] != NONE and not are_equal(this, word, right, right.words[slots[slot]]):
        slot = (slot + 1) & mask
    return slot


@inline
def _company(left: Side, at: int, right: Side, twin: int) -> int:
    """How many neighbours two equal words share. The edge of a text counts as one."""
    words, twins = left.words, right.words
    last, twin_last = at + 1 == left.tally[0].words, twin + 1 == right.tally[0].words
    earlier, is_inside = words[max(at - 1, 0)], (at > 0) & (twin > 0)
    before = is_inside & (earlier.key == twins[max(twin - 1, 0)].key) | (at + twin == 0)
    follows = words[at + 1 - last].key == twins[twin + 1 - twin_last].key
    after = (last & twin_last) | (follows & (last + twin_last == 0))
    return before + after + (is_inside & (earlier.partner == twin - 1))


@inline
def _best_twin(left: Side, at: int, right: Side, slots: NDArray[np.int32], least: int) -> int:
    """The free equal of a word that is in most like company, if that is at least `least`."""
    slot = left.words[at].slot
    twin = slots[slot]
    while right.words[twin].partner != NONE and right.words[twin].next_twin != NONE:
        twin = slots[slot] = right.words[twin].next_twin
    chosen, most = NONE, least - 1
    for _ in range(left.constants[0].twins_tried):
        company = _company(left, at, right, twin)
        is_better = (right.words[twin].partner == NONE) & (company > most)
        chosen, most = twin if is_better else chosen, company if is_better else most
        twin = right.words[twin].next_twin
        if twin == NONE:
            break
    return chosen


@inline
def _link_twins(left: Side, at: int, right: Side, other_at: int) -> None:
    word, twin = left.words[at], right.words[other_at]
    if word.entry == twin.entry:
        link(left, at, right, other_at, SAME, 1.0)
    elif word.traits & NUMBER:
        link(left, at, right, other_at, SAME, 1.0)
        borrow_vector(right, other_at, other_at, left, at, at)
    else:
        has_one_row = left.rows[word.first_piece] == right.rows[twin.first_piece]
        link(left, at, right, other_at, FORM, 1.0 if has_one_row else left.constants[0].form_cover)


@part
def link_equals(left: Side, right: Side, slots: NDArray[np.int32]) -> None:
    """Link equal words that are still free. Of repeated words, those in like company go first."""
    count, right_count = left.tally[0].words, right.tally[0].words
    constants, mask = left.constants[0], 255
    while mask < 2 * right_count:
        mask = 2 * mask + 1
    for slot in range(mask + 1):
        slots[slot] = NONE
    for twin in range(right_count - 1, -1, -1):
        if right.words[twin].partner != NONE:
            continue
        slot = _slot(slots, mask, right, right.words[twin], right)
        right.words[twin].next_twin, slots[slot] = slots[slot], twin

    shared, waiting = 0, left.loose
    for at in range(count):
        slot = left.words[at].slot = _slot(slots, mask, left, left.words[at], right)
        waiting[shared] = at
        shared += (slots[slot] != NONE) & (left.words[at].partner == NONE)
    for each in range(shared):
        word = left.words[waiting[each]]
        word.best, twin = constants.repeat_cover, slots[word.slot]
        while twin != NONE and not right.words[twin].best:
            right.words[twin].best, twin = constants.repeat_cover, right.words[twin].next_twin
    for least in range(2, -1, -1):
        count, shared = shared, 0
        for each in range(count):
            at = waiting[each]
            twin = _best_twin(left, at, right, slots, least)
            if twin == NONE:
                waiting[shared], shared = at, shared + 1
            else:
                _link_twins(left, at, right, twin)

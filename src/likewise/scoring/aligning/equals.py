"""Links the words that two texts share, one to one, in time linear in their length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.scoring.aligning.lexicon import NONE
from likewise.scoring.aligning.summing import splice
from likewise.scoring.aligning.traits import FORM, NEGATED_OPPOSITE, NUMBER, SAME, SPELLED
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.keys import mix, same_bytes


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
    while slots[slot] != NONE and not are_equal(this, word, right, right.words[slots[slot]]):
        slot = (slot + 1) & mask
    return slot


@inline
def _company(left: Side, at: int, right: Side, twin: int) -> int:
    """How many neighbours two equal words share. The edge of a text counts as one."""
    words, twins = left.words, right.words
    last, twin_last = at + 1 == left.tally[0].words, twin + 1 == right.tally[0].words
    before = words[at - 1].key == twins[twin - 1].key if at and twin else at == twin
    after = last == twin_last if last or twin_last else words[at + 1].key == twins[twin + 1].key
    return before + after + (at > 0 and twin > 0 and words[at - 1].partner == twin - 1)


@part
def link_equals(left: Side, right: Side, slots: NDArray[np.int32]) -> None:
    """Link equal words that are still free. Of repeated words, those in like company go first."""
    count, right_count = left.tally[0].words, right.tally[0].words
    constants, mask = left.constants[0], 63
    while mask < 2 * right_count:
        mask = 2 * mask + 1
    for slot in range(mask + 1):
        slots[slot] = NONE
    for twin in range(right_count - 1, -1, -1):
        if right.words[twin].partner != NONE:
            continue
        slot = _slot(slots, mask, right, right.words[twin], right)
        right.words[twin].next_twin, slots[slot] = slots[slot], twin

    shared = 0
    for at in range(count):
        slot = left.words[at].slot = _slot(slots, mask, left, left.words[at], right)
        twin = slots[slot]
        if twin != NONE and left.words[at].partner == NONE:
            shared, left.words[at].best = shared + 1, constants.repeat_cover
            while twin != NONE and not right.words[twin].best:
                right.words[twin].best, twin = constants.repeat_cover, right.words[twin].next_twin
    links = 0
    for least in range(2, -1, -1):
        for at in range(count if links < shared else 0):
            word = left.words[at]
            if word.partner != NONE or not word.best:
                continue
            twin = slots[word.slot]
            while right.words[twin].partner != NONE and right.words[twin].next_twin != NONE:
                twin = slots[word.slot] = right.words[twin].next_twin
            chosen, most = NONE, least - 1
            for _ in range(constants.twins_tried):
                if right.words[twin].partner == NONE:
                    company = _company(left, at, right, twin)
                    if company > most:
                        chosen, most = twin, company
                twin = right.words[twin].next_twin
                if twin == NONE:
                    break
            if chosen != NONE:
                same = word.entry == right.words[chosen].entry
                if same or word.traits & NUMBER:
                    link(left, at, right, chosen, SAME, 1.0)
                elif left.rows[word.first_piece] == right.rows[right.words[chosen].first_piece]:
                    link(left, at, right, chosen, FORM, 1.0)
                else:
                    link(left, at, right, chosen, FORM, constants.form_cover)
                if word.traits & NUMBER and not same:
                    borrow_vector(right, chosen, chosen, left, at, at)
                links += 1

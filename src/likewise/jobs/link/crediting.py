"""Credits each word of a record with how far another record has it, in any field or form."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.jobs.link.records import CODE, NUMBER, PLAIN, Vocabulary
from likewise.jobs.link.spelling import SAME_WORD, likeness
from likewise.native.jit import part
from likewise.text.rows import NONE

_MISPLACED = 0.9  # The credit for a word that the other record has in another field.
_TAKEN = 0.5  # The same, if both have it there: a song is not its album's title track.
_INSIDE = 0.8  # For a word that is part of a longer one.
_WORD_PART = 3  # The letters that the longer one has more, at least.
SHORT_CELL = 40  # In cells of more words, only equal words and codes are looked for.


class Side(NamedTuple):
    """Room for one record of a pair."""

    words: NDArray[np.int32]
    firsts: NDArray[np.int64]  # Of each field's words.
    letters: NDArray[np.uint8]  # Of all the words, with nothing between them.
    starts: NDArray[np.int64]  # Of each word's letters.
    credits: NDArray[np.float32]  # How far the other record has each word.
    trigrams: NDArray[np.uint8]  # 1 in the slot of each trigram that it has.


@part
def credit_words(left: Side, right: Side, vocabulary: Vocabulary, table: NDArray[np.int32]) -> None:
    """Fill in both records' credits, the surest kinds first."""
    width = len(left.firsts) - 1
    for field in range(width):
        _credit_equal_words(left, right, field)
    _credit_misplaced_words(left, right, vocabulary)
    _credit_misplaced_words(right, left, vocabulary)
    for field in range(width):
        _credit_similar_words(left, right, field, vocabulary, table)
        _credit_parts(left, right, field, vocabulary)
        _credit_parts(right, left, field, vocabulary)
    _credit_misplaced_slips(left, right, vocabulary, table)


@part
def _credit_equal_words(left: Side, right: Side, field: int) -> None:
    for one in range(left.firsts[field], left.firsts[field + 1]):
        for other in range(right.firsts[field], right.firsts[field + 1]):
            if right.words[other] == left.words[one]:
                left.credits[one] = right.credits[other] = 1


@part
def _credit_misplaced_words(side: Side, other: Side, vocabulary: Vocabulary) -> None:
    """Credit the words that are left over, and that the other record has in another field."""
    is_long = other.firsts[-1] > SHORT_CELL
    for at in range(side.firsts[-1]):
        if side.credits[at] == 1:
            continue
        word, is_short = side.words[at], side.starts[at + 1] - side.starts[at] <= 2
        for there in range(other.firsts[-1]):
            if other.words[there] == word:
                if is_short and _is_whole_cell(side, at) == _is_whole_cell(other, there):
                    continue
                is_free = other.credits[there] < 1 or is_long or vocabulary.shapes[word] >= NUMBER
                side.credits[at] = max(side.credits[at], _MISPLACED if is_free else _TAKEN)


@part
def _is_whole_cell(side: Side, at: int) -> bool:
    field = 0
    while side.firsts[field + 1] <= at:
        field += 1
    return side.firsts[field + 1] - side.firsts[field] == 1


@part
def _credit_misplaced_slips(
    left: Side, right: Side, vocabulary: Vocabulary, table: NDArray[np.int32]
) -> None:
    """A word that is left over may be mistyped and in another field at once."""
    if max(left.firsts[-1], right.firsts[-1]) > SHORT_CELL:
        return
    for one in range(left.firsts[-1]):
        length = left.starts[one + 1] - left.starts[one]
        if left.credits[one] > 0 or length < 5:
            continue
        for other in range(right.firsts[-1]):
            is_like = left.letters[left.starts[one]] == right.letters[right.starts[other]]
            is_like &= abs(right.starts[other + 1] - right.starts[other] - length) <= 1
            if is_like and right.credits[other] == 0:
                credit = likeness(vocabulary, left.words[one], right.words[other], table)
                if credit >= SAME_WORD:
                    left.credits[one] = right.credits[other] = credit * _MISPLACED
                    break


@part
def _credit_similar_words(
    left: Side, right: Side, field: int, vocabulary: Vocabulary, table: NDArray[np.int32]
) -> None:
    """Each word that is left over takes the likest that is left over in the other cell."""
    start, stop = right.firsts[field], right.firsts[field + 1]
    if max(stop - start, left.firsts[field + 1] - left.firsts[field]) > SHORT_CELL:
        return
    for one in range(left.firsts[field], left.firsts[field + 1]):
        if left.credits[one] < SAME_WORD:
            best, partner = 0.0, NONE
            for other in range(start, stop):
                if right.credits[other] < SAME_WORD:
                    credit = likeness(vocabulary, left.words[one], right.words[other], table)
                    if credit > best:
                        best, partner = credit, other
            if partner != NONE:
                left.credits[one] = max(left.credits[one], best)
                right.credits[partner] = max(right.credits[partner], best)


@part
def _credit_parts(side: Side, other: Side, field: int, vocabulary: Vocabulary) -> None:
    """Credit a word that the other record splits, has inside a longer one, or spells out."""
    start, stop = other.firsts[field], other.firsts[field + 1]
    is_long = side.firsts[field + 1] - side.firsts[field] > SHORT_CELL
    for at in range(side.firsts[field], side.firsts[field + 1]):
        word = side.letters[side.starts[at] : side.starts[at + 1]]
        shape = vocabulary.shapes[side.words[at]]
        if side.credits[at] >= _MISPLACED or len(word) < 2:
            continue
        if shape == CODE and len(word) >= 5:
            credit = _find(word, other, 0, other.firsts[-1], shape)
        elif is_long or stop - start > SHORT_CELL:
            continue
        else:
            credit = _find(word, other, start, stop, shape)
            if credit == 0 and shape == PLAIN and side.credits[at] < SAME_WORD:
                credit = _find_initials(word, other, start, stop)
        side.credits[at] = max(side.credits[at], credit)


@part
def _find(word: NDArray[np.uint8], other: Side, first: int, last: int, shape: int) -> float:
    """Look for letters among some of the other's words, and credit those that they cover."""
    holder, may_be_inside = first, len(word) >= (6 if shape == NUMBER else 4)
    for start in range(other.starts[first], other.starts[last] - len(word) + 1):
        length = 0
        while length < len(word) and other.letters[start + length] == word[length]:
            length += 1
        if length < len(word):
            continue
        while other.starts[holder + 1] <= start:
            holder += 1
        stop, end = start + length, holder
        while other.starts[end] < stop:
            end += 1
        is_whole = other.starts[holder] == start and other.starts[end] == stop
        # A letter or two more make another word, or a slip: "women" does not hold "men".
        spare = other.starts[end] - other.starts[holder] - length
        is_compound = shape != PLAIN or spare >= _WORD_PART
        if is_whole or (may_be_inside and is_compound):
            for at in range(holder, end):
                covered = min(stop, other.starts[at + 1]) - max(start, other.starts[at])
                share = covered / (other.starts[at + 1] - other.starts[at])
                other.credits[at] = max(other.credits[at], share)
            return 1.0 if is_whole else _INSIDE
    return 0.0


@part
def _find_initials(word: NDArray[np.uint8], other: Side, first: int, last: int) -> float:
    """Look for words that are left over, and whose first letters spell this one."""
    for start in range(first, last - len(word) + 1):
        length = 0
        while (
            length < len(word)
            and other.letters[other.starts[start + length]] == word[length]
            and other.credits[start + length] < _MISPLACED
        ):
            length += 1
        if length == len(word):
            other.credits[start : start + length] = _INSIDE
            return _INSIDE
    return 0.0

"""Compares pairs of records field by field: what they share, and where they differ."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.jobs.link.crediting import SHORT_CELL, Side, credit_words
from likewise.jobs.link.records import CODE, INITIAL, NUMBER, Cells, Records, Vocabulary, weigh
from likewise.jobs.link.spelling import LONGEST, SAME_WORD
from likewise.native.jit import kernel, part
from likewise.native.threads import in_blocks
from likewise.progress import progress
from likewise.scoring.model import Model
from likewise.text.rows import NONE, Rows

# What is measured in each field. A cell's cover is the share of its weight that the other has.
(
    SHARED,  # The weight of the words that both have.
    MORE_COVERED,
    LESS_COVERED,
    TRIGRAMS,  # The field's part of the cosine of the two records' letter trigrams.
    OTHER_NUMBER,  # 1 if each has a number, code or initial that the other lacks.
    SEQUEL,  # 1 if one is the other with a number after it.
    OTHER_WORD,  # The weight of the rarest word that each has instead of one of the other's.
    STRAY_WORD,  # The weight of the rarest word that either lacks; RESPELT for a slip or the like.
    SHARED_CODE,  # The weight of the rarest code that both have.
    MEANING,  # The model's score, from 0 to 1; the cover where it has nothing to add.
    CONFLICT,  # 1 if the model finds one.
) = range(11)
_MEASURES = 11
RESPELT = 100.0  # More than any word weighs.
NUMBER_OF_A_PART = 2.0  # As OTHER_NUMBER: "part 1" against "part 2".

Floats = NDArray[np.float32]
Measures = NDArray[np.floating]  # By measure, pair and field. They are kept as half floats.

_TRIGRAM_SLOTS = 1 << 16
_TRIGRAM_SAMPLE = 50_000
_NEAR_AMOUNT = 0.35  # Amounts that are this far apart, as a logarithm, have nothing in common.
_WORTH_READING = 0.3  # The cosine of trigrams from which the model reads a pair.
_ONE = ord("1")
_BLOCK = 10_000


class Compared(NamedTuple):
    """Pairs of records, with all that was measured on them."""

    records: Records
    lefts: Rows
    rights: Rows
    measures: Measures

    def take(self, pairs: Rows | slice) -> "Compared":
        return Compared(
            self.records, self.lefts[pairs], self.rights[pairs], self.measures[:, pairs]
        )

    def known(self) -> NDArray[np.bool_]:
        """By pair and field: whether both records have a value, if only in another field."""
        is_known = self.measures[MORE_COVERED] > 0
        ones, others = (self.records.values.take(end, axis=0) for end in (self.lefts, self.rights))
        is_known |= (ones != NONE) & (others != NONE)  # In place, to keep the measures' layout.
        return is_known

    def cosines(self) -> Floats:
        return self.measures[TRIGRAMS].sum(axis=1, dtype=np.float32)


def compare(records: Records, lefts: Rows, rights: Rows, model: Model) -> Measures:
    measures = np.zeros((_MEASURES, len(lefts), records.cells.width), np.float16)
    if not len(lefts):
        return measures
    cells, vocabulary = records.cells, records.vocabulary
    words, letters = _longest(records)
    weights = _trigram_weights(records, _side(words, letters, cells.width))
    table = (LONGEST + 1, LONGEST + 1)

    with progress("Comparing records", len(lefts)) as show:

        def compare_block(start: int, stop: int) -> None:
            ones, others = lefts[start:stop], rights[start:stop]
            found = np.zeros((len(ones), cells.width, _MEASURES), np.float32)
            sides = _side(words, letters, cells.width), _side(words, letters, cells.width)
            _compare(
                cells, vocabulary, weights, ones, others, sides, np.empty(table, np.int32), found
            )
            _compare_amounts(records, ones, others, found)
            measures[:, start:stop] = found.transpose(2, 0, 1)
            show(stop)

        in_blocks(compare_block, len(lefts), max(1, min(_BLOCK, 200 * _BLOCK // (words + 1))))
    _compare_meanings(records, lefts, rights, model, measures)
    return measures


def _compare_amounts(
    records: Records, lefts: Rows, rights: Rows, found: NDArray[np.float32]
) -> None:
    """Prices and lengths agree as far as they are near."""
    for at, field in enumerate(records.fields):
        if field.amounts is not None:
            one, other = records.values[lefts, at], records.values[rights, at]
            with np.errstate(divide="ignore", invalid="ignore"):
                gaps = np.abs(np.log(field.amounts[one] / field.amounts[other]))
            are_numbers = np.isfinite(gaps) & (one != NONE) & (other != NONE)
            nearness = np.maximum(1 - np.sqrt(gaps[are_numbers] / _NEAR_AMOUNT) * 0.7, 0)
            found[are_numbers, at, MORE_COVERED] = found[are_numbers, at, LESS_COVERED] = nearness
            found[:, at, OTHER_NUMBER] = 0


def _compare_meanings(
    records: Records, lefts: Rows, rights: Rows, model: Model, measures: Measures
) -> None:
    measures[MEANING] = measures[LESS_COVERED]
    is_near = measures[TRIGRAMS].sum(axis=1, dtype=np.float32) >= _WORTH_READING
    lengths = np.diff(records.cells.firsts).reshape(records.values.shape)
    for at, field in enumerate(records.fields):
        if field.kind in ("text", "company"):
            shorter, longer = np.sort([lengths[lefts, at], lengths[rights, at]], axis=0)
            is_phrase = (shorter > 0) & (longer > 1) & (longer <= SHORT_CELL)
            chosen = np.flatnonzero(is_near & is_phrase & (measures[LESS_COVERED, :, at] < 0.8))
            for start in range(0, len(chosen), 5 * _BLOCK):
                pairs = chosen[start : start + 5 * _BLOCK]
                judged = model.judge(
                    records.texts(at, lefts[pairs]), records.texts(at, rights[pairs])
                )
                measures[MEANING, pairs, at] = judged.scores / 5
                measures[CONFLICT, pairs, at] = judged.conflicts != ""


def _longest(records: Records) -> tuple[int, int]:
    """The most words, and the most letters, of any record."""
    firsts = records.cells.firsts[:: records.cells.width]
    lengths = np.diff(records.vocabulary.spellings.offsets).astype(np.int32)[records.cells.words]
    letters = np.add.reduceat(np.append(lengths, np.int32(0)), firsts[:-1])
    return int(np.diff(firsts).max()), int(letters.max())


def _side(words: int, letters: int, width: int) -> Side:
    return Side(
        words=np.empty(words, np.int32),
        firsts=np.empty(width + 1, np.int64),
        letters=np.empty(letters, np.uint8),
        starts=np.empty(words + 1, np.int64),
        credits=np.empty(words, np.float32),
        trigrams=np.zeros(_TRIGRAM_SLOTS, np.uint8),
    )


def _trigram_weights(records: Records, side: Side) -> NDArray[np.float32]:
    sample = np.arange(0, records.size, records.size // _TRIGRAM_SAMPLE + 1)
    counts = np.zeros(_TRIGRAM_SLOTS, np.int64)
    _count_trigrams(records.cells, records.vocabulary, sample, side, counts)
    return weigh(counts, len(sample)) ** 2


@kernel
def _count_trigrams(
    cells: Cells, vocabulary: Vocabulary, sample: Rows, side: Side, counts: NDArray[np.int64]
) -> None:
    for record in sample:
        _load(cells, vocabulary, record, side)
        for field in range(cells.width):
            start, stop = side.starts[side.firsts[field]], side.starts[side.firsts[field + 1]]
            for at in range(start, stop):
                slot = _trigram(side.letters, at, start, stop)
                counts[slot] += side.trigrams[slot]
                side.trigrams[slot] = 0


@kernel
def _compare(
    cells: Cells,
    vocabulary: Vocabulary,
    trigram_weights: NDArray[np.float32],
    lefts: Rows,
    rights: Rows,
    sides: tuple[Side, Side],
    table: NDArray[np.int32],
    found: NDArray[np.float32],
) -> None:
    left, right = sides
    for pair in range(len(lefts)):
        _load(cells, vocabulary, lefts[pair], left)
        _load(cells, vocabulary, rights[pair], right)
        credit_words(left, right, vocabulary, table)
        for field in range(cells.width):
            _measure(left, right, field, vocabulary, found[pair, field])
        _measure_trigrams(left, right, trigram_weights, found[pair])


@part
def _load(cells: Cells, vocabulary: Vocabulary, record: int, side: Side) -> None:
    letters, offsets = vocabulary.spellings
    first, length = cells.firsts[record * cells.width], 0
    side.firsts[0] = side.starts[0] = 0
    for field in range(cells.width):
        start = length
        side.firsts[field + 1] = cells.firsts[record * cells.width + field + 1] - first
        for at in range(side.firsts[field], side.firsts[field + 1]):
            side.words[at], side.credits[at] = cells.words[first + at], 0
            for letter in letters[offsets[side.words[at]] : offsets[side.words[at] + 1]]:
                side.letters[length], length = letter, length + 1
            side.starts[at + 1] = length
        for at in range(start, length):
            side.trigrams[_trigram(side.letters, at, start, length)] = 1


@part
def _trigram(letters: NDArray[np.uint8], at: int, start: int, stop: int) -> np.int64:
    """The slot of the three letters around one, in a cell from `start` to `stop`."""
    before = np.int64(letters[at - 1]) if at > start else 0
    after = np.int64(letters[at + 1]) if at + 1 < stop else 0
    return ((before << 16 | np.int64(letters[at]) << 8 | after) * 0x9E3779B1 >> 16) % _TRIGRAM_SLOTS


@part
def _tally(
    side: Side, field: int, vocabulary: Vocabulary
) -> tuple[float, float, float, float, float]:
    """A cell's weight and the part that is shared; a number and a word left over; a shared code."""
    total = shared = number = odd_word = code = 0.0
    for at in range(side.firsts[field], side.firsts[field + 1]):
        word, credit = side.words[at], side.credits[at]
        weight, shape = vocabulary.weights[word], vocabulary.shapes[word]
        total += weight
        shared += weight * credit
        if credit >= SAME_WORD:
            if shape == CODE and side.starts[at + 1] - side.starts[at] >= 4:
                code = max(code, weight * credit)
        elif shape >= INITIAL:
            is_part = at > side.firsts[field] and vocabulary.numbers_parts[side.words[at - 1]]
            number = max(number, NUMBER_OF_A_PART if is_part else 1.0)
        else:
            odd_word = max(odd_word, weight)
    return total, shared, number, odd_word, code


@part
def _is_respelt(side: Side, field: int, vocabulary: Vocabulary) -> bool:
    """Whether the other record has a word of this cell in another form or place."""
    for at in range(side.firsts[field], side.firsts[field + 1]):
        if SAME_WORD <= side.credits[at] < 1 and vocabulary.shapes[side.words[at]] < INITIAL:
            return True
    return False


@part
def _is_sequel(side: Side, field: int, vocabulary: Vocabulary) -> bool:
    """Whether a cell starts as the other does, and goes on with "2" or "part 2"."""
    first, stop = side.firsts[field], side.firsts[field + 1]
    at = first
    while at < stop and side.credits[at] >= SAME_WORD:
        at += 1
    if not first < at < stop:
        return False
    if at + 1 < stop and vocabulary.numbers_parts[side.words[at]]:
        at += 1
    elif at + 1 < stop and side.credits[at + 1] < SAME_WORD:  # Such is "46 inch".
        return False
    digits = side.starts[at + 1] - side.starts[at]
    is_count = digits == 2 or (digits == 1 and side.letters[side.starts[at]] > _ONE)
    return is_count and vocabulary.shapes[side.words[at]] == NUMBER


@part
def _measure(
    left: Side, right: Side, field: int, vocabulary: Vocabulary, found: NDArray[np.float32]
) -> None:
    total, shared, number, word, code = _tally(left, field, vocabulary)
    other_total, other_shared, other_number, other_word, other_code = _tally(
        right, field, vocabulary
    )
    found[SHARED_CODE] = max(code, other_code)
    if total > 0 and other_total > 0:
        found[SHARED] = min(shared, other_shared, 1e4)
        found[MORE_COVERED] = max(shared / total, other_shared / other_total)
        found[LESS_COVERED] = min(shared / total, other_shared / other_total)
        found[OTHER_NUMBER] = min(number, other_number)
        found[OTHER_WORD] = min(word, other_word)
        found[STRAY_WORD] = max(word, other_word)
        if found[LESS_COVERED] == 1:
            return
        if _is_respelt(left, field, vocabulary) or _is_respelt(right, field, vocabulary):
            found[STRAY_WORD] = RESPELT
        if number > 0 and other_number + other_word == 0:
            found[SEQUEL] = _is_sequel(left, field, vocabulary)
        elif other_number > 0 and number + word == 0:
            found[SEQUEL] = _is_sequel(right, field, vocabulary)
    else:  # What one has here, the other may have elsewhere.
        found[SHARED] = min((shared + other_shared) / 2, 1e4)
        cover = (shared + other_shared) / (total + other_total + 1e-6)
        found[MORE_COVERED] = found[LESS_COVERED] = cover * (cover >= SAME_WORD)


@part
def _measure_trigrams(
    left: Side, right: Side, weights: NDArray[np.float32], found: NDArray[np.float32]
) -> None:
    """Also clears both records' trigrams."""
    lengths = 1.0
    for turn in range(2):
        side, other = (left, right) if turn == 0 else (right, left)
        length = 1e-6
        for field in range(len(found)):
            start, stop = side.starts[side.firsts[field]], side.starts[side.firsts[field + 1]]
            for at in range(start, stop):
                slot = _trigram(side.letters, at, start, stop)
                weight = weights[slot] * side.trigrams[slot]
                length += weight
                found[field, TRIGRAMS] += weight * other.trigrams[slot]
                side.trigrams[slot] = 0
        lengths *= length
    for field in range(len(found)):
        found[field, TRIGRAMS] /= np.sqrt(lengths)

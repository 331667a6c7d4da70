"""Finds, for each leftover content word, the closest leftover word of the other text."""

from typing import Any

import numpy as np

from likewise.native.jit import inline, part
from likewise.native.memory import address, prefetch
from likewise.native.vectors import LANES, add_scaled, load_at, short_dot, store, zeros
from likewise.scoring.aligning.align.equal_words import is_linked
from likewise.scoring.aligning.align.formed_opposites import formed_opposites
from likewise.scoring.aligning.stored.constants import SECOND_RULES
from likewise.scoring.aligning.stored.lexicon import NONE, WIDTH, Lexicon, listed_relation, stem_of
from likewise.scoring.aligning.stored.traits import (
    CODE,
    FUNCTION,
    KIN,
    NAME,
    NEGATOR,
    NUMBER,
    OPPOSITE,
    PARTICLE,
    RIVAL,
    SIMILAR,
    SYNONYM,
    UNLISTED,
    UNRELATED,
)
from likewise.scoring.aligning.workspace import Side
from likewise.vectors.sums import sum_rows, write_unit

_LENGTH = np.float32(1 << 14)


@inline
def _gather(side: Side) -> int:
    count = 0
    for at in range(side.tally[0].words):
        word = side.words[at]
        side.loose[count] = at
        count += (word.partner == NONE) & (word.traits & (FUNCTION | NUMBER | CODE | NEGATOR) == 0)
    return count


@part
def _write_directions(lexicon: Lexicon, side: Side, first: int, last: int) -> None:
    """Each loose word's vector at one fixed length, so that a dot product is a cosine."""
    for slot in range(last - first):
        word, at = side.words[side.loose[first + slot]], slot * WIDTH
        piece, stop = word.first_piece, word.last_piece
        prefetch(address(lexicon.relatives, lexicon.entries[max(word.entry, 0)].relatives))
        prefetch(address(lexicon.entries, stem_of(lexicon, max(word.entry, 0))))
        if stop == piece + 1:
            factor = _LENGTH * side.factors[piece] / word.weight
            for column in range(0, WIDTH, LANES):
                row = load_at(lexicon.vectors, side.rows[piece] + column)
                store(side.directions, at + column, add_scaled(zeros(), row, factor))
        else:
            square = sum_rows(
                lexicon.vectors, side.rows, side.factors, piece, stop, 1, WIDTH, side.total, 0
            )
            write_unit(side.total, square / (_LENGTH * _LENGTH), WIDTH, side.directions, at)


@part
def _relate(lexicon: Lexicon, left: Side, at: int, right: Side, other_at: int) -> int:
    word, other = left.words[at], right.words[other_at]
    relation = listed_relation(lexicon, word.entry, other.entry)
    if relation == UNRELATED:
        relation = listed_relation(lexicon, other.entry, word.entry)
    if relation == OPPOSITE and word.traits & other.traits & PARTICLE:
        return RIVAL  # Whether they conflict depends on their place.
    if relation != UNRELATED:
        return relation
    if (word.traits | other.traits) & UNLISTED and formed_opposites(
        lexicon, left, word, right, other
    ):
        return OPPOSITE
    if word.traits & (NAME | UNLISTED) and other.traits & (NAME | UNLISTED):
        return RIVAL
    if word.entry != NONE and other.entry != NONE:
        family = lexicon.entries[word.entry].family
        if family and family == lexicon.entries[other.entry].family:
            return RIVAL
    return SIMILAR


@inline
def _offer(word: Any, partner: int, relation: int, closeness: float) -> None:
    if closeness > word.best or (relation == OPPOSITE and word.partner == NONE):
        word.best, word.partner, word.relation = closeness, partner, relation


@inline
def _settle(side: Side, count: int) -> None:
    """Turn each word's rank into how well it is covered."""
    constants = side.constants[0]
    for slot in range(count):
        word = side.words[side.loose[slot]]
        if word.relation == OPPOSITE:
            word.best = 0
        elif word.relation == RIVAL:
            word.best *= constants.rival_share
        elif word.relation == SIMILAR and word.best < constants.linked:
            word.relation = UNRELATED
        word.is_firm = is_linked(word) & (word.best >= constants.firm)


@part
def link_similar(lexicon: Lexicon, left: Side, right: Side, links: int) -> float:
    """Returns the weighted mean cosine between the two texts' loose words.

    Long texts are cut into equally many blocks, and only facing blocks are compared.
    """
    count, right_count = _gather(left), _gather(right)
    constants, size = left.constants[0], left.constants[0].block_words
    blocks = (max(count, right_count) + size - 1) // size if count * right_count else 0
    total = mass = np.float32(0)
    least = constants.related
    if count * right_count <= constants.few_loose and links:
        least = -1.0 if constants.rules >= SECOND_RULES else 0.0
    for block in range(blocks):
        first, last, right_first, right_last = 0, count, 0, right_count
        if blocks > 1:
            first, right_first = block * count // blocks, block * right_count // blocks
            last = max((block + 1) * count // blocks, first + 1)
            right_last = max((block + 1) * right_count // blocks, right_first + 1)
        _write_directions(lexicon, left, first, last)
        _write_directions(lexicon, right, right_first, right_last)
        for slot in range(last - first):
            at = left.loose[first + slot]
            word = left.words[at]
            for other_slot in range(right_last - right_first):
                other_at = right.loose[right_first + other_slot]
                other = right.words[other_at]
                dot = short_dot(left.directions, slot * WIDTH, right.directions, other_slot * WIDTH)
                cosine: Any = np.float32(dot) / (_LENGTH * _LENGTH)
                total += cosine * word.weight * other.weight
                mass += word.weight * other.weight
                if cosine < least:
                    continue
                relation, cosine = _relate(lexicon, left, at, right, other_at), min(cosine, 1.0)
                if relation == OPPOSITE:
                    cosine = max(cosine, constants.opposite_rank)
                elif cosine < constants.related:
                    continue
                elif relation == SYNONYM:
                    cosine += (1 - cosine) * constants.synonym_lift
                elif relation == KIN:
                    relation, cosine = SIMILAR, cosine + (1 - cosine) * constants.kin_lift
                _offer(word, other_at, relation, cosine)
                _offer(other, at, relation, cosine)
    _settle(left, count)
    _settle(right, right_count)
    return total / mass if mass else np.float32(0)  # type: ignore[return-value]

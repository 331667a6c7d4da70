"""Finds, for each leftover content word, the closest leftover word of the other text."""

from typing import Any

import numpy as np

from likewise.native.jit import inline, part
from likewise.native.memory import address
from likewise.native.vectors import LANES, add_scaled, byte_dot, lane_sum, load, store, zeros
from likewise.scoring.aligning.formation import formed_opposites
from likewise.scoring.aligning.lexicon import NONE, WIDTH, Lexicon, listed_relation
from likewise.scoring.aligning.traits import (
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
from likewise.scoring.aligning.workspace import BLOCK_WORDS, Side
from likewise.vectors.sums import sum_rows

RELATED = 0.2  # Below this cosine, a listed relation is taken to be of another sense.
LINKED = 0.4  # From this cosine on, a match is shown as a link.
# A listed relation closes this share of the gap between a cosine and 1.
SYNONYM_LIFT, KIN_LIFT = 0.6, 0.4
OPPOSITE_RANK = 0.7  # Only a closer match than this outranks a word's opposite.
RIVAL_SHARE = 0.4  # Of their cosine, for two words that exclude each other.
_INT8_LENGTH = 126.0


@inline
def _gather(side: Side) -> int:
    count = 0
    for at in range(side.tally[0].words):
        word = side.words[at]
        side.loose[count] = at
        count += (word.partner == NONE) & (word.traits & (FUNCTION | NUMBER | CODE | NEGATOR) == 0)
    return count


@part
def _locate_rows(lexicon: Lexicon, side: Side, first: int, last: int) -> None:
    """Each loose word's int8 row, and the scale that makes its length 1."""
    for slot in range(last - first):
        word = side.words[side.loose[first + slot]]
        piece = word.first_piece
        if word.last_piece == piece + 1:
            side.loose_rows[slot] = side.rows[piece]
            side.loose_scales[slot] = side.factors[piece] / word.weight
            continue
        square = sum_rows(
            lexicon.vectors,
            side.rows,
            side.factors,
            piece,
            word.last_piece,
            1,
            WIDTH,
            side.total,
            0,
        )
        factor = np.float32(_INT8_LENGTH / np.sqrt(square + 1e-12))
        squares = zeros()
        for column in range(0, WIDTH, LANES):
            at = slot * WIDTH + column
            store(side.composed, at, add_scaled(zeros(), load(side.total, column), factor))
            squares = add_scaled(squares, load(side.composed, at), load(side.composed, at))
        side.loose_rows[slot] = address(side.composed, slot * WIDTH)
        side.loose_scales[slot] = 1 / np.sqrt(lane_sum(squares) + 1e-12)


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
    if (word.traits | other.traits) & UNLISTED and formed_opposites(left, word, right, other):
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
    for slot in range(count):
        word = side.words[side.loose[slot]]
        if word.relation == OPPOSITE:
            word.best = 0
        elif word.relation == RIVAL:
            word.best *= RIVAL_SHARE
        elif word.relation == SIMILAR and word.best < LINKED:
            word.relation = UNRELATED


@part
def link_similar(lexicon: Lexicon, left: Side, right: Side) -> float:
    """Returns the weighted mean cosine between the two texts' loose words.

    Long texts are cut into equally many blocks, and only facing blocks are compared.
    """
    count, right_count = _gather(left), _gather(right)
    blocks = (
        (max(count, right_count) + BLOCK_WORDS - 1) // BLOCK_WORDS if count * right_count else 0
    )
    total = mass = np.float32(0)
    for block in range(blocks):
        first, last, right_first, right_last = 0, count, 0, right_count
        if blocks > 1:
            first, right_first = block * count // blocks, block * right_count // blocks
            last = max((block + 1) * count // blocks, first + 1)
            right_last = max((block + 1) * right_count // blocks, right_first + 1)
        _locate_rows(lexicon, left, first, last)
        _locate_rows(lexicon, right, right_first, right_last)
        for slot in range(last - first):
            at, row = left.loose[first + slot], left.loose_rows[slot]
            word, scale = left.words[at], left.loose_scales[slot]
            for other_slot in range(right_last - right_first):
                other_at, other_row = (
                    right.loose[right_first + other_slot],
                    right.loose_rows[other_slot],
                )
                other = right.words[other_at]
                dot = byte_dot(row, other_row) + byte_dot(row + 2 * LANES, other_row + 2 * LANES)
                cosine = np.float32(dot) * scale * right.loose_scales[other_slot]
                total += cosine * word.weight * other.weight
                mass += word.weight * other.weight
                if cosine < RELATED:
                    continue
                relation, cosine = _relate(lexicon, left, at, right, other_at), min(cosine, 1.0)
                if relation == OPPOSITE:
                    cosine = max(cosine, OPPOSITE_RANK)
                elif relation == SYNONYM:
                    cosine += (1 - cosine) * SYNONYM_LIFT
                elif relation == KIN:
                    relation, cosine = SIMILAR, cosine + (1 - cosine) * KIN_LIFT
                _offer(word, other_at, relation, cosine)
                _offer(other, at, relation, cosine)
    _settle(left, count)
    _settle(right, right_count)
    return total / mass if mass else np.float32(0)  # type: ignore[return-value]

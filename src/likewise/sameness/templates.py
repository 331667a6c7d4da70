"""Tells texts that only share a template or an instruction from copies with words changed."""

import threading
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection.passages.differences import CHANGE, Comparison
from likewise.collection.passages.runs import RUN, Numbers, hash_runs
from likewise.collection.passages.search import CROWD
from likewise.collection.passages.sizes import byte_sizes, map_blocks
from likewise.collection.passages.tokens import (
    COLON,
    LINE,
    PARAGRAPH,
    QUESTION,
    STOP,
    Tokens,
    read_tokens,
)
from likewise.text.columns import Column, as_column
from likewise.text.rows import Rows

Flags = NDArray[np.bool_]

_EDGE = 60  # An instruction stands within this many tokens of a text's start or end,
_SHORT_LINE = 20  # often on a line of up to this many.
# How an English instruction begins if no colon or question mark gives it away.
_TASKS = (
    "analyse analyze answer classify compare convert correct critique describe draft explain "
    "extract generate identify list paraphrase proofread rate rephrase respond rewrite shorten "
    "simplify summarise summarize translate write"
)
_SLOT_SHARE = 0.6  # In a slot, neither wording is in this share of the texts that have its context.
_COUNTER_BITS = (18, 26)  # About one counter for each token, within these powers of two.


def differ_in_instruction(compared: Comparison) -> Flags:
    """For each pair, whether a request or a question at the start or end differs."""
    tokens, found = compared.tokens, compared.differences
    is_boundary = tokens.breaks & (STOP | COLON | PARAGRAPH) != 0
    is_boundary[tokens.firsts[:-1]] = is_boundary[tokens.firsts[1:] - 1] = True
    boundaries, digits = np.flatnonzero(is_boundary), np.cumsum(np.append(0, tokens.hashes & 1))
    tasks = np.cumsum(np.append(0, _begin_tasks(tokens, boundaries)))
    is_held = compared.are_held()[found["pair"]]
    differs = np.zeros(len(found), bool)
    for texts, side in ((compared.shorter, "a"), (compared.fuller, "b")):
        start, stop, text = found[side], found[f"{side}_stop"], texts[found["pair"]]
        is_at_edge = (start - tokens.firsts[text] < _EDGE) | (
            tokens.firsts[text + 1] - stop < _EDGE
        )
        first = boundaries.searchsorted(start, "right") - 1
        last = boundaries.searchsorted(stop)
        opening, closing = boundaries[first], boundaries[last]
        is_asked = tokens.breaks[closing] & (COLON | QUESTION) != 0
        # As in "Language: French" or "Dear Ann", but not "Updated 3 March" or a whole new footer.
        is_blank_in_line = (
            (found["kind"] == CHANGE)
            & (tokens.breaks[opening] & (LINE | COLON) != 0)
            & (tokens.breaks[closing] & LINE != 0)
            & (closing - opening <= _SHORT_LINE)
            & (digits[closing] == digits[opening])
            & ((closing - opening > stop - start) | (tokens.breaks[opening] & COLON != 0))
        )
        is_task = tasks[last] > tasks[first]
        differs |= (
            is_at_edge & (last > first) & (is_task | ~is_held & (is_asked | is_blank_in_line))
        )
    return compared.total(differs) > 0


def _begin_tasks(tokens: Tokens, boundaries: Rows) -> Flags:
    """Which sentences begin with a verb of _TASKS, perhaps after "please"."""
    please, verbs = _task_hashes()
    return np.isin(tokens.hashes[boundaries + (tokens.hashes[boundaries] == please)], verbs)


@cache
def _task_hashes() -> tuple[int, Numbers]:
    tokens = read_tokens(as_column([f"please {_TASKS}"]))
    return tokens.hashes[0], tokens.hashes[1 : tokens.firsts[1] - 1]


class Crowd:
    """How often each run of tokens occurs in the texts that share much with many others.

    A run has two counters, which it may share with other runs. The lower is its count.
    """

    def __init__(self, *collections: tuple[Column, Rows]) -> None:
        size = sum(int(byte_sizes(texts)[rows].sum()) for texts, rows in collections)
        bits = np.clip((size // 4).bit_length(), *_COUNTER_BITS) if size else 0
        self._counters, self._lock = np.zeros(1 << bits, np.int32), threading.Lock()
        for texts, rows in collections:
            self._count(texts, rows)

    def _count(self, texts: Column, rows: Rows) -> None:
        def count_block(block: slice) -> None:
            places = self._places(read_tokens(texts.take(rows[block])))
            with self._lock:
                np.add.at(self._counters, places.ravel(), np.int32(1))

        map_blocks(count_block, byte_sizes(texts)[rows])

    def _places(self, tokens: Tokens) -> Numbers:
        runs = hash_runs(tokens.words())[0]
        return np.stack([runs, runs >> 32]) & (len(self._counters) - 1)

    def fill_one_template(self, compared: Comparison) -> Flags:
        """For each pair, whether the texts differ where the crowd's do, and share little else."""
        if len(self._counters) == 1:
            return np.zeros(len(compared.shorter), bool)
        tokens, found = compared.tokens, compared.differences
        counts = self._counters[self._places(tokens)].min(axis=0)
        context, wording = np.zeros((2, len(found)), np.int32)
        for texts, side in ((compared.shorter, "a"), (compared.fuller, "b")):
            text = texts[found["pair"]]
            first = tokens.firsts[text]
            last = np.maximum(tokens.firsts[text + 1] - 1 - RUN, first)
            start, stop = found[side], found[f"{side}_stop"]
            before, into, out_of, after = (
                counts[np.clip(place, first, last)]
                for place in (start - RUN, start - RUN + 1, stop - 1, stop)
            )
            context = np.maximum.reduce([context, before, after])
            wording = np.maximum(wording, np.minimum(into, out_of))
        is_slot = (context >= CROWD) & (wording < _SLOT_SHARE * context)
        slots = compared.total(is_slot)
        is_one_number = (slots == 1) & (compared.total(is_slot & _are_numbers(tokens, found)) == 1)
        touched = compared.total(compared.own_tokens()[0] + RUN)
        shares_own_words = _rare_runs(tokens, counts)[compared.shorter] >= 3 * touched
        return (slots > 0) & ~is_one_number & ~shares_own_words


def _are_numbers(tokens: Tokens, found: NDArray[Any]) -> Flags:
    """Which differences are one date or amount for another."""
    return (
        (tokens.hashes[found["a"]] & tokens.hashes[found["b"]] & 1 == 1)
        & (found["a_stop"] - found["a"] <= 2 * RUN)
        & (found["b_stop"] - found["b"] <= 2 * RUN)
    )


def _rare_runs(tokens: Tokens, counts: NDArray[np.int32]) -> Numbers:
    """For each text, how many of its runs are far rarer than is usual in it."""
    firsts, sizes = tokens.firsts[:-1], np.diff(tokens.firsts)
    usual = np.add.reduceat(counts, firsts, dtype=np.int64) / sizes
    is_rare = counts < np.repeat(np.maximum(usual / CROWD, CROWD), sizes)
    return np.add.reduceat(is_rare, firsts, dtype=np.int64) - RUN  # The last reach beyond it.

"""Tells texts that only share a template or an instruction from copies with words changed."""

import threading
from functools import cache
from typing import Any, NamedTuple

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
_FEWEST_IN_REQUEST = 3
# How an English instruction begins if no colon or question mark gives it away.
_TASKS = (
    "analyse analyze answer classify compare convert correct critique describe draft explain "
    "extract generate identify list paraphrase proofread rate rephrase respond rewrite shorten "
    "simplify summarise summarize translate write"
)
_SLOT_SHARE = 0.6  # In a slot, neither wording is in this share of the texts that have its context.
_COUNTER_BITS = (18, 26)  # About one counter for each token, within these powers of two.


def differ_in_instruction(compared: Comparison) -> Flags:
    """For each pair, whether what differs is a request or a question at the start or the end.

    Edits all over a text may happen to hit one, so most of what differs must lie there.
    """
    tokens, found = compared.tokens, compared.differences
    sentences, is_held = _Sentences(tokens), compared.are_held()[found["pair"]]
    shorter = sentences.around(compared.shorter[found["pair"]], found["a"], found["a_stop"])
    fuller = sentences.around(compared.fuller[found["pair"]], found["b"], found["b_stop"])
    is_marked = shorter.is_task | fuller.is_task | ~is_held & (shorter.is_asked | fuller.is_asked)
    is_marked |= (found["kind"] == CHANGE) & (shorter.fills_line | fuller.fills_line)
    is_marked &= shorter.is_near_start | shorter.is_near_end
    is_marked &= ~is_held | (compared.own_tokens()[1] <= _EDGE)
    # Two footers look the same as two requests, but a frame mostly differs at both ends.
    is_request = shorter.is_own_end & fuller.is_own_end
    is_at_one_end = (compared.total(~shorter.is_near_start) == 0) | (
        compared.total(~shorter.is_near_end) == 0
    )
    is_mostly_marked = compared.total(is_marked) > compared.total(~is_marked)
    return is_mostly_marked | is_at_one_end & (compared.total(is_marked | is_request) > 0)


class _Setting(NamedTuple):
    """What surrounds each of some differences in one of the two texts."""

    is_near_start: Flags
    is_near_end: Flags
    is_task: Flags  # Its sentence begins with a verb of _TASKS.
    is_asked: Flags  # Its sentence ends in a colon or a question mark, or begins as "Make this".
    fills_line: Flags  # As in "Language: French" or "Dear Ann", but not "Updated 3 March".
    is_own_end: Flags  # It is all or several words of the first or last sentence, and no date.


class _Sentences:
    def __init__(self, tokens: Tokens) -> None:
        is_boundary = tokens.breaks & (STOP | COLON | PARAGRAPH) != 0
        is_boundary[tokens.firsts[:-1]] = is_boundary[tokens.firsts[1:] - 1] = True
        self._tokens, self._boundaries = tokens, np.flatnonzero(is_boundary)
        # How many there are before each token, and before each sentence.
        self._numbers = np.cumsum(np.append(0, tokens.hashes & 1))
        self._tasks = np.cumsum(np.append(0, _begin_tasks(tokens, self._boundaries)))

    def around(self, texts: Rows, starts: Rows, stops: Rows) -> _Setting:
        tokens, numbers, sizes = self._tokens, self._numbers, stops - starts
        text_starts, text_stops = tokens.firsts[texts], tokens.firsts[texts + 1] - 1
        first = self._boundaries.searchsorted(starts, "right") - 1
        last = self._boundaries.searchsorted(stops)
        opening, closing = self._boundaries[first], self._boundaries[last]
        before, after = tokens.breaks[opening], tokens.breaks[closing]
        is_line = (before & (LINE | COLON) != 0) & (after & LINE != 0) & (last > first)
        is_line &= (closing - opening <= _SHORT_LINE) & (numbers[closing] == numbers[opening])
        is_whole = (sizes > 0) & (sizes == closing - opening)  # As the answers "Yes" and "No" are.
        is_wordy = is_whole | (sizes >= _FEWEST_IN_REQUEST)
        is_wordy &= 3 * (numbers[stops] - numbers[starts]) <= sizes
        second = tokens.hashes[np.minimum(opening + 1, text_stops)]
        points_at_text = np.isin(second, _hashes_of("this these"))
        return _Setting(
            is_near_start=starts - text_starts < _EDGE,
            is_near_end=text_stops - stops < _EDGE,
            is_task=self._tasks[last] > self._tasks[first],
            is_asked=(last > first) & ((after & (COLON | QUESTION) != 0) | points_at_text),
            fills_line=is_line & ((closing - opening > sizes) | (before & COLON != 0)),
            is_own_end=is_wordy & ((opening == text_starts) | (closing == text_stops)),
        )


def _begin_tasks(tokens: Tokens, boundaries: Rows) -> Flags:
    """Which sentences begin with a verb of _TASKS, perhaps after "please"."""
    is_polite = tokens.hashes[boundaries] == _hashes_of("please")[0]
    return np.isin(tokens.hashes[boundaries + is_polite], _hashes_of(_TASKS))


@cache
def _hashes_of(words: str) -> Numbers:
    tokens = read_tokens(as_column([words]))
    return tokens.hashes[: tokens.firsts[1] - 1]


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
        # Two edited copies of a popular text may by chance have one of their edits in one place.
        is_in_slots = 2 * slots > compared.total(~is_slot)
        return is_in_slots & ~is_one_number & ~shares_own_words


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

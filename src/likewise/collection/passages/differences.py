"""Finds where two long texts differ, in time in step with their length.

Both are read side by side. Where they part, the nearest place is found from which they agree for a
long run of tokens; what lies between is then searched for shorter runs. Standard differs look for
the smallest difference, which takes the square of the length on texts that share little.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection.passages.runs import RUN, Numbers, hash_runs, ranges
from likewise.collection.passages.sizes import LEAST_SHARE, byte_sizes, map_blocks
from likewise.collection.passages.tokens import (
    COLON,
    LINE,
    PARAGRAPH,
    STOP,
    Tokens,
    is_capital,
    is_small,
    read_tokens,
)
from likewise.native.jit import inline, kernel, part
from likewise.native.memory import pointers
from likewise.text.columns import Column
from likewise.text.rows import Rows
from likewise.vectors.keys import mix

Part = TypeVar("Part")

# What a difference is: words changed in place, or a whole passage that only one text has.
CHANGE, HEADER, FOOTER, MIDDLE, REST = range(5)
# The shorter text has the tokens from `a` up to before `a_stop` where the fuller has those of `b`.
DIFFERENCE = np.dtype([(name, "i8") for name in ("pair", "a", "a_stop", "b", "b_stop", "kind")])

_SURE_RUN = 16  # Neighbouring paragraphs often share RUN tokens by chance, but not this many.
_FEWEST_TOKENS = 3  # Fewer are no passage, unless they stand apart: "not", "not yet".
_CLAUSE = 8  # This many before a text that starts in the middle of a sentence are its lost start.
_SLOTS = 1 << 14
_BLOCK_BYTES = 1 << 21
_HYPHEN, _NEWLINE, _SPACE = map(ord, "-\n ")


class Comparison(NamedTuple):
    """Some pairs of texts, and all their differences, in order."""

    tokens: Tokens
    shorter: Rows  # For each pair, its texts among those of `tokens`.
    fuller: Rows
    is_left_fuller: NDArray[np.bool_]
    differences: NDArray[Any]

    def sizes(self, texts: Rows) -> Numbers:
        return self.tokens.firsts[texts + 1] - self.tokens.firsts[texts] - 1

    def total(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """For each pair, the sum of a value that each difference has."""
        return np.bincount(self.differences["pair"], values, len(self.shorter)).astype(float)

    def own_tokens(self) -> tuple[Numbers, Numbers]:
        """For each difference, its size in the shorter text and in the fuller."""
        found = self.differences
        return found["a_stop"] - found["a"], found["b_stop"] - found["b"]

    def shares(self) -> NDArray[np.float64]:
        """For each pair, how much of the fuller text the shorter has too, from 0 to 1."""
        return 1 - self.total(self.own_tokens()[1]) / np.maximum(self.sizes(self.fuller), 1)

    def moved_tokens(self) -> NDArray[np.float64]:
        """For each pair, how many of the tokens that differ only stand elsewhere in the other."""
        runs, keys, pairs = hash_runs(self.tokens.words())[0], [], []
        for side in ("a", "b"):
            found = self.differences
            found = found[found[f"{side}_stop"] - found[side] >= _SURE_RUN]
            which, places = ranges(found[side], found[f"{side}_stop"])
            pairs.append(found["pair"][which])
            keys.append(runs[places] ^ pairs[-1])
        return np.bincount(pairs[0], np.isin(keys[0], keys[1]), len(self.shorter)).astype(float)

    def are_held(self) -> NDArray[np.bool_]:
        """For each pair, whether the fuller has all of the shorter, and few passages more."""
        is_loss = (self.differences["kind"] == CHANGE) | (self.own_tokens()[0] > 0)
        return (self.total(is_loss) == 0) & (self.shares() >= LEAST_SHARE)


class _Work(NamedTuple):
    seen: Numbers  # For each side, SLOTS entries: a search's number, and how far it had gone.
    searches: Numbers  # How many there have been.
    coarse: NDArray[Any]


def compare(
    left: Column, right: Column, lefts: Rows, rights: Rows, use: Callable[[Comparison], Part]
) -> list[Part]:
    """Compare chosen pairs of texts block by block, and give what `use` makes of each block."""

    def compare_block(block: slice) -> Part:
        ours, our_places = np.unique(lefts[block], return_inverse=True)
        theirs, their_places = np.unique(rights[block], return_inverse=True)
        tokens = read_tokens(pa.concat_arrays([left.take(ours), right.take(theirs)]))
        return use(_compare(tokens, our_places, their_places + len(ours)))

    sizes = byte_sizes(left)[lefts] + byte_sizes(right)[rights]
    return map_blocks(compare_block, sizes, _BLOCK_BYTES)


def _compare(tokens: Tokens, lefts: Rows, rights: Rows) -> Comparison:
    sizes, wholes = np.diff(tokens.firsts), hash_runs(tokens.words())[1]
    # The hashes settle ties, so that the order of the two texts never matters.
    is_left_fuller = np.where(
        sizes[lefts] == sizes[rights], wholes[lefts] > wholes[rights], sizes[lefts] > sizes[rights]
    )
    shorter = np.where(is_left_fuller, rights, lefts)
    fuller = np.where(is_left_fuller, lefts, rights)
    most = sizes[shorter] // RUN + 2
    found = np.empty(most.sum(), DIFFERENCE)
    work = _Work(
        seen=np.zeros(2 * _SLOTS, np.int64),
        searches=np.zeros(1, np.int64),
        coarse=np.empty(most.max(initial=0), DIFFERENCE),
    )
    count = _find(tokens, shorter, fuller, work, found)
    return Comparison(tokens, shorter, fuller, is_left_fuller, found[:count])


@inline
def _are_equal(tokens: Tokens, a: int, b: int, is_cased: bool) -> bool:
    if tokens.hashes[a] != tokens.hashes[b]:
        return False
    return not is_cased or tokens.capitals[a] == tokens.capitals[b]


@inline
def _agree(tokens: Tokens, a: int, b: int, run: int, is_cased: bool) -> bool:
    step = 0
    while step < run and _are_equal(tokens, a + step, b + step, is_cased):
        step += 1
    return step == run


@inline
def _slot(tokens: Tokens, at: int, run: int) -> int:
    state = mix(tokens.hashes[at], tokens.hashes[at + 1] >> 1)
    return mix(state, tokens.hashes[at + run - 1] + tokens.hashes[at + run // 2]) & (_SLOTS - 1)


@part
def _rejoin(
    tokens: Tokens, a: int, a_stop: int, b: int, b_stop: int, run: int, is_cased: bool, work: _Work
) -> tuple[int, int]:
    """The nearest places from which both sides agree for `run` tokens; or else their stops."""
    a_room, b_room = a_stop - a - run, b_stop - b - run
    if a_room < 0 or b_room < 0:
        return a_stop, b_stop
    work.searches[0] += 1
    stamp, seen = work.searches[0] << 32, pointers(work.seen)
    for step in range(max(a_room, b_room) + 1):
        if step <= a_room:
            slot = _slot(tokens, a + step, run)
            if seen[slot] < stamp:
                seen[slot] = stamp + step
            earlier = seen[_SLOTS + slot] - stamp
            if earlier >= 0 and _agree(tokens, a + step, b + earlier, run, is_cased):
                return a + step, b + earlier
        if step <= b_room:
            slot = _slot(tokens, b + step, run)
            if seen[_SLOTS + slot] < stamp:
                seen[_SLOTS + slot] = stamp + step
            earlier = seen[slot] - stamp
            if earlier >= 0 and _agree(tokens, a + earlier, b + step, run, is_cased):
                return a + earlier, b + step
    return a_stop, b_stop


@part
def _split(
    tokens: Tokens,
    whole: Any,
    run: int,
    is_cased: bool,
    work: _Work,
    found: NDArray[Any],
    count: int,
) -> int:
    """Add to `found` what differs inside `whole`, between runs that agree. Gives the new count."""
    a, a_end, b, b_end = whole.a, whole.a_stop, whole.b, whole.b_stop
    while True:
        while a < a_end and b < b_end and _are_equal(tokens, a, b, is_cased):
            a, b = a + 1, b + 1
        if a == a_end and b == b_end:
            return count
        next_a, next_b = _rejoin(tokens, a, a_end, b, b_end, run, is_cased, work)
        a_stop, b_stop = next_a, next_b
        while a_stop > a and b_stop > b and _are_equal(tokens, a_stop - 1, b_stop - 1, is_cased):
            a_stop, b_stop = a_stop - 1, b_stop - 1
        new = found[count]
        new.a, new.a_stop, new.b, new.b_stop = a, a_stop, b, b_stop
        a, b, count = next_a, next_b, count + 1


@inline
def _pass_space(data: NDArray[np.uint8], at: int, stop: int) -> tuple[int, bool]:
    """Where white space ends, with a hyphen that breaks a word; and whether it breaks the line."""
    is_hyphen = at + 1 < stop and data[at] == _HYPHEN and data[at + 1] < _SPACE
    if is_hyphen and at > 0 and (is_small(data[at - 1]) or data[at - 1] >= 128):
        at += 1
    breaks_line = False
    while at < stop and data[at] <= _SPACE:
        breaks_line |= data[at] == _NEWLINE
        at += 1
    return at, breaks_line


@part
def _is_rewrapped(tokens: Tokens, found: Any) -> bool:
    """Whether all that differs is that a line breaks inside a word."""
    data = tokens.data  # With the layout on both sides, since a line may break after a dot.
    a, a_stop = (
        tokens.ends[found.a - 1] if found.a else tokens.starts[0],
        tokens.starts[found.a_stop],
    )
    b, b_stop = (
        tokens.ends[found.b - 1] if found.b else tokens.starts[0],
        tokens.starts[found.b_stop],
    )
    while a < a_stop and b < b_stop:
        if data[a] == data[b] > _SPACE and data[a] != _HYPHEN:
            a, b = a + 1, b + 1
            continue
        next_a, a_breaks = _pass_space(data, a, a_stop)
        next_b, b_breaks = _pass_space(data, b, b_stop)
        if data[a] == data[b] == _HYPHEN:
            a, b = a + 1, b + 1
        elif a_breaks or b_breaks or (next_a > a and next_b > b):
            a, b = next_a, next_b
        else:
            return False
    return _pass_space(data, a, a_stop)[0] == a_stop and _pass_space(data, b, b_stop)[0] == b_stop


@inline
def _runs_on(tokens: Tokens, start: int, stop: int) -> bool:
    """Whether so much follows that a text was cut here, and does not end in a smaller number."""
    return stop - start >= 2 * _CLAUSE and not tokens.breaks[start + 1] & LINE


@part
def _is_cut_word(tokens: Tokens, last: int, other: int, stop: int) -> bool:
    """Whether a text's last token is the start of `other`, whose text goes on up to `stop`."""
    start, size = tokens.starts[last], tokens.ends[last] - tokens.starts[last]
    if tokens.hashes[last] & 1 and not _runs_on(tokens, other, stop):
        return False
    if size >= tokens.ends[other] - tokens.starts[other]:
        return False
    same = 0
    while same < size and tokens.data[start + same] == tokens.data[tokens.starts[other] + same]:
        same += 1
    return same == size


@part
def _passage_kind(tokens: Tokens, text: int, gap: int, start: int, stop: int) -> int:
    """What the tokens from `start` to `stop` are, which `text` lacks before its token `gap`."""
    before, after, there = tokens.breaks[start], tokens.breaks[stop], tokens.breaks[gap]
    is_sizeable = stop - start >= _FEWEST_TOKENS
    if gap == tokens.firsts[text]:
        if after & (LINE | STOP | COLON):
            return HEADER
        initial = tokens.data[tokens.starts[gap]]
        is_new_start = is_capital(initial) or stop - start >= _CLAUSE
        is_unchanged = initial == tokens.data[tokens.starts[stop]]
        return HEADER if is_sizeable and is_new_start and is_unchanged else CHANGE
    if gap == tokens.firsts[text + 1] - 1:
        if before & (STOP | PARAGRAPH) or (before & LINE and not there & STOP):
            return FOOTER
        is_glued = tokens.starts[start] == tokens.ends[start - 1]
        if is_glued and (there & STOP or tokens.hashes[start - 1] & 1):
            return REST if _runs_on(tokens, start + 1, stop) else CHANGE
        return REST if is_sizeable and not there & STOP else CHANGE
    is_whole = before & (STOP | LINE) and after & (STOP | LINE) and there & (STOP | LINE)
    return MIDDLE if is_whole and (is_sizeable or before & after & PARAGRAPH) else CHANGE


@part
def _name(tokens: Tokens, found: Any, shorter: int, fuller: int, room: int, is_cased: bool) -> None:
    """Set a difference's kind. `room` tokens before it are the same in both texts."""
    found.kind = CHANGE
    is_last = found.a_stop == tokens.firsts[shorter + 1] - 1
    if is_last and found.a + 1 == found.a_stop and found.b_stop - found.b >= _FEWEST_TOKENS:
        if not tokens.breaks[found.a_stop] & STOP and _is_cut_word(
            tokens, found.a, found.b, found.b_stop
        ):
            found.a, found.kind = found.a_stop, REST
        return
    if found.a < found.a_stop and found.b < found.b_stop:
        return
    text, gap, start, stop = shorter, found.a, found.b, found.b_stop
    if start == stop:
        text, gap, start, stop = fuller, found.b, found.a, found.a_stop
    # A passage that begins with the same words as what follows it is found that many too late.
    for back in range(room + 1):
        if back and not _are_equal(tokens, start - back, stop - back, is_cased):
            return
        found.kind = _passage_kind(tokens, text, gap - back, start - back, stop - back)
        if found.kind != CHANGE:
            found.a, found.a_stop = found.a - back, found.a_stop - back
            found.b, found.b_stop = found.b - back, found.b_stop - back
            return


@kernel
def _find(texts: Tokens, shorter: Rows, fuller: Rows, work: _Work, found: NDArray[Any]) -> int:
    """Fill `found` with the differences of each pair. Gives their number."""
    tokens, count = pointers(texts), 0
    for pair in range(len(shorter)):
        one, other = shorter[pair], fuller[pair]
        is_cased = tokens.is_cased[one] & tokens.is_cased[other] != 0
        whole = found[count]
        whole.a, whole.a_stop = tokens.firsts[one], tokens.firsts[one + 1] - 1
        whole.b, whole.b_stop = tokens.firsts[other], tokens.firsts[other + 1] - 1
        first = stop = count
        for coarse in range(_split(tokens, whole, _SURE_RUN, is_cased, work, work.coarse, 0)):
            stop = _split(tokens, work.coarse[coarse], RUN, is_cased, work, found, stop)
        agreed_from = tokens.firsts[one]
        for fine in range(first, stop):
            if not _is_rewrapped(tokens, found[fine]):
                found[count] = found[fine]
                found[count].pair = pair
                _name(tokens, found[count], one, other, found[count].a - agreed_from, is_cased)
                agreed_from, count = found[count].a_stop, count + 1
    return count

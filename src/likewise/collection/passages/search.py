"""Finds the texts that share many runs of words, in time and memory in step with the texts.

Each text keeps a sample of its runs. A run votes for the other texts that have it, and the rarer
it is, the more its vote weighs. A run that thousands have, as in a template, votes for only a few
of them, so it costs no more than any other and cannot drown what a copy alone shares.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.passages.runs import RUN, Numbers, hash_runs
from likewise.collection.passages.sizes import SHORTEST, byte_sizes, map_blocks, may_have
from likewise.collection.words import Words, read_words
from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows
from likewise.vectors.keys import mix

_SAMPLED = 4  # One run in this many is kept, chosen by its hash, so all copies keep the same.
_EVERY_RUN_BELOW = 60  # A sample of fewer words than this could miss all that two texts share,
_FULLER_BY = 2  # and so could that of a copy's source, which is at most this many times as long.
_MOST_HOLDERS = 16  # A run that more texts have votes for the longest and for the next in length.
_PARTNERS = 4  # Proposed for each text.
# Of the smaller sample. One word in seven changed leaves about half of the runs.
_LEAST_SHARED = 0.25
CROWD = 8  # A passage that this many texts have may be a template.
_BLOCK_RUNS = 1 << 20


class Samples(NamedTuple):
    """Text `i` has the sampled runs `runs[firsts[i] : firsts[i + 1]]`. A short text has none."""

    firsts: Numbers
    runs: Numbers
    words: Numbers  # How many each text has; 0 for some that have fewer than SHORTEST.


class Neighbours(NamedTuple):
    """What a search found for each text."""

    partners: Rows  # A row of the best ones, filled up with NONE.
    is_crowded: NDArray[np.bool_]  # Whether much of it is in CROWD texts or more.


class _Holders(NamedTuple):
    """Who has each run. An entry is a run's hash, with a text's rank in place of its low bits."""

    entries: Numbers  # Sorted.
    firsts: Numbers  # Where the entries with each value of the top bits begin.
    rows: Rows  # The text of each rank, longest first.
    words: Numbers  # Its length.
    rank_bits: int
    top_shift: int


class _Votes(NamedTuple):
    """For each rank. All zeros between two texts."""

    weights: NDArray[np.float32]
    counts: NDArray[np.int32]
    voted: Numbers  # The ranks that have any.


def sample_runs(texts: Column, groups: Rows | None = None) -> Samples:
    """Read the texts. Those of different `groups` will seem to share nothing."""
    rows = may_have(texts, SHORTEST)
    sizes, word_counts = np.zeros((2, len(texts)), np.int64)
    salts = np.zeros(len(texts), np.int64) if groups is None else groups.astype(np.int64)

    def sample_block(block: slice) -> Numbers:
        words = read_words(texts.take(rows[block]))
        runs, wholes = hash_runs(words)
        firsts = np.zeros_like(words.firsts)
        _sample(words, wholes, salts[rows[block]], runs, firsts)
        sizes[rows[block]], word_counts[rows[block]] = np.diff(firsts), np.diff(words.firsts)
        return runs[: firsts[-1]].copy()

    runs = np.concatenate(map_blocks(sample_block, byte_sizes(texts)[rows]))
    return Samples(np.append(0, np.cumsum(sizes)), runs, word_counts)


def find_neighbours(asking: Samples, among: Samples) -> Neighbours:
    """For each text of `asking`, those of `among` that may be its copies. They may be the same."""
    holders, count = _index(among), len(asking.words)
    found = Neighbours(np.full((count, _PARTNERS), NONE), np.zeros(count, bool))
    own_ranks = np.argsort(holders.rows) if asking is among else np.full(count, NONE)

    def search_block(block: slice) -> None:
        size = len(holders.rows)
        votes = _Votes(np.zeros(size, "f4"), np.zeros(size, "i4"), np.empty(size, np.int64))
        _search(asking, int(block.start), int(block.stop), own_ranks, holders, votes, found)

    map_blocks(search_block, np.diff(asking.firsts), _BLOCK_RUNS)
    return found


def _index(samples: Samples) -> _Holders:
    rows = np.argsort(-samples.words, kind="stable")
    rank_bits = len(rows).bit_length()
    entries = np.repeat(np.argsort(rows), np.diff(samples.firsts))
    entries |= samples.runs & (-1 << rank_bits)
    entries.sort()
    if (is_repeat := entries[1:] == entries[:-1]).any():
        entries = entries[np.append(True, ~is_repeat)]
    top_bits = max(len(entries).bit_length() - 2, 1)
    firsts = np.zeros((1 << top_bits) + 1, np.int64)
    _count_tops(entries, 63 - top_bits, firsts)
    return _Holders(entries, firsts, rows, samples.words[rows], rank_bits, 63 - top_bits)


@kernel
def _count_tops(entries: Numbers, shift: int, firsts: Numbers) -> None:
    for entry in entries:
        firsts[(entry >> shift) + 1] += 1
    for top in range(1, len(firsts)):
        firsts[top] += firsts[top - 1]


@inline
def _step(words: int) -> int:
    """One in how many runs a text of so many words keeps."""
    return 1 if words < _EVERY_RUN_BELOW * _FULLER_BY else _SAMPLED


@kernel
def _sample(words: Words, wholes: Numbers, salts: Numbers, runs: Numbers, firsts: Numbers) -> None:
    """Move the sampled runs to the front of `runs`, as numbers that are not negative.

    The whole text counts as one more, so that equal words are found inside any template.
    """
    values, count, positive = pointers(runs), 0, (1 << 63) - 1
    for text in range(len(wholes)):
        start, stop = words.firsts[text], words.firsts[text + 1]
        if stop - start >= SHORTEST:
            passed_over = _step(stop - start) - 1
            for word in range(start, stop - RUN + 1):
                run = values[word]
                values[count] = mix(run, salts[text]) & positive
                count += run & passed_over == 0
            values[count], count = mix(wholes[text], salts[text]) & positive, count + 1
        firsts[text + 1] = count


@inline
def _first_from(entries: Numbers, value: int, low: int, high: int) -> int:
    """The first position from `low` up to `high` whose entry is `value` or more."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if entries[middle] < value else (low, middle)
    return low


@inline
def _vote(votes: _Votes, voted: int, rank: int, weight: float, is_rare: bool) -> int:
    if votes.weights[rank] == 0:
        votes.voted[voted], voted = rank, voted + 1
    votes.weights[rank] += weight
    votes.counts[rank] += is_rare
    return voted


@kernel
def _search(
    asking: Samples,
    start: int,
    stop: int,
    own_ranks: Numbers,
    holders: _Holders,
    votes: _Votes,
    found: Neighbours,
) -> None:
    entries, tops, tally = pointers(holders.entries), pointers(holders.firsts), pointers(votes)
    ranks = (1 << holders.rank_bits) - 1
    for text in range(start, stop):
        own, words = own_ranks[text], asking.words[text]
        size = asking.firsts[text + 1] - asking.firsts[text]
        voted = common = crowded = 0
        for run in asking.runs[asking.firsts[text] : asking.firsts[text + 1]]:
            key, top = run & ~ranks, run >> holders.top_shift
            low = _first_from(entries, key, tops[top], tops[top + 1])
            high = _first_from(entries, key | ranks, low, tops[top + 1])
            crowded += high - low >= CROWD
            if high - low <= _MOST_HOLDERS:
                for at in range(low, high):
                    voted = _vote(tally, voted, entries[at] & ranks, 1 / (high - low), True)
            else:
                common += 1
                beside = max(_first_from(entries, key | max(own, 0), low, high) - 1, low + 1)
                for at in (low, beside):
                    voted = _vote(tally, voted, entries[at] & ranks, 1 / (high - low), False)
        found.is_crowded[text] = size > 0 and crowded >= _LEAST_SHARED * size
        for rank in votes.voted[:voted]:
            other = holders.words[rank]
            expected = min(words, other) / max(_step(words), _step(other))
            is_near_in_size = max(words, other) <= _FULLER_BY * min(words, other)
            may_share = tally.counts[rank] + common >= _LEAST_SHARED * expected
            if rank == own or not (is_near_in_size and may_share):
                tally.weights[rank] = 0
        for place in range(_PARTNERS):
            best, most = NONE, 0.0
            for rank in votes.voted[:voted]:
                if tally.weights[rank] > most or (tally.weights[rank] == most and rank < best):
                    best, most = rank, tally.weights[rank]
            if best != NONE:
                found.partners[text, place], tally.weights[best] = holders.rows[best], 0
        for rank in votes.voted[:voted]:
            tally.weights[rank], tally.counts[rank] = 0, 0

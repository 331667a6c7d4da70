"""Finds the texts that share many runs of words, in time and memory in step with the texts.

Each text keeps a sample of its runs. A run votes for the other texts that have it, and the rarer
it is, the more its vote weighs. A run that thousands have, as in a template, votes for only a few
of them, so it costs no more than any other and cannot drown what a copy alone shares.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import first_from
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
_THIN = 32  # Beside a template, a text needs this many sampled runs of its own to be found by.
_BLOCK_RUNS = 1 << 20


class _Samples(NamedTuple):
    """Text `i` has the sampled runs `runs[firsts[i] : firsts[i + 1]]`. A short text has none."""

    firsts: Numbers
    runs: Numbers
    words: Numbers  # How many each text has; 0 for some that have fewer than SHORTEST.
    step: int  # One run in this many was kept, in all but the shortest texts.


class _Neighbours(NamedTuple):
    """What a search found for each text."""

    partners: Rows  # A row of the best ones, filled up with NONE.
    crowded: Numbers  # How many of its sampled runs are in CROWD texts or more.


class _Holders(NamedTuple):
    """Who has each run. An entry is a run's hash, with a text's rank in place of its low bits."""

    entries: Numbers  # Sorted.
    firsts: Numbers  # Where the entries with each value of the top bits begin.
    sieve: NDArray[np.uint8]  # For each such value, a bit for each value of the next three bits.
    rows: Rows  # The text of each rank, longest first.
    words: Numbers  # Its length.
    rank_bits: int
    top_shift: int


class _Votes(NamedTuple):
    """For each rank. All zeros between two texts."""

    weights: NDArray[np.float32]
    counts: NDArray[np.int32]
    voted: Numbers  # The ranks that have any.


class Passages:
    """Texts, read for the search. Those of different `groups` will seem to share nothing."""

    def __init__(self, texts: Column, groups: Rows | None = None, step: int = _SAMPLED) -> None:
        self.texts = texts
        self._groups = np.zeros(len(texts), np.int64) if groups is None else groups.astype(np.int64)
        self._samples = _sample_runs(texts, self._groups, step)
        self.words = self._samples.words

    def pairs(self, among: "Passages") -> tuple[Rows, Rows]:
        """Each text with those of `among` that it shares most with. `among` may be `self`."""
        lefts, rights = self._sampled_pairs(among)
        ours, theirs = self._thin_rows(), among._thin_rows()
        if not (len(ours) and len(theirs)):
            return lefts, rights
        # A sample may miss the few words that tell one filling of a template from the others.
        close = self._read_closely(ours)
        more = close._sampled_pairs(close if among is self else among._read_closely(theirs))
        stays = ~(np.isin(lefts, ours) & np.isin(rights, theirs))
        return np.append(lefts[stays], ours[more[0]]), np.append(rights[stays], theirs[more[1]])

    def crowded_rows(self) -> Rows:
        """The texts of which much is in CROWD texts or more."""
        return np.flatnonzero(self._own.crowded > _LEAST_SHARED * np.diff(self._samples.firsts))

    @cached_property
    def _own(self) -> _Neighbours:
        return _find_neighbours(self._samples, self._samples)

    def _sampled_pairs(self, among: "Passages") -> tuple[Rows, Rows]:
        found = self._own if among is self else _find_neighbours(self._samples, among._samples)
        lefts, places = np.nonzero(found.partners != NONE)
        return lefts, found.partners[lefts, places]

    def _thin_rows(self) -> Rows:
        rows = self.crowded_rows()
        return rows[(np.diff(self._samples.firsts) - self._own.crowded)[rows] < _THIN]

    def _read_closely(self, rows: Rows) -> "Passages":
        return Passages(self.texts.take(rows), self._groups[rows], step=1)


def _sample_runs(texts: Column, groups: Rows, step: int) -> _Samples:
    rows = may_have(texts, SHORTEST)
    sizes, word_counts = np.zeros((2, len(texts)), np.int64)

    def sample_block(block: slice) -> Numbers:
        words = read_words(texts.take(rows[block]))
        runs, wholes = hash_runs(words)
        firsts = np.zeros_like(words.firsts)
        _sample(words, wholes, groups[rows[block]], step, runs, firsts)
        sizes[rows[block]], word_counts[rows[block]] = np.diff(firsts), np.diff(words.firsts)
        return runs[: firsts[-1]].copy()

    runs = np.concatenate(map_blocks(sample_block, byte_sizes(texts)[rows]))
    return _Samples(np.append(0, np.cumsum(sizes)), runs, word_counts, step)


def _find_neighbours(asking: _Samples, among: _Samples) -> _Neighbours:
    """For each text of `asking`, those of `among` that may be its copies. They may be the same."""
    holders, count = _index(among, fewest=1 + (asking is among)), len(asking.words)
    found = _Neighbours(np.full((count, _PARTNERS), NONE), np.zeros(count, np.int64))
    own_ranks = np.argsort(holders.rows) if asking is among else np.full(count, NONE)

    def search_block(block: slice) -> None:
        size = len(holders.rows)
        votes = _Votes(np.zeros(size, "f4"), np.zeros(size, "i4"), np.empty(size, np.int64))
        _search(asking, int(block.start), int(block.stop), own_ranks, holders, votes, found)

    map_blocks(search_block, np.diff(asking.firsts), _BLOCK_RUNS)
    return found


def _index(samples: _Samples, fewest: int) -> _Holders:
    """Only the runs that `fewest` texts have. Among themselves, that leaves out most."""
    rows = np.argsort(-samples.words, kind="stable")
    rank_bits = len(rows).bit_length()
    entries = np.repeat(np.argsort(rows), np.diff(samples.firsts))
    entries |= samples.runs & (-1 << rank_bits)
    entries.sort()
    entries = entries[: _keep_shared(entries, rank_bits, fewest)].copy()
    top_bits = max(len(entries).bit_length(), 1)
    holders = _Holders(
        entries=entries,
        firsts=np.zeros((1 << top_bits) + 1, np.int64),
        sieve=np.zeros(1 << top_bits, np.uint8),
        rows=rows,
        words=samples.words[rows],
        rank_bits=rank_bits,
        top_shift=63 - top_bits,
    )
    _fill(holders)
    return holders


@kernel
def _keep_shared(entries: Numbers, rank_bits: int, fewest: int) -> int:
    """Move to the front, once each, the entries of runs that `fewest` texts have. Counts them."""
    count, first, previous = 0, 0, NONE
    for entry in entries:
        if entry >> rank_bits != previous >> rank_bits:
            first = count = count if count - first >= fewest else first
        if entry != previous:
            entries[count], count, previous = entry, count + 1, entry
    return count if count - first >= fewest else first


@kernel
def _fill(holders: _Holders) -> None:
    for entry in holders.entries:
        holders.firsts[(entry >> holders.top_shift) + 1] += 1
        holders.sieve[entry >> holders.top_shift] |= 1 << (entry >> (holders.top_shift - 3) & 7)
    for top in range(1, len(holders.firsts)):
        holders.firsts[top] += holders.firsts[top - 1]


@inline
def _step(words: int, step: int) -> int:
    """One in how many runs a text of so many words keeps."""
    return 1 if words < _EVERY_RUN_BELOW * _FULLER_BY else step


@kernel
def _sample(
    words: Words, wholes: Numbers, salts: Numbers, step: int, runs: Numbers, firsts: Numbers
) -> None:
    """Move the sampled runs to the front of `runs`, as numbers that are not negative.

    The whole text counts as one more, so that equal words are found inside any template.
    """
    values, count, positive = pointers(runs), 0, (1 << 63) - 1
    for text in range(len(wholes)):
        start, stop = words.firsts[text], words.firsts[text + 1]
        if stop - start >= SHORTEST:
            passed_over = _step(stop - start, step) - 1
            for word in range(start, stop - RUN + 1):
                run = values[word]
                values[count] = mix(run, salts[text]) & positive
                count += run & passed_over == 0
            values[count], count = mix(wholes[text], salts[text]) & positive, count + 1
        firsts[text + 1] = count


@inline
def _vote(votes: _Votes, voted: int, rank: int, weight: float, is_rare: bool) -> int:
    if votes.weights[rank] == 0:
        votes.voted[voted], voted = rank, voted + 1
    votes.weights[rank] += weight
    votes.counts[rank] += is_rare
    return voted


@kernel
def _search(
    asking: _Samples,
    start: int,
    stop: int,
    own_ranks: Numbers,
    holders: _Holders,
    votes: _Votes,
    found: _Neighbours,
) -> None:
    entries, tops, tally = pointers(holders.entries), pointers(holders.firsts), pointers(votes)
    ranks = (1 << holders.rank_bits) - 1
    for text in range(start, stop):
        own, words = own_ranks[text], asking.words[text]
        voted = common = crowded = 0
        for run in asking.runs[asking.firsts[text] : asking.firsts[text + 1]]:
            key, top = run & ~ranks, run >> holders.top_shift
            if not holders.sieve[top] >> (run >> (holders.top_shift - 3) & 7) & 1:
                continue
            low = first_from(entries, tops[top], tops[top + 1], key)
            high = first_from(entries, low, tops[top + 1], key | ranks)
            crowded += high - low >= CROWD
            if high - low <= _MOST_HOLDERS:
                for at in range(low, high):
                    voted = _vote(tally, voted, entries[at] & ranks, 1 / (high - low), True)
            else:
                common += 1
                beside = max(first_from(entries, low, high, key | max(own, 0)) - 1, low + 1)
                for at in (low, beside):
                    voted = _vote(tally, voted, entries[at] & ranks, 1 / (high - low), False)
        found.crowded[text] = crowded
        for rank in votes.voted[:voted]:
            other = holders.words[rank]
            expected = min(words, other) / _step(max(words, other), asking.step)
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

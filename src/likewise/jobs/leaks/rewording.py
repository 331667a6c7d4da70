"""The kind `reworded`: the same item in other words, as a whole text or inside a longer one.

Rare words, names and numbers that lie close together point to a passage. Its evidence is its cosine
plus the share of them that it has. A short item has too few to go by, so its score decides.
"""

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.search import pack_pairs
from likewise.collection.rarity import rarity
from likewise.collection.words import read_words
from likewise.jobs.leaks.findings import (
    ANY_THRESHOLD,
    CLEAR,
    NO_MATCHES,
    PARAPHRASED,
    REWORDED,
    Block,
    Matches,
    new_matches,
    spans,
)
from likewise.jobs.leaks.items import Items
from likewise.jobs.leaks.windows import Windows
from likewise.scoring.model import Model, embed_for_search, judge
from likewise.text.columns import Column, as_column, utf8
from likewise.text.rows import NONE, Rows, Vectors

# The least evidence with the aligner's cosine, and with any other model's. Both are set so that
# `python -m benchmarks.leaks --careful` shows about 2% of false flags.
EVIDENCE, OTHER_EVIDENCE = 1.28, 1.24
# An item of up to so many words needs this score instead: the same but for unimportant details.
_SHORT, _SCORE = 16, 4.0
_SHORT_COSINE = 0.7  # Below this, a short item's passage is not worth a score.
# Another model reads only the passages that its search vectors put this close to the threshold.
_MARGIN = 0.15
# These were chosen on GSM8K. Rewording keeps names and numbers, so they weigh four other words. The
# doubt is added to each item's weight, so that all of a few words says less than all of many.
_KEPT_WEIGHT, _DOUBT, _LEAST_SHARE = 4, 4, 0.3
_LONGER = 1.1  # A rewording, against its original.
_SPELLED = "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty"
_CHUNK_BYTES = 1 << 22


class Rewordings:
    def __init__(self, items: Items, vectors: Vectors, is_aligner: bool) -> None:
        self._items, self._vectors, self._is_aligner = items, vectors, is_aligner
        self._evidence = EVIDENCE if is_aligner else OTHER_EVIDENCE
        self._lengths = np.diff(utf8(items.bodies.texts).offsets)
        hashes, rows = items.bodies.words.hashes, len(items.joined) + 100
        sharing, is_first = items.sharing(hashes)
        slots = np.flatnonzero(is_first & items.is_content & (sharing <= max(rows // 20, 256)))
        weights, heaviest = np.zeros(len(hashes)), np.zeros(len(items))
        weights[slots] = rarity(sharing[slots], rows - 1) / rarity(1, rows - 1)
        weights[slots[_names_and_numbers(items.bodies, slots)]] *= _KEPT_WEIGHT
        np.maximum.at(heaviest, items.owners, weights)
        self._totals = items.totals(weights) + _DOUBT
        needed = np.maximum(_LEAST_SHARE * self._totals, 1.01 * heaviest)  # One word is not enough.
        reach = 3 * items.sizes // 2 + 8
        self._windows = Windows(hashes[slots], slots, items.owners, weights, needed, reach)

    def propose(self, block: Block) -> Matches:
        """Each has its share as its value, and is yet to be `judged`."""
        words = block.words
        found = self._windows.find(words.firsts, words.hashes)
        places = words.starts[found["first"]], words.ends[found["last"]]
        shares = found["weight"] / self._totals[found["item"]]
        return new_matches(found["item"], found["train"], *places, REWORDED, CLEAR, shares)

    def judged(self, model: Model, texts: Column, proposed: Matches, others: Matches) -> Matches:
        """The rewordings among those proposed, and among the near misses of the other kinds."""
        is_short = self._items.sizes[others["item"]] <= _SHORT
        misses = others[(others["grade"] == CLEAR) & is_short & (others["value"] >= _SCORE)]
        known = np.append(others[(others["grade"] != CLEAR) & (others["passage"] == NONE)], misses)
        new, old = (pack_pairs(each["item"], each["train"]) for each in (proposed, known))
        proposed = _as_passages(proposed[~np.isin(new, old)], texts, self._lengths)
        sizes = proposed["end"] - proposed["start"] + self._vectors.strides[0]
        chunks = np.split(proposed, np.flatnonzero(np.diff(np.cumsum(sizes) // _CHUNK_BYTES)) + 1)
        found = np.concatenate([misses, *(self._passing(model, texts, each) for each in chunks)])
        found["kind"], found["grade"] = REWORDED, PARAPHRASED
        found["limit"] = ANY_THRESHOLD
        return found

    def _passing(self, model: Model, texts: Column, matches: Matches) -> Matches:
        if not len(matches):
            return NO_MATCHES
        items, ours = matches["item"], self._items.bodies.texts
        passages = self._items.strip(spans(texts, matches["start"], matches["end"]))
        cosines = _cosines(embed_for_search(model, passages), self._vectors[items])
        is_short, evidence = self._items.sizes[items] <= _SHORT, cosines + matches["value"]
        is_found = ~is_short & (evidence >= self._evidence - _MARGIN * (not self._is_aligner))
        if not self._is_aligner and len(read := np.flatnonzero(is_found)):
            sides = model.embed(ours.take(items[read])), model.embed(passages.take(read))
            evidence[read] = _cosines(*sides) + matches["value"][read]
            is_found &= evidence >= self._evidence
        if len(read := np.flatnonzero(is_short & (cosines >= _SHORT_COSINE))):
            evidence[read] = judge(model, ours.take(items[read]), passages.take(read)).scores
            is_found[read] = evidence[read] >= _SCORE
        matches["value"] = evidence
        return matches[is_found]


def _cosines(lefts: Vectors, rights: Vectors) -> NDArray[np.float32]:
    return np.einsum("ij,ij->i", lefts, rights)


def _names_and_numbers(block: Block, slots: Rows) -> NDArray[np.bool_]:
    """A name begins with a capital wherever the test set has it."""
    hashes, first_bytes = block.words.hashes, utf8(block.texts).data[block.words.starts]
    is_small = (first_bytes < ord("A")) | (first_bytes > ord("Z"))
    spelled = read_words(as_column([_SPELLED])).hashes
    chosen = hashes[slots]
    return (chosen & 1 == 1) | np.isin(chosen, spelled) | ~np.isin(chosen, hashes[is_small])


def _as_passages(matches: Matches, texts: Column, lengths: Rows) -> Matches:
    """From the sentence of each one's first word on, whole sentences of about its item's length.

    This needs places in the bytes, which `text.sentences` does not give.
    """
    data, offsets = utf8(texts)
    marks = np.flatnonzero(np.isin(data[: max(offsets[-1] - 1, 0)], list(b".?!\n")))
    marks = marks[(data[marks] == ord("\n")) | (data[marks + 1] <= ord(" "))]
    stops, size = np.union1d(marks + 1, offsets), lengths[matches["item"]]
    starts = stops[stops.searchsorted(matches["start"], "right") - 1]
    starts = np.where(matches["start"] - starts <= size, starts, matches["start"])
    aims = np.minimum(starts + np.ceil(_LONGER * size).astype(int), offsets[matches["train"] + 1])
    following = stops.searchsorted(aims)
    before, after = stops[following - 1], stops[following]
    ends = np.where((aims - before < after - aims) & (before > matches["start"]), before, after)
    matches["start"], matches["end"] = starts, np.minimum(ends, aims + size)
    return matches

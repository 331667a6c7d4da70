"""Proposes the whole training texts that may score high against an item.

Embedding a text costs far more than hashing its words. So an item with enough rare words is looked
for by those, and only short items by the cosine, among short texts.
"""

from typing import Any

import numpy as np

from likewise.collection import copies, thresholds
from likewise.collection.candidates.search import Candidates, Reach, pack_pairs, unpack_pairs
from likewise.collection.passages.runs import equal_pairs
from likewise.collection.words import read_words
from likewise.jobs.leaks.findings import NEAR, NO_MATCHES, Block, Matches, whole_matches
from likewise.jobs.leaks.items import Items
from likewise.jobs.leaks.windows import Windows
from likewise.scoring.model import Model
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import Rows

# Items of up to this many words are looked for by the cosine: at the default threshold; where a
# near text may have quite other words; and with `exact`.
SHORT, PARAGRAPH, ANY_LENGTH = 10, 200, 1 << 40
# Any other has its rarest words as keys, and one more for every 16 words. Half must be there.
_KEYS, _WORDS_PER_KEY, _FEWEST_KEYS = 8, 16, 4
_MOST_SHARING = 64
# A longer item that scores high has a higher cosine than a short one may have, by at least this.
_LONG_MARGIN = 0.2
_NEAREST, _PROBES = 8, 16
_MOST_COMPARED = 32_768  # With more items than this, a text meets only those in its k-means lists.


class Near:
    def __init__(self, items: Items, embedded: Embedded, min_score: float, limit: int) -> None:
        words, owners = items.bodies.words, items.owners
        sharing, is_first = items.sharing(words.hashes)
        slots = np.flatnonzero(is_first & items.is_content & (sharing <= _MOST_SHARING))
        # Numbers come last, since other numbers clear no row. Among equals, long words are rarer.
        preferences = words.starts - words.ends, sharing, words.hashes & 1, owners
        slots = slots[np.lexsort([values[slots] for values in preferences])]
        ranks = np.arange(len(slots)) - owners[slots].searchsorted(owners[slots])
        slots = slots[ranks < _KEYS + items.sizes[owners[slots]] // _WORDS_PER_KEY]
        counts = np.bincount(owners[slots], minlength=len(items))
        is_short = (items.sizes <= limit) | (counts < _FEWEST_KEYS)
        slots = slots[~is_short[owners[slots]]]
        full_sizes = np.diff(read_words(items.texts).firsts)
        self._fewest, self._most = items.sizes // 2, _longest_near(full_sizes)
        weights = np.ones(len(owners))
        self._windows = Windows(words.hashes[slots], slots, owners, weights, counts / 2, self._most)

        self._items, self._exact = items, limit == ANY_LENGTH
        self._short = np.flatnonzero(is_short & copies.is_readable(embedded.vectors))
        self._embedded = Embedded(embedded.texts.take(self._short), embedded.vectors[self._short])
        self._candidates = Candidates(self._embedded)
        self._reach = Reach(_NEAREST, thresholds.cosine_floor(min_score), _PROBES, 0)
        longest = max(full_sizes[self._short].max(initial=0), limit)
        self._longest = _longest_near(longest) if len(self._short) else -1

    def by_words(self, block: Block) -> Matches:
        words = block.words
        found = self._windows.find(words.firsts, words.hashes, int(self._most.max(initial=0)))
        items, sizes = found["item"], np.diff(words.firsts)[found["train"]]
        found = found[(self._fewest[items] <= sizes) & (sizes <= self._most[items])]
        return whole_matches(found["item"], found["train"], block.texts, NEAR)

    def by_cosine(self, model: Model, texts: Column, sizes: Rows) -> Matches:
        """Each text's nearest items, so that its fate does not hang on the other texts."""
        return self._proposed(model, texts, np.flatnonzero(sizes <= self._longest), False)

    def crowded_out(self, model: Model, texts: Column, leaks: Matches) -> Matches:
        """Each item's nearest among the texts that leak more items than `by_cosine` can name."""
        leaks = leaks[np.isin(leaks["item"], self._short)]
        trains = unpack_pairs(pack_pairs(leaks["train"], leaks["item"]))[0]
        chosen, counts = np.unique(trains, return_counts=True)
        return self._proposed(model, texts, chosen[counts >= _NEAREST // 2], True)

    def _proposed(self, model: Model, texts: Column, chosen: Rows, for_items: bool) -> Matches:
        if not (len(chosen) and len(self._short)):
            return NO_MATCHES
        theirs, _, numbers = copies.distinct_texts(model, self._items.strip(texts.take(chosen)))
        if not len(theirs.texts):
            return NO_MATCHES
        exact = self._exact or len(self._short) <= _MOST_COMPARED
        if for_items:
            items, found = Candidates(theirs).propose(self._embedded, self._reach, exact=exact)
        else:
            found, items = self._candidates.propose(theirs, self._reach, exact=exact)
        if not self._exact:
            cosines = np.einsum("ij,ij->i", theirs.vectors[found], self._embedded.vectors[items])
            margins = _LONG_MARGIN * (self._items.sizes[self._short[items]] > SHORT)
            is_near = cosines >= self._reach.floor + margins
            found, items = found[is_near], items[is_near]
        order = np.argsort(numbers, kind="stable")
        pairs, places = equal_pairs(found, numbers[order])
        return whole_matches(self._short[items[pairs]], chosen[order[places]], texts, NEAR)


def _longest_near(words: Any) -> Any:
    return 2 * words + 4

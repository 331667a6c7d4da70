"""Finds questions whose options are reordered, where the stem alone is too little to go by."""

import numpy as np

from likewise.collection.words import read_words
from likewise.jobs.leaks.findings import IN_PART, OVERLAP, Block, Matches, new_matches
from likewise.jobs.leaks.items import Items
from likewise.jobs.leaks.quotes import FEWEST_WORDS
from likewise.jobs.leaks.windows import Windows
from likewise.text.columns import as_column

_SHARE = 0.5  # Of a question's words, weighed by rarity, before its parts are looked for.


class Reordered:
    """A question is found where its stem is followed by at least half of its options."""

    def __init__(self, items: Items) -> None:
        self._parts: dict[int, list[bytes]] = {}  # The hashed words of the stem and each option.
        for item, question in items.questions.items():
            if not question.stands_alone or len(question.stem.split()) < 2 * FEWEST_WORDS:
                words = read_words(as_column([question.stem, *question.options]))
                parts = np.split(words.hashes, words.firsts[1:-1])
                self._parts[item] = [part.tobytes() for part in parts if len(part)]
        hashes, self._reach = items.bodies.words.hashes, 2 * items.sizes + 20
        sharing, is_first = items.sharing(hashes)
        is_key = is_first & items.is_content & np.isin(items.owners, list(self._parts))
        weights, slots = is_key / sharing, np.flatnonzero(is_key)
        needed = _SHARE * items.totals(weights)
        self._windows = Windows(hashes[slots], slots, items.owners, weights, needed, self._reach)

    def find(self, block: Block) -> Matches:
        words, found = block.words, []
        for item, text, first, last, *_ in self._windows.find(words.firsts, words.hashes).tolist():
            (stem, *options), reach = self._parts[item], self._reach[item]
            low = max(first - reach, words.firsts[text])
            near = words.hashes[low : min(last + reach, words.firsts[text + 1])].tobytes()
            if (start := near.find(stem)) < 0:
                continue
            places = [(near.find(option, start + len(stem)), len(option)) for option in options]
            ends = [place + size for place, size in places if place >= 0]
            if len(ends) >= max(len(options) / 2, 2):
                found.append((item, text, low + start // 8, low + max(ends) // 8 - 1))
        items, texts, firsts, lasts = np.array(found, np.int64).reshape(-1, 4).T
        return new_matches(
            items, texts, words.starts[firsts], words.ends[lasts], OVERLAP, IN_PART, 1
        )

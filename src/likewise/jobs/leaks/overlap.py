"""The kind `overlap`: shared runs of words, weighed by how rare they are."""

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.search import pack_pairs
from likewise.collection.passages.runs import RUN
from likewise.collection.words import word_shares
from likewise.jobs.leaks.findings import IN_PART, OVERLAP, Block, Matches, new_matches
from likewise.jobs.leaks.items import Items
from likewise.jobs.leaks.windows import Windows
from likewise.text.rows import NONE

# A word weighs 1, or less if it is a stop word; divided by the test rows that share its run.
# That is steeper than `collection.rarity`, since a phrase that several rows have proves nothing.
_STOP_WEIGHT = 0.25
_MOST_SHARING = 20  # A run that more rows have is not looked for.
# Shared runs must make up this share of an item's weight, within these bounds. Chosen on GSM8K;
# `python -m benchmarks.leaks` prints the figures.
_SHARE, _LEAST, _ENOUGH = 0.4, 7.0, 30.0
# One unbroken passage, of less than this share of its item, is a stock phrase if this many
# different training texts have it and nothing else of the test set.
_STOCK_SHARE, _UNBROKEN, STOCK_TEXTS = 0.6, 0.9, 10
_SLACK = 4  # The words by which two copies of a passage may differ at an end, by chance.


class Overlaps:
    def __init__(self, items: Items) -> None:
        block, owners = items.bodies, items.owners
        sharing, is_first = items.sharing(block.runs)
        fits = np.arange(len(owners)) + RUN <= block.words.firsts[owners + 1]
        starts = np.flatnonzero(fits & is_first)
        commonest = np.zeros(len(owners))
        for step in range(RUN):
            commonest[starts + step] = np.maximum(commonest[starts + step], sharing[starts])
        # A word that only repeats a run of its own item counts for nothing.
        weights = np.where(items.is_content, word_shares(block.texts, block.words), _STOP_WEIGHT)
        weights /= np.where(commonest, commonest, np.inf)
        starts = starts[sharing[starts] <= _MOST_SHARING]
        self._totals, self._sums = items.totals(weights), np.cumsum(np.append(0, weights))
        needed = np.clip(_SHARE * self._totals, _LEAST, _ENOUGH)
        # In a long item, runs that lie far apart are chance.
        reach = np.minimum(3 * items.sizes + 20, 200)
        self._windows = Windows(block.runs[starts], starts, owners, weights, needed, reach, RUN)

    def find(self, block: Block) -> Matches:
        found, words = self._windows.find(block.words.firsts, block.runs), block.words
        shares = found["weight"] / self._totals[found["item"]]
        places = words.starts[found["first"]], words.ends[found["last"]]
        matches = new_matches(found["item"], found["train"], *places, OVERLAP, IN_PART, shares)
        spanned = self._sums[found["high"] + 1] - self._sums[found["low"]]
        is_doubtful = (shares < _STOCK_SHARE) & (found["weight"] >= _UNBROKEN * spanned)
        matches["passage"] = np.where(is_doubtful, pack_pairs(found["low"], found["high"]), NONE)
        matches["hash"] = block.wholes[found["train"]]
        return matches


def are_stock(leaks: Matches) -> NDArray[np.bool_]:
    """Which of all the matches of a search are stock phrases.

    Only rows that stay in the cleaned set count as having one, so a second run agrees.
    """
    is_stock = leaks["passage"] != NONE
    order = np.flatnonzero(is_stock)
    order = order[np.argsort(leaks["item"][order], kind="stable")]
    groups = np.split(order, np.flatnonzero(np.diff(leaks["item"][order])) + 1)
    while True:
        stays, before = ~np.isin(leaks["train"], leaks["train"][~is_stock]), is_stock.sum()
        for group in groups:
            passages, hashes = leaks["passage"][group], leaks["hash"][group]
            lows, highs = np.divmod(passages, 1 << 32)
            for passage in np.unique(passages[is_stock[group]]).tolist():
                low, high = divmod(passage, 1 << 32)
                has_it = stays[group] & (lows <= low + _SLACK) & (highs >= high - _SLACK)
                is_stock[group[passages == passage]] = len(np.unique(hashes[has_it])) >= STOCK_TEXTS
        if is_stock.sum() == before:
            return is_stock

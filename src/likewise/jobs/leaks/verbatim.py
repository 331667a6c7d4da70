"""Finds the items word for word, or nearly: as whole texts, and quoted in longer ones."""

import unicodedata

import numpy as np
import pyarrow as pa

from likewise.collection import copies
from likewise.collection.passages.runs import equal_pairs
from likewise.jobs.leaks.findings import (
    CLEAR,
    CONTAINED,
    IN_PART,
    NEAR,
    SAME_WORDS,
    Block,
    Matches,
    new_matches,
    read_block,
    whole_matches,
)
from likewise.jobs.leaks.items import Items
from likewise.jobs.leaks.quotes import Quotes
from likewise.text.columns import as_column

_FEWEST_WORDS = 3  # In a shorter text, such as "C++", the marks may be all that matters.


class Verbatim:
    """A match that is CLEAR is yet to be scored."""

    def __init__(self, items: Items) -> None:
        cut = np.flatnonzero(~copies.are_equal(items.texts, items.bodies.texts))
        texts = pa.concat_arrays([items.texts, items.bodies.texts.take(cut)])
        self._quotes, self._quoted = Quotes(texts), np.append(np.arange(len(items)), cut)
        spelled = list(zip(self._quoted.tolist(), texts.to_pylist(), strict=True))
        spelled += {
            (item, other): None
            for item, text in spelled
            for form in ("NFKC", "NFKD")
            if (other := unicodedata.normalize(form, text)) != text  # type: ignore[arg-type]
        }
        wholes = read_block(as_column([text for _, text in spelled])).wholes
        order = np.argsort(wholes)
        self._wholes = wholes[order]
        self._items = np.array([item for item, _ in spelled], np.int64)[order]

    def find(self, block: Block) -> Matches:
        texts, places = equal_pairs(block.wholes, self._wholes)
        same = whole_matches(self._items[places], texts, block.texts, NEAR)
        # Where markup holds the score down, the text still quotes the item.
        marked_up = same[np.diff(block.words.firsts)[texts] >= _FEWEST_WORDS]
        marked_up["kind"], marked_up["grade"], marked_up["value"] = CONTAINED, IN_PART, 2
        found = self._quotes.find(block)
        grades = np.where(found["edits"], CLEAR, SAME_WORDS)
        where = (found[name] for name in ("train", "start", "end"))
        quotes = new_matches(self._quoted[found["item"]], *where, CONTAINED, grades)
        return np.concatenate([same, marked_up, quotes])

"""What tells a collection's texts apart: their rare terms, and the directions in which they differ.

A pair's score sees two texts alone. In an FAQ whose every row names one disease, that name says
nothing, and in a catalogue a product's code says nearly all. See docs/internals/ranking.md.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import cosines_of, products, products_in_blocks
from likewise.collection.passages.sizes import byte_sizes
from likewise.collection.rarity import Rarity, character_terms, overlaps, word_terms
from likewise.scoring.scorer import Embedded
from likewise.text.columns import as_column
from likewise.text.rows import Rows, Vectors

# What a cosine of 1 adds to the score of short texts: that of the whitened vectors, and that of
# the runs of characters. The second is squared, since a small overlap is mostly chance wording and
# a large one a name. On 18 sets, accuracy is flat for about a third to either side of each.
_DIRECTIONS, _CHARACTERS = 5.0, 3.5
# A long text's vector is a blur, and its words say more. From the first of these counts of distinct
# words to the second, the weights for long texts take over. They were chosen on the dev tickets.
_SHORT, _LONG = 20, 40
_LONG_DIRECTIONS, _LONG_WORDS = 6.0, 48.0
# Every direction's variance is raised by so many times the mean, so that noise is not magnified.
_RIDGE = 4
# As many imagined rows, spread evenly in all directions, keep a tiny collection from being fitted.
_PRIOR_ROWS = 16
_BLOCK_ROWS, _BLOCK_BYTES = 2_048, 1 << 21
_MOST_REMEMBERED = 1_000  # Rows. With more, embedding them takes longer than their statistics do.


@dataclass(frozen=True, eq=False)
class _Moments:
    """The sums from which the vectors' spread follows. A search never sees them half changed."""

    rows: int = 0
    total: Any = 0.0
    products: Any = 0.0

    def with_rows(self, vectors: Vectors, times: int) -> "_Moments":
        parts = {}

        def sum_block(start: int, stop: int) -> None:
            block = vectors[start:stop]
            parts[start] = block.sum(axis=0).astype(float), (block.T @ block).astype(float)

        products_in_blocks(sum_block, len(vectors), _BLOCK_ROWS)
        return _Moments(
            rows=self.rows + times * len(vectors),
            total=self.total + times * sum(parts[start][0] for start in sorted(parts)),
            products=self.products + times * sum(parts[start][1] for start in sorted(parts)),
        )

    @cached_property
    def centre(self) -> NDArray[np.float32]:
        return (self.total / (self.rows + _PRIOR_ROWS)).astype(np.float32)

    @cached_property
    def inverse_covariance(self) -> Vectors:
        rows, width = self.rows + _PRIOR_ROWS, len(self.total)
        covariance = self.products / rows - np.outer(self.centre, self.centre)
        prior = _PRIOR_ROWS / rows / width
        mean = np.trace(covariance) / width + prior
        covariance[np.diag_indices(width)] += prior + _RIDGE * mean
        return np.linalg.inv(covariance).astype(np.float32)

    def turned(self, vectors: Vectors) -> tuple[Vectors, NDArray[np.float32]]:
        """The centred vectors times the inverse covariance, and their lengths once whitened."""
        centred = vectors - self.centre
        turned = products(centred, self.inverse_covariance)
        return turned, np.sqrt(np.maximum(np.einsum("ij,ij->i", turned, centred), 1e-9))


class Contrast:
    """The statistics of a collection. They are sums, so rows can be added and removed."""

    def __init__(self) -> None:
        self._characters, self._words, self._word_count = Rarity(), Rarity(), 0
        self._moments = _Moments()

    def __len__(self) -> int:
        return self._moments.rows

    def count(self, rows: Embedded, times: int = 1) -> None:
        """Add these rows to the collection; with `times=-1`, take them out again."""
        for first in range(0, len(rows.texts), 8 * _BLOCK_ROWS):
            block = slice(first, first + 8 * _BLOCK_ROWS)
            words = word_terms(rows.texts[block])
            self._words.count(words, times)
            self._word_count += times * len(words.slots)
            self._characters.count(character_terms(rows.texts[block]), times)
            self._moments = self._moments.with_rows(rows.vectors[block], times)

    def likeness(
        self, queries: Embedded, candidates: Embedded, lefts: Rows, rights: Rows
    ) -> NDArray[np.float32]:
        """What the collection adds to the score of each pair, in points. `lefts` is sorted."""
        found = np.empty(len(lefts), np.float32)
        if not len(lefts):
            return found
        asking, numbers = _distinct(lefts, len(queries.vectors))
        if 2 * len(asking) < len(queries.vectors):  # Worth a copy, so that the rest are not read.
            queries, lefts = queries.take(asking), numbers
        used, places = _distinct(rights, len(candidates.vectors))
        their_texts, mean_words = candidates.texts.take(used), self._word_count / max(len(self), 1)
        their_characters = self._characters.weigh(character_terms(their_texts))
        their_words = self._words.weigh(word_terms(their_texts)) if mean_words > _SHORT else None
        their_lengths = np.empty(len(used), np.float32)
        moments = self._moments

        def measure_block(start: int, stop: int) -> None:
            their_lengths[start:stop] = moments.turned(candidates.vectors[used[start:stop]])[1]

        def compare_block(start: int, stop: int) -> None:
            pairs = slice(*lefts.searchsorted([start, stop]))
            own, others = lefts[pairs] - start, places[pairs]
            turned, lengths = moments.turned(queries.vectors[start:stop])
            directions = cosines_of(turned, candidates.vectors, own, rights[pairs])
            directions -= np.einsum("ij,j->i", turned, moments.centre)[own]
            directions /= lengths[own] * their_lengths[others]
            ours = self._characters.weigh(character_terms(queries.texts[start:stop]))
            characters = overlaps(ours, their_characters, own, others)
            found[pairs] = _DIRECTIONS * directions + _CHARACTERS * np.square(characters)
            if their_words is not None:
                ours = self._words.weigh(word_terms(queries.texts[start:stop]))
                words = overlaps(ours, their_words, own, others)
                sizes = np.minimum(np.diff(ours.firsts), mean_words)
                longness = np.interp(sizes, (_SHORT, _LONG), (0, 1))[own]
                if_long = _LONG_DIRECTIONS * directions + _LONG_WORDS * words
                found[pairs] += longness * (if_long - found[pairs])

        products_in_blocks(measure_block, len(used), _BLOCK_ROWS)
        mean_bytes = int(byte_sizes(queries.texts).mean()) + 1
        block = max(min(_BLOCK_BYTES // mean_bytes, _BLOCK_ROWS // 2), 1)
        products_in_blocks(compare_block, len(queries.vectors), block)
        return found


def _distinct(rows: Rows, count: int) -> tuple[Rows, Rows]:
    """`np.unique(rows, return_inverse=True)` for rows below `count`, without a sort."""
    is_used = np.zeros(count, bool)
    is_used[rows] = True
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[rows]


def contrast_of(rows: Embedded) -> Contrast:
    """The statistics of a collection that will not change.

    Those of the last small one are remembered. A program that matches query after query with one
    FAQ would otherwise spend half of its time on the same inverse covariance.
    """
    if 0 < len(rows.texts) <= _MOST_REMEMBERED and byte_sizes(rows.texts).sum() <= _BLOCK_BYTES:
        return _remembered(tuple(rows.texts.to_pylist()), rows.vectors.tobytes())
    return _counted(rows)


@lru_cache(1)
def _remembered(texts: tuple[str, ...], vectors: bytes) -> Contrast:
    rows = np.frombuffer(vectors, np.float32).reshape(len(texts), -1)
    return _counted(Embedded(texts=as_column(texts), vectors=rows))


def _counted(rows: Embedded) -> Contrast:
    contrast = Contrast()
    contrast.count(rows)
    return contrast

"""Finds, for each row, the likeliest earlier ones."""

from typing import Any

import numpy as np

from likewise.collection import copies
from likewise.collection.candidates.nearest import (
    NO_FLOOR,
    Allowed,
    none_nearest,
    offer,
    products_in_blocks,
)
from likewise.collection.fields import as_one
from likewise.collection.ranking import empty_ranking
from likewise.collection.words import read_words
from likewise.jobs.match.finding import Ranked, matches
from likewise.scoring.model import Model, judge
from likewise.text.columns import Column
from likewise.text.rows import NONE

# Chosen on the dev tickets: the cosine of the meanings beside that of the words, and how much more
# the first column counts than the others.
_MEANING_WEIGHT, _FIRST_WEIGHT = 0.6, 3
_MOST_ROWS_WITH_WORD = 5_000  # A commoner word is poor evidence, and costs the square of its rows.
_BLOCK_CELLS, _BLOCK_ROWS = 1 << 23, 256


def find_earlier(model: Model, columns: list[Column], top_k: int) -> Ranked:
    """For each row, the likeliest of the rows before it."""
    whole, count = as_one(columns), len(columns[0])
    vectors = model.embed(columns[0])
    if len(columns) > 1:
        vectors += model.embed(whole)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    rows = np.flatnonzero(is_read := copies.is_readable(vectors))
    copies.warn_of_blanks(~is_read, "texts", "related to nothing")
    vectors, words = vectors[rows], _weighted_words(columns)[rows]
    by_word, found = words.T.tocsr(), none_nearest(len(rows), top_k + 1, NO_FLOOR)
    earlier = Allowed(np.zeros(len(rows), np.int64), np.arange(len(rows)))

    def compare_block(start: int, stop: int) -> None:
        merits = (_MEANING_WEIGHT * vectors[start:stop]) @ vectors[:stop].T
        shared = (words[start:stop] @ by_word).tocoo()
        seen = shared.col < stop
        merits[shared.row[seen], shared.col[seen]] += shared.data[seen]
        offer(merits, np.arange(start, stop), 0, earlier, found)

    products_in_blocks(compare_block, len(rows), min(_BLOCK_CELLS // (count + 1) + 1, _BLOCK_ROWS))
    best = np.take_along_axis(found.rows, np.lexsort([found.rows, -found.cosines]), axis=1)
    ranking, (places, ranks) = empty_ranking(count, top_k + 1), np.nonzero(best != NONE)
    lefts, rights = rows[places], rows[best[places, ranks]]
    ranking.indices[lefts, ranks] = rights
    for block in np.array_split(np.arange(len(lefts)), len(lefts) // (32 * _BLOCK_ROWS) + 1):
        verdicts = judge(model, whole.take(lefts[block]), whole.take(rights[block]))
        cells = lefts[block], ranks[block]
        ranking.scores[cells], ranking.conflicts[cells] = verdicts.scores, verdicts.conflicts
    return matches(ranking, 0, copies.number_rows([whole])[1])


def _weighted_words(columns: list[Column]) -> Any:
    """Sublinear TF-IDF, as a sparse matrix of unit rows."""
    from scipy.sparse import csr_array

    count, read = len(columns[0]), [read_words(column) for column in columns]
    rows = np.concatenate([np.repeat(np.arange(count), np.diff(words.firsts)) for words in read])
    known, numbers = np.unique(np.concatenate([w.hashes for w in read]), return_inverse=True)
    times = np.where(np.arange(len(rows)) < len(read[0].hashes), _FIRST_WEIGHT, 1)
    words = csr_array((times.astype(np.float32), (rows, numbers)), (count, len(known)))
    sharing = np.bincount(words.indices, minlength=len(known))[words.indices]
    first = _FIRST_WEIGHT if len(columns) == 1 else 1
    words.data = (1 + np.log(words.data / first)) * np.log((count + 1) / sharing, dtype=np.float32)
    words.data /= np.repeat(np.sqrt((words * words).sum(axis=1)), np.diff(words.indptr))
    words.data[sharing > _MOST_ROWS_WITH_WORD] = 0
    words.eliminate_zeros()
    return words

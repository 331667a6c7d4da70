"""Finds the texts that an index already has, by the rules of `dedupe`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection import thresholds
from likewise.collection.candidates.search import Reach
from likewise.collection.decisions import Decision
from likewise.collection.fields import verify_rows
from likewise.collection.pairs import best_of_each
from likewise.errors import InputError
from likewise.jobs.dedupe import resolution
from likewise.jobs.index.index import Index
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

_TRIED = 8  # The nearest, of which any may differ too much.


class Twins(NamedTuple):
    positions: Rows  # NONE for a new text.
    ids: NDArray[np.object_]
    scores: NDArray[np.float32]


def twins_in(
    index: Index, model: Model, texts: Column, min_score: float, decisions: list[Decision]
) -> Twins:
    if model.signature != index.model.signature:
        raise InputError(f"the index has the model {index.model.name}. Load it with {model.name}.")
    if decisions:
        raise InputError(
            "decisions cannot be applied against an index. Apply them in a run before."
        )
    count, queries = len(texts), Embedded(texts, embed_for_search(model, texts))
    twins = Twins(np.full(count, NONE), np.full(count, None), np.full(count, -1, np.float32))
    for segment in index.segments:
        lefts, rows = segment.nearest(queries, Reach(_TRIED, thresholds.cosine_floor(min_score)))
        found = segment.entries.take(rows)
        theirs = Embedded(found.texts, embed_for_search(model, found.texts))
        pairs = verify_rows(model, [queries], [theirs], lefts, np.arange(len(lefts)))
        pairs = pairs.where(resolution.can_merge(pairs, min_score))
        pairs = pairs.where(best_of_each(pairs.lefts, [-pairs.scores]))
        pairs = pairs.where(pairs.scores > twins.scores[pairs.lefts])
        twins.positions[pairs.lefts] = found.positions[pairs.rights]
        twins.ids[pairs.lefts], twins.scores[pairs.lefts] = found.ids[pairs.rights], pairs.scores
    return twins

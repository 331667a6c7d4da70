"""Finds, for each row, the likeliest earlier ones."""

import numpy as np

from likewise.collection import copies
from likewise.collection.candidates.nearest import Allowed
from likewise.collection.candidates.search import Candidates
from likewise.collection.contrast import Contrast
from likewise.collection.fields import as_one
from likewise.collection.ranking import depth_among, reach_for, with_merits, worth_scoring
from likewise.jobs.match.choosing import Choice, Ranked
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import NONE

_TITLE_TIMES = 3  # How often the first of several columns counts. Chosen on the dev tickets.


def find_earlier(model: Model, columns: list[Column], top_k: int) -> Ranked:
    """For each row, the likeliest of the rows before it."""
    whole = as_one(columns)
    vectors = embed_for_search(model, whole, all_scored=True)
    is_read = copies.is_readable(vectors)
    copies.warn_of_blanks(~is_read, "texts", "related to nothing")
    kept = np.flatnonzero(is_read)
    rows = searched = Embedded(copies.take(whole, kept), copies.keep_vectors(vectors, is_read))
    if len(columns) > 1:
        titles = copies.take(columns[0], kept)
        vectors = rows.vectors + embed_for_search(model, titles, all_scored=True)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        searched = Embedded(as_one([titles] * (_TITLE_TIMES - 1) + [rows.texts]), vectors)

    depth, contrast = depth_among(len(kept), top_k + 1), Contrast()
    earlier = Allowed(np.zeros(len(kept), np.int64), np.arange(len(kept)))
    near = Candidates(searched).near(searched, reach_for(depth), earlier)
    contrast.count(searched)
    likeness = contrast.likeness(searched, searched, near.lefts, near.rights)
    chosen = worth_scoring(near, likeness, depth)
    shortlists = with_merits(model, [rows], [rows], near.where(chosen), likeness[chosen])
    numbers = np.where(is_read, np.cumsum(is_read) - 1, NONE)
    return Choice(
        shortlists=shortlists.in_order(), queries=numbers, candidates=numbers, top_k=top_k
    ).at(0)

"""Finds the best rows of an index for some queries, ranked as `match` ranks them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from likewise.collection.candidates.search import Proposals
from likewise.collection.contrast import Contrast
from likewise.collection.ranking import (
    Shortlists,
    depth_among,
    reach_for,
    with_merits,
    worth_scoring,
)
from likewise.jobs.index.hits import Hits
from likewise.jobs.index.segments import Segment
from likewise.scoring.model import Model
from likewise.scoring.results import kind_names
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column


class Query(NamedTuple):
    embedded: Embedded  # One text, which is not blank.
    top_k: int
    min_score: float


def no_hits() -> Hits:
    return Hits(*(np.empty(0, kind) for kind in ("i8", object, "f4", object, object)))


def look_up(
    model: Model, segments: list[Segment], contrast: Contrast, queries: list[Query]
) -> list[Hits]:
    """Each query's hits. They do not depend on the other queries."""
    if not (segments and len(contrast)):
        return [no_hits() for _ in queries]
    found: dict[int, Hits] = {}
    for top_k in {query.top_k for query in queries}:
        alike = [number for number, query in enumerate(queries) if query.top_k == top_k]
        asked = _joined([queries[number].embedded for number in alike])
        depth = depth_among(len(contrast), top_k + 1)
        near, theirs, homes = _near(segments, asked, depth)
        likeness = contrast.likeness(asked, theirs, near.lefts, near.rights)
        chosen = worth_scoring(near, likeness, depth)
        lists = with_merits(model, [asked], [theirs], near.where(chosen), likeness[chosen])
        lists = lists.in_order()
        for place, number in enumerate(alike):
            own = np.flatnonzero((lists.lefts == place) & lists.reach(queries[number].min_score))
            found[number] = _hits(lists.where(own[:top_k]), theirs.texts, homes, top_k)
    return [found[number] for number in range(len(queries))]


def _joined(parts: list[Embedded]) -> Embedded:
    if len(parts) == 1:
        return parts[0]
    texts = pa.concat_arrays([part.texts for part in parts])
    return Embedded(texts, np.concatenate([part.vectors for part in parts]))


def _near(
    segments: list[Segment], queries: Embedded, depth: int
) -> tuple[Proposals, Embedded, list[tuple[Segment, int]]]:
    """The likely pairs of all segments; their candidates; and where each of those came from."""
    found = [(segment, segment.near(queries, reach_for(depth))) for segment in segments]
    theirs = _joined([segment.embedded.take(near.rights) for segment, near in found])
    homes = [(segment, text) for segment, near in found for text in near.rights.tolist()]
    lefts = np.concatenate([near.lefts for _, near in found])
    cosines = np.concatenate([near.cosines for _, near in found])
    order = np.argsort(lefts, kind="stable")
    return Proposals(lefts[order], order, cosines[order]), theirs, homes


def _hits(best: Shortlists, texts: Column, homes: list[tuple[Segment, int]], top_k: int) -> Hits:
    """Each copy of a text takes a rank of its own."""
    pairs: list[int] = []
    positions, ids = [], []
    for pair, right in enumerate(best.rights.tolist()):
        segment, text = homes[right]
        for row in segment.rows_of(text, most=top_k - len(pairs)).tolist():
            pairs.append(pair)
            positions.append(segment.entries.positions[row])
            ids.append(segment.entries.ids[row])
    return Hits(
        indices=np.array(positions, np.int64),
        texts=np.array([texts[right].as_py() for right in best.rights[pairs].tolist()], object),
        scores=best.scores[pairs],
        conflicts=kind_names(best.conflicts[pairs]),
        ids=np.array(ids, object),
    )

"""Finds the rows that are about something that no example is about.

The confidence misses most of them: to a classifier of bank messages, any new kind of bank message
is near some label. But such rows lie together, in a place where the examples are scarce.
"""

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import nearest
from likewise.collection.pool import BLOCK_TEXTS, draw_pool, embed_for_grouping
from likewise.jobs.label.classifier import Classifier, Evidence
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import Vectors

# `python -m benchmarks.groups` shows what these two give. Of 5 and 9 neighbours, and limits from
# 0.1 to 0.25, they found most new rows on four sets of intents while taking about 4% of the others.
UNFAMILIAR = 0.2
_NEIGHBOURS = 5  # A row is its own first.
_POOL_TEXTS, _BLOCK = 5_000, 1_000


def familiarity(
    model: Model,
    classifier: Classifier,
    left_out: Evidence,
    texts: Column,
    is_doubtful: NDArray[np.bool_],
) -> NDArray[np.float32]:
    """For each text, from 0 to 1. It is about a half where the examples are like the texts.

    A text's neighbours speak for it, unless its label `is_doubtful`: a topic may have few rows.
    """
    pool, found = draw_pool(model, texts, _POOL_TEXTS, seed=0), np.ones(len(texts), np.float32)
    if not len(pool.rows):
        return found
    # Either sign alone misleads: the first if examples are tidier than the rows, and the second
    # if a known topic has grown.
    own = (
        _share_of_weaker_examples(classifier.evidence(pool.vectors), left_out)
        + _chance_of_so_few_examples(pool.vectors, classifier.examples.vectors)
    ) / 2
    for start in range(0, len(texts), BLOCK_TEXTS):
        block = slice(start, start + BLOCK_TEXTS)
        vectors = embed_for_grouping(model, texts[block])
        neighbours, cosines = nearest(vectors, pool.vectors, min(_NEIGHBOURS, len(own)))
        around = own[neighbours].mean(axis=1)
        alone = own[neighbours[np.arange(len(vectors)), cosines.argmax(axis=1)]]
        found[block] = np.where(is_doubtful[block], np.minimum(alone, around), around)
    return found


def _share_of_weaker_examples(evidence: Evidence, left_out: Evidence) -> NDArray[np.floating]:
    """For each text, the share of left-out examples whose best label had less support."""
    usual = np.sort(left_out.outputs.max(axis=1))
    return usual.searchsorted(evidence.outputs.max(axis=1)) / len(usual)


def _chance_of_so_few_examples(rows: Vectors, examples: Vectors) -> NDArray[np.floating]:
    """That so many rows come before a row's nearest example, if both were drawn from one pile."""
    closest, nearer = nearest(rows, examples, 1).cosines, np.empty(len(rows))
    for start in range(0, len(rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        nearer[block] = (rows[block] @ rows.T > closest[block]).sum(axis=1) - 1
    return (len(rows) / (len(rows) + len(examples))) ** nearer.clip(0)

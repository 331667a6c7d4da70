"""Clusters texts: k-means, on vectors that were averaged along a nearest-neighbour graph.

The constants were chosen by NMI on the sets of `benchmarks.groups`.
"""

from math import isqrt
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from likewise.collection.candidates.nearest import nearest
from likewise.collection.k_means import k_means, membership, unit
from likewise.collection.pairs import best_of_each, verify
from likewise.scoring.model import Model
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column
from likewise.text.rows import Rows, Vectors

_CANDIDATES, _NEIGHBOURS = 32, 16
_SCORED_CHARACTERS = 400  # A pair's cost grows with its length; the vectors read the whole texts.
_SCORE_WEIGHT = 0.2  # Beside the cosine, when neighbours are chosen: the two then count alike.
_HUB_WEIGHT = 0.5  # Against a text that is close to everything, as in CSLS.
_STEPS = 3
_OWN_WEIGHT = 0.5  # Keeps the texts of a clique apart, so that any count of clusters can be had.
_CENTROID_VOTES = 25  # What a cosine of 1 with a cluster's centroid is worth, in neighbours.
_RESTARTS = 3

_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 24, 28, 32, 40, 50, 64, 80, 100)
_COUNTING_TEXTS = 2_000
_FEWEST_IN_CLUSTER = 3  # On average.
# A person reads the themes, so fewer are taken if their silhouette is this share of the best.
_NEARLY_BEST = 0.93


def cluster(
    model: Model, texts: Column, vectors: Vectors, weights: Any, count: int | None, seed: int
) -> Rows:
    """Each text's cluster. `vectors` are centred unit rows."""
    if len(vectors) <= (count or 1):
        return np.arange(len(vectors))
    neighbours = min(_NEIGHBOURS, isqrt(len(vectors)) // 2, len(vectors) // (count or 1) // 2)
    graph = _graph(model, texts, vectors, max(neighbours, 1))
    smoothed = vectors
    for _ in range(_STEPS):
        smoothed = unit(graph @ smoothed)
    smoothed = unit(smoothed + _OWN_WEIGHT * vectors)
    count = count or _choose_count(smoothed, seed)
    clusters = k_means(smoothed, count, seed, weights, _RESTARTS)
    return _vote(graph, vectors, clusters)


def _graph(model: Model, texts: Column, vectors: Vectors, neighbours: int) -> Any:
    """Links each text with itself and with its best neighbours, both ways."""
    total = len(vectors)
    found = nearest(vectors, vectors, min(_CANDIDATES + 1, total))
    own, others = np.indices(found.rows.shape)[0], found.rows.astype(np.int64)
    openings = pc.utf8_slice_codeunits(texts, 0, _SCORED_CHARACTERS)
    embedded = Embedded(openings, model.scorer.embed_for_search(openings)[0])
    scores = verify(model, embedded, embedded, own.reshape(-1), others.reshape(-1)).scores
    merits = found.cosines + _SCORE_WEIGHT * scores.reshape(own.shape)
    merits -= _HUB_WEIGHT * merits.mean(axis=1)[others]
    merits[own == others] = -np.inf
    best = np.take_along_axis(others, np.argsort(-merits)[:, :neighbours], axis=1)
    ends = own[:, :neighbours].reshape(-1), best.reshape(-1)
    links = sparse.csr_array((np.ones(best.size, np.float32), ends), (total, total))
    return links + links.T + sparse.eye_array(total, dtype=np.float32)


def _choose_count(vectors: Vectors, seed: int) -> int:
    """By the silhouettes of Ward's clusters, since one tree gives every count."""
    some = np.random.default_rng(seed).permutation(vectors)[:_COUNTING_TEXTS]
    counts = [count for count in _COUNTS if count <= max(len(some) / _FEWEST_IN_CLUSTER, 2)]
    if len(some) <= _FEWEST_IN_CLUSTER:
        return 1
    distances = np.maximum(1 - some @ some.T, 1e-9)
    np.fill_diagonal(distances, 0)
    tree = hierarchy.ward(np.sqrt(squareform(distances, checks=False)))
    cuts = (hierarchy.fcluster(tree, count, "maxclust") for count in counts)
    silhouettes = np.array([_silhouette(distances, cut - 1) for cut in cuts])
    return counts[int(np.argmax(silhouettes >= _NEARLY_BEST * silhouettes.max()))]


def _silhouette(distances: Any, clusters: Rows) -> float:
    """How much nearer the texts are to their own cluster than to the next, from -1 to 1."""
    rows, sizes = np.arange(len(clusters)), np.bincount(clusters)
    if len(sizes) == 1:
        return 0
    sums = (membership(clusters) @ distances).T
    own = sums[rows, clusters] / np.maximum(sizes[clusters] - 1, 1)
    sums[rows, clusters] = np.inf
    other = (sums / sizes).min(axis=1)
    return float(np.mean((other - own) / np.maximum(own, other) * (sizes[clusters] > 1)))


def _vote(graph: Any, vectors: Vectors, clusters: Rows) -> Rows:
    """Averaging can pull a text away from its own words, so these get a say beside its links."""
    members = membership(clusters)
    votes = (graph @ members.T).toarray() + _CENTROID_VOTES * vectors @ unit(members @ vectors).T
    voted = votes.argmax(axis=1)
    # No cluster may be left empty.
    surest = best_of_each(clusters, [-votes[np.arange(len(votes)), clusters]])
    voted[surest] = clusters[surest]
    return voted

"""Finds the nearest among many vectors by their sketches: the signs of random projections.

The bits in which two sketches differ grow with the angle between their vectors. Counting those is
many times faster than a cosine, so only the rows with the nearest sketches get one.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.candidates.hamming import (
    BITS,
    ROW_MASK,
    WORDS,
    Bits,
    Hits,
    Tiles,
    nearest_bits,
    tiled,
)
from likewise.collection.candidates.lists import find_centroids
from likewise.collection.candidates.nearest import (
    AHEAD,
    NO_FLOOR,
    Allowed,
    Nearest,
    all_allowed,
    dot,
    fetch,
    none_nearest,
    products,
    products_in_blocks,
    replace_lowest,
    search_in_blocks,
)
from likewise.native.jit import kernel
from likewise.native.memory import pointers
from likewise.text.rows import Rows, Vectors

_CENTRE_ROWS = 8_192  # The sample whose mean is the centre.
# The bits by which a pair's distance may exceed what its angle leads one to expect: over three
# standard deviations.
_SLACK = 22
# Most of a scan's time would go to early hits that nearer ones replace. So one row in _STRIDE is
# scanned first, for a limit that about twice the wanted rows will pass.
_STRIDE, _WORTH_SAMPLING = 8, 32
_LIST_ROWS, _LISTS_PER_PROBE = 512, 12
ROWS_PER_PROBE = _LIST_ROWS * _LISTS_PER_PROBE
# Lists that are chosen by their sketches alone must be four times as many to find as much. So for
# each list that is wanted, this many centroids get a cosine; and some more.
_COSINES_PER_LIST, _MORE_COSINES = 3, 5
_BLOCK_ROWS = 4_096
_BLOCK_QUERIES = 512
_BLOCK_HITS = 1 << 18  # Of the queries that go through the lists together.


class _Lists(NamedTuple):
    """The rows, divided by k-means."""

    tiles: Tiles
    centroids: "Sketches"
    nearest: NDArray[np.int32]  # For each row the lists of one probe, its own list first.


class Sketches:
    """The sketches of some vectors, which they search."""

    def __init__(self, vectors: Vectors, centre: Vectors | None = None) -> None:
        """Sketches that were made about one `centre` can be compared with each other."""
        self._vectors, self._planes = vectors, _planes(vectors.shape[1])
        if centre is None:
            centre = vectors[:: len(vectors) // _CENTRE_ROWS + 1].mean(axis=0, keepdims=True)
        self._centre, self._middles = centre, products(centre, self._planes)
        self._bits = np.empty((len(vectors), WORDS), np.int64)

        def sketch_block(start: int, stop: int) -> None:
            self._bits[start:stop] = self._sketch(vectors[start:stop])

        products_in_blocks(sketch_block, len(vectors), _BLOCK_ROWS)

    def compare(
        self,
        queries: Vectors,
        asking: Rows,
        allowed: Allowed,
        found: Nearest,
        wanted: int,
        probes: int | None = None,
    ) -> None:
        """Offer to each query in `asking` the `wanted` allowed rows with the nearest sketches.

        With `probes`, a query meets only its nearest lists: about ROWS_PER_PROBE rows for each.
        """
        if not len(asking):
            return
        lists, is_own = None if probes is None else self._lists, queries is self._vectors
        floor = float(found.cosines[asking[0], 0])
        size = _BLOCK_HITS // wanted
        if lists is None or is_own:
            size = min(size, _BLOCK_QUERIES)
        if lists is not None and is_own:  # Rows of one list meet the same rows, which stay cached.
            asking = asking[np.argsort(lists.nearest[asking, 0], kind="stable")]

        def compare_block(start: int, stop: int) -> None:
            block = asking[start:stop]
            vectors = queries.take(block, axis=0)
            bits = self._bits[block] if is_own else self._sketch(vectors)
            bounds = Allowed(allowed.starts[block], allowed.stops[block])
            limits = self._limits(vectors, floor)
            if lists is None or probes is None:
                hits = self._scan(bits, wanted, bounds, limits)
            else:
                probed = (
                    lists.nearest[block]
                    if is_own and probes == 1
                    else lists.centroids._nearest(vectors, bits, probes * _LISTS_PER_PROBE)
                )
                hits = nearest_bits(lists.tiles, bits, wanted, bounds, limits, probed.astype(int))
            self._offer(hits, vectors, block, found)

        search_in_blocks(compare_block, len(asking), max(size, 1))

    def _scan(self, bits: Bits, wanted: int, allowed: Allowed, limits: Rows | None = None) -> Hits:
        if wanted >= _WORTH_SAMPLING:
            among = Allowed(-(-allowed.starts // _STRIDE), -(-allowed.stops // _STRIDE))
            sampled = nearest_bits(self._sample, bits, 2 * wanted // _STRIDE, among, limits)
            limits = np.minimum(sampled.limits + 1, BITS + 1)
        return nearest_bits(self._whole, bits, wanted, allowed, limits)

    def _offer(self, hits: Hits, queries: Vectors, asking: Rows, found: Nearest) -> None:
        theirs, size = self._vectors.reshape(-1), found.rows.shape[1]
        _offer_hits(hits, queries.reshape(-1), asking, theirs, found.flat(), size)

    def _nearest(self, queries: Vectors, bits: Bits, count: int) -> NDArray[np.int32]:
        """For sketched queries: their nearest rows, the nearest first, and NONE where too few."""
        found = none_nearest(len(queries), count, NO_FLOOR)
        allowed = all_allowed(len(queries), len(self._bits))
        hits = self._scan(bits, _COSINES_PER_LIST * count + _MORE_COSINES, allowed)
        self._offer(hits, queries, np.arange(len(queries)), found)
        return np.take_along_axis(found.rows, np.argsort(-found.cosines, kind="stable"), 1)

    def _sketch(self, vectors: Vectors) -> Bits:
        return np.packbits(products(vectors, self._planes) > self._middles, axis=1).view(np.int64)

    def _limits(self, queries: Vectors, floor: float) -> Rows:
        """For each query, a distance that no row within `floor` of it is likely to reach."""
        centre = self._centre
        squared_radii = 1 - 2 * np.einsum("ij,j->i", queries, centre[0]) + np.square(centre).sum()
        seen_from_centre = 1 - (1 - floor) / np.maximum(squared_radii, 1e-6)
        expected = BITS / np.pi * np.arccos(seen_from_centre.clip(-1, 1))
        return np.minimum(expected.astype(np.int64) + _SLACK, BITS + 1)

    @cached_property
    def _whole(self) -> Tiles:
        return _one_list(self._bits)

    @cached_property
    def _sample(self) -> Tiles:
        return _one_list(self._bits[::_STRIDE])

    @cached_property
    def _lists(self) -> _Lists:
        def sketched(centroids: Vectors) -> Sketches:
            return Sketches(centroids, self._centre)

        def homes_of(rows: Rows, centroids: Vectors) -> Rows:
            return self._lists_of(rows, sketched(centroids), 1)[:, 0].astype(np.int64)

        count = max(len(self._bits) // _LIST_ROWS, 1)
        centroids = sketched(find_centroids(self._vectors, count, homes_of))
        nearest = self._lists_of(np.arange(len(self._bits)), centroids, _LISTS_PER_PROBE)
        return _Lists(tiled(self._bits, nearest[:, 0].astype(np.int64), count), centroids, nearest)

    def _lists_of(self, rows: Rows, centroids: "Sketches", count: int) -> NDArray[np.int32]:
        found = np.empty((len(rows), count), np.int32)

        def find_block(start: int, stop: int) -> None:
            block = rows[start:stop]
            vectors = self._vectors.take(block, axis=0)
            found[start:stop] = centroids._nearest(vectors, self._bits[block], count)

        search_in_blocks(find_block, len(rows), 2 * _BLOCK_QUERIES)
        return found


@cache
def _planes(width: int) -> Vectors:
    """A row for each bit: at right angles to each other, as far as the width allows."""
    random = np.random.default_rng(0)
    turns = [
        np.linalg.qr(random.normal(size=(width, min(width, BITS))))[0].T
        for _ in range(0, BITS, width)
    ]
    return np.ascontiguousarray(np.vstack(turns)[:BITS], np.float32)


def _one_list(bits: Bits) -> Tiles:
    return tiled(bits, np.zeros(len(bits), np.int64), 1)


@kernel
def _offer_hits(
    hits: Hits, queries: Vectors, asking: Rows, candidates: Vectors, found: Nearest, size: int
) -> None:
    own, theirs, heaps, rows = (
        pointers(queries),
        pointers(candidates),
        pointers(found),
        pointers(hits.found),
    )
    width = len(queries) // len(asking)
    for query in range(len(asking)):
        start, heap = query * 2 * hits.wanted, asking[query] * size
        stop = start + hits.counts[query]
        for at in range(start - AHEAD, stop):
            if at + AHEAD < stop:
                fetch(theirs, (rows[at + AHEAD] & ROW_MASK) * width, width)
            if at >= start:
                row = rows[at] & ROW_MASK
                cosine = dot(own, query * width, theirs, row * width, width)
                if cosine > heaps.cosines[heap]:
                    replace_lowest(heaps, heap, size, row, cosine)

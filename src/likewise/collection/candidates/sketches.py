"""Finds the nearest among many vectors by their sketches: the signs of random projections.

The bits in which two sketches differ grow with the angle between their vectors. Counting those is
many times faster than a cosine, so only the rows with the nearest sketches get one.
"""

from functools import cache, cached_property

import numpy as np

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
    Allowed,
    Nearest,
    all_allowed,
    dot,
    fetch,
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
_STRIDE, _WORTH_SAMPLING = 8, 80
_LIST_ROWS = 512
_BLOCK_ROWS = 4_096
_BLOCK_QUERIES = 512
_BLOCK_HITS = 1 << 19  # Of the queries that go through the lists together.


class Sketches:
    """The sketches of some vectors, which they search."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors, self._planes = vectors, _planes(vectors.shape[1])
        self._centre = vectors[:: len(vectors) // _CENTRE_ROWS + 1].mean(axis=0, keepdims=True)
        self._middles = products(self._centre, self._planes)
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
        most_met: int | None = None,
    ) -> None:
        """Offer to each query in `asking` the `wanted` allowed rows with the nearest sketches.

        With `most_met`, a query meets only about so many rows: those of its nearest k-means lists.
        """
        if not len(asking):
            return
        tiles, centroids = (self._whole, None) if most_met is None else self._lists
        floor = float(found.cosines[asking[0], 0])

        def compare_block(start: int, stop: int) -> None:
            block = asking[start:stop]
            vectors = queries.take(block, axis=0)
            bits = self._bits[block] if queries is self._vectors else self._sketch(vectors)
            probed = None
            if centroids is not None and most_met is not None:
                probed = _nearest_rows(centroids, bits, max(most_met // _LIST_ROWS, 1))
            bounds = Allowed(allowed.starts[block], allowed.stops[block])
            limits = self._limits(vectors, floor)
            if probed is None and wanted >= _WORTH_SAMPLING:
                among = Allowed(-(-bounds.starts // _STRIDE), -(-bounds.stops // _STRIDE))
                limits = (
                    nearest_bits(self._sample, bits, 2 * wanted // _STRIDE, among, limits).limits
                    + 1
                )
            hits = nearest_bits(tiles, bits, wanted, bounds, np.minimum(limits, BITS + 1), probed)
            theirs, size = self._vectors.reshape(-1), found.rows.shape[1]
            _offer_hits(hits, vectors.reshape(-1), block, theirs, found.flat(), size)

        size = _BLOCK_QUERIES if most_met is None else _BLOCK_HITS // wanted
        search_in_blocks(compare_block, len(asking), max(min(size, _BLOCK_HITS // wanted), 1))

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
    def _lists(self) -> tuple[Tiles, Tiles]:
        """The rows in k-means lists, and the sketches of those lists' centroids."""

        def homes_of(bits: Bits, centroids: Tiles) -> Rows:
            homes = np.empty(len(bits), np.int64)

            def find_block(start: int, stop: int) -> None:
                homes[start:stop] = _nearest_rows(centroids, bits[start:stop], 1)[:, 0]

            search_in_blocks(find_block, len(bits), _BLOCK_ROWS)
            return homes

        def as_tiles(centroids: Vectors) -> Tiles:
            return _one_list(self._sketch(centroids))

        count = max(len(self._bits) // _LIST_ROWS, 1)
        centroids = as_tiles(
            find_centroids(
                self._vectors,
                count,
                lambda rows, means: homes_of(self._bits[rows], as_tiles(means)),
            )
        )
        return tiled(self._bits, homes_of(self._bits, centroids), count), centroids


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


def _nearest_rows(tiles: Tiles, queries: Bits, wanted: int) -> Rows:
    """A row for each query. `tiles` is a single list."""
    count = int(tiles.rows.searchsorted(len(tiles.rows)))
    wanted = min(wanted, count)
    hits = nearest_bits(tiles, queries, wanted, all_allowed(len(queries), count))
    return hits.found.reshape(len(queries), -1)[:, :wanted] & ROW_MASK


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

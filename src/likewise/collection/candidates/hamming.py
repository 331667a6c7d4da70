"""The kernels that find each query's nearest sketches: those that differ in the fewest bits."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import Allowed
from likewise.native.jit import inline, kernel, part
from likewise.native.memory import INT64, element, on_cache_line, pointers
from likewise.native.vectors import pick
from likewise.text.rows import Rows

WORDS = 4  # Of 64 bits, in a sketch.
BITS = 64 * WORDS
TILE = 32  # The sketches that are compared with a query at once.
ROW_MASK = (1 << 32) - 1
_PADDING = (1 << 31) - 1  # The row of a tile's free places. No query is allowed to see it.
_CACHED_TILES = 16  # These stay in the fastest cache while a block of queries meets them.

Bits = NDArray[np.int64]  # WORDS for each row.


class Tiles(NamedTuple):
    """Sketches in lists. List `i` has the tiles from `firsts[i]` up to before `firsts[i + 1]`."""

    bits: Bits  # Of each tile: its rows' first words, then their second words, and so on.
    rows: NDArray[np.int32]  # Ascending within a list.
    firsts: Rows


class Hits(NamedTuple):
    """What a block of queries has found so far."""

    found: Rows  # Room for `2 * wanted` for each query: a distance, and a row in the low bits.
    counts: Rows
    limits: Rows  # Only a row at a smaller distance is taken.
    wanted: int
    tally: Rows  # A zero for each distance.


def tiled(bits: Bits, homes: Rows, lists: int) -> Tiles:
    """`homes` says to which list each row belongs."""
    sizes = np.bincount(homes, minlength=lists)
    firsts = np.append(0, np.cumsum(-(-sizes // TILE)))
    order = np.sort(homes << 32 | np.arange(len(homes))) & ROW_MASK
    gaps = TILE * firsts[:-1] - (np.cumsum(sizes) - sizes)
    rows = np.full(firsts[-1] * TILE, _PADDING, np.int32)
    rows[np.arange(len(homes)) + gaps.repeat(sizes)] = order
    tiles = on_cache_line(len(rows) * WORDS, np.int64)
    by_row = bits.take(rows, axis=0, mode="clip").reshape(-1, TILE, WORDS)
    tiles.reshape(-1, WORDS, TILE)[:] = by_row.transpose(0, 2, 1)
    return Tiles(tiles, rows, firsts)


def nearest_bits(
    tiles: Tiles,
    queries: Bits,
    wanted: int,
    allowed: Allowed,
    limits: Rows | None = None,
    probed: Rows | None = None,
) -> Hits:
    """Each query's `wanted` nearest rows, in no order. Of equally near ones, the first are taken.

    `probed` has a row of lists, or NONE, for each query. Without it, `tiles` must be one list.
    """
    count = len(queries)
    hits = Hits(
        found=np.empty(count * 2 * wanted, np.int64),
        counts=np.zeros(count, np.int64),
        limits=np.full(count, BITS + 1) if limits is None else limits,
        wanted=wanted,
        tally=np.zeros(BITS + 2, np.int64),
    )
    if probed is None:
        _scan_all(tiles, queries.reshape(-1), allowed, hits)
    else:
        visits = probed << 32 | np.arange(count)[:, None]
        # A query's first list sets a limit that few rows of the others pass.
        visits = np.append(np.sort(visits[:, 0]), np.sort(visits[:, 1:], axis=None))
        _scan_lists(tiles, queries.reshape(-1), allowed, hits, visits[visits >= 0])
    return hits


@intrinsic
def _ones(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def _nearer(_: Any, bits: Any, at: Any, query: Any, limit: Any) -> Any:
    """A bit for each row of the tile at `bits[at]`: whether its distance is under the limit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = ir.VectorType(INT64, TILE)
        kind = ir.FunctionType(words, [words])
        count_ones = cgutils.get_or_insert_function(builder.module, kind, f"llvm.ctpop.v{TILE}i64")

        def everywhere(value: Any) -> Any:
            one = builder.insert_element(words(ir.Undefined), value, ir.IntType(32)(0))
            return pick(builder, one, one, [0] * TILE)

        distances = words([0] * TILE)
        for number, own in enumerate(cgutils.unpack_tuple(builder, values[2])):
            place = values[0], builder.add(values[1], INT64(number * TILE))
            theirs = builder.load(element(context, builder, bits, place, words), align=8)
            differing = builder.xor(theirs, everywhere(own))
            distances = builder.add(distances, builder.call(count_ones, [differing]))
        are_nearer = builder.icmp_signed("<", distances, everywhere(values[3]))
        return builder.zext(builder.bitcast(are_nearer, ir.IntType(TILE)), INT64)

    return types.int64(bits, types.int64, query, types.int64), generate


@part
def _keep_nearest(hits: Hits, query: int) -> None:
    """Drop all but the `wanted` nearest hits, and lower the limit to the last of those."""
    start, count = query * 2 * hits.wanted, hits.counts[query]
    if count <= hits.wanted:
        return
    lowest, highest = BITS, hits.limits[query]
    for at in range(start, start + count):
        hits.tally[hits.found[at] >> 32] += 1
        lowest = min(lowest, hits.found[at] >> 32)
    limit, room = lowest, hits.wanted
    while hits.tally[limit] < room:
        limit, room = limit + 1, room - hits.tally[limit]
    for distance in range(lowest, highest + 1):
        hits.tally[distance] = 0
    end = start
    for at in range(start, start + count):
        hit = hits.found[at]
        is_tie = hit >> 32 == limit
        hits.found[end] = hit
        end += (hit >> 32 < limit) | (is_tie & (room > 0))
        room -= is_tie
    hits.counts[query], hits.limits[query] = hits.wanted, limit


@inline
def _scan(
    tiles: Tiles, first: int, last: int, queries: Bits, query: int, allowed: Allowed, hits: Hits
) -> None:
    """Offer one query the allowed rows of some tiles of one list."""
    at, start, stop = query * WORDS, allowed.starts[query], allowed.stops[query]
    own = queries[at], queries[at + 1], queries[at + 2], queries[at + 3]
    limit, room = hits.limits[query], 2 * hits.wanted
    while first < last and tiles.rows[first * TILE + TILE - 1] < start:
        first += 1
    for tile in range(first, last):
        if tiles.rows[tile * TILE] >= stop or limit == 0:
            break
        lanes = _nearer(tiles.bits, tile * TILE * WORDS, own, limit)
        while lanes:
            lane = _ones((lanes & -lanes) - 1)
            lanes &= lanes - 1
            row, distance = np.int64(tiles.rows[tile * TILE + lane]), 0
            for word in range(WORDS):
                theirs = tiles.bits[(tile * WORDS + word) * TILE + lane]
                distance += _ones(theirs ^ queries[at + word])
            hits.found[query * room + hits.counts[query]] = distance << 32 | row
            hits.counts[query] += (start <= row) & (row < stop) & (distance < limit)
            if hits.counts[query] == room:
                _keep_nearest(hits, query)
                limit = hits.limits[query]


@kernel
def _scan_all(tiles: Tiles, queries: Bits, allowed: Allowed, hits: Hits) -> None:
    count, lowest, highest = len(hits.counts), _PADDING, 0
    for query in range(count):
        lowest, highest = min(lowest, allowed.starts[query]), max(highest, allowed.stops[query])
    table, own, bounds, out = pointers(tiles), pointers(queries), pointers(allowed), pointers(hits)
    end = (highest + TILE - 1) // TILE
    for first in range(lowest // TILE, end, _CACHED_TILES):
        for query in range(count):
            _scan(table, first, min(first + _CACHED_TILES, end), own, query, bounds, out)
    for query in range(count):
        _keep_nearest(out, query)


@kernel
def _scan_lists(tiles: Tiles, queries: Bits, allowed: Allowed, hits: Hits, visits: Rows) -> None:
    """A visit is a list, and a query in the low bits. Those to one list should be neighbours."""
    table, own, bounds, out = pointers(tiles), pointers(queries), pointers(allowed), pointers(hits)
    for visit in visits:
        first, last = table.firsts[visit >> 32], table.firsts[(visit >> 32) + 1]
        _scan(table, first, last, own, visit & ROW_MASK, bounds, out)
    for query in range(len(hits.counts)):
        _keep_nearest(out, query)

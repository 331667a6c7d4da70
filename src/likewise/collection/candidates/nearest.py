"""Each query's highest cosines, by blocked matrix products in bounded memory."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel
from likewise.native.memory import CACHE_LINE, address, pointers, prefetch
from likewise.native.threads import in_blocks
from likewise.native.vectors import LANES, add_scaled, lane_maximum, lane_sum, load, zeros
from likewise.progress import progress
from likewise.text.rows import NONE, Rows, Vectors

NO_FLOOR = -2.0
_BLOCK_QUERIES = 512
_BLOCK_COSINES = 1 << 20
_LONGEST_BLOCK = 1 << 34  # Multiplications: under a second, so that Ctrl-C is heard.
_BLOCK_PAIRS = 1 << 15
_SMALL_PRODUCT = 1 << 24  # Multiplications.
AHEAD = 4  # A vector is fetched from memory this many pairs before it is needed.


class Allowed(NamedTuple):
    """Query `i` may be paired with the candidates from `starts[i]` up to before `stops[i]`."""

    starts: Rows
    stops: Rows


class Nearest(NamedTuple):
    """A row for each query, kept as a heap: the lowest cosine is first. Free places hold NONE."""

    rows: NDArray[np.int32]
    cosines: NDArray[np.float32]

    def flat(self) -> "Nearest":
        return Nearest(self.rows.reshape(-1), self.cosines.reshape(-1))


def all_allowed(queries: int, candidates: int) -> Allowed:
    return Allowed(np.zeros(queries, np.int64), np.full(queries, candidates, np.int64))


def none_nearest(queries: int, count: int, floor: float) -> Nearest:
    shape = (queries, count)
    return Nearest(np.full(shape, NONE, np.int32), np.full(shape, floor, np.float32))


def nearest(queries: Vectors, candidates: Vectors, count: int) -> Nearest:
    """The `count` candidates with the highest cosine to each query."""
    found = none_nearest(len(queries), count, NO_FLOOR)
    allowed = all_allowed(len(queries), len(candidates))
    compare_all(queries, np.arange(len(queries)), candidates, allowed, found)
    return found


def compare_all(
    queries: Vectors, asking: Rows, candidates: Vectors, allowed: Allowed, found: Nearest
) -> None:
    """Offer every allowed candidate to the queries in `asking`."""

    def compare_block(start: int, stop: int) -> None:
        block = asking[start:stop]
        vectors, step = queries.take(block, axis=0), _BLOCK_COSINES // len(block)
        last = int(allowed.stops[block].max())
        for first in range(int(allowed.starts[block].min()), last, step):
            end = min(first + step, last)
            offer(products(vectors, candidates[first:end]), block, first, allowed, found)

    size = min(_BLOCK_QUERIES, max(_LONGEST_BLOCK // max(candidates.size, 1), 16))
    search_in_blocks(compare_block, len(asking), size)


def products(vectors: Vectors, others: Vectors) -> Vectors:
    """`vectors @ others.T`. One query's work avoids BLAS, whose threads would fight a server's."""
    if len(vectors) > 1 and len(vectors) * others.size > _SMALL_PRODUCT:
        return vectors @ others.T
    found = np.empty((len(vectors), len(others)), np.float32)
    _products(vectors.reshape(-1), others.reshape(-1), vectors.shape[1], found)
    return found


def are_highest(groups: Rows, values: NDArray[np.float32], count: int) -> NDArray[np.bool_]:
    """Marks the `count` highest values of each run of equal `groups`."""
    marks, heap = np.zeros(len(groups), bool), none_nearest(1, min(count, len(groups)), 0).flat()
    _mark_highest(groups, values, heap, marks)
    return marks


def cosines_of(left: Vectors, right: Vectors, lefts: Rows, rights: Rows) -> NDArray[np.float32]:
    """The dot products of chosen pairs of rows, without copying those rows."""
    found, width = np.empty(len(lefts), np.float32), left.shape[1]
    left, right = left.reshape(-1), right.reshape(-1)
    lefts, rights = (np.ascontiguousarray(rows, np.int64) for rows in (lefts, rights))

    def compare_block(start: int, stop: int) -> None:
        _cosines(left, right, width, lefts[start:stop], rights[start:stop], found[start:stop])

    in_blocks(compare_block, len(lefts), _BLOCK_PAIRS)
    return found


class _OneBlasThread:
    """Our threads each run their own products, so BLAS must not start more for each of them."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _thread_pools().limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_one_blas_thread = _OneBlasThread()


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def products_in_blocks(work: Callable[[int, int], None], total: int, block: int) -> None:
    """`in_blocks` for work that multiplies matrices. A lone block is left to BLAS's threads."""
    if total > block:
        with _one_blas_thread:
            in_blocks(work, total, block)
    elif total:
        work(0, total)


def search_in_blocks(work: Callable[[int, int], None], total: int, block: int) -> None:
    """`products_in_blocks`, with a progress bar."""
    if total <= block:
        products_in_blocks(work, total, block)
        return
    caller = threading.get_ident()
    with progress("Searching", total) as show:

        def shown(start: int, stop: int) -> None:
            work(start, stop)
            if threading.get_ident() == caller:
                show(stop)

        products_in_blocks(shown, total, block)


@inline
def replace_lowest(found: Nearest, heap: int, size: int, row: int, cosine: float) -> None:
    """Put a row into the heap of `size` places that starts at `heap`."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and found.cosines[heap + child + 1] < found.cosines[heap + child]:
            child += 1
        if found.cosines[heap + child] >= cosine:
            break
        found.rows[heap + place] = found.rows[heap + child]
        found.cosines[heap + place] = found.cosines[heap + child]
        place = child
    found.rows[heap + place], found.cosines[heap + place] = row, cosine


@inline
def first_from(values: NDArray[np.int64], low: int, high: int, wanted: int) -> int:
    """The position of the first of the sorted `values[low:high]` that is not below `wanted`."""
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if values[middle] < wanted else (low, middle)
    return low


@inline
def dot(left: Vectors, at: int, right: Vectors, other_at: int, width: int) -> float:
    lanes = zeros()
    for column in range(0, width - LANES + 1, LANES):
        lanes = add_scaled(lanes, load(left, at + column), load(right, other_at + column))
    total = lane_sum(lanes)
    for column in range(width - width % LANES, width):
        total += left[at + column] * right[other_at + column]
    return total


@inline
def fetch(vectors: Vectors, at: int, width: int) -> None:
    for column in range(0, width, CACHE_LINE // 4):
        prefetch(address(vectors, at + column))


@kernel
def _cosines(
    left: Vectors, right: Vectors, width: int, lefts: Rows, rights: Rows, found: Vectors
) -> None:
    own, other = pointers(left), pointers(right)
    for pair in range(len(lefts)):
        if pair + AHEAD < len(lefts):
            fetch(other, rights[pair + AHEAD] * width, width)
        found[pair] = dot(own, lefts[pair] * width, other, rights[pair] * width, width)


@kernel
def _products(vectors: Vectors, others: Vectors, width: int, found: Vectors) -> None:
    own, theirs = pointers(vectors), pointers(others)
    for other in range(found.shape[1]):
        for row in range(len(found)):
            found[row, other] = dot(own, row * width, theirs, other * width, width)


@kernel
def _mark_highest(groups: Rows, values: Vectors, heap: Nearest, marks: NDArray[np.bool_]) -> None:
    best, start = pointers(heap), 0
    for stop in range(1, len(groups) + 1):
        if stop < len(groups) and groups[stop] == groups[start]:
            continue
        size = min(len(heap.rows), stop - start)
        for place in range(size):
            best.rows[place], best.cosines[place] = 0, -np.inf
        for at in range(start, stop):
            if values[at] > best.cosines[0]:
                replace_lowest(best, 0, size, at - start, values[at])
        for place in range(size):
            marks[start + best.rows[place]] = True
        start = stop


def offer(cosines: Vectors, asking: Rows, first: int, allowed: Allowed, found: Nearest) -> None:
    """`cosines[i, j]` is that of query `asking[i]` and candidate `first + j`."""
    _offer(cosines.reshape(-1), asking, first, allowed, found.flat(), found.rows.shape[1])


@kernel
def _offer(
    cosines: Vectors, asking: Rows, first: int, allowed: Allowed, found: Nearest, size: int
) -> None:
    values, heaps, width = pointers(cosines), pointers(found), len(cosines) // len(asking)
    for position in range(len(asking)):
        query, line = asking[position], position * width - first
        heap, stop = query * size, min(allowed.stops[query], first + width)
        for start in range(max(allowed.starts[query], first), stop, LANES):
            is_whole = start + LANES <= stop
            if is_whole and lane_maximum(load(values, line + start)) <= heaps.cosines[heap]:
                continue
            for row in range(start, min(start + LANES, stop)):
                if values[line + row] > heaps.cosines[heap]:
                    replace_lowest(heaps, heap, size, row, values[line + row])

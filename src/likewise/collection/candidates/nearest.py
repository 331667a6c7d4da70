"""Each query's highest cosines, by blocked matrix products in bounded memory."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.native.threads import in_blocks
from likewise.native.vectors import LANES, lane_maximum, load
from likewise.text.rows import NONE, Rows, Vectors

NO_FLOOR = -2.0
_BLOCK_QUERIES = 512
_BLOCK_COSINES = 1 << 20


class Allowed(NamedTuple):
    """Query `i` may be paired with the candidates from `starts[i]` up to before `stops[i]`."""

    starts: Rows
    stops: Rows


class Nearest(NamedTuple):
    """A row for each query, kept as a heap: the lowest cosine is first. Free places hold NONE."""

    rows: NDArray[np.int32]
    cosines: NDArray[np.float32]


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
            offer(vectors @ candidates[first:end].T, block, np.arange(first, end), allowed, found)

    products_in_blocks(compare_block, len(asking), _BLOCK_QUERIES)


def compare_some(
    queries: Vectors,
    asking: Rows,
    candidates: Vectors,
    members: Rows,
    allowed: Allowed,
    found: Nearest,
) -> None:
    """Offer the candidates in `members`, which is sorted, to the queries in `asking`."""
    if not (len(asking) and len(members)):
        return
    vectors, step = candidates.take(members, axis=0), max(_BLOCK_COSINES // len(members), 1)
    for start in range(0, len(asking), step):
        block = asking[start : start + step]
        offer(queries.take(block, axis=0) @ vectors.T, block, members, allowed, found)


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


@inline
def _replace_lowest(found: Nearest, heap: int, size: int, row: int, cosine: float) -> None:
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
def first_from(values: NDArray[np.int64], size: int, wanted: int) -> int:
    """The position of the first of some sorted values that is not below `wanted`."""
    low, high = 0, size
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if values[middle] < wanted else (low, middle)
    return low


def offer(cosines: Vectors, asking: Rows, members: Rows, allowed: Allowed, found: Nearest) -> None:
    """`cosines[i, j]` is that of query `asking[i]` and candidate `members[j]`."""
    heaps = Nearest(found.rows.reshape(-1), found.cosines.reshape(-1))
    _offer(cosines.reshape(-1), asking, members, allowed, heaps, found.rows.shape[1])


@kernel
def _offer(
    cosines: Vectors, asking: Rows, members: Rows, allowed: Allowed, found: Nearest, size: int
) -> None:
    values, rows, heaps, width = pointers(cosines), pointers(members), pointers(found), len(members)
    for position in range(len(asking)):
        query, line = asking[position], position * width
        heap = query * size
        last = first_from(rows, width, allowed.stops[query])
        for first in range(first_from(rows, width, allowed.starts[query]), last, LANES):
            is_whole = first + LANES <= last
            if is_whole and lane_maximum(load(values, line + first)) <= heaps.cosines[heap]:
                continue
            for member in range(first, min(first + LANES, last)):
                if values[line + member] > heaps.cosines[heap]:
                    _replace_lowest(heaps, heap, size, rows[member], values[line + member])

"""Runs serial, GIL-free kernels on all cores.

Numba's own `parallel=True` is not used: under OpenMP it kills forked children.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from numbers import Integral

from likewise.errors import InputError

_chosen: int | None = None


def set_threads(count: int | None) -> None:
    """Choose how many threads all later work uses.

    Args:
        count: 1 or more. None means LIKEWISE_THREADS, or else every CPU that is allowed.

    >>> set_threads(None)
    """
    global _chosen
    is_whole = isinstance(count, Integral) and not isinstance(count, bool)
    if count is not None and (not is_whole or count < 1):
        raise InputError(f"the thread count is {count!r}. Give a whole number, 1 or more.")
    _chosen = None if count is None else int(count)


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """`set_threads` for the length of a block. None leaves the count as it is."""
    if count is None:
        yield
        return
    before = _chosen
    set_threads(count)
    try:
        yield
    finally:
        set_threads(before)


def thread_count() -> int:
    if _chosen is not None:
        return _chosen
    if setting := os.environ.get("LIKEWISE_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f'LIKEWISE_THREADS is "{setting}". Give a whole number, 1 or more.')
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _container_quota())
    return os.cpu_count() or 1


@cache
def _container_quota() -> int:
    """The CPUs' worth of time that a container is allowed, rounded up."""
    try:
        with open("/sys/fs/cgroup/cpu.max") as limit:
            quota, period = map(int, limit.read().split())
    except (OSError, ValueError):
        return os.cpu_count() or 1
    return -(-quota // period)


@cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="likewise")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def in_blocks(work: Callable[[int, int], None], total: int, block: int) -> None:
    """Call `work(start, stop)` on every block of `range(total)`, on all threads."""
    if total <= block:
        work(0, total)
        return
    starts = iter(range(0, total, block))

    def drain() -> None:
        try:
            for start in starts:
                work(start, min(start + block, total))
        finally:
            for _ in starts:  # After an error or Ctrl-C, leave the other threads nothing to do.
                pass

    others = thread_count() - 1
    running = [_pool(others).submit(drain) for _ in range(others)]
    drain()
    for future in running:
        if not future.cancel():
            future.result()

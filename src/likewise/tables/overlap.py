"""Reads and writes on other threads while the caller computes. Arrow releases the GIL."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")


@contextmanager
def read_ahead(items: Iterator[Item], count: int) -> Iterator[Iterator[Item]]:
    """The same items, of which up to `count` are fetched before they are asked for."""
    if not count:
        yield items
        return
    thread = ThreadPoolExecutor(1, "likewise-reader")
    fetches = deque(thread.submit(next, items, None) for _ in range(count))

    def fetched() -> Iterator[Item]:
        while (item := fetches.popleft().result()) is not None:
            fetches.append(thread.submit(next, items, None))
            yield item

    try:
        yield fetched()
    finally:
        thread.shutdown(cancel_futures=True)


@contextmanager
def write_behind(write: Callable[..., None], threaded: bool) -> Iterator[Callable[..., None]]:
    """A `write` that returns at once. Its errors come with the next call, or at the end."""
    if not threaded:
        yield write
        return
    writes: list[Future[None]] = []

    def write_later(*arguments: Any) -> None:
        if writes:
            writes.pop().result()
        writes.append(thread.submit(write, *arguments))

    with ThreadPoolExecutor(1, "likewise-writer") as thread:
        yield write_later
        if writes:
            writes.pop().result()

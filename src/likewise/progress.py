"""A progress bar for long work, on a terminal only."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol

_QUIET_SECONDS = 0.5  # Work that ends sooner gets no bar, and does not wait for Rich to load.


class Show(Protocol):
    def __call__(self, done: float, total: float | None = None) -> None: ...


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Show]:
    """Gives a function to call with the work done so far. With no total, the bar only pulses."""
    start, is_terminal = time.monotonic(), sys.stderr.isatty()
    bar: Any = None

    def show(done: float, total: float | None = total) -> None:
        nonlocal bar
        if bar is None and is_terminal and time.monotonic() - start >= _QUIET_SECONDS:
            bar = stack.enter_context(_bar())
            bar.add_task(description, total=total)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield show


@contextmanager
def busy(description: str) -> Iterator[None]:
    """A pulsing bar for work that cannot say how far it is."""
    with progress(description) as show:
        timer = threading.Timer(1, show, [0])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _bar() -> Any:
    from rich import progress as parts
    from rich.console import Console

    return parts.Progress(
        parts.TextColumn("{task.description}", markup=False),
        parts.BarColumn(),
        parts.TaskProgressColumn(),
        parts.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )

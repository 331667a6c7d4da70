"""A progress bar for long work, on a terminal only."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, Protocol

_QUIET_SECONDS = 0.5  # Work that ends sooner gets no bar, and does not wait for Rich to load.
_lock = threading.Lock()


class Show(Protocol):
    def __call__(self, done: float, total: float | None = None) -> None: ...


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Show]:
    """Gives a function to call with the work done so far. With no total, the bar only pulses."""
    start, is_terminal = time.monotonic(), sys.stderr.isatty()
    task: Any = None

    def show(done: float, total: float | None = total) -> None:
        nonlocal task
        if task is None and is_terminal and time.monotonic() - start >= _QUIET_SECONDS:
            task = stack.enter_context(_line(description, total))
        if task is not None:
            _display().update(task, completed=done, total=total)

    with ExitStack() as stack:
        yield show


@contextmanager
def busy(description: str) -> Iterator[None]:
    """A pulsing bar for work that cannot say how far it is."""
    if not sys.stderr.isatty():  # The timer's thread would cost a small job a tenth of its time.
        yield
        return
    with progress(description) as show:
        timer = threading.Timer(1, show, [0])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


@contextmanager
def _line(description: str, total: float | None) -> Iterator[Any]:
    """A bar in the one display. A step's bar stands under its job's, and does not draw over it."""
    with _lock:
        display = _display()
        task = display.add_task(description, total=total)
        display.start()
    try:
        yield task
    finally:
        with _lock:
            display.remove_task(task)
            if not display.task_ids:
                display.stop()
                _display.cache_clear()


@cache
def _display() -> Any:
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

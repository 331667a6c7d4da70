"""Keeps a Ctrl-C from being lost, or from hanging the process, while a job loads or starts up.

LLVM's bindings run Python in callbacks and finalisers, where a KeyboardInterrupt is ignored, and a
library's compiled code may ignore one from an import. A pool's thread that is interrupted as it
starts is never told to end, so that the process cannot exit.
"""

import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_DEAF_MODULES = ("importlib._bootstrap", "llvmlite.binding", "concurrent.futures.thread")
_RETRY_SECONDS = 0.02


@contextmanager
def hearing_interrupts() -> Iterator[None]:
    """A Ctrl-C that would be ignored is raised just after. A program's own handler is left."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    at_start = _deaf_frames(sys._getframe())  # A job may itself be run by an import.

    def interrupt(number: int, frame: FrameType | None) -> None:
        if _deaf_frames(frame) <= at_start:
            raise KeyboardInterrupt
        threading.Timer(_RETRY_SECONDS, signal.raise_signal, [number]).start()

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _deaf_frames(frame: FrameType | None) -> int:
    modules = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
    return sum(module.startswith(_DEAF_MODULES) for module in modules)

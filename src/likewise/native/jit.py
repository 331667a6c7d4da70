"""How kernels are compiled and cached.

Kernels allocate nothing and count no references (`_nrt=False`): counting references to arrays
that all threads share would cost more than the work itself. Callers pass in every buffer.
"""

import logging
import os
import sys
import tempfile
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import types

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It is cached on disk wherever that is possible."""
    return _kernel(function, _OPTIONS)


def kernel_with_gil(function: Function) -> Function:
    """A `kernel` that may call Python's C interface."""
    return _kernel(function, _OPTIONS | {"nogil": False})


def _kernel(function: Function, options: dict[str, Any]) -> Function:
    # Numba only watches the kernel's own file, so its name is made to change with its parts.
    function.__qualname__ += f"_{_source_digest(function.__module__):08x}"
    dispatcher = numba.njit(**options)(function)
    _enable_cache(dispatcher)
    is_kept = hasattr(dispatcher._cache, "_load_overload")
    if is_kept:
        dispatcher._cache.load_overload = partial(_load_cached, dispatcher._cache)
    compile_anew = dispatcher._compiler.compile

    def announce_and_compile(*arguments: Any) -> Any:
        _announce(is_kept)
        return compile_anew(*arguments)

    dispatcher._compiler.compile = announce_and_compile
    return cast(Function, dispatcher)


def _load_cached(kept: Any, *arguments: Any) -> Any:
    try:
        # The public method first imports all that a compile would need, which takes half a second.
        return kept._load_overload(*arguments)
    except Exception:  # A file that a crash cut short can raise anything.
        kept.flush()
        return None


@cache
def _announce(is_kept: bool) -> None:
    logging.getLogger("likewise").warning(
        "Compiling likewise's kernels for this job and CPU. This takes up to half a minute, %s.",
        "and is kept for next time" if is_kept else "each time: set NUMBA_CACHE_DIR to keep them",
    )


def compiled_for(function: Function, *arguments: Any) -> Function:
    """A kernel that must only be given arguments of the very types that these have.

    It skips Numba's check of the types, which is half the cost of scoring a single pair.
    """
    dispatcher: Any = function
    return cast(Function, dispatcher.compile(tuple(map(numba.typeof, arguments))))


def part(function: Function) -> Function:
    """A compiled function that only kernels call."""
    return _part(function, forceinline=False)


def inline(function: Function) -> Function:
    """A `part` in a hot loop, where a call would cost more than its body."""
    return _part(function, forceinline=True)


def _part(function: Function, forceinline: bool) -> Function:
    dispatcher = numba.njit(**_OPTIONS, no_cpython_wrapper=True, forceinline=forceinline)(function)
    template = dispatcher.get_call_template

    def widened(arguments: Any, keywords: Any) -> Any:
        # Left alone, Numba compiles the function again for each constant and width of integer.
        plain = [types.unliteral(argument) for argument in arguments]
        wide = [types.int64 if isinstance(kind, types.Integer) else kind for kind in plain]
        return template(wide, keywords)

    dispatcher.get_call_template = widened
    return cast(Function, dispatcher)


@cache
def _source_digest(module: str) -> int:
    """A checksum of a module's source, and of every module of ours that it imports, however far."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    digest = zlib.crc32(source)
    for line in source.splitlines():
        if line.startswith(b"from likewise."):
            digest = zlib.crc32(b"%d" % _source_digest(line.split()[1].decode()), digest)
    return digest


def _enable_cache(dispatcher: Any) -> None:
    try:
        dispatcher.enable_caching()  # Tries NUMBA_CACHE_DIR, the package's folder, the home folder.
    except RuntimeError:
        if folder := _private_temporary_folder():
            setting, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                dispatcher.enable_caching()
            except RuntimeError:
                pass  # Nowhere to write: compile in every process.
            finally:
                numba.config.CACHE_DIR = setting


def _private_temporary_folder() -> Path | None:
    """A cache holds code, so it is only trusted in a folder that nobody else can write to."""
    try:
        folder = Path(tempfile.gettempdir(), f"likewise-kernels-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except (OSError, AttributeError):
        return None
    return folder if status.st_uid == os.getuid() and not status.st_mode & 0o077 else None

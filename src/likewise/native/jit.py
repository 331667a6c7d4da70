"""How kernels are compiled.

Kernels allocate nothing and count no references (`_nrt=False`): counting references to arrays
that all threads share would cost more than the work itself. Callers pass in every buffer.
"""

import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import types

from likewise.native.cache import KernelCache
from likewise.native.linking import part_options

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# Options that Numba does not promise to keep. They only save time, so any that is gone is left out.
_PRIVATE = {"_nrt", "no_cfunc_wrapper", "no_cpython_wrapper", "forceinline"}


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It is cached on disk wherever that is possible."""
    return _kernel(function, _OPTIONS)


def kernel_with_gil(function: Function) -> Function:
    """A `kernel` that may call Python's C interface."""
    return _kernel(function, _OPTIONS | {"nogil": False})


def _kernel(function: Function, options: dict[str, Any]) -> Function:
    function.__qualname__ += f"_{_source_digest(function.__module__):08x}"
    dispatcher = _jit(function, options)
    if hasattr(dispatcher, "_cache"):
        source = Path(function.__code__.co_filename)
        dispatcher._cache = KernelCache(f"{source.stem}.{function.__qualname__}", source)
    return cast(Function, dispatcher)


def _jit(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    known = getattr(getattr(numba.core, "cpu", None), "CPUTargetOptions", None)
    usable = {
        name: value
        for name, value in options.items()
        if name not in _PRIVATE or hasattr(known, name)
    }
    return numba.njit(**usable)(function)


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
    options = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": forceinline}
    dispatcher = _jit(function, options | part_options())
    template: Any = getattr(dispatcher, "get_call_template", None)

    def widened(arguments: Any, keywords: Any) -> Any:
        # Left alone, Numba compiles the function again for each constant and width of integer.
        plain = [types.unliteral(argument) for argument in arguments]
        wide = [types.int64 if isinstance(kind, types.Integer) else kind for kind in plain]
        return template(wide, keywords)

    if template:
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

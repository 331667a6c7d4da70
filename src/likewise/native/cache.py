"""Keeps compiled kernels on disk.

Numba's own cache watches only a kernel's own file, passes over a folder that it cannot write to
(as in a container that runs as another user), and knows only the CPU that it runs on.

This one leans on private parts of Numba. Where they fail, the kernel is compiled again.
"""

import hashlib
import logging
import os
import platform
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba

# What every x86-64 CPU has had since about 2015. With fused multiply-add among them, a portable
# build rounds as a native one does.
_X86_FEATURES = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
_IN_THE_WHEEL = Path(__file__).with_name("built")  # See hatch_build.py.


def portable_cpu() -> str | None:
    """LLVM's name for any recent CPU of this family, or None if this CPU is not one."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return "generic"
    features = llvmlite.binding.get_host_cpu_features()
    return "x86-64-v3" if all(features.get(name) for name in _X86_FEATURES) else None


def portable_settings() -> dict[str, str]:
    """The environment in which Numba builds for `portable_cpu`."""
    return {"NUMBA_CPU_NAME": str(portable_cpu()), "NUMBA_CPU_FEATURES": ""}


class KernelCache:
    """What a Numba dispatcher asks of its cache. `name` must change whenever the source does."""

    def __init__(self, name: str, source: Path) -> None:
        self._name, self._source = name, source

    @property
    def cache_path(self) -> Path | None:
        return writable_folder(self._source.parent)

    def load_overload(self, signature: Any, context: Any) -> Any:
        for folder in (*_folders(self._source.parent), _IN_THE_WHEEL):
            with suppress(Exception):  # A file that a crash cut short can raise anything.
                for cpu in _builds_that_run(context):
                    if kept := self._file(folder, signature, cpu).load(signature):
                        return numba.core.compiler.CompileResult._rebuild(context, *kept)
        _announce(self.cache_path is not None)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # A full disk is no reason to stop a job.
            if (folder := self.cache_path) and not compiled.library.has_dynamic_globals:
                file = self._file(folder, signature, compiled.codegen.magic_tuple())
                file.flush()
                file.save(signature, compiled._reduce())

    def _file(self, folder: Path, signature: Any, cpu: tuple[str, ...]) -> Any:
        """One for each build: processes that shared an index could mix up its entries."""
        versions = sys.version_info[:2], numba.__version__, llvmlite.__version__
        build = f"{signature} {cpu} {versions} {bool(numba.config.BOUNDSCHECK)}"
        name = f"{self._name}-{hashlib.sha256(build.encode()).hexdigest()[:16]}"
        return numba.core.caching.IndexDataCacheFile(str(folder), name, self._name)


def _builds_that_run(context: Any) -> Iterator[tuple[str, ...]]:
    own = context.codegen().magic_tuple()
    yield own
    if numba.config.CPU_NAME is None and (portable := portable_cpu()):
        yield own[0], portable, ""


@cache
def _announce(is_kept: bool) -> None:
    logging.getLogger("likewise").warning(
        "Compiling likewise's kernels for this job and CPU. This takes up to a minute, %s.",
        "and is kept for next time" if is_kept else "each time: set NUMBA_CACHE_DIR to keep them",
    )


def writable_folder(package: Path) -> Path | None:
    """Where the kernels of the modules in the folder `package` are kept."""
    return next(filter(_is_writable, _folders(package)), None)


def _folders(package: Path) -> Iterator[Path]:
    """Kernels are written to the first of these that allows it, and read from all of them."""
    if numba.config.CACHE_DIR:
        yield Path(numba.config.CACHE_DIR, "likewise")
    yield package / "__pycache__"
    with suppress(AttributeError):
        yield Path(numba.misc.appdirs.user_cache_dir("likewise", False))
    if private := _private_temporary_folder():
        yield private


@cache
def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@cache
def _private_temporary_folder() -> Path | None:
    """A cache holds code, so it is only trusted in a folder that nobody else can write to."""
    try:
        folder = Path(tempfile.gettempdir(), f"likewise-kernels-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except (OSError, AttributeError):
        return None
    return folder if status.st_uid == os.getuid() and not status.st_mode & 0o077 else None

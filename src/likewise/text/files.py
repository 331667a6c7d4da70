"""Opens files that may be compressed."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from likewise.errors import InputError

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_OPENERS |= {b"BZh%d" % level: bz2.open for level in range(1, 10)}
_PACKERS: dict[str, Any] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, compresslevel=3, fileobj=file, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
PACKED_ENDINGS = tuple(_PACKERS)
HEAD_BYTES = 1 << 20


def unpacker(start: bytes) -> Any:
    """What opens a binary file that begins so, or None if it is not compressed."""
    return next((opener for magic, opener in _OPENERS.items() if start.startswith(magic)), None)


@contextmanager
def reporting_damage(name: object) -> Iterator[None]:
    """For a block that reads from a compressed file."""
    try:
        yield
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "errno", None):
            raise
        raise InputError(
            f"{name} is cut short or damaged ({error}). Download or compress it again."
        ) from error


@contextmanager
def unpacked(file: Any, name: object) -> Iterator[io.BufferedReader]:
    """The content of a buffered binary file. `peek` shows its first HEAD_BYTES."""
    opener = unpacker(file.peek(8))
    with reporting_damage(name) if opener else nullcontext():
        yield io.BufferedReader(opener(file) if opener else file, HEAD_BYTES)


def packed_like(name: str, file: Any) -> Any:
    """A context in which to write to a binary file, compressed as the ending of `name` says."""
    packer = _PACKERS.get(Path(name).suffix.lower())
    return packer(file, "wb") if packer else nullcontext(file)

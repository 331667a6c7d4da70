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

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_OPENERS |= {b"BZh%d" % level: bz2.open for level in range(1, 9)}
HEAD_BYTES = 1 << 20


@contextmanager
def unpacked(file: Any, name: object) -> Iterator[io.BufferedReader]:
    """The content of a buffered binary file. `peek` shows its first HEAD_BYTES."""
    magic = file.peek(8)
    opener = next((opener for start, opener in _OPENERS.items() if magic.startswith(start)), None)
    try:
        yield io.BufferedReader(opener(file) if opener else file, HEAD_BYTES)
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if not opener or getattr(error, "errno", None):
            raise
        raise InputError(
            f"{name} is cut short or damaged ({error}). Download or compress it again."
        ) from error


def packed_like(name: str, file: Any) -> Any:
    """A context in which to write to a binary file, compressed as the ending of `name` says."""
    ending = Path(name).suffix.lower()
    if ending == ".gz":
        return gzip.GzipFile(name, "wb", compresslevel=6, fileobj=file)
    opener: Any = {".bz2": bz2.open, ".xz": lzma.open}.get(ending)
    return opener(file, "wb") if opener else nullcontext(file)

"""Opens files that may be compressed, and knows a closed pipe."""

import bz2
import errno
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from likewise.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HEAD_BYTES = 1 << 20
_PACKED_BYTES = 1 << 16  # Read at a time.


class _Streams(io.RawIOBase):
    """The content of compressed streams that follow each other, perhaps with zeros between.

    `lzma.open` and `bz2.open` stop without a word at the first bytes that begin no stream. So they
    lose all that follows the padding that xz allows, or the damaged start of a later stream.
    """

    def __init__(self, file: Any, decompressor: Callable[[], Any]) -> None:
        self._file, self._decompressor = file, decompressor
        self._stream = decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = b""
        while not content:
            if self._stream.eof:
                if not (packed := self._after_padding()):
                    return 0
                self._stream = self._decompressor()
            elif not self._stream.needs_input:
                packed = b""
            elif not (packed := self._file.read(_PACKED_BYTES)):
                raise EOFError("it ends inside a stream")
            content = self._stream.decompress(packed, len(buffer))
        buffer[: len(content)] = content
        return len(content)

    def _after_padding(self) -> bytes:
        packed: bytes = self._stream.unused_data.lstrip(b"\0")
        while not packed and (more := self._file.read(_PACKED_BYTES)):
            packed = more.lstrip(b"\0")
        return packed


def _open_zstd(file: Any) -> Any:
    """With the largest window there is: `zstd --long` asks for more than is allowed by default."""
    window = zstd.DecompressionParameter.window_log_max
    return zstd.open(file, options={window: window.bounds()[1]})


_MAGIC = {
    ".gz": (b"\x1f\x8b",),
    ".bz2": tuple(b"BZh%d" % level for level in range(1, 10)),
    ".xz": (b"\xfd7zXZ",),
    ".zst": (b"\x28\xb5\x2f\xfd", b"P*M\x18"),  # pzstd begins with a frame that is skipped.
}
_OPENERS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": lambda file: io.BufferedReader(_Streams(file, bz2.BZ2Decompressor)),
    ".xz": lambda file: io.BufferedReader(_Streams(file, lzma.LZMADecompressor)),
    ".zst": _open_zstd,
}
_PACKERS: dict[str, Any] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, compresslevel=3, fileobj=file, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
    ".zstd": zstd.open,
}
PACKED_ENDINGS = tuple(_PACKERS)


def packing_of(start: bytes) -> str:
    """The usual ending of a compressed file that begins so; empty if it is not compressed."""
    return next((ending for ending, magic in _MAGIC.items() if start.startswith(magic)), "")


def unpacker(start: bytes) -> Any:
    """What opens a binary file that begins so, or None if it is not compressed."""
    return _OPENERS.get(packing_of(start))


@contextmanager
def reporting_damage(name: object) -> Iterator[None]:
    """For a block that reads from a compressed file."""
    try:
        yield
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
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


def ends_output(error: OSError) -> bool:
    """Whether the reader of standard output has gone, as `head` does. If so, no more is sent."""
    # On Windows, writing to a closed pipe is an invalid argument.
    is_closed = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    if is_closed := is_closed or isinstance(error, BrokenPipeError):
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())  # Python flushes once more at exit.
    return is_closed

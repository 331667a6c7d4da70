"""A text file, plain or compressed and in any encoding, as blocks of UTF-8."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from likewise.errors import InputError
from likewise.tables import limits
from likewise.text.encodings import WINDOWS, encoding_of, first_utf8_line
from likewise.text.files import packing_of, reporting_damage, unpacker

HEAD_BYTES = 2 << 20
BLOCK_BYTES = 4 << 20
_BOM = "\ufeff"


class Stretch(NamedTuple):
    """A piece of a file's text, in which row `i` is `text[starts[i] : ends[i]]`."""

    text: bytes | str
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()


class TextFile:
    """A text file that is read once, as UTF-8.

    `head` is the start of the text. `blocks` gives all of it, cut anywhere.
    """

    def __init__(self, name: str, file: BinaryIO, start: bytes, encoding: str | None) -> None:
        """`start` is what has been read from `file` already."""
        self.name = name
        self._file = file
        self._size = _size(file)
        self._stream: Any = file
        self.packing = packing_of(start)
        if opener := unpacker(start):
            self._stream, start = opener(_Resumed(start, file)), b""
        self._first = start + self._read(HEAD_BYTES - len(start))
        self.is_all_head = len(self._first) < HEAD_BYTES
        while not self.is_all_head and self._needs_more_lines():
            size = len(self._first)
            self._first += self._read(size)
            self.is_all_head = len(self._first) < 2 * size
        self.encoding = encoding_of(self._first, self.is_all_head, encoding)
        head = self._first.decode(self.encoding, "replace")
        self.bom = head.startswith(_BOM)
        self.head = head.removeprefix(_BOM)
        if self.head[:1000].count("\0") > len(self.head[:1000]) // 3:
            raise InputError(
                f"{name} does not look like text. Save it as CSV, JSON Lines, Parquet or .xlsx, "
                "or name its encoding, for example with --encoding utf-16-le."
            )
        self._may_be_mixed = self.encoding == WINDOWS and not encoding

    def blocks(self) -> Iterator[bytes]:
        """UTF-8 is passed on unchecked, since the parsers check it. They call `undecodable`."""
        first = self._first.removeprefix(_BOM.encode(self.encoding) if self.bom else b"")
        if self.encoding == "utf-8":
            yield first
            yield from iter(self._read, b"")
            return
        decoder, line, block = codecs.getincrementaldecoder(self.encoding)(), 1, first
        while True:
            if self._may_be_mixed and (mixed := first_utf8_line(block)) is not None:
                raise self._mixed(line + mixed)
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError as error:
                raise self.undecodable(error, line) from None
            if not block:
                return
            yield text.encode()
            line, block = line + text.count("\n"), self._read()

    def undecodable(self, error: UnicodeError, line: int) -> InputError:
        """`line` is that on which the bytes given to the decoder began."""
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(self.encoding, "replace").count("\n")
        other = {"utf-8": "windows-1252", "utf-16": "utf-16-le"}.get(self.encoding, "utf-8")
        return InputError(
            f"{self.name}, line {line}: these bytes are not {self.encoding} text. Name the "
            f"file's encoding, for example with --encoding {other}."
        )

    def fraction_read(self) -> float | None:
        return min(self._file.tell() / self._size, 1) if self._size else None

    def _mixed(self, utf8_line: int) -> InputError:
        lines = self._first.decode(errors="surrogateescape")
        stray_line = len(re.findall(r"\r\n?|\n", re.split("[\udc80-\udcff]", lines)[0])) + 1
        return InputError(
            f"{self.name}, line {stray_line}: these bytes are not UTF-8, but there is UTF-8 on "
            f"line {utf8_line}, so the file mixes two encodings. Mend the lines that are not "
            "UTF-8, or pass --encoding windows-1252 to read all of it as that."
        )

    def _needs_more_lines(self) -> bool:
        """Very long texts must not hide the table's shape."""
        has_lines = any(len(self._first.split(end, 3)) > 3 for end in (b"\n", b"\r"))
        return not has_lines and len(self._first) <= limits.ROW_BYTES

    def _read(self, size: int | None = None) -> bytes:
        parts, wanted = [], BLOCK_BYTES if size is None else size
        with reporting_damage(self.name):
            # `read` would go on waiting for a pipe after Ctrl-C had come between two of its parts.
            while wanted and (part := self._stream.read1(wanted)):
                parts.append(part)
                wanted -= len(part)
        return b"".join(parts)


class _Resumed(io.RawIOBase):
    """A stream whose first bytes were taken to recognise it. A pipe cannot be wound back."""

    def __init__(self, start: bytes, file: BinaryIO) -> None:
        self._start, self._file = start, file

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        taken, self._start = self._start[:size], self._start[size:]
        return taken + self._file.read(size - len(taken))


def _size(file: BinaryIO) -> int | None:
    if not file.seekable():
        return None
    here, size = file.tell(), file.seek(0, 2)
    file.seek(here)
    return size

"""Which encoding a text file is in."""

import codecs
import re

from likewise.errors import InputError

WINDOWS = "cp1252"
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_SEVERAL_BYTES = re.compile(rb"[\xc2-\xf4][\x80-\xbf]")


def encoding_of(start: bytes, is_whole: bool, named: str | None) -> str:
    """The encoding that the user named, or else that of the BOM, UTF-8 or Windows-1252."""
    if named:
        return _known(named)
    for encoding in _MARKED:
        if start.startswith("\ufeff".encode(encoding)):
            return encoding
    try:
        codecs.utf_8_decode(start, "strict", is_whole)
    except UnicodeDecodeError:
        return WINDOWS
    return "utf-8"


def first_utf8_line(lines: bytes) -> int | None:
    """Where lines that are taken for Windows-1252 hold UTF-8 after all, counted from 0.

    >>> first_utf8_line("café\\n".encode("windows-1252") + "can’t\\n".encode())
    1
    """
    if not _SEVERAL_BYTES.search(lines):
        return None
    import ftfy

    for number, line in enumerate(lines.splitlines()):
        if _SEVERAL_BYTES.search(line):  # ftfy is slow, and no other line can hold UTF-8.
            text = line.decode("sloppy-windows-1252")
            if ftfy.fix_encoding(text) != text:
                return number
    return None


def _known(encoding: str) -> str:
    try:
        b" ".decode(encoding, "replace")  # Python also has codecs that are not for text files.
    except (LookupError, ValueError):
        raise InputError(
            f'there is no encoding "{encoding}". Give --encoding a name such as utf-8, '
            "windows-1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name

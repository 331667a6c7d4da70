"""Which encoding a text file is in."""

import codecs
import logging

from likewise.errors import InputError


def encoding_of(start: bytes, is_whole: bool, named: str | None) -> str:
    """The encoding that the user named, or else UnicodeDammit's answer for a file's start."""
    if named:
        return _known(named)
    from bs4.dammit import UnicodeDammit

    # It logs that it replaced bytes, even of an empty file; but its text is not used.
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
    sample = start if is_whole else _whole_characters(start)
    # Latin-1 fits any bytes, so UnicodeDammit never asks whichever detector is installed.
    answer = UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252", "iso-8859-1"])
    return _known(str(answer.original_encoding))


def _known(encoding: str) -> str:
    try:
        b" ".decode(encoding, "replace")  # Python also has codecs that are not for text files.
    except (LookupError, ValueError):
        raise InputError(
            f'there is no encoding "{encoding}". Give --encoding a name such as utf-8, '
            "windows-1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name


def _whole_characters(block: bytes) -> bytes:
    """A block may stop inside a character. Two ASCII bytes end one in every encoding."""
    ends = (end for end in range(len(block), 0, -4) if block[end - 2 : end].isascii())
    return block[: next(ends, 0)]

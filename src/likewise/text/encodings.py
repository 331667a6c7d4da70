"""Which encoding a text file is in."""

import codecs

from likewise.errors import InputError


def encoding_of(start: bytes, is_whole: bool, named: str | None) -> str | None:
    """The encoding that the user named, or else that of a file's start. None if it is not text."""
    if named:
        try:
            "".encode(named)
        except (LookupError, ValueError):
            raise InputError(
                f'there is no encoding "{named}". Give --encoding a name such as utf-8, '
                "windows-1252 or utf-16."
            ) from None
        name = codecs.lookup(named).name.removesuffix("-sig")
        if name in ("utf-16", "utf-32"):  # Name the byte order, so that a BOM is seen and kept.
            name += "-be" if start.startswith("\ufeff".encode(f"{name}-be")) else "-le"
        return name
    from bs4.dammit import UnicodeDammit

    end = len(start)
    # The start may stop inside a character. Two ASCII bytes end one in every encoding.
    while not is_whole and end > 4 and not start[end - 2 : end].isascii():
        end -= 4
    if not end:
        return "utf-8"
    guess = UnicodeDammit(start[:end], user_encodings=["utf-8", "windows-1252"])
    if guess.contains_replacement_characters or not guess.original_encoding:
        return None
    return codecs.lookup(guess.original_encoding).name

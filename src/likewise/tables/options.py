"""What a user can say about a file, where the file itself leaves doubt."""

from typing import NamedTuple


class ReadOptions(NamedTuple):
    """How to read a file. None means that it is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None


AUTOMATIC = ReadOptions()

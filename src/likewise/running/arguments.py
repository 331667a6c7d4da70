"""Puts a job's arguments into the few forms that the rest of the path knows."""

import os
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from likewise.text.chats import role_of

READ_FROM_FILES = ("decisions", "gold", "predictions")  # A string is a path there, not a text.


def settled(keyword: str, value: Any) -> Any:
    """A stream of rows or paths becomes a table or a list, and `~` the home folder."""
    if hasattr(type(value), "read_all"):  # Arrow's reader of batches.
        return value.read_all()
    if isinstance(value, Iterator):
        first = list(islice(value, 1))
        value = chain(first, value)  # A stream of texts stays one: `leaks` holds only a block.
        if first and (isinstance(first[0], os.PathLike) or _is_row(first[0])):
            value = list(value)
    paths = paths_in(keyword, value)
    if not any(str(path).startswith("~") for path in paths):
        return value
    return list(map(at_home, paths)) if isinstance(value, list | tuple) else at_home(value)


def paths_in(keyword: str, value: Any) -> list[Any]:
    """The paths that an argument consists of. There are none if it holds anything else."""
    kinds = os.PathLike | str if keyword in READ_FROM_FILES else os.PathLike
    several = value if isinstance(value, list | tuple) else [value]
    return list(several) if all(isinstance(each, kinds) for each in several) else []


def at_home(path: str | os.PathLike[str]) -> Path:
    """With `~` spelt out, as a shell would, unless a file really has that name."""
    return Path(path if os.path.exists(path) else os.path.expanduser(path))


def _is_row(item: Any) -> bool:
    return isinstance(item, Mapping) and not role_of(item)

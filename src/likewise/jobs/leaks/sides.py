"""What the training side and the test side have in common, and what sets them apart."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from likewise.errors import InputError, warn
from likewise.tables.frames import is_path
from likewise.tables.shards import (
    BINARY_ENDINGS,
    JSON_ENDINGS,
    TEXT_ENDINGS,
    Shards,
    ending_of,
    find_shards,
)
from likewise.tables.source import Source
from likewise.text.columns import as_column
from likewise.text.rows import Rows

_LONGEST_PATH = 1_000


class Wanted(NamedTuple):
    """The columns that were named for one side, and the option to name in a message."""

    names: list[str]
    option: str


class Files(NamedTuple):
    """The files of one side, whose rows are numbered as one."""

    names: Sequence[str]
    row_counts: Sequence[int]

    def split(self, rows: Rows) -> list[Rows]:
        """Sorted positions, as the positions within each file."""
        starts = np.cumsum([0, *self.row_counts])
        parts = np.split(rows, rows.searchsorted(starts[1:-1]))
        return [part - start for part, start in zip(parts, starts[:-1], strict=True)]

    def _places(self, rows: Rows) -> tuple[Rows, Rows]:
        """The position of each one's file, and its position there."""
        starts = np.cumsum([0, *self.row_counts])
        files = starts.searchsorted(rows, "right") - 1
        return files, rows - starts[files]

    def locate(self, rows: Rows) -> tuple[pa.Array, Rows]:
        """Each position's file, and its row there, from 1."""
        files, places = self._places(rows)
        return as_column(list(self.names)).take(files), places + 1

    def caption(self, side: str, row: int) -> tuple[str, int]:
        """What a page calls a position, and its place in its own file."""
        if len(self.names) == 1:
            return f"{side} row", row
        file, place = (int(each[0]) for each in self._places(np.array([row])))
        return f"{side} file {self.names[file]}, row", place


def shards_of_tests(test: Any) -> list[Shards]:
    """The files of each test set. There are none if the tests are in memory."""
    if not is_path(test):
        return []
    return list(map(find_shards, dict.fromkeys(test if isinstance(test, list | tuple) else [test])))


def files_of(sides: Sequence[Shards]) -> set[Path]:
    return {shard.path.resolve() for side in sides for shard in side.shards if shard.path}


def check_texts(texts: Any, wanted: Wanted, side: str) -> None:
    """Refuse names of files in place of texts. To search the names would find no leaks."""
    several = [texts] if isinstance(texts, str) else texts
    if isinstance(several, list | tuple) and several and all(map(_names_file, several)):
        raise InputError(
            f"{side} holds a file's name, not its texts. To read the file, pass "
            f"pathlib.Path({several[0]!r}), or a list of such paths."
        )
    if isinstance(texts, str):
        raise InputError(
            f"{side} is one text. If it names a file, pass it as a pathlib.Path; if not, put it "
            "in a list."
        )
    if wanted.names:
        raise InputError(f'{side} is no table, so it has no column "{wanted.names[0]}".')


def _names_file(text: Any) -> bool:
    if not isinstance(text, str) or len(text) > _LONGEST_PATH:
        return isinstance(text, os.PathLike)
    if ending_of(Path(text)) in TEXT_ENDINGS + BINARY_ENDINGS and len(text.split()) == 1:
        return True
    return any(character.isalnum() for character in text) and os.path.exists(text)


def names_columns(shards: Shards, source: Source) -> bool:
    """A table with columns and no rows was made on purpose. An empty file seldom is."""
    is_json = all(ending_of(shard.relative) in JSON_ENDINGS for shard in shards.shards)
    return source.has_header and not is_json


def empty_error(name: str) -> InputError:
    return InputError(f"{name} is empty, so nothing was compared. Check the step that made it.")


def check_sides(train: Shards | None, tests: Sequence[Shards]) -> None:
    """Warn where a file seems to be on the wrong side."""
    if train is None:
        return
    shards, numberless = files_of([train]), re.sub(r"\d+", "0", train.name)
    for test in tests:
        if not shards.isdisjoint(files_of([test])):
            warn(f"{test.name} is also read as part of TRAIN, so its rows will find themselves.")
        elif len(tests) > 1 and re.sub(r"\d+", "0", test.name) == numberless:
            warn(
                f"{test.name} is taken for a test file. If it is a shard of TRAIN, put the pattern "
                "in quotes, so that the shell does not expand it."
            )
            return

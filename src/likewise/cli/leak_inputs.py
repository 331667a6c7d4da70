"""Reads the test files of `leaks`, and checks that it would write over none of its inputs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from likewise.cli.table_options import choose_columns
from likewise.errors import InputError, warn
from likewise.jobs.leaks.items import TestSet
from likewise.tables import columns
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.shards import Shards
from likewise.tables.source import Source


class TestFile(NamedTuple):
    source: Source
    table: pa.Table
    positions: list[int]

    def test_set(self) -> TestSet:
        return TestSet(*columns.turns(self.source, self.table, self.positions), len(self.table))

    def texts(self) -> pa.Array:
        return columns.joined_texts(self.source, self.table, self.positions)


def read_tests(
    tests: Sequence[Shards], options: ReadOptions, wanted: Sequence[str], option: str
) -> list[TestFile]:
    """Each file gives those of the wanted columns that it has. Plain lines need none."""
    files, unused = [], list(wanted)
    for test in tests:
        with open_table(test, options, wanted) as source:
            if len(source.names) == 1 and not source.has_header and option == "--column":
                own, unused = [], []
            else:
                found = (columns.locate(source.name, source.names, w, option) for w in wanted)
                own = [name for name, at in zip(wanted, found, strict=True) if at is not None]
                own, unused = own or list(wanted), [name for name in unused if name not in own]
            positions = choose_columns(source, own, option if own else "--test-column")
            files.append(TestFile(source, source.read(positions), positions))
    for name in unused:
        columns.find_column(source, name, option)  # Refuses it, with a list of the columns.
    return files


def check_sides(train: Shards, tests: Sequence[Shards]) -> None:
    if sum(side.shards[0].path is None for side in (train, *tests)) > 1:
        raise InputError("standard input can be read only once. Give files for the others.")
    shards, numberless = _files([train]), re.sub(r"\d+", "0", train.name)
    for test in tests:
        if not shards.isdisjoint(_files([test])):
            warn(f"{test.name} is also read as part of TRAIN, so its rows will find themselves.")
        elif len(tests) > 1 and re.sub(r"\d+", "0", test.name) == numberless:
            warn(
                f"{test.name} is taken for a test file. If it is a shard of TRAIN, put the pattern "
                "in quotes, so that the shell does not expand it."
            )
            return


def check_outputs(train: Shards, tests: Sequence[Shards], paths: dict[str, Path | None]) -> None:
    """`paths` are by option. A lone test file may be written back with its new columns."""
    taken: dict[Path, str] = {}
    for option, path in paths.items():
        if path is None or (str(path), option) == ("-", "-o"):
            continue
        if str(path) == "-":
            raise InputError(f"standard output is for the test rows. Give {option} a file.")
        place = path.resolve()
        kept = [train] if option == "-o" and len(tests) == 1 else [train, *tests]
        for side in kept:
            if any(file.is_relative_to(place) for file in _files([side])):
                raise InputError(
                    f"writing {path} would destroy {side.name}. Give {option} a new file."
                )
        for other, its_option in taken.items():
            if place.is_relative_to(other) or other.is_relative_to(place):
                raise InputError(
                    f"{option} and {its_option} would overwrite each other. Part them."
                )
        taken[place] = option


def _files(sides: Sequence[Shards]) -> set[Path]:
    return {shard.path.resolve() for side in sides for shard in side.shards if shard.path}

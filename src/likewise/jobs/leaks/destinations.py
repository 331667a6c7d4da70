"""Checks that `leaks` can write its files, and would write over none that it reads."""

from collections.abc import Sequence
from pathlib import Path

from likewise.errors import InputError
from likewise.jobs.leaks.sides import files_of
from likewise.tables.copying import check_copy
from likewise.tables.shards import Shards
from likewise.tables.writing import check_output


def check_destinations(
    train: Shards | None, tests: Sequence[Shards], paths: dict[str, Path | None]
) -> None:
    """`paths` are by option. A lone test file may be written back with its new columns."""
    taken: dict[Path, str] = {}
    for option, path in paths.items():
        if path is None or (str(path), option) == ("-", "-o"):
            continue
        if str(path) == "-":
            raise InputError(f"standard output is for the test rows. Give {option} a file.")
        place = path.resolve()
        kept = [train] if option == "-o" and len(tests) == 1 else [train, *tests]
        for side in filter(None, kept):
            if any(file.is_relative_to(place) for file in files_of([side])):
                raise InputError(
                    f"writing {path} would destroy {side.name}. Give {option} a new file."
                )
        for other, its_option in taken.items():
            if place.is_relative_to(other) or other.is_relative_to(place):
                raise InputError(
                    f"{option} and {its_option} would overwrite each other. Part them."
                )
        taken[place] = option
    if train and (cleaned := paths["--cleaned"]):
        check_copy(train, cleaned)
    else:
        check_output(paths["--cleaned"])
    check_output(paths["--removed"])

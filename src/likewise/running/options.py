"""The keywords that the jobs share. Each is the command's option of the same name."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypedDict

from likewise.errors import InputError
from likewise.scoring.loading import ModelChoice

PathLike: TypeAlias = str | os.PathLike[str]
# Texts, or a table: a DataFrame, an Arrow table, a list of dicts or a `pathlib.Path`.
TextsOrTable: TypeAlias = Iterable[Any] | os.PathLike[str]
# One column or several, each by name, by number from 1, or by a path such as "messages.user".
ColumnChoice: TypeAlias = str | int | Sequence[str | int] | None


class ModelOptions(TypedDict, total=False):
    """Which model compares the texts, and how they are prepared for it."""

    model: ModelChoice
    careful: bool
    recipe: str | None
    clean: bool | None
    threads: int | None


class ReadingOptions(ModelOptions, total=False):
    """Also how a file is read, where the file itself leaves doubt."""

    sheet: str | int | None
    encoding: str | None
    separator: str | None
    header: bool | None


class TableOptions(ReadingOptions, total=False):
    """Also where the result goes. A path that cannot be written is refused before the work."""

    output: PathLike | None


class ReportOptions(ReadingOptions, total=False):
    """Also where the result's page goes."""

    report: PathLike | None


class PageOptions(TableOptions, ReportOptions, total=False):
    """For a job that gives both a table and a page."""


def column_names(choice: ColumnChoice) -> list[str]:
    """The choice as the command line would spell it."""
    if choice is None:
        return []
    if isinstance(choice, str) or not isinstance(choice, Iterable):
        return [str(choice)]
    return [str(name) for name in choice]


def pair_of_names(choice: ColumnChoice) -> list[str]:
    """The two text columns of a table of pairs, or none."""
    names = column_names(choice)
    if len(names) not in (0, 2):
        raise InputError(f"a pair has two texts, but columns is {choice!r}. Name two columns.")
    return names

"""What the commands that read and write tables share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from likewise.cli.options import say
from likewise.errors import warn
from likewise.tables.options import ReadOptions

if TYPE_CHECKING:
    from likewise.tables.pairs import Pairs
    from likewise.tables.source import Source


def column_option(name: str, purpose: str) -> Any:
    """For a `list[str] | None`, so that the option can be repeated."""
    return typer.Option(name, metavar="COLUMN", help=purpose)


SheetOption = Annotated[
    str | None,
    typer.Option("--sheet", metavar="SHEET", help="The sheet of a workbook, by name or number."),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="Such as windows-1252. Default: found from the file."
    ),
]
SeparatorOption = Annotated[
    str | None,
    typer.Option(
        "--separator",
        metavar="CHARACTER",
        help="What stands between cells: a character, tab or none. Default: found from the file.",
    ),
]
HeaderOption = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        show_default=False,
        help="Whether the first row names the columns. Default: found from the file.",
    ),
]
ColumnsOption = Annotated[
    tuple[str, str] | None,
    typer.Option("--columns", metavar="A B", help="The two text columns, by name or number."),
]
ColumnOption = Annotated[
    str | None,
    typer.Option("--column", metavar="COLUMN", help="The text column, by name or number."),
]
TextColumnsOption = Annotated[
    list[str] | None,
    column_option(
        "--column",
        "The text column, by name, number or a path such as messages.user. Repeat it for several.",
    ),
]
GoldOption = Annotated[
    Path | None,
    typer.Option("--gold", metavar="FILE", help="Gold labels, one a line, in the pairs' order."),
]
GoldColumnOption = Annotated[
    str | None,
    typer.Option("--gold-column", metavar="COLUMN", help="The gold column, by name or number."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "-o",
        "--output",
        metavar="OUT",
        help="The file to write: .csv, .tsv, .txt, .jsonl, .json, .parquet or .xlsx.",
    ),
]


def choose_column(
    source: "Source", wanted: str | None, option: str = "--column", no_keys: bool = False
) -> int:
    """The position of the text column. The user is told which was picked."""
    from likewise.tables.choosing import text_column
    from likewise.tables.columns import describe

    position = text_column(source, wanted, option, no_keys)
    if wanted is None and (len(source.names) > 1 or source.has_header):
        say(f"Using column {describe(source, position)} of {source.name}.")
    return position


def choose_columns(
    source: "Source", wanted: Sequence[str] | None, option: str = "--column", no_keys: bool = False
) -> list[int]:
    """The positions of the named columns, each once, or else that of the obvious one."""
    from likewise.tables.columns import route_of

    names: Sequence[str | None] = wanted or [None]
    positions = [choose_column(source, name, option, no_keys) for name in names]
    return list({(int(at), route_of(at)): at for at in positions}.values())


def open_pairs(
    path: str | Path,
    options: ReadOptions,
    columns: Sequence[str] | None = None,
    gold: str | Path | None = None,
    gold_column: str | None = None,
) -> "Pairs":
    """Pairs and their gold labels. The user is told which columns were picked."""
    from likewise.tables.pairs import read_pairs

    pairs = read_pairs(path, options, columns, gold, gold_column)
    if pairs.choice:
        say(pairs.choice)
    return pairs


def report_blank(count: int) -> None:
    """Say how many pairs scored 0 because a text was blank."""
    if count == 1:
        warn("1 pair has a text that is blank or has no known word, so it scores 0.")
    elif count:
        warn(f"{count:,} pairs have a text that is blank or has no known word, so they score 0.")

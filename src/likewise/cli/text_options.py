"""--clean."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    pass

CleanOption = Annotated[
    bool,
    typer.Option(
        "--clean",
        help="Compare texts without markup, quoted replies, greetings, signatures, or a prompt or "
        "footer that many rows share.",
    ),
]

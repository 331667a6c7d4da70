"""likewise export"""

from typing import Annotated, Any, Literal

import typer

import likewise
from likewise.cli import shared
from likewise.cli.declaring import option, takes


@takes(
    option(
        "format",
        Literal["word2vec", "word2vec-binary", "model2vec"],
        "The format to write.",
        default=...,
    ),
    shared.MODEL,
)
def export(
    output: Annotated[
        str, typer.Argument(metavar="OUT", help="The file to write; for model2vec, the folder.")
    ],
    **options: Any,
) -> None:
    """Write a model's vectors for other tools. A file that ends in .gz is compressed."""
    likewise.export(output, **options)

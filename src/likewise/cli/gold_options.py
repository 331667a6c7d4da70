"""Options of the commands that measure against gold labels."""

from pathlib import Path
from typing import Annotated

import typer

from likewise.errors import InputError

ScaleOption = Annotated[
    tuple[float, float] | None,
    typer.Option(
        "--scale",
        metavar="LOW HIGH",
        help="The lowest and highest possible gold grade. Default: the first of 0-1, 0-5, 0-10 "
        "and 0-100 that holds them all.",
    ),
]
SeedOption = Annotated[int, typer.Option("--seed", min=0, help="The seed for random resampling.")]


def check_report(report: Path, inputs: list[str]) -> None:
    """Refuse, before any long work, a report that cannot or must not be written."""
    from likewise.text.whole_file import check_writable

    if any(report.resolve() == Path(name).resolve() for name in inputs):
        raise InputError(f"the report would replace the input {report}. Choose another name.")
    check_writable(report)

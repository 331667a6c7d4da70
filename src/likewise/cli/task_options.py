"""What the commands that work on whole collections share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from likewise.cli import invocation
from likewise.errors import InputError
from likewise.pages.run import Run

if TYPE_CHECKING:
    from likewise.tables.source import Source

FileArgument = Annotated[str, typer.Argument(metavar="FILE", help="A table of texts, or -.")]
ExactOption = Annotated[
    bool,
    typer.Option("--exact", help="Take candidates from every pair's cosine, however many."),
]
ReportOption = Annotated[
    Path | None,
    typer.Option(
        "--report", metavar="HTML", help="Also write a page to read and review the result in."
    ),
]
DecisionsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--decisions", metavar="FILE", help="Apply a review: a table of text1, text2 and label."
    ),
]
GroupByOption = Annotated[
    list[str] | None,
    typer.Option(
        "--group-by", metavar="COLUMN", help="Compare only rows that are equal in this column."
    ),
]


def top_k_option(purpose: str) -> Any:
    return typer.Option("--top-k", metavar="K", min=1, help=purpose)


def min_score_option(purpose: str, default: float) -> Any:
    return typer.Option(
        "--min-score",
        metavar="S",
        help=f"{purpose}, from 0 to 5. Default: {default:g}, or a fitted model's own.",
    )


def shared_name(other: "Source", source: "Source", position: int) -> str | None:
    """The name of the column of `source`, if `other` has one of that name too."""
    from likewise.tables.names import plain

    name = source.names[position]
    is_shared = [plain(known) for known in other.names].count(plain(name)) == 1
    return name if is_shared and source.has_header and other.has_header else None


def check_paths(
    table: str, other: str | None, output: Path | None, report: Path | None = None
) -> None:
    """`table` is written back to `output`; `other` is only read, and would be lost under it."""
    from likewise.text.whole_file import check_writable

    if table == other == "-":
        raise InputError("standard input can be read only once. Give a file for one of the two.")
    if output and _is_same(output, other) and not _is_same(output, table):
        raise InputError(f"writing the result would destroy {other}. Give -o a new file.")
    if report:
        if str(report) == "-":
            raise InputError("the page cannot go to standard output. Give --report a file.")
        check_writable(report)
        if any(_is_same(report, path) for path in (table, other, output)):
            raise InputError(f"the page would overwrite {report}. Give --report a new file.")


def _is_same(path: Path, other: str | Path | None) -> bool:
    return other is not None and str(other) != "-" and path.resolve() == Path(other).resolve()


@contextmanager
def with_report(path: Path | None, page: Callable[[Run], str]) -> Iterator[None]:
    """The page appears only if the block, which writes the table, ends well."""
    from likewise.text.whole_file import whole_file

    if path is None:
        yield
        return
    with whole_file(path) as draft:
        draft.write_text(page(invocation.current), "utf-8", "replace")
        yield

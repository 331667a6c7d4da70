"""The arguments and options that several commands have, each declared once."""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from likewise.cli.declaring import option, switch


def table_argument(name: str, purpose: str) -> Any:
    """For a `Path`. The job says what is wrong with one, and reads globs and - too."""
    return typer.Argument(metavar=name, help=purpose, readable=False)


def columns(name: str, purpose: str, *flags: str) -> Parameter:
    """An option that names a column, and can be repeated."""
    return option(name, list[str] | None, purpose, *flags, metavar="COLUMN")


def one_column(name: str, purpose: str) -> Parameter:
    return option(name, str | None, purpose, metavar="COLUMN")


def sheet(name: str, purpose: str) -> Parameter:
    return option(name, str | None, purpose, metavar="SHEET")


def top_k(purpose: str, default: int) -> Parameter:
    return option("top_k", int, purpose, default=default, metavar="K", min=1)


def min_score(purpose: str, default: float) -> Parameter:
    text = f"{purpose}, from 0 to 5. Default: {default:g}, or a fitted model's own."
    return option("min_score", float | None, text, metavar="S")


File = Annotated[Path, table_argument("FILE", "A table of texts, or -.")]

COLUMN = columns(
    "column",
    "The text column, by name, number or a path such as messages.user. Repeat it for several.",
)
GROUP_BY = columns("group_by", "Compare only rows that are equal in this column.")
DECISIONS = option(
    "decisions",
    list[str] | None,
    "Apply a review: a table of text1, text2 and label.",
    metavar="FILE",
)
EXACT = switch("exact", "Take candidates from every pair's cosine, however many.")
SEED = option("seed", int, "The seed for whatever is drawn at random.", default=0, min=0)
CLUSTER = option(
    "cluster",
    str | None,
    "Run on this Dask scheduler, or on a cluster on this machine: local. The input is Parquet; "
    "-o may then name a folder.",
    metavar="ADDRESS",
)
JSON = switch("as_json", "Print JSON.", "--json")

OUTPUT = option(
    "output",
    str,
    "The file to write: .csv, .tsv, .txt, .jsonl, .json, .parquet or .xlsx. Default: print.",
    "-o",
    "--output",
    default="-",
    show_default=False,
    metavar="OUT",
)
REPORT = option(
    "report", str | None, "Also write a page to read and review the result in.", metavar="HTML"
)
COUNTS = option("counts", str | None, "Also write a table of each group's size.", metavar="FILE")

CLEAN = option(
    "clean",
    bool | None,
    "Compare texts without markup, quoted replies, greetings, signatures, or a prompt or footer "
    "that many rows share. Default: where a column needs it.",
    "--clean/--no-clean",
    show_default=False,
)
MODEL = option(
    "model",
    str | None,
    "A model folder, a file of word vectors or a Hugging Face name. Default: bundled.",
    metavar="MODEL",
)
CAREFUL = switch(
    "careful",
    "Let a transformer read the texts too: better on rewording, and far slower. It is downloaded "
    "once; --model can name another.",
)
RECIPE = option(
    "recipe",
    str | None,
    "For word vectors: sif (the default), or run1, run2, run3, run3-lemma, each also with -nostop.",
    metavar="RECIPE",
)
THREADS = option(
    "threads", int | None, "Threads to use. Default: every CPU that is allowed.", min=1
)
COMPARING = (CLEAN, MODEL, CAREFUL, RECIPE, THREADS)

ENCODING = option(
    "encoding",
    str | None,
    "Such as windows-1252. Default: found from the file.",
    metavar="NAME",
)
READING = (
    sheet("sheet", "The sheet of a workbook, by name or number."),
    ENCODING,
    option(
        "separator",
        str | None,
        "What stands between cells: a character, tab or none. Default: found from the file.",
        metavar="CHARACTER",
    ),
    option(
        "header",
        bool | None,
        "Whether the first row names the columns. Default: found from the file.",
        "--header/--no-header",
        show_default=False,
    ),
)

MODEL_FOLDER = option(
    "output", str, "The model folder to write.", "-o", "--output", default=..., metavar="DIR"
)
PAIR_COLUMNS = option(
    "columns", tuple[str, str] | None, "The two text columns, by name or number.", metavar="A B"
)
GOLD = option("gold", str | None, "Gold labels, one a line, in the pairs' order.", metavar="FILE")
LABELLED_PAIRS = (
    PAIR_COLUMNS,
    one_column("gold_column", "The gold column, by name or number."),
    option(
        "scale",
        tuple[float, float] | None,
        "The lowest and highest possible gold grade. Default: the first of 0-1, 0-5, 0-10 and "
        "0-100 that holds them all.",
        metavar="LOW HIGH",
    ),
    SEED,
)
LOOKUPS = (
    one_column("answer_column", "For queries, not pairs: each one's right answer."),
    one_column("group_column", "For rows, not pairs: equal for those that belong together."),
    columns("column", "With one of those two: the text column."),
)

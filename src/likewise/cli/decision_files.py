"""Reads the files that --decisions names. docs/review.md gives their format."""

from collections.abc import Sequence

from likewise.collection import copies
from likewise.collection.candidates.nearest import NONE
from likewise.collection.decisions import COLUMNS, Decision, as_decisions
from likewise.errors import InputError
from likewise.pages.work_page import DECISIONS_VERSION
from likewise.tables import columns
from likewise.tables.options import ReadOptions
from likewise.tables.reading import open_table
from likewise.text.columns import Column, as_column


def read_decisions(files: Sequence[str] | None, *cleaned: tuple[Column, Column]) -> list[Decision]:
    """`cleaned` holds texts before and after --clean, so that a decision may name either."""
    decisions = [decision for file in files or () for decision in _read(file)]
    texts = [text for *pair, _ in decisions for text in pair]
    for before, after in cleaned if decisions else ():
        rows = copies.first_equal(as_column(texts), before).tolist()
        texts = [
            x if row == NONE else after[row].as_py() for x, row in zip(texts, rows, strict=True)
        ]
    return [(texts[2 * n], texts[2 * n + 1], said) for n, (*_, said) in enumerate(decisions)]


def _read(file: str) -> list[Decision]:
    with open_table(file, ReadOptions(), COLUMNS) as source:
        places = [columns.locate(source.name, source.names, x, "") for x in (*COLUMNS, "version")]
        if None in places[:3]:
            raise InputError(
                f"{source.name} is no file of decisions. {columns.listing(source)} Give it the "
                "columns text1, text2 and label."
            )
        positions = [place for place in places if place is not None]
        table = source.read(positions)
    cells = [columns.texts(source, table, position).to_pylist() for position in positions]
    if any(x.isdecimal() and int(x) > DECISIONS_VERSION for column in cells[3:] for x in column):
        raise InputError(f"{source.name} has the decisions of a newer likewise. Upgrade it.")
    try:  # A row without a label is yet to be decided.
        return as_decisions(row for row in zip(*cells[:3], strict=True) if row[2].strip())
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None

"""Reads the examples and corrections of `label`, and finds which column holds the labels."""

import logging
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from likewise.collection.fields import as_one
from likewise.collection.labels import as_labels
from likewise.errors import InputError
from likewise.jobs.themes.result import Themes
from likewise.running.decision_files import read_decision_rows
from likewise.running.given import Given, choose_columns, of_source
from likewise.running.options import ColumnChoice, column_names
from likewise.running.request import Request, is_table, sheet_name
from likewise.tables import columns, frames
from likewise.tables.cells import plain_values
from likewise.tables.names import plain
from likewise.tables.options import ReadOptions
from likewise.tables.source import Source
from likewise.text.chats import Number
from likewise.text.columns import as_list

Correction = tuple[str, Any]  # A text and its label. None says that it has no label.

_LABEL_NAMES = ("label", "labels", "category", "class", "intent", "topic", "theme", "tag", "name")
_COLUMNS = ["text", "label"]  # The first columns of a page's file.
# What `themes` and `label` add to a table, with the labels first.
_OUR_COLUMNS = (
    ("theme_name", "theme", "typicality"),
    ("label", "confidence", "runner_up", "nearest_example"),
)


class Taught(NamedTuple):
    """The examples, in order."""

    originals: list[str]
    texts: list[str]  # As they are compared.
    labels: list[Any]
    # Whether it decides the rows with its text. One without a label does so only if it was said
    # to have none; in a user's own table, it has not been labelled yet.
    decides: list[bool]

    def then(self, later: "Taught") -> "Taught":
        return Taught(
            originals=self.originals + later.originals,
            texts=self.texts + later.texts,
            labels=self.labels + later.labels,
            decides=self.decides + later.decides,
        )


def read_examples(
    request: Request,
    examples: Any,
    labels: Iterable[Any] | None,
    *,
    column: ColumnChoice,
    label_column: str | int | None,
    sheet: str | int | None,
    like: Given,
) -> Taught:
    """From whatever `label` takes as examples. `like` is the table that is to be labelled."""
    wanted, wanted_labels = column_names(column), column_names(label_column)
    if isinstance(examples, Themes):
        names = examples.to_arrow()["theme_name"].to_pylist()
        return _taught(examples.given, as_labels(names if labels is None else labels, "label"))
    if labels is not None:
        read = request.read_other(
            examples, name="the examples", option="--example-column", column=column, sheet=sheet
        )
        return _taught(request.prepare(read), as_labels(labels, "label"))
    if not is_table(examples, [*wanted, *wanted_labels]):
        names = as_labels(examples, "label")
        return Taught(as_list(names), as_list(names), names, [x is not None for x in names])

    tables = (
        examples if frames.is_path(examples) and isinstance(examples, list | tuple) else [examples]
    )
    taught = Taught([], [], [], [])
    for table in tables:
        # The options describe the user's own files. A page's download needs none.
        is_json = frames.is_path(table) and Path(table).suffix == ".jsonl"
        reading = ReadOptions() if is_json else request.reading._replace(sheet=sheet_name(sheet))
        named = [*wanted, *wanted_labels]
        with request.open(table, named, reading=reading, name="the examples") as source:
            is_download = is_json and source.names == [*_COLUMNS, "version"]
            # Stored downloads may have no version. They follow the user's own examples.
            if is_download or (is_json and len(tables) > 1 and source.names == _COLUMNS):
                positions, position = [0], 1
            else:
                position, ours = _label_position(source, wanted_labels)
                positions = _text_positions(source, wanted, {position, *ours}, like)
            read = of_source(source, positions or [position], [position])
        own = spelled_as(_labels_in(read, position), taught.labels)
        more = _taught(request.prepare(read) if positions else read, own)
        if is_download:
            more = more._replace(decides=[True] * len(own))
        taught = taught.then(more)
    return taught


def read_corrections(request: Request, given: Any) -> list[Correction]:
    """`given` is one file or several, a table, or pairs of a text and its label."""
    rows = read_decision_rows(request, given, _COLUMNS)
    if rows is None:
        rows = list(given.items() if isinstance(given, Mapping) else given)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, tuple | list) or len(row) != 2 or not isinstance(row[0], str):
            raise InputError(f"decision {number:,} is {row!r:.80}. Give a text and its label.")
    labels = as_labels([label for _, label in rows], "label")
    return [(text, label) for (text, _), label in zip(rows, labels, strict=True)]


def _labels_in(read: Given, position: int) -> list[Any]:
    """Whole numbers stay numbers, also where a blank cell has made floats of them."""
    cells = plain_values(read.table.column(position))
    if all(map(_is_whole_or_blank, cells)):
        return [None if x is None else int(Decimal(x)) for x in as_labels(cells, "label")]
    return as_labels([cell.strip() for cell in read.keys[0].to_pylist()], "label")


def _is_whole_or_blank(cell: Any) -> bool:
    """A whole number must also fit a column of 64-bit integers."""
    if type(cell) not in (Number, float, int):
        return cell is None
    number = Decimal(cell)
    return number.is_nan() or (abs(number) < 2**63 and number == int(number))


def spelled_as(labels: list[Any], earlier: list[Any]) -> list[Any]:
    """A file may spell every label as text, so its "3" becomes the earlier examples' 3."""
    spelled = {str(label): label for label in earlier if label is not None}
    return [None if label is None else spelled.get(str(label), label) for label in labels]


def _taught(read: Given, labels: list[Any]) -> Taught:
    if len(read.table) != len(labels):
        raise InputError(
            f"got {len(read.table):,} examples but {len(labels):,} labels. Pass one label for "
            "each example."
        )
    decides = [label is not None for label in labels]
    return Taught(as_one(read.originals).to_pylist(), read.texts.to_pylist(), labels, decides)


def _label_position(source: Source, wanted: list[str]) -> tuple[int, list[int]]:
    """The column of labels, and the columns that likewise itself has added."""
    ours = _our_columns(source)
    if wanted:
        return columns.find_column(source, wanted[0], "--label-column"), ours
    if len(source.names) == 1:
        return 0, ours
    names = [plain(name) for name in source.names] if source.has_header else []
    position = next(iter(ours + [names.index(x) for x in _LABEL_NAMES if x in names]), None)
    if position is None and len(source.names) == 2:
        words = [sum(len(row[at].split()) for row in source.sample) for at in (0, 1)]
        position = words.index(min(words)) if 1.5 * min(words) < max(words) else None
    if position is None:
        raise InputError(
            f"it is not clear which column of {source.name} has the labels. "
            f"{columns.listing(source)} Choose one with --label-column."
        )
    described = columns.describe(source, position)
    logging.getLogger("likewise").info(
        "Using column %s of %s as the labels.", described, source.name
    )
    return position, ours


def _our_columns(source: Source) -> list[int]:
    """If the table is the output of `themes` or `label`. A name that was taken has a prefix."""
    places = {name.removeprefix("likewise_"): at for at, name in enumerate(source.names)}
    added = [names for names in _OUR_COLUMNS if all(name in places for name in names)]
    latest_first = sorted(added, key=lambda names: -places[names[0]])
    return [places[name] for names in latest_first for name in names]


def _text_positions(source: Source, wanted: list[str], taken: set[int], like: Given) -> list[int]:
    """None at all for a list of the labels' names."""
    others = [at for at in range(len(source.names)) if at not in taken]
    if wanted:
        return choose_columns(source, wanted, "--example-column")
    if source.names[:2] == _COLUMNS and 0 in others:
        return [0]
    if len(others) <= 1:
        return others
    positions = choose_columns(source, like.shared_names(source), "--example-column")
    if taken & set(positions):
        raise InputError(f"{columns.listing(source)} Choose the examples' with --example-column.")
    return positions

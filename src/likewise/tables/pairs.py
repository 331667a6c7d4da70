"""Pairs with gold labels, and another system's scores for them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.errors import InputError, warn
from likewise.tables import choosing, names
from likewise.tables.cells import as_text
from likewise.tables.columns import describe, find_column, listing, texts
from likewise.tables.options import AUTOMATIC, ReadOptions
from likewise.tables.reading import open_table
from likewise.tables.source import Source

PathLike = str | os.PathLike[str]

# For a table of predictions, from the surest to the least sure.
_PREDICTION_NAMES = ("likewise_score", "prediction", "predictions", "predicted", "pred", "score")
_GOLD_NAMES = ("gold", "gs", "score", "scores", "label", "labels", "similarity", "grade")


@dataclass(frozen=True, slots=True)
class Pairs:
    """Every data row of a file, the unscored too."""

    name: str
    lefts: pa.Array
    rights: pa.Array
    gold: NDArray[np.float64]  # NaN where a pair is unscored. Yes is 1 and no is 0.
    choice: str | None  # A sentence on the columns that were picked, if there was a choice.


def read_pairs(
    path: PathLike,
    options: ReadOptions = AUTOMATIC,
    columns: Sequence[str] | None = None,
    gold: PathLike | None = None,
    gold_column: str | None = None,
) -> Pairs:
    """`pairs_in` a file."""
    named = [*(columns or ()), *([gold_column] if gold_column and gold is None else ())]
    with open_table(path, options, named) as source:
        return pairs_in(source, columns, gold, gold_column)


def pairs_in(
    source: Source,
    columns: Sequence[str] | None = None,
    gold: PathLike | None = None,
    gold_column: str | None = None,
) -> Pairs:
    """The labels come from the file `gold` if there is one, and else from a column."""
    sides = choosing.pair_columns(source, columns)
    labels = None if gold is not None else _gold_position(source, gold_column, sides)
    table = source.read([*sides, *([] if labels is None else [labels])], whole_rows=False)
    if not table.num_rows:
        raise InputError(f"{source.name} has no pairs. Give a table with two texts in each row.")
    lefts, rights = (texts(source, table, position) for position in sides)
    choice = None if columns else choosing.pair_choice(source, sides)
    if labels is None:
        assert gold is not None
        values = _read_gold(gold, gold_column, source.name, table.num_rows)
    else:
        values = _numbers(source, table, labels, "gold label")
        if gold_column is None and (choice or len(source.names) > 3):
            start = choice or f"{source.name}:"
            choice = f"{start} Gold is column {describe(source, labels)}."
    if not (lefts[-1].as_py().strip() or rights[-1].as_py().strip() or np.isnan(values[-1])):
        warn(f"the last row of {source.name} has no texts, like a row of totals. It is left out.")
        values[-1] = np.nan
    return Pairs(source.name, lefts, rights, values, choice)


def read_predictions(path: PathLike, pairs: Pairs) -> NDArray[np.float64]:
    """One score for each pair. The file may leave out those of unscored pairs."""
    with open_table(path, named=_PREDICTION_NAMES) as source:
        position = _prediction_position(source)
        values = _numbers(source, source.read([position]), position, "score")
    is_scored = ~np.isnan(pairs.gold)
    values = _without_blank_end(values, len(pairs.gold))
    if len(values) == is_scored.sum():
        values, given = np.full(len(is_scored), np.nan), values
        values[is_scored] = given
    _check_count(source.name, len(values), pairs.name, len(is_scored))
    if (lacking := np.isnan(values) & is_scored).any():
        raise InputError(
            f"{source.name}, row {lacking.argmax() + 1}: there is no score. Give a number for "
            "every pair that has a gold label."
        )
    return values


def _gold_position(source: Source, wanted: str | None, taken: Sequence[int]) -> int:
    if wanted is not None:
        return find_column(source, wanted, "--gold-column")
    position = 0 if len(source.names) == 1 else choosing.gold_column(source, taken)
    if position is None:
        raise InputError(
            f"{source.name} has no column of gold labels. {listing(source)} Name a file of them "
            "with --gold, or a column with --gold-column."
        )
    return position


def _prediction_position(source: Source) -> int:
    if not source.has_header:
        # SemEval output may have a confidence after the score; `score -o` puts the score last.
        first = source.sample[0] if source.sample else [""]
        return 0 if len(first) <= 2 and names.is_label(first[0]) else len(first) - 1
    plain = [names.plain(name) for name in source.names]
    found = next((name for name in _PREDICTION_NAMES if name in plain), None)
    if found is None and len(plain) > 1:
        raise InputError(
            f'{source.name} has no column "score". {listing(source)} Rename the right one.'
        )
    return plain.index(found) if found else 0


def _read_gold(path: PathLike, column: str | None, pairs: str, count: int) -> NDArray[np.float64]:
    with open_table(path, named=[column] if column else _GOLD_NAMES) as source:
        position = _gold_position(source, column, ())
        values = _without_blank_end(_numbers(source, source.read(), position, "gold label"), count)
    _check_count(source.name, len(values), pairs, count)
    return values


def _without_blank_end(values: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    return values[:count] if np.isnan(values[count:]).all() else values


def _check_count(name: str, count: int, pairs_name: str, pair_count: int) -> None:
    if count != pair_count:
        raise InputError(
            f"{name} has {count} scores, but {pairs_name} has {pair_count} pairs. Give one line "
            "for each pair, in the same order."
        )


def _numbers(source: Source, table: pa.Table, position: int, what: str) -> NDArray[np.float64]:
    encoded = as_text(table.column(position)).dictionary_encode()
    cells, codes = encoded.dictionary.to_pylist(), np.array(encoded.indices.to_pylist(), np.intp)
    values = np.empty(len(cells))
    for code, cell in enumerate(cells):
        try:
            values[code] = names.grade(cell)
        except ValueError:
            raise InputError(
                f"{source.name}, row {(codes == code).argmax() + 1}: the {what} in column "
                f"{describe(source, position)} is {cell[:40]!r}. Give a number, yes or no, or "
                "leave it empty."
            ) from None
    marked = [code for code, cell in enumerate(cells) if names.is_missing(cell)]
    if marked:
        warn(
            f"{source.name} has {np.isin(codes, marked).sum():,} of its {what}s marked as missing, "
            f"with {cells[marked[0]]!r}. Those pairs count as unscored."
        )
    return values[codes]

"""Finds where a table begins, and whether its first row names the columns.

A row is only ever set aside on evidence, and the user is told of every doubt.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from likewise.errors import warn
from likewise.tables import names
from likewise.tables.names import filled

Row = Sequence[str]

_MOST_TITLE_ROWS = 30
_ROWS_COMPARED = 50
_LEAST_ROWS_TO_TELL = 3  # Fewer may agree by chance.
_IF_DATA = " If that is data, pass --no-header."


class Start(NamedTuple):
    """Where a table begins among a file's rows."""

    top: int  # The header or, without one, the first data row.
    has_header: bool


def find_start(
    name: str, rows: Sequence[Row], header: bool | None, named: Sequence[str], usual: bool
) -> Start:
    """Where the table begins among a file's first rows, and whether with a header.

    `header` is what the user said, if anything, and `named` holds the column names that they gave.
    `usual`: files of this format mostly have a header.
    """
    rows = rows[: _MOST_TITLE_ROWS + _ROWS_COMPARED]
    if header is False or not any(map(filled, rows)):
        return Start(0, False)
    top = _row_of_names(rows, named)
    if top is None:
        top = _below_titles(rows)
        if not (header or _is_header(name, rows[top], rows[top + 1 :], usual)):
            # With no header to mark the start, only an empty row tells a title from data.
            is_set_off = top > 0 and not filled(rows[top - 1]) and len(rows[top]) > 1
            return Start(_skip(name, rows, top, _IF_DATA) if is_set_off else 0, False)
    if _is_second_header(rows[top + 1 :]):
        below = rows[top + 1]
        is_full = len(filled(below)) == _extent(below) > len(filled(rows[top]))
        is_given = any(names.plain(cell) in map(names.plain, named) for cell in filled(rows[top]))
        if is_full and not is_given:  # The row above names groups of columns.
            top += 1
        else:
            warn(
                f"{name}: took the row below the header, with {filled(below)[0][:40]!r}, for "
                "data. If it holds units or more names, delete it."
            )
    return Start(_skip(name, rows, top), True)


def most_common(counts: Iterable[int]) -> int:
    """The count that comes most often; in a tie, the larger."""
    tally = Counter(counts)
    return max(tally, key=lambda count: (tally[count], count), default=0)


def _skip(name: str, rows: Sequence[Row], top: int, remedy: str = "") -> int:
    if titles := [filled(row)[0].strip() for row in rows[:top] if filled(row)]:
        count = "1 row" if len(titles) == 1 else f"{len(titles)} rows"
        warn(f"{name}: skipped {count} of title above the table, from {titles[0][:40]!r}.{remedy}")
    return top


def _extent(row: Row) -> int:
    return max((position + 1 for position, cell in enumerate(row) if cell.strip()), default=0)


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return filled(row[position] for row in rows if position < len(row))


def _repeats(cell: str, column: Sequence[str]) -> int:
    """How often the column holds the same again, numbers aside."""

    def shape(text: str) -> str:
        return re.sub(r"\d+", "0", text[:100].strip())

    return list(map(shape, column)).count(shape(cell))


def _is_value(cell: str) -> bool:
    return names.is_figure(cell) or names.is_label(cell)


def _is_long_label(cell: str) -> bool:
    return len(cell) > len("false") and names.is_label(cell) and not names.is_figure(cell)


def _row_of_names(rows: Sequence[Row], named: Sequence[str]) -> int | None:
    """The row with the most familiar names, among those with nothing but titles above."""
    given = {names.plain(name) for name in named if not name.isdecimal()}
    extent = most_common(_extent(row) for row in rows if filled(row))
    best, most = None, 0
    for top, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        cells, count = filled(row), _count_names(row, [*rows[:top], *rows[top + 1 :]], given)
        has_figure = any(map(names.is_figure, cells))
        if count == 1:
            is_wide = 2 * _extent(row) > extent
            is_names = is_wide and not has_figure and all(map(names.could_be_name, cells))
        else:  # A data row may happen to hold a familiar word or two.
            is_graded = count == 2 and any(re.fullmatch(r"\d[.,]\d+", cell) for cell in cells)
            is_names = not (is_graded or (top and has_figure and 2 * count < len(cells)))
        if count > most and is_names and _are_titles(rows[:top], cells, count, most):
            best, most = top, count
    return best


def _count_names(row: Row, others: Sequence[Row], given: set[str]) -> int:
    """The familiar names in a row. Those that the user gave count twice."""
    count = 0
    for position, cell in enumerate(row):
        if names.plain(cell[:1000]) in given:
            count += 2
        elif names.is_usual_name(cell):
            column = _column(others, position)
            # "paraphrase" can head a column of 0 and 1, or stand above "not_paraphrase".
            is_label = names.is_label(cell) and (
                not all(map(names.could_be_name, row)) or any(map(_is_long_label, column))
            )
            count += not is_label and _repeats(cell, column) <= len(column) // 4
    return count


def _are_titles(above: Sequence[Row], cells: Row, count: int, count_above: int) -> bool:
    """Whether `above` may be set aside for a header of `cells`, `count` of them familiar."""
    as_wide = [row for row in map(filled, above) if len(row) >= len(cells)]
    if not as_wide:
        return True
    if len(cells) == 1:
        is_data = len(as_wide) > 2
    else:
        is_data = any(not any(map(names.could_be_name, row)) for row in as_wide)
    if is_data or count_above > 1 or count < min(2, len(cells)):
        return False
    is_set_off = not filled(above[-1])
    return is_set_off or (count > 1 and any(re.search(r"[\d_]", cell) for cell in cells))


def _below_titles(rows: Sequence[Row]) -> int:
    counts = [len(filled(row)) for row in rows]
    usual = most_common(filter(None, counts))
    full = next(top for top, count in enumerate(counts) if count >= usual)
    # A header may have a blank name or two, and a data row a blank cell.
    nearly = next(
        top
        for top, count in enumerate(counts)
        if top == full or (count > max(1, usual // 2) and 0 not in counts[top:full])
    )
    if nearly and counts[nearly - 1] and _extent(rows[nearly - 1]) >= _extent(rows[nearly]):
        nearly -= 1
    return nearly if nearly <= _MOST_TITLE_ROWS else next(t for t, c in enumerate(counts) if c)


def _is_header(name: str, row: Row, below: Sequence[Row], usual: bool) -> bool:
    """For a row without familiar names: whether it differs in kind from those below."""
    cells = filled(row)
    columns = [(cell, _column(below, at)) for at, cell in enumerate(row) if cell.strip()]
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))]:
        return True  # As pandas writes a table without names.
    if odd := [cell for cell, column in columns if _heads_values(cell, column)]:
        are_short = sum(map(names.could_be_name, cells)) * 2 >= len(cells)
        if are_short and any(map(names.could_be_name, odd)):
            return True
        # The names may be whole questions, as a survey's are.
        is_named = usual and any(map(names.has_word, odd)) and not any(map(_is_value, cells))
        return _in_doubt(name, cells, is_named)
    if all(map(names.is_figure, cells)) and not any(_is_value(c[0]) for _, c in columns if c):
        return any(column for _, column in columns) and _in_doubt(name, cells, False)
    if usual and _are_questions(cells, below):
        return _in_doubt(name, cells, is_header=len(cells) > 1)
    if not all(map(names.could_be_name, cells)) or any(map(_is_value, cells)):
        return names.plain(" ".join(cells)) == "x y"  # Though "y" may also be a yes.
    if any(_repeats(cell, column) for cell, column in columns):
        return False
    are_longer = any(
        column and median(len(text.split()) for text in column) >= 2 * len(cell.split()) + 1
        for cell, column in columns
    )
    are_letters = all(re.fullmatch(r"[A-Za-z]\d?", cell.strip()) for cell in cells)
    is_familiar = all(map(names.has_word, cells)) or (are_letters and len(cells) > 1)
    are_phrases = any(len(cell.split()) > 2 for cell in cells)
    if is_familiar and (are_longer or (usual and not are_phrases)):
        return True
    is_likely = usual and not are_phrases
    return (are_longer or is_likely) and _in_doubt(name, cells, are_longer and is_likely)


def _is_second_header(rows: Sequence[Row]) -> bool:
    """Whether the first of the rows below a header has no number where all the others have one."""
    if len(rows) <= _LEAST_ROWS_TO_TELL or not filled(rows[0]):
        return False
    columns = [(cell, _column(rows[1:], at)) for at, cell in enumerate(rows[0])]
    above_figures = [
        cell
        for cell, column in columns
        if len(column) >= _LEAST_ROWS_TO_TELL and all(map(names.is_figure, column))
    ]
    words = [cell for cell in filled(above_figures) if not names.is_missing(cell)]
    return bool(words) and not any(map(names.is_figure, above_figures))


def _are_questions(cells: Row, below: Sequence[Row]) -> bool:
    """Whether the row asks, as a survey's first does, and none of those below it."""

    def asks(cell: str) -> bool:
        return cell.rstrip().endswith("?")

    is_answered = len(below) >= _LEAST_ROWS_TO_TELL and not any(any(map(asks, x)) for x in below)
    return is_answered and all(map(asks, cells))


def _heads_values(cell: str, column: Sequence[str]) -> bool:
    """Whether it is a text above numbers, dates or labels."""
    if names.is_figure(cell) or names.is_missing(cell) or cell[0] == "#" or _repeats(cell, column):
        return False
    labels = bool(column) and all(map(names.is_label, column)) and not names.is_label(cell)
    return labels or 2 * sum(map(names.is_figure, column)) > len(column)


def _in_doubt(name: str, cells: Row, is_header: bool) -> bool:
    """Tell the user what a row was taken for, and give that back."""
    shown = ", ".join(repr(cell.strip()[:40]) for cell in cells[:4])
    if is_header:
        warn(f"{name}: took {shown} for column names. If that row is data, pass --no-header.")
    else:
        warn(f"{name}: took {shown} for data. If that row names the columns, pass --header.")
    return is_header

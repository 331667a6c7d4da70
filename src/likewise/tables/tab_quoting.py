"""What quotes mean in a tab-separated file.

Spreadsheets put them around cells. In research data they are part of the text, often unbalanced,
and read as a spreadsheet's they would swallow the lines up to the next one. The reading that gives
the more regular table wins.
"""

import re
from typing import NamedTuple

from likewise.tables.header import most_common

_QUOTED_CELL = re.compile(rb'"(?<![^\t\r\n]")((?:[^"]++|"")*+)("(?![^\t\r\n])|\Z)')
_LINES_TO_TELL = 20  # So many whole rows after an open quote are not one cell.


class Quoting(NamedTuple):
    """Whether quotes enclose cells."""

    quoted: bool
    certain: bool  # If not, later lines may show otherwise.


_QUOTED, _LITERAL = Quoting(True, True), Quoting(False, True)


def tab_quoting(data: bytes, is_last: bool) -> Quoting:
    """What the quotes in a piece of a tab-separated file mean.

    `data` begins with a row. `is_last`: the file ends with it.
    """
    if b'"' not in data:
        return Quoting(False, False)
    matches = list(_QUOTED_CELL.finditer(data))
    if not matches:
        return _LITERAL
    bare = _QUOTED_CELL.sub(b"q", data)
    rows, lines = _tab_counts(bare), _tab_counts(data)
    tabs = max(1, most_common(rows) if len(rows) > 1 else min(rows[0], lines[0]))
    cells = [match[1] for match in matches if match[2]]
    has_stray = b'"' in bare
    if not matches[-1][2]:
        start = data.rfind(b"\n", 0, matches[-1].start()) + 1
        after = _tab_counts(data[start:])
        if not is_last and len(after) < _LINES_TO_TELL:
            has_stray = has_stray and all(count >= tabs for count in lines[1 : -len(after)])
            return _LITERAL if has_stray else Quoting(True, False)
        return _LITERAL if 2 * sum(count >= tabs for count in after) > len(after) else _QUOTED
    mended = sum(count < tabs for count in lines) - sum(count < tabs for count in rows)
    joined = len(lines) - len(rows)
    if mended > 0 and (not has_stray or 4 * mended > joined):
        return _QUOTED
    if mended < 0 or has_stray:
        return _LITERAL
    has_doubled = any(b'"' in cell for cell in cells)
    is_always = len(cells) >= max(len(lines), 2) or len(cells) > len(rows)
    if has_doubled or is_always or (len(set(rows)) < len(set(lines)) and len(rows) > 1):
        return _QUOTED
    if joined:
        return _LITERAL
    # Excel also quotes a cell for a comma.
    return Quoting(all(re.search(rb"[\t\r\n,;]", cell) for cell in cells), False)


def _tab_counts(data: bytes) -> list[int]:
    return [line.count(b"\t") for line in data.splitlines() if line]

"""What must be read from a workbook's XML, because Calamine does not tell it, or tells too late.

Calamine gives an error cell and a formula without a result as empty, knows no number formats, and
allocates the whole rectangle that a sheet's values span. For such a sheet it gets a mended copy of
the workbook.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, pairwise
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from likewise.errors import InputError
from likewise.tables import limits
from likewise.tables.sheet_styles import PLAIN, Style, read_styles

# In a sheet that spans more cells than a whole column has, longer gaps are closed to this many.
_WIDEST_GAP = 100
# What a sheet may hold beside its values, by the tag that shows it.
_EXTRAS = {
    "hyperlink": "links",
    "legacyDrawing": "comments",
    "drawing": "pictures or charts",
    "dataValidation": "drop-down lists",
    "conditionalFormatting": "conditional formats",
    "mergeCell": "merged cells",
    "tablePart": "Excel table",
    "sheetProtection": "protection",
}


@dataclass(slots=True)
class Survey:
    """What one sheet holds, and where. Its own record of its size includes styling."""

    member: str
    rows: set[int] = field(default_factory=set)  # Those that hold a value, from 1.
    columns: set[int] = field(default_factory=set)
    extras: set[str] = field(default_factory=set)  # What a copy of its values would lack.
    has_unread: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return max(self.rows, default=0), max(self.columns, default=0)


class Markup:
    """The XML of a workbook. `sheets` says where in the archive each sheet is, by its title."""

    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        self._name, self._archive = name, archive
        members = archive.namelist()
        parts = [*(self._links("").values() if "_rels/.rels" in members else ()), "xl/workbook.xml"]
        book = next((x for x in parts if x.endswith("workbook.xml") and x in members), None)
        if book is None:
            raise InputError(
                f"{name} is a zip archive, but not an .xlsx workbook. Unpack it or, if it is "
                "another kind of spreadsheet, save it as .xlsx or CSV."
            )
        links = self._links(book)
        self.sheets = {
            sheet.attrib["name"]: links[key]
            for sheet in self._root(book).iterfind(".//{*}sheet")
            for attribute, key in sheet.items()
            if _local(attribute) == "id"
        }
        styles = [part for part in links.values() if part.endswith("styles.xml")]
        self._styles = read_styles(self._root(styles[0])) if styles and styles[0] in members else {}
        self._surveys: dict[str, Survey] = {}

    def survey(self, title: str) -> Survey:
        """Go through a sheet, once."""
        if title in self._surveys:
            return self._surveys[title]
        found = self._surveys[title] = Survey(self.sheets[title])
        for row, column, cell in self._filled_cells(found):
            found.rows.add(row)
            found.columns.add(column)
            is_formula, style = cell[0].tag.endswith("}f"), self._style(cell)
            if is_formula:
                found.extras.add("formulas")
            if style is not PLAIN:
                found.extras |= style.extras
            if not found.has_unread and (is_formula or style.digits or cell.get("t") == "e"):
                found.has_unread = self._unread(cell) is not None
        return found

    def mended(self, found: Survey) -> BinaryIO | None:
        """None if the workbook serves as it is. Refuses a sheet that is too large to open."""
        height, width = found.shape
        gap = _WIDEST_GAP if height * width > 2 * limits.EXCEL_ROWS else max(height, width)
        rows, columns = _closed_up(found.rows, gap), _closed_up(found.columns, gap)
        cells = rows.get(height, 0) * columns.get(width, 0)
        if cells > limits.SHEET_CELLS:
            raise InputError(
                f"the sheet in {self._name} spans {height:,} rows and {width:,} columns, and the "
                f"limit is {limits.SHEET_CELLS:,} cells. Delete stray cells far from the table, or "
                "save the sheet as CSV."
            )
        if cells == height * width and not found.has_unread:
            return None
        from xlsxwriter.utility import xl_rowcol_to_cell

        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for member in set(self._archive.namelist()) - {found.member}:
                copy.writestr(member, self._archive.read(member))
            with io.TextIOWrapper(copy.open(found.member, "w"), "utf-8", newline="") as sheet:
                sheet.write("<worksheet><sheetData><row>")  # Each cell says where it is.
                for row, column, cell in self._filled_cells(found):
                    place = xl_rowcol_to_cell(rows[row] - 1, columns[column] - 1)
                    sheet.write(self._mended_cell(cell, place))
                sheet.write("</row></sheetData></worksheet>")
        file.seek(0)
        return file

    def _mended_cell(self, cell: Element, place: str) -> str:
        if (text := self._unread(cell)) is not None:
            return f'<c r="{place}" t="str"><v>{escape(text)}</v></c>'
        cell.set("r", place)
        cell.tail = None
        return ElementTree.tostring(cell, "unicode")

    def _unread(self, cell: Element) -> str | None:
        """An error such as #N/A, a formula saved with no result, or a code such as 00123."""
        value, formula, kind = cell.findtext("{*}v"), cell.findtext("{*}f"), cell.get("t", "n")
        if kind == "e":
            return value or ""
        if formula and not value and kind not in ("str", "inlineStr"):
            return f"={formula}"
        return self._style(cell).code(value) if value and kind == "n" else None

    def _style(self, cell: Element) -> Style:
        return self._styles.get(cell.get("s", "0"), PLAIN)

    def _filled_cells(self, found: Survey) -> Iterator[tuple[int, int, Element]]:
        """Each with its row and column. One that does not say where it is follows the last."""
        number = 0
        for row in self._rows(found):
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                place = cell.get("r", "")
                letters = place.rstrip("0123456789")
                column = _column_number(letters) if letters else column + 1
                if len(cell):
                    yield int(place[len(letters) :] or number), column, cell

    def _rows(self, found: Survey) -> Iterator[Element]:
        """The rows of a sheet. What else goes by is noted among its extras."""
        with self._archive.open(found.member) as file:
            for _, element in ElementTree.iterparse(file):
                tag = _local(element.tag)
                if tag in _EXTRAS:
                    found.extras.add(_EXTRAS[tag])
                elif tag in ("row", "col") and element.get("hidden") in ("1", "true"):
                    found.extras.add("hidden rows" if tag == "row" else "hidden columns")
                if tag == "row":
                    yield element
                    element.clear()  # Or the tree would hold the whole sheet.

    def _links(self, part: str) -> dict[str, str]:
        """The members that a part refers to, by the ids that it gives them."""
        folder, name = posixpath.split(part)
        targets = {
            link.attrib["Id"]: posixpath.join("/", folder, link.attrib["Target"])
            for link in self._root(posixpath.join(folder, "_rels", f"{name}.rels"))
        }
        return {key: posixpath.normpath(target).lstrip("/") for key, target in targets.items()}

    def _root(self, member: str) -> Element:
        return ElementTree.fromstring(self._archive.read(member))


def _closed_up(numbers: set[int], gap: int) -> dict[int, int]:
    ordered = sorted(numbers)
    steps = (min(after - before, gap + 1) for before, after in pairwise([0, *ordered]))
    return dict(zip(ordered, accumulate(steps), strict=True))


@cache
def _local(tag: str) -> str:
    """A name without its namespace, of which workbooks have two kinds."""
    return tag.rpartition("}")[2]


@cache
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    if len(letters) > 3 or not letters.isalpha():
        raise ValueError(f"there is no column {letters[:20]}")
    return sum((int(x, 36) - 9) * 26**power for power, x in enumerate(reversed(letters)))

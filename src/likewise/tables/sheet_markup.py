"""What must be read from a workbook's XML, because Calamine does not tell it, or tells too late.

Calamine gives an error cell and a formula without a result as empty, and allocates the whole
rectangle that a sheet's values span. For such a sheet it gets a mended copy of the workbook.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, BinaryIO

from lxml import etree

from likewise.errors import InputError
from likewise.tables import limits

# In a sheet that spans more cells than a whole column has, longer gaps are closed to this many.
_WIDEST_GAP = 100


@dataclass(slots=True)
class Survey:
    """Of one sheet. Its own record of its size includes styling."""

    member: str
    rows: set[int] = field(default_factory=set)  # Those that hold a value, from 1.
    columns: set[int] = field(default_factory=set)
    has_formulas: bool = False
    has_unread: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return max(self.rows, default=0), max(self.columns, default=0)


def sheet_members(name: str, archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is, by its title."""
    links = _links(archive, "") if "_rels/.rels" in archive.namelist() else {}
    parts = [*links.values(), "xl/workbook.xml"]
    book = next((x for x in parts if x.endswith("workbook.xml") and x in archive.namelist()), None)
    if book is None:
        raise InputError(
            f"{name} is a zip archive, but not an .xlsx workbook. Unpack it or, if it is "
            "another kind of spreadsheet, save it as .xlsx or CSV."
        )
    links = _links(archive, book)
    return {
        sheet.get("name"): links[sheet.xpath("string(@*[local-name()='id'])")]
        for sheet in _elements(archive, book, "sheet")
    }


def survey(archive: zipfile.ZipFile, member: str) -> Survey:
    found = Survey(member)
    for row, column, cell in _filled_cells(archive, member):
        found.rows.add(row)
        found.columns.add(column)
        is_formula = cell[0].tag.endswith("}f")
        found.has_formulas |= is_formula
        if is_formula or cell.get("t") == "e":
            found.has_unread |= _unread(cell) is not None
    return found


def mended(name: str, archive: zipfile.ZipFile, found: Survey) -> BinaryIO | None:
    """None if the workbook serves as it is. Refuses a sheet that is too large to open."""
    height, width = found.shape
    gap = _WIDEST_GAP if height * width > 2 * limits.EXCEL_ROWS else max(height, width)
    rows, columns = _closed_up(found.rows, gap), _closed_up(found.columns, gap)
    cells = rows.get(height, 0) * columns.get(width, 0)
    if cells > limits.SHEET_CELLS:
        raise InputError(
            f"the sheet in {name} spans {height:,} rows and {width:,} columns, and the limit is "
            f"{limits.SHEET_CELLS:,} cells. Delete stray cells far from the table, or save the "
            "sheet as CSV."
        )
    if cells == height * width and not found.has_unread:
        return None
    from xlsxwriter.utility import xl_rowcol_to_cell

    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for member in set(archive.namelist()) - {found.member}:
            copy.writestr(member, archive.read(member))
        with copy.open(found.member, "w") as sheet:
            sheet.write(b"<worksheet><sheetData><row>")  # Each cell says where it is.
            for row, column, cell in _filled_cells(archive, found.member):
                if (text := _unread(cell)) is not None:
                    cell = etree.Element("c", t="str")
                    etree.SubElement(cell, "v").text = text
                cell.set("r", xl_rowcol_to_cell(rows[row] - 1, columns[column] - 1))
                sheet.write(etree.tostring(cell, with_tail=False))
            sheet.write(b"</row></sheetData></worksheet>")
    file.seek(0)
    return file


def _unread(cell: Any) -> str | None:
    """An error such as #N/A, or a formula that was saved with no result."""
    value, formula, kind = cell.findtext("{*}v"), cell.findtext("{*}f"), cell.get("t")
    if kind == "e":
        return value or ""
    return f"={formula}" if formula and not value and kind not in ("str", "inlineStr") else None


def _closed_up(numbers: set[int], gap: int) -> dict[int, int]:
    ordered = sorted(numbers)
    steps = (min(after - before, gap + 1) for before, after in pairwise([0, *ordered]))
    return dict(zip(ordered, accumulate(steps), strict=True))


def _filled_cells(archive: zipfile.ZipFile, member: str) -> Iterator[tuple[int, int, Any]]:
    """Each with its row and column. One that does not say where it is follows the last."""
    number = 0
    for row in _elements(archive, member, "row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row:
            place = cell.get("r", "")
            letters = place.rstrip("0123456789")
            column = _column_number(letters) if letters else column + 1
            if len(cell):
                yield int(place[len(letters) :] or number), column, cell
        row.getparent().remove(row)  # Or the tree would grow with the sheet.


@cache
def _column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    if len(letters) > 3 or not letters.isalpha():
        raise ValueError(f"there is no column {letters[:20]}")
    return sum((int(x, 36) - 9) * 26**power for power, x in enumerate(reversed(letters)))


def _links(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The members that a part refers to, by the ids that it gives them."""
    folder, name = posixpath.split(part)
    links = _elements(archive, posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
    targets = {link.get("Id"): posixpath.join("/", folder, link.attrib["Target"]) for link in links}
    return {key: posixpath.normpath(target).lstrip("/") for key, target in targets.items()}


def _elements(archive: zipfile.ZipFile, member: str, tag: str) -> Iterator[Any]:
    with archive.open(member) as file:
        settings = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}
        for _, element in etree.iterparse(file, tag=f"{{*}}{tag}", huge_tree=True, **settings):
            yield element

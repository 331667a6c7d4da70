"""What must be read from a workbook's XML, because Calamine does not tell it, or tells too late."""

import html
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

from likewise.errors import InputError
from likewise.tables import limits

_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")'
_FILLED = re.compile(_CELL + rb"[^>]*(?<!/)>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_ERROR = re.compile(_CELL + rb'[^>]*\bt="e"[^>]*(?<!/)>[^#]{0,9000}(#[^<]*)</(?:\w+:)?v>')
_UNCALCULATED = re.compile(_CELL + rb'(?![^>]*t="str")[^>]*><f>([^<]+)</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(slots=True)
class Survey:
    """Of one sheet."""

    rows: int = 0  # Up to the last that holds a value. The sheet's own record includes styling.
    columns: int = 0
    has_formulas: bool = False
    # By row and column from 0: errors such as #N/A, and formulas that were saved with no result.
    unread: dict[tuple[int, int], str] = field(default_factory=dict)


def check_unpacked_size(name: str, archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > limits.WORKBOOK_BYTES:
        raise InputError(
            f"{name} unpacks to {size // 10**6:,} MB, and the limit is "
            f"{limits.WORKBOOK_BYTES // 10**6:,} MB. Save the sheet as CSV."
        )


def survey(name: str, archive: zipfile.ZipFile, title: str) -> Survey:
    """Refuses a sheet that is too large to open."""
    found, tail = Survey(), b""
    with archive.open(_member(archive, title)) as sheet:
        while block := sheet.read(1 << 22):
            markup, tail = tail + block, block[-10_000:]
            if cells := _FILLED.findall(markup):
                found.rows = max(found.rows, int(cells[-1][1]))
                found.columns = max(found.columns, *map(_number, {cell[0] for cell in cells}))
            if b't="e"' in markup:
                found.unread |= _texts(_ERROR, markup, "")
            if _FORMULA.search(markup):
                found.has_formulas = True
                found.unread |= _texts(_UNCALCULATED, markup, "=")
    if found.rows * found.columns > limits.SHEET_CELLS:
        raise InputError(
            f"the sheet {title!r} of {name} spans {found.rows:,} rows and {found.columns:,} "
            f"columns, and the limit is {limits.SHEET_CELLS:,} cells. Delete stray cells far from "
            "the table, or save the sheet as CSV."
        )
    return found


def _texts(pattern: re.Pattern[bytes], markup: bytes, start: str) -> dict[tuple[int, int], str]:
    return {
        (int(row) - 1, _number(letters) - 1): start + html.unescape(text.decode())
        for letters, row, text in pattern.findall(markup)
    }


def _number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters)))


def _member(archive: zipfile.ZipFile, title: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    sheet = {sheet.get("name"): sheet for sheet in sheets}[title]
    key = {name.rpartition("}")[2]: value for name, value in sheet.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.attrib["Target"] for link in links}[key]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")

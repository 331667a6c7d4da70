"""What the styles of a workbook's cells say that their values do not."""

import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from xml.etree.ElementTree import Element

# The formats in which likewise writes times.
TIME_FORMATS = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
# A copy shows its values as these do. Excel numbers its own: General, 0, two for times, and text.
_KEPT_FORMATS = {*TIME_FORMATS.values(), "yyyy-mm-dd h:mm:ss", "general", "0", "@"}
_KEPT_NUMBERS = ("0", "1", "21", "46", "49")
# In a format: a digit, a quoted or escaped text, or a sign that stands for itself.
_PART = re.compile(r'([0#])|"([^"]*)"|\\(.)|([-+() :])')


class Style(NamedTuple):
    """How a cell is shown."""

    extras: frozenset[str] = frozenset()  # What a copy of the cell's value would lack.
    digits: str = ""  # Its format, if that makes a code of a number, as 00000 does.

    def code(self, value: str) -> str | None:
        """A whole number as the format shows it: 123 as 00123. None if it is no code."""
        digits = value.removesuffix(".0")
        if not (self.digits and digits.isdecimal()):
            return None
        parts = _PART.findall(self.digits)
        places = [at for at, part in enumerate(parts) if part[0]]
        shown = ["".join(part).replace("#", "", len(part[0])) for part in parts]
        for at in reversed(places):  # The first place takes all the digits that are left.
            cut = 0 if at == places[0] else -1
            shown[at], digits = digits[cut:] or shown[at], digits[:cut]
        return "".join(shown)


PLAIN = Style()


def read_styles(root: Element) -> dict[str, Style]:
    """The styles that are not plain, by the numbers that cells give them."""
    formats = {
        element.get("numFmtId"): element.get("formatCode", "")
        for element in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fills = [fill.find("{*}patternFill") for fill in root.iterfind("{*}fills/{*}fill")]
    unfilled = {
        str(number)
        for number, fill in enumerate(fills)
        if fill is not None and fill.get("patternType", "none") == "none"
    }
    styles = {}
    for number, element in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        key = element.get("numFmtId", "0")
        code = formats.get(key, "")
        extras = set()
        if key not in _KEPT_NUMBERS and code.replace("\\", "").lower() not in _KEPT_FORMATS:
            extras.add("number formats")
        if element.get("fillId", "0") not in {"0", *unfilled}:
            extras.add("colours")
        if extras:
            styles[str(number)] = Style(frozenset(extras), _code_format(code))
    return styles


def _code_format(code: str) -> str:
    """The format, if it pads a number with zeros: 00000, 000-00-0000 or "INV-"0000."""
    code = code.partition(";")[0]  # What follows is for negative numbers.
    is_padded = [part[0] for part in _PART.findall(code)].count("0") > 1
    return code if is_padded and not _PART.sub("", code) else ""

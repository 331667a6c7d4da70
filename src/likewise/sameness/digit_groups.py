"""One long number whose digits are grouped in two ways, as a phone number's are."""

import re
from itertools import accumulate

from likewise.sameness.ledger import Copy, Ledger
from likewise.sameness.tokens import Shape
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t

_FEWEST_DIGITS = 7
_DECIMAL = re.compile(r"[\d,]+\.\d{1,3}|[\d.]+,\d+")
_CUE = re.compile(
    r"(?i)\b(?:(?:tele|cell)?phone|tel|mobile|cell|fax|call|ring|dial|card|account|iban|isbn)"
    r"(?:\W+(?:me|us|back|on|at|is|no|number))*\W+[A-Z]{0,2}\d"
)
# An area or country code, a North American number, a card's number, or a date.
_ONE_NUMBER = re.compile(
    r"""\+\d | \(\d{2,5}\) | (?<![\d.])0\d(?:[ .-]?\d){7}
      | (?<!\d)(?<!\d[ -])(?:(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4} | \d{3}-\d{4} | \d{3}-\d\d-\d{4}
          | \d{4}(?:[ -]\d{4}){3} | (?:19|20)\d\d[ ./-][01]\d[ ./-][0-3]\d)(?![ -]?\d)""",
    re.VERBOSE,
)


def join_digit_groups(ledger: Ledger) -> None:
    """Something must show that it is one number, or "8 10 12 14" would be "810 1214"."""
    if not ledger.left.traits & ledger.right.traits & t.NUMBER:
        return
    sides = (ledger.left, ledger.open_left), (ledger.right, ledger.open_right)
    places = [[at for at in rest if side.tokens[at].shape is Shape.NUMBER] for side, rest in sides]
    if not all(places):
        return
    numbers = [
        [side.tokens[at] for at in own] for (side, _), own in zip(sides, places, strict=True)
    ]
    ours, theirs = (re.findall(r"\d+", " ".join(token.key for token in own)) for own in numbers)
    if "".join(ours) != "".join(theirs) or len("".join(ours)) < _FEWEST_DIGITS:
        return
    is_listed = any(token.mark for own in numbers for token in own[:-1])
    if is_listed or any(_DECIMAL.fullmatch(token.key) for own in numbers for token in own):
        return
    cuts, other_cuts = (set(accumulate(map(len, groups))) for groups in (ours, theirs))
    if (other_cuts <= cuts and _has_one_number(ledger.left)) or (
        cuts <= other_cuts and _has_one_number(ledger.right)
    ):
        ledger.settle(Copy.SURFACE, *places)


def _has_one_number(side: Wording) -> bool:
    return bool(_ONE_NUMBER.search(side.text) or _CUE.search(side.text))

"""Links digits that are only grouped otherwise: 1 000 and 1000, (480) 555-0142 and 480.555.0142."""

from typing import NamedTuple

from likewise.native.jit import inline, part
from likewise.scoring.aligning.align.equal_words import nearby
from likewise.scoring.aligning.align.spans import link_as_one, same_words
from likewise.scoring.aligning.read.scanning import (
    APOSTROPHE,
    COMMA,
    DOT,
    HYPHEN,
    PLUS,
    SLASH,
    ZERO,
    is_digit,
)
from likewise.scoring.aligning.stored.lexicon import NONE
from likewise.scoring.aligning.stored.traits import CODE, DIGITS, FORM
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import is_space

_DASHES = (HYPHEN, SLASH, *b"()")
_FEWEST, _MOST = 4, 18  # Digits. The most is what an integer holds.
_TELEPHONE, _REGROUPED = 7, 9  # The fewest digits of a telephone number, and with its area code.


class _Run(NamedTuple):
    """Neighbouring words of digits. In `gaps` and `dots`, bit n stands before the last n digits."""

    last: int
    value: int
    digits: int
    gaps: int
    dots: int
    is_dashed: bool
    is_negative: bool


@part
def _gap_before(side: Side, at: int) -> int:
    """How a word goes on the digits before it: 0 not at all, 1 after a space, 2 after a dash."""
    if not 0 < at < side.tally[0].words:
        return 0
    before, word = side.words[at - 1], side.words[at]
    gap = 1 if before.traits & word.traits & DIGITS and not word.traits & CODE else 0
    for place in range(before.stop, word.start if gap else 0):
        if side.folded[place] in _DASHES:
            gap = 2
        elif not (is_space(side.folded[place]) or side.folded[place] == APOSTROPHE):
            return 0
    return gap


@inline
def _starts_run(side: Side, at: int) -> bool:
    """The digits after a country's code are a run too, since the other text may leave it out."""
    word = side.words[at]
    if word.traits & (DIGITS | CODE) != DIGITS or word.partner != NONE:
        return False
    return not _gap_before(side, at) or side.folded[side.words[at - 1].start - 1] == PLUS


@part
def _run_from(side: Side, first: int) -> _Run:
    """It has no digits if it is more than digits, as 3rd and 5 million are, or too long."""
    text, last, is_dashed = side.folded, first, False
    value = digits = gaps = dots = 0
    while True:
        for at in range(side.words[last].start, side.words[last].stop):
            if is_digit(text[at]) and digits < _MOST:
                value, digits = 10 * value + text[at] - ZERO, digits + 1
                gaps, dots = gaps << 1, dots << 1
            elif text[at] == DOT:
                dots |= 1
            elif text[at] != COMMA and text[at] != HYPHEN:
                return _Run(last, 0, 0, 0, 0, False, False)
        gap = _gap_before(side, last + 1)
        if not gap:
            start = side.words[first].start
            is_negative = text[start] == HYPHEN or text[start - 1] == HYPHEN
            return _Run(last, value, digits, gaps, dots, is_dashed, is_negative)
        last, gaps, is_dashed = last + 1, gaps | 1, is_dashed or gap == 2


@inline
def _is_in_thousands(run: _Run) -> bool:
    decimals = expected = 0
    while run.dots >> decimals > 1:
        decimals += 1
    for place in range(decimals + 3, run.digits, 3):
        expected |= 1 << place
    return run.gaps == expected and not run.is_dashed


@inline
def _has_lone_digit(run: _Run) -> bool:
    """But for the first. An address, a version, a date or a list may have one."""
    breaks = run.gaps | run.dots | 1
    return breaks & breaks >> 1 != 0


@part
def _may_be_dialled(run: _Run) -> bool:
    """A lone dot is a decimal point."""
    breaks = run.gaps | run.dots
    return not run.dots or (breaks & (breaks - 1) != 0 and not _has_lone_digit(run))


@inline
def _are_one_number(run: _Run, twin: _Run) -> bool:
    if run.value != twin.value or run.digits != twin.digits:
        return False
    is_amount = (run.gaps == 0 and _is_in_thousands(twin)) or (
        twin.gaps == 0 and _is_in_thousands(run)
    )
    if is_amount and run.dots == twin.dots:
        return run.is_negative == twin.is_negative
    if run.digits < _TELEPHONE or not (_may_be_dialled(run) and _may_be_dialled(twin)):
        return False
    breaks, twin_breaks = run.gaps | run.dots, twin.gaps | twin.dots
    if breaks & twin_breaks in (breaks, twin_breaks):
        return run.is_negative == twin.is_negative or breaks * twin_breaks != 0
    is_plain = not (run.dots or twin.dots or _has_lone_digit(run) or _has_lone_digit(twin))
    return is_plain and run.digits >= _REGROUPED


@part
def link_digit_runs(left: Side, right: Side) -> None:
    for first in range(left.tally[0].words):
        if not _starts_run(left, first):
            continue
        run = _run_from(left, first)
        if run.digits < _FEWEST:
            continue
        for start in nearby(left, first, right):
            if not _starts_run(right, start):
                continue
            twin = _run_from(right, start)
            if not (run.gaps or twin.gaps or run.dots != twin.dots):
                continue
            if _are_one_number(run, twin):
                if not same_words(left, first, run.last, right, start, twin.last):
                    link_as_one(left, first, run.last, right, start, twin.last, FORM, 1.0)
                break

"""Lists a text's dates, clock times and quantities as spans. Reads the words after `numerals`."""

from likewise.native.jit import inline, part
from likewise.native.memory import eight_bytes
from likewise.scoring.aligning.read.scanning import COLON, DOT, HYPHEN, SLASH, ZERO
from likewise.scoring.aligning.read.spans import DATE, NOON, TIME, YEAR, add_span
from likewise.scoring.aligning.stored.constants import SECOND_RULES
from likewise.scoring.aligning.stored.lexicon import (
    NONE,
    ONE,
    STEM_KEY,
    VALUE_KEY,
    Lexicon,
    measure_of,
)
from likewise.scoring.aligning.stored.traits import (
    AFTER_STOP,
    AND,
    CODE,
    DIGITS,
    GLUED,
    HALF_DAY,
    MEASURE,
    MONEY,
    MONTH,
    NUMBER,
    OF,
    PER,
    PORTION,
    SPELLED,
    TIME_OF_DAY,
    TO,
    A,
)
from likewise.scoring.aligning.workspace import Side

_A_KEY = 4 * A + STEM_KEY  # Of "an" too.
_AMBIGUOUS = 5_000  # Added to the month and day of a date such as 03/04/2025, to set it apart.
_EARLIEST_SHORT_YEAR = 70
_PAST, _PER = (int.from_bytes(word, "little") for word in (b"past", b"per"))


@inline
def _number(side: Side, at: int) -> int:
    """In millionths; or NONE, also for a negative one."""
    if at >= side.tally[0].words:
        return NONE
    word = side.words[at]
    is_plain = word.traits & (NUMBER | CODE) == NUMBER and word.key & 3 == VALUE_KEY
    return word.key >> 2 if is_plain and word.key >= 0 else NONE


@part
def _whole(side: Side, at: int, low: int, high: int) -> int:
    value = _number(side, at)
    return value // ONE if value % ONE == 0 and low * ONE <= value <= high * ONE else NONE


@part
def _measure(lexicon: Lexicon, side: Side, at: int) -> tuple[int, float]:
    return measure_of(lexicon, side.words[at]) if at < side.tally[0].words else (0, 0.0)


@part
def _glue(side: Side, at: int) -> int:
    """The byte that joins a word of digits to the word before, or 0."""
    if at >= side.tally[0].words or ~side.words[at].traits & (GLUED | DIGITS):
        return 0
    return side.folded[side.words[at].start - 1]  # type: ignore[no-any-return]


@part
def _add_date(side: Side, first: int, last: int, start: int, middle: int, end: int) -> int:
    """From its three numbers as they are written, any of which may be NONE."""
    year, month, day, doubt = start, middle, end, 0
    if start < 1000:
        year, day = end, start
        doubt = _AMBIGUOUS * (day <= 12 and month <= 12 and day != month)
        month, day = (day, month) if month > 12 else (month, day)
    if not (1000 <= year <= 2999 and 1 <= month <= 12 and 1 <= day <= 31):
        return NONE
    add_span(side, DATE, first, last, year * YEAR + month * 100 + day + doubt, True)
    return last


@inline
def _date_in_digits(side: Side, at: int) -> int:
    """Each of these returns the last word that it has listed, or NONE."""
    glue = _glue(side, at + 1)
    if glue not in (HYPHEN, SLASH) or _glue(side, at + 2) != glue or _glue(side, at + 3) == glue:
        return NONE
    start, end = _whole(side, at, 1, 2999), _whole(side, at + 2, 0, 2999)
    if glue == SLASH and start < 1000 and end != NONE and side.words[at + 2].length == 2:
        end += 2000 if end < _EARLIEST_SHORT_YEAR else 1900
    return _add_date(side, at, at + 2, start, _whole(side, at + 1, 1, 31), end)


@inline
def _date_with_dots(side: Side, at: int) -> int:
    """14.03.2025 is one word."""
    word, start, middle, end, dots = side.words[at], 0, 0, 0, 0
    if word.traits & (DIGITS | CODE | SPELLED) != DIGITS | SPELLED or not 8 <= word.length <= 10:
        return NONE
    for place in range(word.start, word.start + word.length):
        if side.folded[place] == DOT:
            start, middle, end, dots = middle, end, 0, dots + 1
        else:
            end = 10 * end + side.folded[place] - ZERO
    return _add_date(side, at, at, start, middle, end) if dots == 2 else NONE


@inline
def _date_in_words(lexicon: Lexicon, side: Side, at: int) -> int:
    day, last = _whole(side, at, 1, 31), at + 1
    if day == NONE:
        (kind, month), day = _measure(lexicon, side, at), _whole(side, last, 1, 31)
    else:
        last += last < side.tally[0].words and side.words[last].entry == OF
        kind, month = _measure(lexicon, side, last)
    if kind != MONTH or day == NONE:
        return NONE
    year = max(_whole(side, last + 1, 1000, 2999), 0)
    add_span(side, DATE, at, last + (year > 0), year * YEAR + month * 100 + day, True)
    return last + (year > 0)


@inline
def _clock_in_digits(side: Side, at: int) -> tuple[int, float, int, bool]:
    """The hour or NONE; the minutes from it; the last word; and whether it is a time by itself."""
    word, value, last = side.words[at], _number(side, at), at
    hour, minute, second = value // ONE, value % ONE // (ONE // 100), 0  # 3.30 pm
    has_colon = word.stop == word.start + word.length + 3 and side.folded[word.stop - 3] == COLON
    if not has_colon and _glue(side, at + 1) == COLON and side.words[at + 1].length == 2:
        has_colon, last, minute = True, at + 1, _whole(side, at + 1, 0, 59)
    if has_colon and _glue(side, last + 1) == COLON and side.words[last + 1].length == 2:
        last, second = last + 1, _whole(side, last + 1, 0, 59)
    is_whole = _glue(side, at) != COLON and _glue(side, last + 1) != COLON
    fits = is_whole and 0 <= hour < 24 and 0 <= minute < 60 and second != NONE
    return hour if fits else NONE, minute + second / 60, last, has_colon


@inline
def _minutes_in_words(lexicon: Lexicon, side: Side, at: int) -> int:
    """Of "half past" or "quarter to", or else 0. "Ten to four" may be a range."""
    if at + 2 >= side.tally[0].words:
        return 0
    following, is_quarter = side.words[at + 1], _measure(lexicon, side, at) == (PORTION, 4.0)
    if following.length != 4 or eight_bytes(side.folded, following.start) & 0xFFFFFFFF != _PAST:
        return -15 * (is_quarter and following.entry == TO)
    if is_quarter:
        return 15
    return 30 if 2 * _number(side, at) == ONE else max(_whole(side, at, 1, 29), 0)


@inline
def _time(lexicon: Lexicon, side: Side, at: int) -> int:
    word, (kind, minutes) = side.words[at], _measure(lexicon, side, at)
    if kind == TIME_OF_DAY:
        add_span(side, TIME, at, at, minutes, True)
        return at
    hour, minute, last, is_time = _clock_in_digits(side, at)
    spoken = _minutes_in_words(lexicon, side, at)
    if spoken:
        hour, minute, last, is_time = _whole(side, at + 2, 1, 12), spoken, at + 2, True
    if hour == NONE:
        return NONE
    kind, half = _measure(lexicon, side, last + 1)
    if kind == HALF_DAY and 1 <= hour <= 12 and not side.words[last + 1].traits & AFTER_STOP:
        add_span(side, TIME, at, last + 1, hour * 60 % NOON + half + minute, True)
        return last + 1
    if kind == TIME_OF_DAY and hour == 12 and not minute:  # 12 noon
        add_span(side, TIME, at, last + 1, half, True)
        return last + 1
    if not is_time:
        return NONE
    add_span(side, TIME, at, last, hour * 60 + minute, hour > 12 or side.folded[word.start] == ZERO)
    return last


@inline
def _amount(side: Side, at: int) -> int:
    """As `_number`, but also of 60s, which reads as a code: digits and then one lone letter."""
    words, count = side.words, side.tally[0].words
    if side.constants[0].rules < SECOND_RULES or not words[at].traits & CODE:
        return _number(side, at)
    is_alone = not words[at].traits & GLUED and (
        at + 2 == count or not words[at + 2].traits & GLUED
    )
    return words[at].key >> 2 if is_alone and words[at].key & 3 == VALUE_KEY else NONE  # type: ignore[no-any-return]


@part
def _add_rate(lexicon: Lexicon, side: Side, first: int, last: int, kind: int, total: float) -> None:
    """If the quantity that ends at `last` is per some unit: 60 km/h, 5 mg per kg."""
    if side.constants[0].rules < SECOND_RULES or last + 1 >= side.tally[0].words:
        return
    word, unit = side.words[last + 1], last + 1
    if word.length == 3 and eight_bytes(side.folded, word.start) & 0xFFFFFF == _PER:
        unit += 1
    elif side.folded[word.start - 1] != SLASH:
        return
    dimension, scale = _measure(lexicon, side, unit)
    if 0 < dimension < PER and kind < PER:
        add_span(side, kind + PER * dimension, first, unit, total / scale, True)


@inline
def _quantity(lexicon: Lexicon, side: Side, at: int) -> int:
    """Parts of falling size add up: 1 hour 30 minutes."""
    dimension, scale = _measure(lexicon, side, at)
    if dimension >= MONEY and side.words[at].length == 1 and _number(side, at + 1) > 0:
        add_span(side, dimension, at, at + 1, _number(side, at + 1) * scale, False)  # $5
        return at + 1
    total, last, kind, larger = 0.0, at - 1, 0, 1e300
    while last + 2 < side.tally[0].words:
        value, unit = _amount(side, last + 1), last + 2
        if last < at and side.words[at].key == _A_KEY:
            value = ONE
        elif 2 * value == ONE and side.words[unit].key == _A_KEY:  # Half an hour.
            unit += 1
        dimension, scale = _measure(lexicon, side, unit)
        if value <= 0 or dimension <= 0 or (kind and (dimension != kind or scale >= larger)):
            break
        if side.words[unit].traits & AFTER_STOP or (kind and value * scale >= larger * ONE):
            break
        total, last, kind, larger = total + value * scale, unit, dimension, scale
    if not kind:
        return NONE
    if 2 * _number(side, last + 3) == ONE and side.words[last + 1].entry == AND:  # noqa: SIM102
        if side.words[last + 2].key == _A_KEY and not _measure(lexicon, side, last + 4)[0]:
            total, last = total + larger * ONE / 2, last + 3  # An hour and a half.
    _add_rate(lexicon, side, at, last, kind, total)
    add_span(side, kind, at, last, total, False)
    return last


@part
def list_values(lexicon: Lexicon, side: Side) -> None:
    at, has_measures = 0, side.tally[0].traits & MEASURE != 0
    while at < side.tally[0].words:
        word, last = side.words[at], NONE
        if word.traits & (NUMBER | MEASURE) or (has_measures and word.key == _A_KEY):
            if _glue(side, at) not in (HYPHEN, SLASH, DOT):
                last = _date_in_digits(side, at)
            if last == NONE:
                last = _date_with_dots(side, at)
            if last == NONE and has_measures:
                last = _date_in_words(lexicon, side, at)
            if last == NONE:
                last = _time(lexicon, side, at)
            if last == NONE and has_measures:
                last = _quantity(lexicon, side, at)
        at = max(at, last) + 1

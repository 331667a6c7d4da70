"""Months, pronouns and the abbreviations of addresses and firms, each class in full."""

from likewise.scoring.aligning.stored.traits import HALF_DAY, MONTH, PORTION, TIME_OF_DAY
from likewise.training.distil.units import QUANTITIES

_MONTHS = (
    "january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, "
    "september sep sept, october oct, november nov, december dec"
)
_PORTIONS = {"halves": 2, "third thirds": 3, "quarter quarters fourth fourths": 4}
_PORTIONS |= {"fifth fifths": 5, "sixth sixths": 6, "eighth eighths": 8, "tenth tenths": 10}


def _measures(dimension: int, sizes: dict[str, float]) -> dict[str, tuple[int, float]]:
    return {word: (dimension, size) for words, size in sizes.items() for word in words.split()}


MEASURES = _measures(MONTH, {names: n for n, names in enumerate(_MONTHS.split(","), 1)})
MEASURES |= _measures(HALF_DAY, {"am": 0, "pm": 720}) | _measures(PORTION, {**_PORTIONS})
MEASURES |= _measures(TIME_OF_DAY, {"midnight": 0, "noon midday": 720})
MEASURES |= QUANTITIES

PERSONS = (
    "i me my mine myself", "we us our ours ourselves", "you your yours yourself yourselves",
    "he him his himself", "she her hers herself", "they them their theirs themselves",
)  # fmt: skip

# Each word, and then its abbreviations.
_STREETS = (
    "alley aly, avenue ave av, boulevard blvd, bridge brg, bypass byp, causeway cswy, center ctr, "
    "circle cir, close cl, court ct, crescent cres, crossing xing, drive dr, expressway expy, "
    "freeway fwy, gardens gdns, green grn, grove grv, heights hts, highway hwy, junction jct, "
    "lane ln, mount mt, mountain mtn, parade pde, parkway pkwy, place pl, plaza plz, point pt, "
    "road rd, route rte, square sq, station stn, street st str, terrace ter terr, trail trl, "
    "turnpike tpke, apartment apt, building bldg, floor fl flr, room rm, suite ste, fort ft, "
    "north n, south s, east e, west w, northeast ne, northwest nw, southeast se, southwest sw"
)
_FIRMS = (
    "association assn assoc, associates assoc, brothers bros, company co, corporation corp, "
    "department dept, division div, group grp, holdings hldgs, incorporated inc, industries ind, "
    "institute inst, international intl, limited ltd, management mgmt, manufacturing mfg, "
    "national natl, private pvt pte, proprietary pty, services svcs, university univ uni"
)
_TITLES = (
    "captain capt, colonel col, doctor dr, general gen, governor gov, honorable hon, "
    "junior jr jnr, lieutenant lt, mister mr, president pres, professor prof, reverend rev, "
    "saint st, senator sen, senior sr snr, sergeant sgt"
)
_CALENDAR = "march mar, june jun, july jul, wednesday wed weds, saturday sat, sunday sun"
_GROUPS = [
    group.split() for each in (_STREETS, _FIRMS, _TITLES, _CALENDAR) for group in each.split(",")
]
ABBREVIATIONS = [(short, full) for full, *shorts in _GROUPS for short in shorts]


def _roman(number: int) -> str:
    tens = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
    ones = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
    return tens[number // 10] + ones[number % 10]


# Without single letters, and those that are mostly a size or a name.
_NO_NUMERALS = ("xl", "xxx", "li", "liv", "lv", "lx", "xc", "xi")
ROMAN = {
    _roman(n): n for n in range(2, 100) if len(_roman(n)) > 1 and _roman(n) not in _NO_NUMERALS
}

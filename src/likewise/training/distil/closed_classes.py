"""Units, months, pronouns and the abbreviations of addresses and firms, each class in full."""

from likewise.scoring.aligning.stored.traits import HALF_DAY, MONEY, MONTH, PORTION, TIME_OF_DAY

# For each dimension, each unit's spellings and its size. The first spelling is the stem of the
# rest. Sizes that differ between countries, such as the pint's, are left out.
_QUANTITIES: tuple[dict[str, float], ...] = (
    {"microgram mcg μg ug": 1e-6, "milligram mg": 1e-3, "gram g gm gramme": 1,
     "kilogram kg kgs kilo": 1e3, "tonne": 1e6, "ounce oz": 28.349523125, "lb lbs": 453.59237},
    {"nanometer nm nanometre": 1e-9, "millimeter mm millimetre": 1e-3, "meter m metre": 1,
     "centimeter cm centimetre": 1e-2, "kilometer km kms kilometre": 1e3, "inch": 0.0254,
     "foot ft feet": 0.3048, "yard yd yds": 0.9144, "mile mi": 1609.344},
    {"milliliter ml millilitre": 1e-3, "centiliter cl centilitre": 1e-2, "liter l litre ltr": 1,
     "deciliter dl decilitre": 0.1},
    {"teaspoon tsp": 1, "tablespoon tbsp": 3},
    {"millisecond ms msec": 1e-3, "second sec secs": 1, "minute min mins": 60,
     "hour h hr hrs": 3600, "day": 86_400, "week wk wks": 604_800, "fortnight": 1_209_600},
    {"month mo mos": 1, "year yr yrs": 12, "decade": 120, "century": 1200},
    {"byte": 1, "kilobyte kb": 1e3, "megabyte mb": 1e6, "gigabyte gb": 1e9, "terabyte tb": 1e12,
     "petabyte pb": 1e15, "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40},
    {"bps": 1, "kbps": 1e3, "mbps": 1e6, "gbps": 1e9, "tbps": 1e12},
    {"kilobit kbit": 1e3, "megabit mbit": 1e6, "gigabit gbit": 1e9},
    {"hertz hz": 1, "kilohertz khz": 1e3, "megahertz mhz": 1e6, "gigahertz ghz": 1e9},
    {"watt w": 1, "kilowatt kw": 1e3, "megawatt": 1e6, "gigawatt gw": 1e9},
    {"wh": 1, "kwh": 1e3, "gwh": 1e9},
    {"millivolt mv": 1e-3, "volt v": 1, "kilovolt kv": 1e3},
    {"joule": 1, "kilojoule kj": 1e3},
    {"pascal": 1, "hpa": 100, "kpa": 1e3, "mbar": 100},
    {"hectare": 1e4, "acre": 4046.8564224},
    {"kph kmh": 1, "mph": 1.609344},
)  # fmt: skip
_CURRENCIES: tuple[dict[str, float], ...] = ({"dollar $ usd": 1, "cent": 0.01},)
_OTHER_UNITS = (
    "percent % pct", "euro € eur", "pound £ gbp", "yen ¥ jpy", "rupee ₹ inr", "yuan cny rmb",
    "franc chf", "cad", "aud", "degree °", "celsius", "fahrenheit", "kelvin", "ton", "gallon",
    "pint", "quart qt", "cup", "am", "pm", "mah", "mw", "ampere", "ohm", "kcal", "psi", "rpm",
    "dpi", "fps", "megapixel mp", "decibel db",
)  # fmt: skip
UNITS = (*(name for units in _QUANTITIES + _CURRENCIES for name in units), *_OTHER_UNITS)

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
for _dimension, _sizes in (*enumerate(_QUANTITIES, 1), *enumerate(_CURRENCIES, MONEY)):
    MEASURES |= _measures(_dimension, _sizes)
MEASURES["pounds"] = MEASURES["pound"] = MEASURES["lb"]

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

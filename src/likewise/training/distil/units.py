"""Units of measurement: their spellings, their dimensions and their sizes."""

from collections import Counter
from typing import NamedTuple

from likewise.scoring.aligning.stored.traits import MONEY, PER

# A unit's spellings, and its size. The first spelling is the stem of the rest.
Sizes = dict[str, float]

_PREFIXES = {
    "p": ("pico", 1e-12), "n": ("nano", 1e-9), "μ": ("micro", 1e-6), "m": ("milli", 1e-3),
    "c": ("centi", 1e-2), "d": ("deci", 1e-1), "h": ("hecto", 1e2), "k": ("kilo", 1e3),
    "M": ("mega", 1e6), "G": ("giga", 1e9), "T": ("tera", 1e12), "P": ("peta", 1e15),
}  # fmt: skip
# These are far more often words or abbreviations, as in 5 pm.
_NO_SYMBOLS = ("pm", "us", "uh")


class _Metric(NamedTuple):
    dimension: str
    symbols: str
    names: str
    prefixes: str  # Those that are in use with it.
    size: float = 1


_METRIC = (
    _Metric("mass", "g", "gram gramme", "pnμmk"),
    _Metric("length", "m", "meter metre", "pnμmcdk"),
    _Metric("volume", "l", "liter litre", "nμmcdhk"),
    _Metric("time", "s sec", "second", "pnμm"),
    _Metric("frequency", "hz", "hertz", "kMGT"),
    _Metric("bytes", "b", "byte", "kMGTP"),
    _Metric("bits", "bit", "", "kMGT"),
    _Metric("bits per time", "bps", "", "kMGT"),
    _Metric("power", "w", "watt", "nμmkMGT"),
    _Metric("apparent power", "va", "", "kM"),
    _Metric("energy", "j", "joule", "kMGTP"),
    _Metric("energy", "wh", "", "kMGT", 3_600),
    _Metric("particle energy", "ev", "electronvolt", "kMGT"),
    _Metric("voltage", "v", "volt", "nμmk"),
    _Metric("current", "a", "ampere amp", "nμmk"),
    _Metric("charge", "ah", "", "m"),
    _Metric("resistance", "ω ohm", "", "mkM"),
    _Metric("capacitance", "f", "farad", "pnμm"),
    _Metric("inductance", "h", "henry", "nμm"),
    _Metric("force", "n", "newton", "kM"),
    _Metric("pressure", "pa", "pascal", "hkMG"),
    _Metric("pressure", "bar", "", "mk", 1e5),
    _Metric("substance", "mol", "", "pnμmk"),
    _Metric("equivalents", "eq", "", "μm"),
    _Metric("dose", "sv", "sievert", "nμm"),
    _Metric("absorbed dose", "gy", "", "μmck"),
    _Metric("activity", "bq", "becquerel", "kMGT"),
)
# The units without a prefix, and other spellings. Sizes that differ between countries, such as the
# pint's, are left out.
_LISTED: dict[str, Sizes] = {
    "mass": {"microgram mcg": 1e-6, "gram g gm gramme": 1, "kilogram kgs kilo": 1e3, "tonne": 1e6,
             "ounce oz": 28.349523125, "lb lbs": 453.59237},
    "length": {"micrometer micron": 1e-6, "meter m metre": 1, "kilometer kms": 1e3, "inch": 0.0254,
               "foot ft feet": 0.3048, "yard yd yds": 0.9144, "mile mi": 1609.344},
    "volume": {"liter l litre ltr": 1},
    "spoons": {"teaspoon tsp": 1, "tablespoon tbsp": 3},
    "time": {"second sec secs": 1, "minute min mins": 60, "hour h hr hrs": 3600, "day": 86_400,
             "week wk wks": 604_800, "fortnight": 1_209_600},
    "months": {"month mo mos": 1, "year yr yrs": 12, "decade": 120, "century": 1200},
    "bytes": {"byte": 1, "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40},
    "bits": {"kbit kilobit": 1e3, "mbit megabit": 1e6, "gbit gigabit": 1e9},
    "bits per time": {"bps": 1},
    "length per time": {"kph kmh kmph": 1e3 / 3600, "mph": 1609.344 / 3600},
    "frequency": {"hertz hz": 1},
    "power": {"watt w": 1},
    "apparent power": {"va": 1},
    "energy": {"joule": 1, "wh": 3_600},
    "particle energy": {"electronvolt ev": 1},
    "voltage": {"volt v": 1},
    "current": {"ampere amp": 1},
    "charge": {"ah": 1},
    "resistance": {"ohm ω": 1},
    "capacitance": {"farad": 1},
    "force": {"newton": 1},
    "pressure": {"pascal pa": 1},
    "substance": {"mol": 1},
    "dose": {"sievert sv": 1},
    "absorbed dose": {"gy": 1},
    "activity": {"becquerel bq": 1},
    "area": {"hectare": 1e4, "acre": 4046.8564224},
    "share": {"ppm": 1e-6, "ppb": 1e-9},
}  # fmt: skip
# These count as units only beside another unit or an equal amount: 10 s, but not an iPhone 6s.
_DOUBTFUL = {
    "s": ("time", 1.0),
    "j": ("energy", 1.0),
    "n": ("force", 1.0),
    "bar": ("pressure", 1e5),
}
_CURRENCIES: Sizes = {"dollar $ usd": 1, "cent": 0.01}
_WITHOUT_SIZE = (
    "percent % pct", "euro € eur", "pound £ gbp", "yen ¥ jpy", "rupee ₹ inr", "yuan cny rmb",
    "franc chf", "cad", "aud", "degree °", "celsius", "fahrenheit", "kelvin", "ton", "gallon",
    "pint", "quart qt", "cup", "am", "pm", "kcal", "psi", "rpm", "dpi", "fps", "megapixel mp",
    "decibel db", "dbm", "ppt", "ppi", "iu", "mmhg", "atm", "torr", "btu", "hp", "lumen lm",
    "lux lx", "bpm", "mpg", "px",
)  # fmt: skip


def _with_prefixes() -> list[tuple[str, list[str], float]]:
    """Each metric unit with each of its prefixes: its dimension, its spellings and its size."""
    units = []
    for unit in _METRIC:
        for prefix in unit.prefixes:
            name, factor = _PREFIXES[prefix]
            letters = "μu" if prefix == "μ" else prefix.lower()
            symbols = [letter + symbol for symbol in unit.symbols.split() for letter in letters]
            names = [name + each for each in unit.names.split()]
            spellings = [word for word in names + symbols if word not in _NO_SYMBOLS]
            units.append((unit.dimension, spellings, unit.size * factor))
    return units


def _all_units() -> tuple[list[str], dict[str, tuple[str, float]]]:
    """The groups of spellings, and each word's dimension and size.

    Case is folded away, so a symbol such as mW or MW stays a unit, but has no size.
    """
    metric = _with_prefixes()
    readings = Counter(word for _, spellings, _ in metric for word in spellings)
    units = [(kind, [w for w in words if readings[w] == 1], size) for kind, words, size in metric]
    for kind, sizes in (*_LISTED.items(), ("money", _CURRENCIES)):
        units += [(kind, words.split(), size) for words, size in sizes.items()]
    groups = [" ".join(words) for _, words, _ in units if words]
    groups += [word for word, count in readings.items() if count > 1]
    return groups, {word: (kind, size) for kind, words, size in units for word in words}


def _dimension(kind: str) -> int:
    if kind == "money":
        return MONEY
    amount, _, per = kind.partition(" per ")
    return _KINDS.index(amount) + 1 + PER * (_KINDS.index(per) + 1 if per else 0)


_KINDS = list(dict.fromkeys([*_LISTED, *(unit.dimension for unit in _METRIC)]))
_GROUPS, _SIZES = _all_units()
UNITS = (*_GROUPS, *_WITHOUT_SIZE)
QUANTITIES = {word: (_dimension(kind), size) for word, (kind, size) in (_SIZES | _DOUBTFUL).items()}
QUANTITIES["pounds"] = QUANTITIES["pound"] = QUANTITIES["lb"]

"""Tells what a column holds, and writes its values so that equal things are spelt alike."""

import html
import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.text.columns import Column
from likewise.text.folding import fold_character

Kind = Literal["text", "company", "code", "amount", "date", "phone", "e-mail"]

PART = "part|pt|vol|volume|book|chapter|episode|season|phase|movement|teil|tome"

_SAMPLE = 500  # The values that decide a column's kind.
_MOST = 0.7  # The share of them that must look like it.
_SOME_COMPANIES = 0.03  # Most names in a list of companies have no legal form.

# What people type where they have nothing to type. These are matched against folded values.
_PLACEHOLDER = (
    r"^\W*(|n\W?a|nan|nat|null|nil|none|unk|tb[acd]|missing|blank|empty|undefined|unspecified|"
    r"anon(ymous)?|various( artists)?|(unknown|untitled|unnamed)( (artist|album|title|track|"
    r"name|author|customer|company|person|user|address|\d+))?|\w+ unknown|"
    r"k\. ?a|unbekannt|inconnu|desconocido|"
    r"not (known|available|applicable|given|provided|specified|listed|set)|"
    r"no (name|title|data|phone|e\W?mail|address|value)|(\d+\W*)?(audio ?)?track\W*\d+|"
    r"test( test| user)?|dummy|redacted|withheld|private|(john|jane) doe|guest|walk\W?in( \w+)?|"
    r"(1\W*){7,}|(5\W*){7,}|x{3,}|"
    r"[0\W]+|[9\W]{7,}|(0?1\W?23\W?456\W?789\W?0?)|(1900|1970|0001)-01-01([ t]00:00:00)?|"
    r"9999-12-31|(no|none|na|noemail|no-?reply|unknown|test)@\S+)\W*$"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"^(\d{4}[-/.]\d\d?[-/.]\d\d?([ t]\d.*)?|\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})( \d.*)?|"
    rf"(19|20)\d\d[01]\d[0-3]\d|\d\d?\w{{0,2}}[ -]{_MONTH},?[ -]\d{{2,4}}|"
    rf"{_MONTH} \d\d?\w{{0,2}},? \d{{4}})$"
)
_TIME = r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
_LAST_SHORT_YEAR = 2035  # A year written as 36 is 1936.
_EXTENSION = r"\s*(x|ext\.?|#)\s*\d{1,5}$"
_PHONE = r"^\+?(\W{0,3}\d){7,15}$"
_PHONE_DIGITS = 9  # The last ones are the same with and without a country's or a trunk prefix.
_AMOUNT = r"^[^\w.]{0,4}(\d[\d,]*\.\d+|\d[\d.]*,\d\d|\d{1,3}(,\d{3})+|\d+(:\d\d){1,2})[^\w.]{0,4}$"
_CLEAR_LEGAL_FORM = r" (inc|ltd|llc|llp|plc|gmbh|corp|corporation|limited|incorporated|pty|sarl)$"
_COUNTS = (
    "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
)
_NUMERALS = {word: str(at) for words in _COUNTS for at, word in enumerate(words.split(), 1)}
_NUMERAL = "|".join(_NUMERALS)
# These are numbers anywhere. The others may be initials or names, unless they number a part.
_CLEAR_NUMERAL = r"\b(ii|iii|iv|vii|viii|one|two|three)\b"
_ORDINAL_PART = rf"\b({_COUNTS[2].replace(' ', '|')}) ({PART})\b"


def folded(values: Column) -> Column:
    """In lower case, without accents, and blank where a value only stands in for a missing one."""
    is_odd = pc.match_substring_regex(values, r"[^\x00-\x7f]|&#?\w+;")
    values = _rewritten(values, is_odd, lambda value: "".join(map(_fold, html.unescape(value))))
    values = pc.utf8_trim_whitespace(pc.ascii_lower(values))
    values = _replaced(values, r"^(\d+)\.0+$", r"\1")  # As pandas writes integers beside a blank.
    is_placeholder = pc.and_(
        pc.match_substring_regex(values, _PLACEHOLDER), pc.string_is_ascii(values)
    )
    return pc.if_else(is_placeholder, pa.scalar("", values.type), values)


def kind_of(values: Column) -> Kind:
    """What most of these folded values plainly are."""
    known = values.filter(pc.not_equal(values, ""))
    sample = known.take(np.arange(0, len(known), len(known) // _SAMPLE + 1))
    if share_matching(sample, _DATE) >= _MOST:
        return "date"
    if share_matching(sample, r"^\S+@\S+\.\w+$") >= _MOST:
        return "e-mail"
    amounts = share_matching(sample, _AMOUNT)
    if amounts >= 0.2 and amounts + share_matching(sample, r"^\W?\d+$") >= _MOST:
        return "amount"
    if share_matching(_replaced(sample, _EXTENSION, ""), _PHONE) >= _MOST:
        return "phone"
    if share_matching(sample, r"^\S*\d\S*$|^\w{1,2}\d\w? \d\w\w$") >= _MOST:
        return "code"
    if share_matching(_as_words(sample), _CLEAR_LEGAL_FORM) >= _SOME_COMPANIES:
        return "company"
    return "text"


def standard(values: Column, kind: Kind) -> Column:
    """Folded values as words with a space between them, written as their kind is compared."""
    if kind == "date":
        days = _replaced(values, rf"[ t]{_TIME}.*$", "")
        dates = _rewritten(days, pc.match_substring_regex(days, _DATE), cache(_date))
        values = _with_times(dates, values)
    elif kind == "phone":
        digits = _replaced(_replaced(values, _EXTENSION, ""), r"\D", "")
        is_phone = pc.greater_equal(pc.binary_length(digits), 6)
        values = pc.if_else(is_phone, pc.utf8_slice_codeunits(digits, -_PHONE_DIGITS), values)
    elif kind == "amount":
        values = _replaced(_replaced(values, r"(\.\d*?)0+$", r"\1"), r"[.,:]", "")
    elif kind == "e-mail":
        values = _replaced(values, r"\+[^@]*@|[-.@_]", "")
    words = _as_words(values)
    return _replaced(words, _legal_forms(), "") if kind == "company" else words


def amounts(values: Column) -> NDArray[np.float32]:
    """Folded prices, sizes and durations as numbers; NaN for the rest."""
    values = _replaced(_replaced(values, r"\.(\d{3}[.,])", r"\1"), r",(\d\d\D*)$", r".\1")
    parts = pc.extract_regex(
        _replaced(values, ",", ""), r"^\D*(?P<whole>\d{1,15}(?:\.\d+)?)(?::(?P<part>\d\d))?\D*$"
    )
    whole, part = (
        pc.if_else(pc.equal(text, ""), None, text).cast(pa.float32()).to_numpy(False)
        for text in parts.flatten()
    )
    return np.where(np.isnan(part), whole, whole * 60 + part)


def share_matching(values: Column, pattern: str) -> float:
    return pc.mean(pc.match_substring_regex(values, pattern)).as_py() or 0.0


def _as_words(values: Column) -> Column:
    values = _replaced(values, r"'|(\d),(\d\d\d)", r"\1\2")
    values = _replaced(values, r"\b([a-z]{1,4})-(\d\d)", r"\1\2")  # A model number is one word.
    values = _replaced(values, r"([a-z])(\+\+|#)", r"\1x")  # C, C++ and C# are not one word.
    values = pc.utf8_trim_whitespace(_replaced(values, r"[^a-z0-9\x{80}-\x{10ffff}]+", " "))
    values = _replaced(values, r"(^| )0+(\d)", r"\1\2")
    values = _replaced(values, _ORDINAL_PART, r"\2 \1")
    numeral = rf"\b(?:{PART}) (?:{_NUMERAL})\b|{_CLEAR_NUMERAL}"
    return _rewritten(
        values,
        pc.match_substring_regex(values, numeral),
        lambda value: re.sub(numeral, _in_digits, value),
    )


def _in_digits(found: re.Match[str]) -> str:
    return " ".join(_NUMERALS.get(word, word) for word in found[0].split())


def _with_times(dates: Column, values: Column) -> Column:
    """A log has several times in a day, and they tell its rows apart. Elsewhere the day will do."""
    times = pc.struct_field(pc.extract_regex(values, rf"[ t](?P<time>{_TIME})"), 0)
    if times.null_count > (1 - _MOST) * len(times) or 2 * len(dates.unique()) > len(dates):
        return dates
    times = _replaced(times.fill_null(""), r"^0|(:\d\d):00| ", r"\1")
    return pc.binary_join_element_wise(dates, _replaced(times, ":", ""), pa.scalar("", dates.type))


def _date(value: str) -> str:
    """The year, then month and day with the lesser first: 3/4 is read both ways round."""
    from dateutil import parser

    try:
        date = parser.parse(value, default=datetime(2000, 1, 1), ignoretz=True)
    except (ValueError, OverflowError):
        return value
    is_last_century = str(date.year) not in value and date.year > _LAST_SHORT_YEAR
    year = date.year - 100 * is_last_century
    return f"{year}{min(date.month, date.day):02}{max(date.month, date.day):02}"


@cache
def _legal_forms() -> str:
    from cleanco.termdata import terms_by_type

    terms = [term for terms in terms_by_type.values() for term in terms]
    forms = set(_as_words(pa.array(terms, pa.large_string())).to_pylist())
    return rf"( and)?( ({'|'.join(sorted(forms))}))+$"


_fold = cache(fold_character)


def _replaced(values: Column, pattern: str, replacement: str) -> Column:
    return pc.replace_substring_regex(values, pattern, replacement)


def _rewritten(values: Column, chosen: pa.Array, rewrite: Callable[[str], str]) -> Column:
    texts = [rewrite(value) for value in values.filter(chosen).to_pylist()]
    return pc.replace_with_mask(values, chosen, pa.array(texts, values.type))

"""Which half of a careful model can read a text, and what is left for rules in any language."""

import re
from collections.abc import Container

from likewise.cleaning.language import is_foreign

_LATIN = "a-z\u00df-\u024f\u1e00-\u1eff"
_LATIN_OR_DIGIT, _WORD = re.compile(f"[0-9{_LATIN}]"), re.compile(r"\b[^\W\d_]{2,}\b")
# English text has names and jargon too. Chosen on the German and English STS dev pairs.
COMMON_WORDS, _LEAST_COMMON_SHARE = 25_000, 0.7

_OTHER_SCRIPTS = re.compile(r"[^\0-\u024f\u1e00-\u1eff\u20a0-\u20bf\u2212\d]")
# An address; or a number or a code, with any short word beside it, such as its unit.
_FIGURE_OR_WORD = re.compile(
    r"(\S{0,200}[/\\@][^\s/]{1,200}[/.\\]\S+|\d\w*(?:[\s-]+(?:[a-z]{1,3}|[kmg]bps)\b)?|"
    r"[^\W\d]+(?=-?\d)|[a-z]{1,3}(?=\s+\d))|[^\W\d]+",
    re.IGNORECASE,
)
# 1,500 may be one and a half, so only a number with several commas is taken to be grouped.
_DECIMAL = re.compile(r"(?<![\d,])(\d+),(?=\d+(?![\d,.]*[,.]\d))")


def is_latin(text: str) -> bool:
    """An English transformer reads all other scripts, and emoji, as much the same."""
    others = len(text) - len(text.encode("ascii", "ignore"))
    return 2 * len(_LATIN_OR_DIGIT.findall(text)) > 3 * others if others else True


def is_english(text: str, common_words: Container[str]) -> bool:
    """In doubt, it is not: the transformer alone does less harm than the wrong rules."""
    words = _WORD.findall(text)
    known = sum(word in common_words for word in words)
    is_jargon = text.isascii() and known > 0 and len(words) - known <= 2 and len(words) <= 4
    is_known = known >= _LEAST_COMMON_SHARE * len(words) or is_jargon
    return is_known and is_latin(text) and not is_foreign(text)


def figures_of(text: str) -> str:
    """The numbers and codes, each in its place among spaces, with English separators."""
    text = _OTHER_SCRIPTS.sub(" ", text)
    text = _FIGURE_OR_WORD.sub(lambda found: found[1] or " " * len(found[0]), text)
    return _DECIMAL.sub(r"\1.", text)

"""Cuts what stands between two spaces into words, numbers and symbols, as they are written.

The scorer's reader folds away case, accents and most signs. This one keeps them, and leaves out
only the punctuation that says nothing.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

from likewise.sameness.terms import Term, spelled_out, term
from likewise.scoring.aligning.stored import traits as t

_CHUNKS_KEPT = 1 << 16
# Scripts that are written without spaces: Thai and Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_LETTER = rf"(?:(?![{_UNSPACED}])[^\W\d_²³¹⁰-₟¼-¾⅐-↉])"
_PIECE = re.compile(
    rf"""(?P<ignored>(?i:https?://(?:www\.)?|^www\.))
       | (?P<number>\d+(?:[.,:/-]\d+)*)
       | (?P<word>{_LETTER}+(?:'{_LETTER}+)*|[{_UNSPACED}])
       | (?P<mark>.)""",
    re.VERBOSE,
)
_PLAIN_WORD = re.compile("([A-Za-z]+)([,.;:!?]?)")
_CLITIC = re.compile(r"(?i)(.+?)('s|'ll|'re|'ve|'m|'d|n't)")
_ADDRESS = re.compile(
    r"\w@\w|://|^www\.|\w\w[._\\]\w\w|::|\w/\w+/\w|^[/~]\w|\w\(\)"
    r"""|\w_\w|^_+[^\W_]+$|`\w+`|^["']\w+["']\W*$"""
)
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‛ʼ´′", "'"),
        **dict.fromkeys("“”„«»″™®©", '"'),
        **dict.fromkeys("‐‑‒–−", "-"),
        **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # Full width.
        **{chr(0x2080 + digit): str(digit) for digit in range(10)},
        "。": ".",
        "؟": "?",
    }
)
# Each is tried only on a text that has its first part.
_RESPELLINGS = (
    ("utm_", re.compile(r"(?<=[?&])utm_\w+=[^&\s]*&?"), ""),
    ("/", re.compile(r"(?i)(?<!\S)w/(?:o|out)\b"), "without"),
    ("/", re.compile(r"(?i)(?<!\S)w/ ?(?=\w\w)"), "with "),
    ("**", re.compile(r"(?<!\S)\*\*(\w[^*\n]*)(?<=\S)\*\*(?![\w*])"), r"\1"),  # Markdown's bold.
    ("''", re.compile(r"(?<=\d)''"), '"'),
    ("- ", re.compile(r"(?<=[:=] )- (?=\W?\d)"), "-"),
    # A quotation that ends in a digit is not in feet or inches.
    (" '", re.compile(r"(?<=[^=] )'([^']{0,80}\d)'"), r"\1"),
    (' "', re.compile(r'(?<=[^=] )"([^"]{0,80}\d)"'), r"\1"),
)
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_MONTHS = frozenset(
    "january february march mar april may june jun july jul august september october november "
    "december".split()
)
_STOPS = ",.;:!?—…、"
_ALWAYS_SYMBOLS = "%‰&@\\*§†‡"


class Shape(Enum):
    WORD = auto()
    NUMBER = auto()
    SYMBOL = auto()


class Token(NamedTuple):
    text: str
    key: str  # In lower case, and without accents.
    term: Term
    shape: Shape
    chunk: str  # All that stands between the same two spaces.
    start: int  # In the chunk.
    stop: int
    is_code: bool  # It is part of an address, a path or a name from a program.
    mark: str = ""  # The comma, full stop or the like that follows it.


class Chunk(NamedTuple):
    """What stands between two spaces."""

    tokens: tuple[Token, ...]
    keys: tuple[str, ...]
    traits: int  # Those that any of its tokens has.


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(
        _UNACCENTED
    )


def plain_characters(text: str) -> str:
    """With one way to write each letter, quotation mark and hyphen, and no tracking in links."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    for hint, pattern, plain in _RESPELLINGS:
        if hint in text:
            text = pattern.sub(plain, text)
    return text


class _Chunks(dict[str, Chunk]):
    """Reads a chunk when it is first looked up."""

    def __init__(self, in_formula: bool) -> None:
        self._in_formula = in_formula

    def __missing__(self, written: str) -> Chunk:
        if len(self) > _CHUNKS_KEPT:
            self.clear()
        chunk = self[written] = _read(written, self._in_formula)
        return chunk


# In a formula, brackets, quotation marks and dashes are symbols too.
CHUNKS, FORMULA_CHUNKS = _Chunks(in_formula=False), _Chunks(in_formula=True)


def _read(chunk: str, in_formula: bool) -> Chunk:
    if not in_formula and (plain := _PLAIN_WORD.fullmatch(chunk)):
        text, mark = plain.groups()
        word = term(text.lower())
        if not word.traits & t.CONTRACTION:
            token = Token(text, word.form, word, Shape.WORD, chunk, 0, len(text), False, mark)
            return Chunk((token,), (word.form,), word.traits)
    tokens = _tokens_of(chunk, in_formula)
    traits = reduce(or_, (token.term.traits for token in tokens), 0)
    return Chunk(tokens, tuple(token.key for token in tokens), traits)


def _tokens_of(chunk: str, in_formula: bool) -> tuple[Token, ...]:
    tokens: list[Token] = []
    is_code = bool(_ADDRESS.search(chunk))
    for piece in _PIECE.finditer(chunk):
        text, (start, stop) = piece[0], piece.span()
        if piece.lastgroup == "word":
            for part, word in _words(text):
                tokens.append(Token(part, word.form, word, Shape.WORD, chunk, start, stop, is_code))
        elif piece.lastgroup == "number":
            number = Term(text, stem=text, traits=t.NUMBER | t.ACTOR)
            tokens.append(Token(text, text, number, Shape.NUMBER, chunk, start, stop, is_code))
        elif piece.lastgroup == "mark" and _is_symbol(chunk, start, in_formula):
            tokens.append(Token(text, text, term(text), Shape.SYMBOL, chunk, start, stop, is_code))
        elif text in _STOPS and tokens and not (text == "." and chunk[stop : stop + 1].islower()):
            tokens[-1] = tokens[-1]._replace(mark=text)
    return tuple(tokens)


def _words(text: str) -> Iterator[tuple[str, Term]]:
    """A word, or the two that it is contracted from."""
    word = term(fold(text))
    if word.traits & t.CONTRACTION:
        yield from ((part.form, part) for part in spelled_out(word))
    elif "'" in text and (parts := _CLITIC.fullmatch(text)):
        yield from _words(parts[1])
        ending = term(parts[2].lower())
        full = term("am" if ending.form == "'m" else "are" if ending.form == "'re" else ending.stem)
        yield full.form, full
    else:
        yield text.replace("'", ""), term(word.form.replace("'", ""))


def _is_symbol(chunk: str, at: int, in_formula: bool) -> bool:
    """Whether a character that is no letter or digit can change what a text says."""
    mark, before, after = chunk[at], chunk[:at], chunk[at + 1 :]
    is_first, is_last = not before.strip("\"'([`"), not after.strip("\"')]`.,;:!?")
    match mark:
        case "-":
            is_sign = not before[-1:].isalnum() and (after[:1].isalnum() or _is_money(after[:1]))
            is_grade = is_last and (before[-1:].isdigit() or 0 < len(before.strip("-")) <= 2)
            is_flag = is_first and after[:1] == "-" and after[1:2].isalpha()
            is_dash = before[-1:] == "-" and before[-2:-1].isalnum()
            return (is_sign and not is_dash) or is_grade or is_flag or (in_formula and is_first)
        case ".":
            return (chunk.startswith("..") and chunk[2:3] in ("", "/")) or (
                not before[-1:].isalnum() and "." not in before and after[:1].isalnum()
            )
        case "/":
            return not before[-1:].isalnum()
        case "#":
            return not (is_first and after[:1].isdigit())
        case "!":
            return after[:1] == "=" or (is_first and after[:1].isalpha()) or in_formula
        case "'" | '"':  # Feet and inches.
            return in_formula or (before[-1:].isdigit() and mark not in before)
        case "," | ":":  # Between a call's arguments, or in a slice.
            return in_formula and any(bracket in before for bracket in "([{")
        case "(" | ")" if before in (":", ":-", ";", ";-"):  # A face.
            return True
        case "(" | "[" | "{":  # An index, or an accountant's minus.
            is_amount = re.match(r"\W?[\d,]+\.\d\d\)", after) or _is_money(after[:1])
            is_index = before[-1:].isalnum() and (mark != "(" or after[1:2] == ")")
            return in_formula or bool(is_amount) or is_index
        case ")" | "]" | "}":
            return in_formula
        case "`":
            return False
        case "_":
            return not (before[-1:].isalnum() and after[:1].isalnum())
    category = unicodedata.category(mark)
    if category[0] == "C" or ord(mark) in _SKIN_TONES or "\ufe00" <= mark <= "\ufe0f":
        return category in ("Cn", "Co")
    return category[0] != "P" or mark in _ALWAYS_SYMBOLS


def is_month(token: Token) -> bool:
    return token.term.stem in _MONTHS


def _is_money(character: str) -> bool:
    return bool(character) and unicodedata.category(character) == "Sc"

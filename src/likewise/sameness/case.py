"""Where a capital changes what a word means: in units, names, acronyms and programs."""

import re

from likewise.sameness.programs import is_program, is_sql
from likewise.sameness.terms import Term
from likewise.sameness.tokens import Shape, Token
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t

_LONGEST_UNIT = 4
_PREFIXED_UNIT = re.compile("[mµμnp][MSG]")  # Molar, siemens and gauss.
_CASED_UNITS = ("T", "B")  # A tablespoon or a tesla, and a byte.
_PATH = re.compile(r"^[~.]*/\w|^\w+(?:/[\w-]+)+\.[a-z]")
_CAMEL_CASE = re.compile("[a-z]{2}[A-Z][a-z]")
_PLAIN_IN_CAPITALS = ("mAh", "mL")  # Nobody means mega by these.
# Each could stand where its lower-case word does. Any other name is the same in lower case.
_NAMES_LIKE_WORDS = frozenset(
    """Bath Chad Chile China Cologne Guinea Hamburger Jersey March Mercury Panama Pole Polish Python
    RAM Turkey""".split()
)


def case_matters(side: Wording, at: int, other_side: Wording, other_at: int) -> bool:
    """Whether this form was chosen over the other one, which has the same letters."""
    other = other_side.tokens[other_at].text
    return (
        _is_unit_of_its_own(side, at, other_side, other)
        or _is_spelled_for_a_machine(side, at, other_side, other)
        or _is_symbol_or_acronym(side, at, other_side, other)
        or (other.islower() and _is_name(side, at, other_side))
    )


def _is_unit_of_its_own(side: Wording, at: int, other_side: Wording, other: str) -> bool:
    token, text = side.tokens[at], side.tokens[at].text
    if not at or side.tokens[at - 1].shape is not Shape.NUMBER or len(text) > _LONGEST_UNIT:
        return False
    is_mixed = _is_mixed(text)
    if is_mixed and other_side.text.isupper():  # Capitals hide only milli, bits and the like.
        return text not in _PLAIN_IN_CAPITALS and (text[0] in "mµμnp" or "b" in text)
    if is_mixed and not other.islower() and (not text.istitle() or _is_unit(token.term)):
        return True  # 5 mW and 5 MW; 100 Mb and 100 MB.
    if (is_mixed and text.endswith("B")) or _PREFIXED_UNIT.fullmatch(text):  # 8 kB; 5 mM.
        return True
    if token.chunk.rstrip(",.") in _CASED_UNITS and not side.text.isupper():
        return True
    is_mega = text[0] == "M" and text[1:] in ("", "m", "g", "l", "s") and other.islower()
    return is_mega and _is_unit(token.term) and not side.text.istitle()


def _is_spelled_for_a_machine(side: Wording, at: int, other_side: Wording, other: str) -> bool:
    token, text = side.tokens[at], side.tokens[at].text
    before = side.tokens[at - 1].text if at else ""
    if (before == "-" and len(text) <= 2) or (before == "$" and token.start):  # ls -L; $HOME.
        return True
    if _PATH.match(token.chunk) or ("_" in token.chunk and "@" not in token.chunk):
        return True
    if is_sql(side.text):  # It ignores case, except in its strings.
        return side.text[: side.spans[at][0]].count("'") % 2 == 1
    if at and is_program(side.text):
        return True
    if _CAMEL_CASE.search(text) and _CAMEL_CASE.search(other):
        return True
    is_key = token.is_code and _is_mixed(text) and not text.istitle() and not token.term.is_known
    return is_key and (not other.islower() or "/" in token.chunk)  # As in a short link.


def _is_symbol_or_acronym(side: Wording, at: int, other_side: Wording, other: str) -> bool:
    """All in one case, a text chooses nothing."""
    token, text = side.tokens[at], side.tokens[at].text
    if not text.isupper():
        return False
    if len(text) == 1:  # By itself, or as the mark of a clause or an index.
        is_recased = side.text.isupper() or _is_lowered(side, other_side)
        return len(side.tokens) == 1 or (_is_in_brackets(token) and not is_recased)
    if len(text) == 2 and other.istitle() and not token.term.traits & t.ACRONYM:
        beside = side.tokens[at + 1 : at + 2] or side.tokens[at - 1 : at]
        is_alone = any(word.text.islower() for word in beside)
        return is_alone and not other_side.text.istitle()  # CO and Co.
    is_verb = token.term.traits & t.ACRONYM and token.term.traits & t.VERB  # AIDS and aids.
    if token.key not in ("us", "it", "who") and not is_verb:
        return False
    return len(side.tokens) == 1 or not (side.text.isupper() or _is_lowered(side, other_side))


def _is_name(side: Wording, at: int, other_side: Wording) -> bool:
    """Whether a capital makes a name of a word that the other text has in lower case."""
    if side.tokens[at].text not in _NAMES_LIKE_WORDS:
        return False
    if len(side.tokens) == 1:
        return True
    is_recased = _is_lowered(side, other_side) or _is_titled(side, other_side)
    return side.is_capitalised(at) and not side.text.isupper() and not is_recased


def _is_lowered(side: Wording, other_side: Wording) -> bool:
    """Whether the other text has lost all capitals, even the first."""
    return other_side.text.islower() and not side.tokens[0].text.islower()


def _is_titled(side: Wording, other_side: Wording) -> bool:
    """Whether several words have gained a capital, and only small words are without one."""
    theirs = {token.text for token in other_side.tokens}
    words = [token for token in side.tokens[1:] if not token.term.traits & (t.FUNCTION | t.MARKER)]
    gained = sum(token.text not in theirs for token in side.tokens)
    return gained > 1 and not any(token.text.islower() for token in words)


def _is_in_brackets(token: Token) -> bool:
    return token.chunk[token.start - 1 : token.stop + 1 : 2] in ("()", "[]")


def _is_mixed(text: str) -> bool:
    return not text.islower() and not text.isupper()


def _is_unit(word: Term) -> bool:
    return word.traits & t.UNIT != 0 or not word.is_everyday

"""One word written in two ways: its case, its accents, the spaces in it, and slips of the keys."""

import re
from itertools import accumulate

from likewise.sameness.ledger import EVERYDAY_WORD, NEVER, Copy, Ledger
from likewise.sameness.terms import Term, term
from likewise.sameness.tokens import Shape, Token
from likewise.sameness.usage import Usage
from likewise.sameness.wording import Wording, has_accent
from likewise.scoring.aligning.stored import traits as t
from likewise.vectors.keys import ABSENT

_LONGEST_UNIT = 4
_LONGEST_NAME = 3  # Words. More with capitals are a title.
_MOST_PARTS = 6
_SHORTEST_PHONE = 7
_SHORTEST_SLIP = 4  # Nearly any three letters are somebody's abbreviation.
_SHORTEST_VARIANT = 5  # As "metre". Shorter words with the same letters are acronyms.
_VOWELS = frozenset("aeiouy")
_PREFIXED_UNIT = re.compile("[mµμnp][MSG]")  # Molar, siemens and gauss.
_JOINT = re.compile(r"[^\w\s]+(?=\w)|_+(?=\w)")


def check_case_and_accents(ledger: Ledger) -> None:
    left, right = ledger.left, ledger.right
    for here, there in ledger.partners.items():
        ours, theirs = left.tokens[here], right.tokens[there]
        if ours.text == theirs.text:
            continue
        if ours.text.casefold() == theirs.text.casefold():
            if _case_matters(left, here, right, there) or _case_matters(right, there, left, here):
                ledger.hold(NEVER, "case", [here], [there])
        elif (has_accent(ours) or has_accent(theirs)) and left.has_accents and right.has_accents:
            ledger.hold(EVERYDAY_WORD, "accent", [here], [there])


def check_marks(ledger: Ledger) -> None:
    """Punctuation that says something: inside a name from a program, and after a negation."""
    for here, there, ours, theirs in ledger.paired():
        if ours.chunk == theirs.chunk:
            continue
        if ours.is_code or theirs.is_code or len(ours.key) == 1:
            one, other = (_JOINT.match(token.chunk, token.stop) for token in (ours, theirs))
            if one and other and one[0] != other[0]:  # ann.lee@ and ann_lee@
                ledger.hold(NEVER, "code", [here], [there])
        is_parted = ours.term.traits & t.NEGATOR and bool(ours.mark) != bool(theirs.mark)
        if is_parted and _may_negate(ledger.left, here) and _may_negate(ledger.right, there):
            ledger.hold(NEVER, "negation", [here, here + 1], [there, there + 1])


def _may_negate(side: Wording, at: int) -> bool:
    """Whether the next word could be what is negated: so in "Don't, stop", not in "No, I paid"."""
    return any(not token.term.traits & t.FUNCTION for token in side.tokens[at + 1 : at + 2])


def _case_matters(side: Wording, at: int, other_side: Wording, other_at: int) -> bool:
    """Whether this form was chosen over the other one. All in one case, a text chooses nothing."""
    token, other = side.tokens[at], other_side.tokens[other_at].text
    text, before = token.text, side.tokens[at - 1] if at else None
    is_mixed = not text.islower() and not text.isupper()
    if before and before.shape is Shape.NUMBER and len(text) <= _LONGEST_UNIT:
        if is_mixed and not other.islower() and (not text.istitle() or _is_unit(token.term)):
            return True  # 5 mW and 5 MW; 100 Mb and 100 MB.
        if (is_mixed and text.endswith("B")) or _PREFIXED_UNIT.fullmatch(text):  # 8 kB; 5 mM.
            return True
        is_mega = text[0] == "M" and text[1:] in ("", "m", "g", "l", "s") and other.islower()
        if is_mega and _is_unit(token.term) and not side.text.istitle():
            return True
    if before and before.text == "-" and len(text) <= 2:  # ls -l and ls -L.
        return True
    if before and before.text == "$" and token.start:  # $HOME and $home.
        return True
    if len(text) == 2 and text.isupper() and other.istitle() and not token.term.traits & t.ACRONYM:
        beside = side.tokens[at + 1 : at + 2] or side.tokens[at - 1 : at]
        is_alone = any(word.text.islower() for word in beside)
        return is_alone and not other_side.text.istitle()  # CO and Co.
    if token.is_code and is_mixed and not text.istitle() and not token.term.is_known:
        return not other.islower() or "/" in token.chunk  # The key in a short link.
    is_acronym = text.isupper() and token.key in ("us", "it", "who") and not side.text.isupper()
    return is_acronym and not other_side.text.islower()


def check_letters(ledger: Ledger) -> None:
    """The letter of "hepatitis A" is no partner for an article somewhere else."""
    for here, there, ours, _ in ledger.paired():
        if ours.key in ("a", "i"):
            is_letter = ledger.left.is_letter(here), ledger.right.is_letter(there)
            is_marked = any(
                side.tokens[at].text == "A" or side.tokens[at].start
                for side, at, is_one in zip(
                    (ledger.left, ledger.right), (here, there), is_letter, strict=True
                )
                if is_one
            )
            if is_marked and not all(is_letter):
                ledger.hold(NEVER, "letter", [here], [there])


def _is_unit(word: Term) -> bool:
    return word.traits & t.UNIT != 0 or not word.is_everyday


def join_split_words(ledger: Ledger) -> None:
    """Settle "health care" with "healthcare", and a phone number in other groups."""
    for is_left in (True, False):
        side, other = (ledger.left, ledger.right) if is_left else (ledger.right, ledger.left)
        for at in list(ledger.open_left if is_left else ledger.open_right):
            open_places = ledger.open_right if is_left else ledger.open_left
            if parts := _parts_of(side.tokens[at], other, open_places):
                ledger.settle(Copy.SURFACE, *(([at], parts) if is_left else (parts, [at])))
    _join_phone_numbers(ledger)


def _parts_of(whole: Token, side: Wording, open_places: list[int]) -> list[int]:
    """The places of the tokens that spell this word, if they mean it too."""
    if whole.shape is not Shape.WORD or not any(
        side.tokens[at].key.lstrip("'") in whole.key for at in open_places
    ):
        return []
    for first in range(max(min(open_places) - 1, 0), max(open_places) + 1):
        rest, last = whole.key, first
        while rest and last < min(len(side.tokens), first + _MOST_PARTS):
            part = side.tokens[last].key.lstrip("'")
            if not rest.startswith(part):
                break
            rest, last = rest[len(part) :], last + 1
        places = list(range(first, last))
        is_spelled = not rest and len(places) > 1 and not set(places).isdisjoint(open_places)
        if is_spelled and _mean_the_whole(whole, side.tokens[first:last]):
            return places
    return []


def _mean_the_whole(whole: Token, parts: list[Token]) -> bool:
    """Not so for "the rapist", "not able" and "anna.berg@"."""
    if all(len(part.key) == 1 and part.shape is Shape.WORD for part in parts):
        return True
    if whole.is_code or any(part.is_code for part in parts) or any(p.mark for p in parts[:-1]):
        return False
    is_hyphenated = all(part.chunk == parts[0].chunk for part in parts)
    if whole.term.is_known and parts[0].key == "in" and not is_hyphenated:
        return parts[1].term.traits & t.FUNCTION != 0  # "in to", but not "in valid form".
    if whole.term.is_everyday and parts[0].key == "re":
        return whole.term.relation(parts[1].term) != t.UNRELATED  # To re-sign is not to resign.
    has_small_word = any(
        part.term.traits & t.FUNCTION and not part.term.traits & t.PARTICLE for part in parts
    )
    return is_hyphenated or not has_small_word or not whole.term.is_known


def _join_phone_numbers(ledger: Ledger) -> None:
    sides = (ledger.left, ledger.open_left), (ledger.right, ledger.open_right)
    places = [[at for at in rest if side.tokens[at].shape is Shape.NUMBER] for side, rest in sides]
    if not all(places):
        return
    ours, theirs = (
        re.findall(r"\d+", " ".join(side.tokens[at].key for at in own))
        for (side, _), own in zip(sides, places, strict=True)
    )
    if "".join(ours) != "".join(theirs) or len("".join(ours)) < _SHORTEST_PHONE:
        return
    cuts, other_cuts = (set(accumulate(map(len, groups))) for groups in (ours, theirs))
    is_decimal = any(
        re.fullmatch(r"[\d,]+\.\d{1,3}|[\d.]+,\d+", side.tokens[at].key)
        for (side, _), own in zip(sides, places, strict=True)
        for at in own
    )
    if (cuts <= other_cuts or other_cuts <= cuts) and not is_decimal:
        ledger.settle(Copy.SURFACE, *places)


def settle_slips(ledger: Ledger, usage: Usage) -> None:
    left, right = ledger.left, ledger.right

    def explain(here: int, there: int) -> Copy | None:
        if _is_slip(left, here, right, there, usage) or _is_slip(right, there, left, here, usage):
            return Copy.TYPO
        return None

    ledger.settle_pairs(explain)


def _is_slip(side: Wording, at: int, right_side: Wording, right_at: int, usage: Usage) -> bool:
    """Whether a token is a form that nobody means, one keystroke from an ordinary word."""
    wrong, right = side.tokens[at], right_side.tokens[right_at]
    if wrong.term.is_known and not _is_known_as_slip(wrong.term, right.term):
        return False
    if not _is_ordinary(right.term):
        return False
    if wrong.is_code or right.is_code or not (wrong.key.isalpha() and wrong.key.isascii()):
        return False
    if not _is_likely_keystroke(wrong.key, right.term) or not right_side.is_english:
        return False
    if _may_be_coined(side, at, right.term):
        return False
    if not wrong.text.islower():  # It may be a name, even at the start.
        is_titled = right_side.is_capitalised(right_at) and side.is_capitalised(at)
        is_opening = not is_titled and right.term.is_everyday and _has_lower_case_words(side)
        is_turned = sorted(wrong.key) == sorted(right.key) and right.term.traits & t.COMMON
        if not is_opening and not (is_turned and len(side.tokens) > _LONGEST_NAME):
            return False
    return not usage.is_meant(wrong.key, right.key)


def is_inner_slip(wrong: str, right: Term) -> bool:
    """Whether a form that the lexicon lacks is a slip, wherever it stands among English words."""
    is_lengthened = right.form in (wrong[1:], wrong[:-1])
    return _is_ordinary(right) and not is_lengthened and _is_likely_keystroke(wrong, right)


def _is_ordinary(word: Term) -> bool:
    return word.is_known and not word.traits & (t.NAME | t.SHORT | t.ACRONYM | t.CONTRACTION)


def _may_be_coined(side: Wording, at: int, right: Term) -> bool:
    """Whether a form is made as new terms are, from a word and a letter, and is used as one."""
    wrong, word = side.tokens[at].term, right.form
    start, end = _shared_ends(wrong.form, word)
    typed, meant = wrong.form[start : len(wrong.form) - end], word[start : len(word) - end]
    if len(typed) != 1 or (not meant and word[start - 1 : start] == typed):
        return False  # Letters are left out, turned or doubled.
    if len(side.tokens) == 1:  # A word by itself is a name, as "termynal" is.
        return True
    if meant:
        return False
    if wrong.entry != ABSENT:  # Others write it too, as they do "qubit".
        return True
    if (start and end) or not right.traits & t.ACTOR or right.traits & t.FUNCTION:
        return False
    # A letter at one end, where a name could stand: "how to use networkx".
    is_bare = at == 0 or side.tokens[at - 1].term.traits & (t.VERB | t.MARKER | t.AUXILIARY) != 0
    return is_bare or not side.is_sentence


def _is_known_as_slip(wrong: Term, right: Term) -> bool:
    """The lexicon has met "teh" and "rigt", though no dictionary has them."""
    is_no_word = wrong.traits & (t.SHORT | t.LISTED_SHORT | t.NAME) == t.SHORT
    return is_no_word and not wrong.is_everyday and right.traits & t.COMMON != 0


def _has_lower_case_words(side: Wording) -> bool:
    content = (token for token in side.tokens if not token.term.traits & t.FUNCTION)
    return side.is_sentence or sum(token.text.islower() for token in content) > 1


def _is_likely_keystroke(wrong: str, right: Term) -> bool:
    """Any one keystroke, for an everyday word.

    A technical word has neighbours that no dictionary lists, as "sulfate" has "sulfite". They
    differ in a vowel or at one end, so such differences are no slips there.
    """
    word = right.form
    start, end = _shared_ends(wrong, word)
    typed, meant = wrong[start : len(wrong) - end], word[start : len(word) - end]
    if len(typed) == 2 and typed == meant[::-1]:
        return right.is_everyday or len(word) > _SHORTEST_SLIP
    if len(typed) > 1 or len(meant) > 1 or len(wrong) < _SHORTEST_SLIP:
        return False
    if start and word[start - 1] == typed + meant:  # A letter once too often, or too seldom.
        return True
    if wrong == f"a{word}" or (not start and len(word) <= _SHORTEST_SLIP):
        return False  # As in "atypical", and in a tool's name such as "qmake".
    is_vowel = {typed, meant} <= _VOWELS
    is_other_ending = is_vowel and end < 3 and word[start - 1] not in _VOWELS
    if right.traits & (t.COMMON | t.NUMBER) or (right.is_everyday and not is_other_ending):
        return True
    is_inside = start > 0 and end > 1
    return is_inside and not is_vowel and not right.traits & t.RARE


def is_one_keystroke(one: str, other: str) -> bool:
    """Whether two words differ in one place, by two letters at most."""
    return (
        abs(len(one) - len(other)) < 2
        and max(len(one), len(other)) - sum(_shared_ends(one, other)) <= 2
    )


def _shared_ends(one: str, other: str) -> tuple[int, int]:
    """How many letters two words share at their start, and then at their end."""
    start, end, shorter = 0, 0, min(len(one), len(other))
    while start < shorter and one[start] == other[start]:
        start += 1
    while start + end < shorter and one[-1 - end] == other[-1 - end]:
        end += 1
    return start, end


def is_spelling_of(one: Term, other: Term) -> bool:
    """Colour and color, centre and center: listed as synonyms, and all but the same letters."""
    is_alike = sorted(one.form) == sorted(other.form) and one.form[:-3] == other.form[:-3]
    is_alike &= len(one.form) >= _SHORTEST_VARIANT
    return is_alike and term(one.stem).relation(term(other.stem)) == t.SYNONYM

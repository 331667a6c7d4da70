"""Different words that say the same: short forms, equal amounts, inflections and synonyms."""

import re
from collections.abc import Iterable

from likewise.sameness.ledger import Copy, Ledger
from likewise.sameness.spelling import is_spelling_of
from likewise.sameness.terms import Term, aligner, term
from likewise.sameness.tokens import Shape, Token, is_month
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t
from likewise.scoring.explanation import Span

_AMOUNT = t.NUMBER | t.MEASURE
_ORDINAL = re.compile(r"(?i)(?:first|second|third|\d(?:st|nd|rd)|(?<!mon)th)$")
_DOTTED = re.compile(r"\d+\.[1-9]0")
_RUN = re.compile(r"[\d-]+(?: [\d-]+)+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?: \d{3})+")
_BRITISH = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        ("our", "or"),
        ("(?<=[iy])s(?=e|ing|ation)", "z"),
        ("re(?=s?$)", "er"),
        ("[ao]e", "e"),
        ("ll", "l"),
        ("ogue", "og"),
        ("ence", "ense"),
    )
]
_INFLECTIONS = ("s", "ed", "ing", "er", "est")
_NEGATING = ("un", "non", "in", "im", "ir", "il")
_ACTIONS = ("ion", "ment", "al", "ance", "ence", "y", "ure", "age")
# Verbs that WordNet ranks too far apart to list as synonyms.
WISHES = {"want", "like", "need"}
_LIGHT_VERBS = {
    verb: verbs
    for verbs in ({"get", "got", "receive", "obtain"}, WISHES, {"show", "appear"})
    for verb in verbs
}


def may_say_the_same(one: Term, other: Term) -> bool:
    """Whether any check in this file could pair two words, in some text."""
    relation = one.relation(other)
    if one.stem == other.stem or relation in (t.FORM, t.SYNONYM) or _are_light_verbs(one, other):
        return True
    if relation == t.OPPOSITE:
        return one.form.endswith(other.form) or other.form.endswith(one.form)
    return relation == t.KIN and (_is_action_of(one, other) or _is_action_of(other, one))


def _are_light_verbs(one: Term, other: Term) -> bool:
    return other.stem in _LIGHT_VERBS.get(one.stem, ())


def settle_amounts(ledger: Ledger) -> None:
    """Numbers, dates and times that the scorer reads as equal, such as 3pm and 15:00."""
    left, right = ledger.left, ledger.right
    if not (left.traits & _AMOUNT and right.traits & _AMOUNT):
        return
    if not _is_at_amount(left, ledger.open_left) and not _is_at_amount(right, ledger.open_right):
        return
    is_dated = any(map(is_month, left.tokens))
    for link in aligner().explain(left.text, right.text)[0].alignment:
        ours, theirs = _within(left, link.left), _within(right, link.right)
        is_open = set(ours) & set(ledger.open_left) or set(theirs) & set(ledger.open_right)
        is_amount = _has_amount(left, ours) and _has_amount(right, theirs)
        is_alike = is_dated or _is_ordinal(link.left) == _is_ordinal(link.right)
        is_amount &= not _is_numbering(left, ours) and not _is_numbering(right, theirs)
        is_amount &= not _is_run_of_numbers(left, ours) and not _is_run_of_numbers(right, theirs)
        is_amount &= not any("_" in left.tokens[at].chunk for at in ours)
        if is_open and is_amount and is_alike and link.relation in ("same", "form"):
            ledger.settle(Copy.AMOUNT, ours, theirs)


def _is_at_amount(side: Wording, places: list[int]) -> bool:
    """Whether one of these tokens is an amount, or an ending such as the "th" of "8th"."""
    glued = [at - 1 for at in places if at and side.tokens[at].start]
    return _has_amount(side, places + glued)


def _is_numbering(side: Wording, places: list[int]) -> bool:
    """Whether a number may be that of a version or a section, where 1.10 is not 1.1."""
    for at in places:
        if _DOTTED.fullmatch(side.tokens[at].key):
            beside = side.tokens[max(at - 1, 0) : at], side.tokens[at + 1 : at + 2]
            is_priced = any(token.shape is Shape.SYMBOL for token in beside[0] + beside[1])
            return not is_priced and not any(token.term.traits & t.UNIT for token in beside[1])
    return False


def _is_run_of_numbers(side: Wording, places: list[int]) -> bool:
    """Whether only spaces part several numbers, which the scorer reads as one. Not so "12 500"."""
    spelled = " ".join(side.tokens[at].key for at in places)
    return bool(_RUN.fullmatch(spelled)) and not _THOUSANDS.fullmatch(spelled)


def _is_ordinal(span: Span) -> bool:
    return bool(_ORDINAL.search(span.text))


def _has_amount(side: Wording, places: Iterable[int]) -> bool:
    return any(side.tokens[at].term.traits & _AMOUNT for at in places)


def _within(side: Wording, span: Span) -> list[int]:
    return [
        at
        for at, (start, stop) in enumerate(side.spans)
        if span.start <= start and stop <= span.end
    ]


def settle_forms(ledger: Ledger) -> None:
    """Short forms and other spellings anywhere, and inflections in a sentence."""
    left, right = ledger.left, ledger.right

    def explain(here: int, there: int) -> Copy | None:
        ours, theirs = left.tokens[here], right.tokens[there]
        is_short = (ours.term.traits | theirs.term.traits) & t.LISTED_SHORT
        is_akin = is_short or ours.term.stem == theirs.term.stem or ours.key[:2] == theirs.key[:2]
        if ours.is_code or theirs.is_code or not is_akin:
            return None
        if ledger.are_names:
            is_variant = _american(ours.key) == _american(theirs.key)
            is_variant &= may_say_the_same(ours.term, theirs.term)
            return Copy.SHORT_FORM if is_variant else None
        if _stands_for(left, here, theirs) or _stands_for(right, there, ours):
            return Copy.SHORT_FORM
        if ours.term.stem != theirs.term.stem:
            return Copy.SHORT_FORM if is_spelling_of(ours.term, theirs.term) else None
        is_counted = here > 0 and left.tokens[here - 1].term.traits & t.NUMBER != 0
        is_name = left.is_name(here) and right.is_name(there)
        if (is_counted and ours.term.traits & t.UNIT) or _is_respelled(ours, theirs, is_name):
            return Copy.SHORT_FORM
        is_plural = (ours.term.traits | theirs.term.traits) & t.ACRONYM
        if ours.term.traits & t.PERSON and ledger.is_prose:  # As partners, their order is checked.
            return Copy.SMALL_WORDS
        if (is_name and not is_plural) or ours.term.traits & t.FUNCTION or not ledger.is_prose:
            return None
        is_recast = (
            not here and not there and (ours.term.traits ^ theirs.term.traits) & t.PARTICIPLE
        )
        if not ledger.is_personal and (is_recast or _differ_in_number(left, here, right, there)):
            return None
        return None if _is_degree(ours.term) or _is_degree(theirs.term) else Copy.INFLECTION

    ledger.settle_pairs(explain)


def _american(word: str) -> str:
    """A British word in its regular American spelling. Other words may become no word at all."""
    for pattern, spelling in _BRITISH:
        word = pattern.sub(spelling, word)
    return word


def _differ_in_number(side: Wording, at: int, other_side: Wording, other_at: int) -> bool:
    """Of two forms of one word: whether they are "the tablet" and "the tablets"."""
    one, other = side.tokens[at].term, other_side.tokens[other_at].term
    if not one.traits & other.traits & t.ACTOR or {one.form[-2:], other.form[-2:]} & {"ed", "ng"}:
        return False
    is_opening_verb = one.traits & t.VERB and not at and not other_at  # "Returns the sum."
    return not is_opening_verb


def _stands_for(side: Wording, at: int, full: Token) -> bool:
    """A single letter is a short form only in an address, as in "12 N Main St"."""
    short = side.tokens[at].term
    if not short.traits & t.LISTED_SHORT or short.relations.get(full.term.entry) != t.FORM:
        return False
    if len(short.form) == 1:
        return side.tokens[0].shape is Shape.NUMBER and 0 < at < len(side.tokens) - 1
    return not side.text.isupper() or not short.traits & t.ACRONYM


def _is_respelled(one: Token, other: Token, is_name: bool) -> bool:
    """Of two words with one stem: whether they are "Jan" and "January", not "rib" and "ribs"."""
    if Shape.SYMBOL in (one.shape, other.shape):
        return True
    if one.term.traits & t.FUNCTION:
        return False
    is_short = min(len(one.key), len(other.key)) < len(one.term.stem) - 1
    same_ending = all(one.key.endswith(end) == other.key.endswith(end) for end in _INFLECTIONS)
    is_variant = same_ending and one.term.relation(other.term) == t.SYNONYM
    if is_variant and is_name:  # Perdicidae and Perdicinae.
        is_variant = one.term.is_everyday or _american(one.key) == _american(other.key)
    return is_variant or (is_short and one.term.traits & t.NAME != 0) or one.term.stem == "okay"


def _is_degree(word: Term) -> bool:
    """ "Larger" and "largest" say more than "large" does."""
    return word.form != word.stem and word.form.endswith(("er", "st", "worse", "more", "less"))


def settle_synonyms(ledger: Ledger) -> None:
    """Everyday words in a sentence. A wider or a neighbouring kind of thing is no synonym."""
    left, right = ledger.left, ledger.right

    def explain(here: int, there: int) -> Copy | None:
        ours, theirs = left.tokens[here].term, right.tokens[there].term
        if (ours.traits | theirs.traits) & (t.FUNCTION | t.MARKER | t.NEGATOR | t.UNIT | t.MEASURE):
            return None
        if not (left.is_everyday(here) and right.is_everyday(there)):
            return None
        if _is_degree(ours) or _is_degree(theirs) or ours.stem == theirs.stem:
            return None
        # A boy is a son only in his second sense. A family is that of the first.
        if ours.family and theirs.family and ours.family != theirs.family:
            return None
        if ours.stem in WISHES and theirs.stem in WISHES:
            return Copy.SYNONYM if _is_wish(left, here) and _is_wish(right, there) else None
        relation = ours.relation(theirs)
        if relation == t.SYNONYM or _are_light_verbs(ours, theirs):
            return Copy.SYNONYM
        is_derived = _is_action_of(ours, theirs) or _is_action_of(theirs, ours)
        return Copy.INFLECTION if relation == t.KIN and is_derived else None

    ledger.settle_pairs(explain)


def _is_wish(side: Wording, at: int) -> bool:
    """Whether it is a speaker's request, as "I need" and "I would like" are, but not "I like"."""
    word, before = side.tokens[at].term, [token.term for token in side.tokens[:at]]
    subjects = [x.stem for x in before if x.traits & t.PERSON and not x.traits & t.OPENER]
    if word.form.endswith("s") or (subjects and subjects[-1] not in ("i", "we")):
        return False
    return word.stem != "like" or any(x.form == "would" for x in before[-3:])


def _is_action_of(noun: Term, verb: Term) -> bool:
    """ "Withdrawal" of "withdraw"; but not "employer" of "employ"."""
    is_verb = term(verb.stem).traits & t.VERB != 0
    return is_verb and noun.stem.endswith(_ACTIONS) and noun.stem.startswith(verb.stem[:-2])


def settle_negated(ledger: Ledger) -> None:
    """ "Not available" and "unavailable"."""
    if not ledger.differing & t.NEGATOR:
        return
    for is_left in (True, False):
        side, other = (ledger.left, ledger.right) if is_left else (ledger.right, ledger.left)
        own, others = map(list, (ledger.open_left, ledger.open_right)[:: 1 if is_left else -1])
        for at in (at for at in own if at - 1 in own and side.tokens[at - 1].key == "not"):
            word = side.tokens[at].term
            for there in others:
                negative = other.tokens[there].term
                is_formed = negative.form in (prefix + word.form for prefix in _NEGATING)
                if is_formed and negative.relation(word) == t.OPPOSITE:
                    both = [at, at - 1]
                    ledger.settle(Copy.SYNONYM, *((both, [there]) if is_left else ([there], both)))

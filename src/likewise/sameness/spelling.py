"""One word written in two ways: its case, its accents, the spaces in it, and slips of the keys."""

import re

from likewise.sameness.case import case_matters
from likewise.sameness.ledger import EVERYDAY_WORD, NEVER, Copy, Ledger
from likewise.sameness.terms import Term, term
from likewise.sameness.tokens import Shape, Token
from likewise.sameness.usage import Usage
from likewise.sameness.wording import FOREIGN, Wording, has_accent
from likewise.scoring.aligning.stored import traits as t
from likewise.vectors.keys import ABSENT

_LONGEST_NAME = 3  # Words. More with capitals are a title.
_MOST_PARTS = 6
_SHORTEST_SLIP = 4  # Nearly any three letters are somebody's abbreviation.
_SHORTEST_VARIANT = 5  # As "metre". Shorter words with the same letters are acronyms.
_SHORTEST_ALONE = 7  # Chosen on Python's and Debian's names, where shorter ones are mostly meant.
_VOWELS = frozenset("aeiouy")
_SOUNDS = (_VOWELS, *map(frozenset, ("ckq", "csz", "gj", "mn", "dt", "bp", "fv")))
_KEYS = {
    letter: (row, column)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}
_DERIVED = re.compile("([a-z]{3,}?)(?:ers?|ors?|ic|ify|i[sz]e|ist|ism|able)")
_JOINT = re.compile(r"[^\w\s]+(?=\w)|_+(?=\w)")


def check_case_and_accents(ledger: Ledger) -> None:
    left, right = ledger.left, ledger.right
    for here, there in ledger.respelled:
        ours, theirs = left.tokens[here], right.tokens[there]
        if ours.text == theirs.text:
            continue
        if ours.text.casefold() == theirs.text.casefold():
            if case_matters(left, here, right, there) or case_matters(right, there, left, here):
                ledger.hold(NEVER, "case", [here], [there])
        elif (has_accent(ours) or has_accent(theirs)) and left.has_accents and right.has_accents:
            ledger.hold(EVERYDAY_WORD, "accent", [here], [there])


def check_marks(ledger: Ledger) -> None:
    """Punctuation that says something: in a program or a name from one, and after a negation."""
    hyphens = ledger.left.text.count("-"), ledger.right.text.count("-")
    if 0 < min(hyphens) < max(hyphens) and ledger.are_names:
        ledger.hold(NEVER, "code", [0], [0])  # Each has chosen where its hyphens go.
    last = len(ledger.left.tokens) - 1
    for here, there in ledger.respelled:
        ours, theirs = ledger.left.tokens[here], ledger.right.tokens[there]
        if ours.chunk == theirs.chunk:
            continue
        is_unglued = ours.key == "/" and "/" in (ours.chunk, theirs.chunk)
        if (ours.mark != theirs.mark and here < last and ledger.is_program) or (
            is_unglued and (ours.is_code or theirs.is_code) and ours.start == theirs.start
        ):
            ledger.hold(NEVER, "code", [here], [there])  # SELECT a, b; rm / tmp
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


def check_letters(ledger: Ledger) -> None:
    """The letter of "hepatitis A" is no partner for an article somewhere else."""
    if "a" not in ledger.left.keys and "i" not in ledger.left.keys:
        return
    for here, there in ledger.partners.items():
        if ledger.left.keys[here] in ("a", "i"):
            is_letter = ledger.left.is_letter(here), ledger.right.is_letter(there)
            if is_letter[0] == is_letter[1]:
                continue
            is_marked = any(
                side.tokens[at].text == "A" or side.tokens[at].start
                for side, at, is_one in zip(
                    (ledger.left, ledger.right), (here, there), is_letter, strict=True
                )
                if is_one
            )
            if is_marked:
                ledger.hold(NEVER, "letter", [here], [there])


def join_split_words(ledger: Ledger) -> None:
    """Settle "health care" with "healthcare"."""
    for is_left in (True, False):
        side, other = (ledger.left, ledger.right) if is_left else (ledger.right, ledger.left)
        letters = "".join(other.keys).replace("'", "")
        for at in list(ledger.open_left if is_left else ledger.open_right):
            open_places = ledger.open_right if is_left else ledger.open_left
            whole = side.tokens[at]
            if whole.key not in letters:
                continue
            if ledger.are_names and not (whole.term.is_known and len(side.tokens) == 1):
                continue  # "ruby-toml-rb" is another package than "ruby-tomlrb".
            if parts := _parts_of(whole, other, open_places):
                ledger.settle(Copy.SURFACE, *(([at], parts) if is_left else (parts, [at])))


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
    if parts[-1].key == "'s" and whole.chunk.startswith("'", whole.stop):
        return False  # The employee's, and the employees'.
    is_hyphenated = all(part.chunk == parts[0].chunk for part in parts)
    if whole.term.is_known and parts[0].key == "in" and not is_hyphenated:
        return parts[1].term.traits & t.FUNCTION != 0  # "in to", but not "in valid form".
    if whole.term.is_everyday and parts[0].key == "re":
        return whole.term.relation(parts[1].term) != t.UNRELATED  # To re-sign is not to resign.
    has_small_word = any(
        part.term.traits & t.FUNCTION and not part.term.traits & t.PARTICLE for part in parts
    )
    return is_hyphenated or not has_small_word or not whole.term.is_known


def settle_slips(ledger: Ledger, usage: Usage) -> None:
    left, right = ledger.left, ledger.right
    if not ledger.differing & FOREIGN:  # A dictionary has every word.
        return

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
    if _may_be_coined(side, at, right.term) or _is_derived(wrong.key, right.key):
        return False
    if not right_side.is_sentence and not _is_natural_keystroke(wrong.key, right.key):
        return False
    if not wrong.text.islower():  # It may be a name, even at the start.
        is_titled = right_side.is_capitalised(right_at) and side.is_capitalised(at)
        is_opening = not is_titled and right.term.is_everyday and _has_lower_case_words(side)
        is_turned = sorted(wrong.key) == sorted(right.key) and right.term.traits & t.COMMON
        if not is_opening and not (is_turned and len(side.tokens) > _LONGEST_NAME):
            return False
    return not usage.is_meant(wrong.key, right.key)


def is_inner_slip(wrong: str, right: Term, is_sentence: bool) -> bool:
    """Whether a form that the lexicon lacks is a slip, wherever it stands among English words."""
    word = right.form
    if word in (wrong[1:], wrong[:-1]) or not _is_ordinary(right):
        return False
    is_likely = _is_likely_keystroke(wrong, right) and not _is_derived(wrong, word)
    return is_likely and (is_sentence or _is_natural_keystroke(wrong, word))


def _is_derived(wrong: str, word: str) -> bool:
    """Whether one other letter makes a known word with an ending, as in "lexer" beside "lever"."""
    if len(wrong) != len(word) or sorted(wrong) == sorted(word):
        return False
    parts = _DERIVED.fullmatch(wrong)
    if not parts:
        return False
    roots = term(parts[1]), term(f"{parts[1]}e")
    return any(root.is_known and not root.traits & (t.SHORT | t.FUNCTION) for root in roots)


def _is_natural_keystroke(wrong: str, word: str) -> bool:
    """Whether a wrong letter is near the right one on the keys or in its sound.

    Outside a sentence, nothing else shows that "entopic" is not meant.
    """
    start, end = _shared_ends(wrong, word)
    typed, meant = wrong[start : len(wrong) - end], word[start : len(word) - end]
    if len(typed) != 1:
        return True
    beside = meant or word[max(start - 1, 0) : start + 1]
    is_heard = typed in "aeiouyh" if not meant else any({typed, meant} <= x for x in _SOUNDS)
    return is_heard or any(_are_near_keys(typed, letter) for letter in beside)


def _are_near_keys(one: str, other: str) -> bool:
    (row, column), (other_row, other_column) = (_KEYS.get(x, (-9, -9)) for x in (one, other))
    return abs(row - other_row) <= 1 and abs(column - other_column) <= 1


def _is_ordinary(word: Term) -> bool:
    return word.is_known and not word.traits & (t.NAME | t.SHORT | t.ACRONYM | t.CONTRACTION)


def _may_be_coined(side: Wording, at: int, right: Term) -> bool:
    """Whether a form is made as new terms are, from a word and a letter, and is used as one."""
    wrong, word = side.tokens[at].term, right.form
    start, end = _shared_ends(wrong.form, word)
    typed, meant = wrong.form[start : len(wrong.form) - end], word[start : len(word) - end]
    if side.is_one_name and (len(word) < _SHORTEST_ALONE or start < 2 or not end):
        return True  # A short word by itself, or one with another end, is a name: "pprint".
    if len(typed) != 1 or (not meant and word[start - 1 : start] == typed):
        return False  # Letters are left out, turned or doubled.
    if side.is_one_name:  # A word by itself is a name, as "termynal" is.
        return True
    if wrong.entry != ABSENT:  # Others write it too, as they do "qubit".
        return not meant or not side.is_sentence
    if meant:
        return False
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
    if len(one.form) < _SHORTEST_VARIANT or one.form[:-3] != other.form[:-3]:
        return False
    is_alike = sorted(one.form) == sorted(other.form)
    return is_alike and term(one.stem).relation(term(other.stem)) == t.SYNONYM

"""Which function words a sentence may gain, lose or change and still say the same."""

from likewise.sameness.ledger import EVERYDAY_WORD, SMALL_WORD, Copy, Ledger
from likewise.sameness.terms import Term
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t

# Any of these may stand for another of its group, or for nothing.
_PREPOSITIONS = (
    {"in", "on", "at", "into", "onto", "within"},
    {"of", "for", "on", "to", "in"},
    {"to", "into", "onto"},
    {"with", "by", "via", "through"},
)
_DETERMINERS = frozenset({"a", "the", "this", "that", "some", "any"})
_SPEAKERS = frozenset({"i", "my", "you", "it"})
_PAST = frozenset({"was", "were", "did", "had"})
_PRESENT = frozenset({"am", "is", "are", "do", "does", "have", "has"})


def are_interchangeable(one: str, other: str) -> bool:
    """Of two prepositions."""
    return one == other or any({one, other} <= group for group in _PREPOSITIONS)


def settle_small_words(ledger: Ledger) -> None:
    ours, theirs = _small(ledger.left, ledger.open_left), _small(ledger.right, ledger.open_right)
    is_asking = ledger.left.is_question and ledger.right.is_question
    harmless = [
        [at for at, word in own.items() if _is_harmless(side, at, list(others.values()), is_asking)]
        for side, own, others in ((ledger.left, ours, theirs), (ledger.right, theirs, ours))
    ]
    if harmless[0]:
        ledger.settle(Copy.SMALL_WORDS, left=harmless[0])
    if harmless[1]:
        ledger.settle(Copy.SMALL_WORDS, right=harmless[1])


def _small(side: Wording, places: list[int]) -> dict[int, Term]:
    return {
        at: token.term
        for at in places
        if (token := side.tokens[at]).term.traits & (t.FUNCTION | t.MARKER)
        and not (token.is_code or side.is_letter(at))
        and not (len(token.text) > 1 and token.text.isupper() and side.is_capitalised(at))
    }


def _is_harmless(side: Wording, at: int, others: list[Term], is_asking: bool) -> bool:
    """`others` are the small words that only the other text has."""
    word = side.tokens[at].term
    following = side.tokens[at + 1].key if at + 1 < len(side.tokens) else ""
    if any(other.stem == word.stem for other in others):
        return True
    if word.traits & t.NEGATOR:
        return word.stem in ("no", "not") and any(other.stem in ("no", "not") for other in others)
    if word.traits & t.PERSON or word.stem == "it":
        rivals = [other for other in others if other.traits & t.PERSON or other.stem == "it"]
        if rivals:
            return all(other.family == word.family for other in rivals)
        return word.stem in _SPEAKERS
    if word.form == "do" and at and side.tokens[at - 1].key == "to":  # No auxiliary, but the verb.
        return False
    if word.traits & t.AUXILIARY:
        return _is_harmless_auxiliary(word, following, others, is_asking)
    if word.stem == "to" and at and side.tokens[at - 1].term.stem == "have":
        return False
    if word.traits & t.MARKER:
        rivals = [other for other in others if other.traits & t.MARKER]
        if rivals:
            return any(are_interchangeable(word.stem, rival.stem) for rival in rivals)
        is_particle = word.traits & t.MOVABLE and (not following or side.tokens[at].mark)
        is_for_person = following and (
            side.tokens[at + 1].term.traits & t.PERSON or side.is_name(at + 1)
        )
        if is_for_person and word.stem == "for":  # "paid for Tom" and "paid Tom"
            return False
        return not is_particle and any(word.stem in group for group in _PREPOSITIONS)
    if word.stem in _DETERMINERS:
        return following not in ("few", "little")
    if word.stem == "and":
        return all(other.stem != "or" for other in others)
    if at and side.tokens[at - 1].key == "not" and word.stem == "just":
        return False
    return word.traits & t.FILLER != 0 or word.stem in ("yet", "then")


def _is_harmless_auxiliary(word: Term, following: str, others: list[Term], is_asking: bool) -> bool:
    """ "How can I" asks what "How do I" asks. But "I can pay" does not say that I do."""
    if word.stem in ("be", "do", "have"):
        return following != "to" or any(other.stem == "should" for other in others)  # "has to pay"
    if word.stem in ("can", "could"):
        return is_asking or following == "not"
    if word.stem == "would":
        return is_asking or following in ("like", "prefer", "love")
    is_plain = all(other.form not in _PAST and other.stem != "have" for other in others)
    return is_asking and is_plain and word.stem in ("will", "should")


def check_tense(ledger: Ledger) -> None:
    """ "The shop is open" and "The shop was open". A question about either asks much the same."""
    left, right = ledger.left, ledger.right
    if left.is_question and right.is_question:
        return
    ours, theirs = _tenses(left), _tenses(right)
    if len(ours) == len(theirs):
        for (here, was), (there, other_was) in zip(ours, theirs, strict=True):
            if was is not None and other_was is not None and was != other_was:
                ledger.hold(SMALL_WORD, "tense", [here], [there])
                return


def _tenses(side: Wording) -> list[tuple[int, bool | None]]:
    """The place of each verb that has a tense, and whether that is the past. None: it may be."""
    found: list[tuple[int, bool | None]] = []
    follows_auxiliary = False
    for at, token in enumerate(side.tokens):
        word = token.term
        if word.form in _PAST or word.form in _PRESENT:
            found.append(
                (at, None if word.stem == "have" and word.form != "had" else word.form in _PAST)
            )
            follows_auxiliary = True
        elif word.traits & t.VERB and not follows_auxiliary and not word.traits & t.PARTICIPLE:
            before = side.tokens[at - 1].term if at else word
            is_finite = at > 0 and before.traits & t.ACTOR != 0
            is_past = word.form != word.stem and not word.form.endswith("s")
            if is_finite and (is_past or not word.traits & t.ACTOR or before.traits & t.FUNCTION):
                found.append((at, is_past))
                follows_auxiliary = True
        if token.mark or word.traits & t.CLAUSE:
            follows_auxiliary = False
    return found


def check_voice(ledger: Ledger) -> None:
    """ "Tom was paid" and "Tom paid". In another order, the scorer's roles decide."""
    if Copy.ORDER in ledger.copies:
        return
    for here, there, ours, theirs in ledger.paired():
        if ours.term.traits & theirs.term.traits & t.VERB:
            voices = {_voice(ledger.left, here), _voice(ledger.right, there)}
            if voices == {"active", "passive"}:
                ledger.hold(EVERYDAY_WORD, "voice", [here - 1, here], [there - 1, there])


def _voice(side: Wording, at: int) -> str:
    """Of a verb that has a person for its subject. "The payment has reverted" blames nobody."""
    verb, start = side.tokens[at].term, at
    while start and side.tokens[start - 1].term.traits & (t.AUXILIARY | t.NEGATOR):
        start -= 1
    if not start or not side.tokens[start - 1].term.traits & t.ACTOR:
        return ""
    is_inverted = start > 1 and side.tokens[start - 2].term.traits & t.AUXILIARY != 0
    has_be = any(token.term.stem == "be" for token in side.tokens[start - 2 * is_inverted : at])
    is_person = side.tokens[start - 1].term.traits & (t.PERSON | t.NAME) or side.is_capitalised(
        start - 1
    )
    has_object = any(token.term.traits & t.OPENER for token in side.tokens[at + 1 : at + 2])
    if not is_person and not has_object:
        return ""
    return "passive" if has_be and not verb.traits & t.PARTICIPLE else "active"


def check_question(ledger: Ledger) -> None:
    """A question may lose its mark, but a statement that gains one asks something."""
    left, right = ledger.left, ledger.right
    if left.text.count("?") != right.text.count("?"):
        for here, there, ours, theirs in ledger.paired():
            is_inner = here + 1 < len(left.tokens) and there + 1 < len(right.tokens)
            is_marked = is_inner and "?" in (ours.mark, theirs.mark)
            if is_marked and left.asks_at(here) != right.asks_at(there):
                ledger.hold(EVERYDAY_WORD, "question", [here], [there])
                return
    may_differ = left.has_question_mark != right.has_question_mark or Copy.ORDER in ledger.copies
    if may_differ and left.is_question != right.is_question and left.tokens and right.tokens:
        ledger.hold(EVERYDAY_WORD, "question", [len(left.tokens) - 1], [len(right.tokens) - 1])

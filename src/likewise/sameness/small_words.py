"""Which function words a sentence may gain, lose or change and still say the same."""

from itertools import pairwise

from likewise.sameness.forms import WISHES
from likewise.sameness.ledger import EVERYDAY_WORD, SMALL_WORD, Copy, Ledger
from likewise.sameness.terms import Term
from likewise.sameness.tokens import Shape
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t

# Each may have the role of another in its group.
_PREPOSITIONS = (
    {"in", "on", "at", "into", "onto", "within"},
    {"of", "for", "on", "to", "in"},
    {"to", "into", "onto"},
    {"with", "by", "via", "through"},
)
# These are of one group, but "to" and "for" name other people, and "in" and "on" other places.
_CONTRASTS = ({"to", "for"}, {"to", "of"}, {"in", "on"}, {"into", "onto"}, {"into", "on"})
_DETERMINERS = frozenset({"a", "the", "this", "that", "some", "any"})
# A speaker drops these in passing. In a contract or a manual, they were chosen.
_CHOSEN = frozenset({"shall", "very", "so", "quite", "just", "this", "these"})
_TWO_FACED = frozenset({"also", "me", "my", "there", "this", "that", "can", "could"})
_SENSING = frozenset("see find hear understand remember recall seem recognise recognize".split())
_SPEAKERS = frozenset({"i", "my", "you", "it"})
_DROPPED = _SPEAKERS.union(_DETERMINERS, ("and", "yet", "then", "just"), *_PREPOSITIONS)
_PAST = frozenset({"was", "were", "did", "had"})
_PRESENT = frozenset({"am", "is", "are", "do", "does", "have", "has"})


def are_interchangeable(one: str, other: str) -> bool:
    """Of two prepositions."""
    return one == other or any({one, other} <= group for group in _PREPOSITIONS)


def may_be_dropped(word: Term) -> bool:
    """Whether a word is harmless in some sentence, though the other text has no kin of it."""
    if not word.traits & (t.FUNCTION | t.MARKER):
        return False
    return word.traits & (t.AUXILIARY | t.FILLER | t.NEGATOR) != 0 or word.stem in _DROPPED


def settle_small_words(ledger: Ledger) -> None:
    if not ledger.differing & (t.FUNCTION | t.MARKER):
        return
    ours, theirs = _small(ledger.left, ledger.open_left), _small(ledger.right, ledger.open_right)
    is_asking, is_recast = ledger.is_asking, not ledger.is_in_order
    own, others = list(ours.values()), list(theirs.values())
    left = [at for at in ours if _is_harmless(ledger.left, at, others, is_asking, is_recast)]
    right = [at for at in theirs if _is_harmless(ledger.right, at, own, is_asking, is_recast)]
    ledger.drop(Copy.SMALL_WORDS, left, right)


def settle_articles(ledger: Ledger) -> None:
    """All that a part of a sentence may gain or lose."""
    ours, theirs = (
        [at for at, word in _small(side, places).items() if _is_mere_article(side, at, word)]
        for side, places in ((ledger.left, ledger.open_left), (ledger.right, ledger.open_right))
    )
    ledger.drop(Copy.SMALL_WORDS, ours, theirs)


def _is_mere_article(side: Wording, at: int, word: Term) -> bool:
    following = [token.key for token in side.tokens[at + 1 : at + 2]]
    return word.stem in ("a", "the") and following not in (["few"], ["little"])


def _small(side: Wording, places: list[int]) -> dict[int, Term]:
    return {
        at: token.term
        for at in places
        if (token := side.tokens[at]).term.traits & (t.FUNCTION | t.MARKER)
        and not (token.is_code or (len(token.key) == 1 and side.is_letter(at)))
        and not (len(token.text) > 1 and token.text.isupper() and side.is_capitalised(at))
    }


def _is_harmless(
    side: Wording, at: int, others: list[Term], is_asking: bool, is_recast: bool
) -> bool:
    """`others` are the small words that only the other text has. `is_recast`: words have moved."""
    word = side.tokens[at].term
    following = side.tokens[at + 1].key if at + 1 < len(side.tokens) else ""
    if word.form in _CHOSEN and not side.is_personal:
        return False
    if any(other.stem == word.stem for other in others):
        return True
    if _adds_something(side, at, others):
        return False
    if word.traits & t.NEGATOR:
        return word.stem in ("no", "not") and any(other.stem in ("no", "not") for other in others)
    if word.traits & t.PERSON or word.stem == "it":
        rivals = [other for other in others if other.traits & t.PERSON or other.stem == "it"]
        if rivals:
            return all(other.family == word.family for other in rivals)
        return word.stem in _SPEAKERS
    if word.form == "do" and at and side.tokens[at - 1].key == "to":  # No auxiliary, but the verb.
        return False
    if word.stem == "have" and following in _DETERMINERS and not is_recast:  # "has a doctor"
        return is_asking and all(other.stem != "be" for other in others)
    if word.stem in ("can", "could") and following == "not" and not is_asking:
        # "I cannot see it" says that I do not. "I cannot pay" says more.
        return any(token.term.stem in _SENSING for token in side.tokens[at + 2 : at + 3])
    if word.traits & t.AUXILIARY:
        return _is_harmless_auxiliary(word, following, others, is_asking)
    if word.stem == "to" and at and side.tokens[at - 1].term.stem == "have":
        return False
    if word.traits & t.MARKER:
        prepositions = [other.stem for other in others if other.traits & t.MARKER]
        return _is_harmless_preposition(side, at, prepositions, is_recast)
    if word.stem == "any":  # In a plain statement it says "every".
        return is_asking or any(token.term.traits & t.NEGATOR for token in side.tokens[:at])
    if word.stem in _DETERMINERS:
        return following not in ("few", "little")
    if word.stem == "and":
        return all(other.stem != "or" for other in others)
    if word.stem == "just":  # It says "only" in "not just" and "just one".
        is_counted = any(token.term.traits & t.NUMBER for token in side.tokens[at + 1 : at + 2])
        if is_counted or (at and side.tokens[at - 1].key == "not"):
            return False
    return word.traits & t.FILLER != 0 or word.stem in ("yet", "then")


def _adds_something(side: Wording, at: int, others: list[Term]) -> bool:
    """Whether a word that mostly says nothing says something in this place."""
    token = side.tokens[at]
    if token.key not in _TWO_FACED and token.term.stem != "have":
        return False
    is_last = token.mark != "" or at + 1 == len(side.tokens)
    before = [x.term.stem for x in side.tokens[max(at - 2, 0) : at]]
    following = "" if is_last else side.tokens[at + 1].key
    match token.key:
        case "also":
            return True
        case "me":  # "Tom told me that", but not "Can you tell me".
            return bool(before) and side.tokens[at - 1].key != before[-1]
        case "my":  # "Are you my doctor?"
            return before == ["be", "you"] or (before[-1:] == ["be"] and not side.is_question)
        case "there":  # "I went there."
            beside = side.tokens[max(at - 1, 0) : at + 2]
            return not any(x.term.traits & t.AUXILIARY for x in beside)
        case "this" | "that":  # "Do not eat this."
            is_replaced = any(other.stem in ("this", "that", "it") for other in others)
            return is_last and not is_replaced and not side.is_question
        case "can" | "could":  # "Can you swim?" and "Do you swim?"
            is_replaced = any(other.stem in ("do", "be") for other in others)
            return side.starts_clause(at) and following != "i" and is_replaced
    return token.term.stem == "have" and following in ("anything", "something", "nothing")


def _is_harmless_preposition(side: Wording, at: int, rivals: list[str], is_recast: bool) -> bool:
    """`rivals` are the prepositions that only the other text has."""
    token, word = side.tokens[at], side.tokens[at].term.stem
    if not any(word in group for group in _PREPOSITIONS):
        return False
    if token.mark or at + 1 == len(side.tokens):  # It has no noun, as in "turn it on".
        return not rivals and not token.term.traits & t.MOVABLE and side.is_personal
    following = side.tokens[at + 1].term
    if any(x.term.traits & t.NUMBER for x in side.tokens[at + 1 : at + 3]) and not is_recast:
        # "To 5 mg" is not "by 5 mg". But a range may be written with a dash.
        return word == "to" and not rivals and side.tokens[at - 1].shape is Shape.NUMBER
    is_person = following.traits & t.PERSON and not following.traits & t.OPENER
    has_name = is_person or side.is_name(at + 1)
    has_verb = following.traits & (t.VERB if word == "to" else t.PARTICIPLE) != 0
    if not rivals:
        if word == "for" and (has_name or following.traits & t.PERSON):  # "paid for Tom"
            return False
        # "A fee for transfers" is "a transfer fee". In one order, to check in is not to check.
        return is_recast or has_verb
    if word == "by" and (has_name or following.traits & t.OPENER):  # Who did it, and not how.
        return False
    if word == "of" and has_name:
        return False
    return any(
        are_interchangeable(word, rival) and (has_verb or {word, rival} not in _CONTRASTS)
        for rival in rivals
    )


def _is_harmless_auxiliary(word: Term, following: str, others: list[Term], is_asking: bool) -> bool:
    """ "How can I" asks what "How do I" asks. But "I can pay" does not say that I do."""
    if word.stem in ("be", "do", "have"):
        return following != "to" or any(other.stem == "should" for other in others)  # "has to pay"
    if word.stem in ("can", "could"):
        return is_asking
    if word.stem == "would":
        return is_asking or following in ("like", "prefer", "love")
    is_plain = all(other.form not in _PAST and other.stem != "have" for other in others)
    return is_asking and is_plain and word.stem in ("will", "should")


def are_other_tenses(one: str, other: str) -> bool:
    """Whether two auxiliaries differ in time wherever they stand, as "was" and "is" do."""
    words = {one, other} - {"have", "has", "had"}
    return not words.isdisjoint(_PAST) and not words.isdisjoint(_PRESENT)


def check_tense(ledger: Ledger) -> None:
    """ "The shop is open" and "The shop was open". One's own "why" is much the same of either."""
    left, right = ledger.left, ledger.right
    if _asks_for_cause(left) and _asks_for_cause(right):
        return
    ours, theirs = _tenses(left), _tenses(right)
    if len(ours) == len(theirs):
        for (here, was), (there, other_was) in zip(ours, theirs, strict=True):
            if was is not None and other_was is not None and was != other_was:
                ledger.hold(SMALL_WORD, "tense", [here], [there])
                return
    # Where the verbs cannot be lined up, one text may still have the only form of the past.
    past, other_past = _past_forms(left), _past_forms(right)
    lone = [left.tokens[at].key for at in past] + [right.tokens[at].key for at in other_past]
    if bool(past) != bool(other_past) and lone != ["got"] and not ledger.is_asking:
        ledger.hold(SMALL_WORD, "tense", past[:1], other_past[:1])


def _asks_for_cause(side: Wording) -> bool:
    keys = side.keys
    if not side.traits & t.QUESTION or {"i", "my", "me"}.isdisjoint(keys):
        return False
    is_how = any(
        token.key == "how" and following.term.traits & t.AUXILIARY
        for token, following in pairwise(side.tokens)
    )
    return side.is_question and ("why" in keys or is_how)


def _past_forms(side: Wording) -> list[int]:
    """The places of the verbs in the past tense, and of the past participles."""
    places, is_wished = [], False
    for at, token in enumerate(side.tokens):
        word = token.term
        is_inflected = word.traits & (t.VERB | t.PARTICIPLE) == t.VERB and word.form != word.stem
        is_past = is_inflected and not word.form.endswith("s") and not is_wished
        if is_past or word.form in _PAST or word.form == "been":
            places.append(at)
        is_wished = (is_wished or word.stem in WISHES) and not token.mark  # "I need it mended."
    return places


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
    """Of a verb with a subject. But "Why has my card declined?" blames no card."""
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
    if side.is_question and not is_person and not has_object:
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

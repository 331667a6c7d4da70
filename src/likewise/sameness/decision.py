"""The one decision: two texts say the same only if each of their differences is explained.

docs/internals/merging.md gives the rules and their reasons.
"""

from typing import NamedTuple

from likewise.sameness import digit_groups, forms, order, small_words, spelling
from likewise.sameness.ledger import (
    EVERYDAY_WORD,
    MOST_OPEN,
    NEVER,
    RARE_WORD,
    SMALL_WORD,
    Copy,
    Hold,
    Ledger,
)
from likewise.sameness.tokens import Shape
from likewise.sameness.usage import Usage
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t

_LONGEST_QUOTE = 80
_SPELLINGS = {Copy.MARKUP, Copy.SURFACE, Copy.TYPO}
_MOVES = {Copy.SMALL_WORDS, Copy.ORDER}
_REWORDINGS = {Copy.SMALL_WORDS, Copy.INFLECTION, Copy.SYNONYM}


class Finding(NamedTuple):
    """The closed account of two texts."""

    ledger: Ledger

    @property
    def cost(self) -> float:
        """How far below the default the threshold must be for them to merge. 0 for a copy."""
        return sum([hold.cost for hold in self.ledger.holds])

    @property
    def is_respelling(self) -> bool:
        """Whether they have the very same words, so that no score is needed."""
        return not self.ledger.holds and self.ledger.copies <= _SPELLINGS

    @property
    def reason(self) -> str:
        """The gravest difference in the texts' own words, or else the kinds of harmless ones."""
        ledger = self.ledger
        if not ledger.holds:
            kinds = [copy.value for copy in Copy if copy in ledger.copies - {Copy.SURFACE}]
            is_contracted = ledger.left.text.count("'") != ledger.right.text.count("'")
            is_contracted &= any(
                "'" in token.chunk.strip("'") for token in ledger.left.tokens + ledger.right.tokens
            )
            return ", ".join(kinds) or ("contraction" if is_contracted else Copy.SURFACE.value)
        hold = max(ledger.holds, key=lambda hold: hold.cost)
        ours, theirs = ledger.left.quote(hold.left), ledger.right.quote(hold.right)
        if hold.kind == "question":  # With their marks.
            ours = ledger.left.tokens[hold.left[0]].chunk
            theirs = ledger.right.tokens[hold.right[0]].chunk
        if not ledger.left.tokens and not ledger.right.tokens:
            ours, theirs = ledger.left.text.strip(), ledger.right.text.strip()
        return difference(hold.kind, ours, theirs)


def difference(kind: str, ours: str, theirs: str) -> str:
    """A difference as `reason` gives it: this row's words, and then its partner's."""
    ours, theirs = (
        words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]}…"
        for words in (" ".join(ours.split()), " ".join(theirs.split()))
    )
    if ours and theirs:
        return f'{kind}: "{ours}" / "{theirs}"'
    return f'{kind}: "{ours or theirs}" in {"this" if ours else "the other"} row only'


def compare(left: Wording, right: Wording, usage: Usage, roughly: bool = False) -> Finding:
    """With `roughly`, the account ends once something holds the texts apart."""
    ledger = Ledger(left, right)
    if not left.tokens and not right.tokens and left.text.split() != right.text.split():
        ledger.hold(NEVER, "symbol", [], [])
    if ledger.respelled:
        spelling.check_case_and_accents(ledger)
        spelling.check_marks(ledger)
    if ledger.is_open and max(len(ledger.open_left), len(ledger.open_right)) <= MOST_OPEN:
        _explain_open_words(ledger, usage)
    if ledger.is_open and roughly:
        ledger.hold(SMALL_WORD, "word", ledger.open_left, ledger.open_right)
    elif ledger.is_open:
        ledger.holds.append(_unexplained(ledger))
    for check in (order.check_order, small_words.check_question, _check_grammar):
        if roughly and ledger.holds:
            break
        check(ledger)
    return Finding(ledger)


def _explain_open_words(ledger: Ledger, usage: Usage) -> None:
    if ledger.is_program:
        return
    if ledger.open_left and ledger.open_right:
        spelling.join_split_words(ledger)
        digit_groups.join_digit_groups(ledger)
        forms.settle_forms(ledger)
        spelling.settle_slips(ledger, usage)
    if ledger.is_open and not ledger.are_names:
        forms.settle_amounts(ledger)
    if not ledger.is_open or not ledger.is_phrase:
        return
    if not ledger.is_prose:
        small_words.settle_articles(ledger)
        return
    if ledger.open_left and ledger.open_right:
        forms.settle_negated(ledger)
        forms.settle_synonyms(ledger)
    small_words.settle_small_words(ledger)


def _check_grammar(ledger: Ledger) -> None:
    """What the differences that were each harmless may have changed together."""
    if not ledger.copies.isdisjoint(_MOVES):
        spelling.check_letters(ledger)
    has_other_verbs = ledger.differing & (t.VERB | t.AUXILIARY) or Copy.ORDER in ledger.copies
    if has_other_verbs and not ledger.copies.isdisjoint(_REWORDINGS):
        small_words.check_tense(ledger)
        small_words.check_voice(ledger)


def _unexplained(ledger: Ledger) -> Hold:
    """One word in place of another costs once, so the side that has more decides."""
    ours = [_price(ledger.left, at) for at in ledger.open_left]
    theirs = [_price(ledger.right, at) for at in ledger.open_right]
    cost = max(sum(cost for cost, _ in side) for side in (ours, theirs))
    _, kind = max(ours + theirs)
    return Hold(cost, kind, ledger.open_left, ledger.open_right)


def _price(side: Wording, at: int) -> tuple[float, str]:
    """What a word costs that nothing explains, and what kind of word it is."""
    token = side.tokens[at]
    traits = token.term.traits
    if token.shape is Shape.SYMBOL:
        return NEVER, "symbol"
    if traits & t.NUMBER:
        return NEVER, "number"
    if token.is_code:
        return NEVER, "code"
    if side.is_letter(at):
        return NEVER, "letter"
    if not side.is_english:  # Its capitals and its small words may mean anything.
        return RARE_WORD, "word"
    if traits & t.NEGATOR:
        return NEVER, "negation"
    if traits & t.FILLER:
        return SMALL_WORD, "word"
    if side.is_name(at) and not traits & t.FUNCTION:
        return NEVER, "name"
    if traits & t.UNIT and at and side.tokens[at - 1].term.traits & t.NUMBER:
        return NEVER, "unit"
    return EVERYDAY_WORD if token.term.is_everyday or traits & t.FUNCTION else RARE_WORD, "word"

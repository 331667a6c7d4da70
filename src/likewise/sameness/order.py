"""Whether the words that two texts share may stand in another order."""

from itertools import combinations, pairwise

from likewise.sameness.ledger import EVERYDAY_WORD, NEVER, Copy, Ledger
from likewise.sameness.small_words import are_interchangeable
from likewise.sameness.tokens import Shape, Token, is_month
from likewise.sameness.wording import Wording
from likewise.scoring.aligning.stored import traits as t

_DATE_TOKENS = 3  # From the day to the month in "21st of June".
_MOST_MOVED = 40  # Each moved word is held against each other, so this bounds the time.
_MOST_JUMPS = 2  # To a moved phrase, and from the one that it passed.
_LIMITERS = ("only", "almost", "nearly")  # Each is about the word beside it.
_SMALL = t.FUNCTION | t.MARKER
# Small words that change their sentence when two of one class trade places.
_CLASSES = (t.PERSON, t.QUESTION, t.JOINER, t.CLAUSE)

Move = tuple[int, int]  # A token's place on the left, and on the right.


def check_order(ledger: Ledger) -> None:
    if ledger.is_in_order:
        return
    left, right = ledger.left, ledger.right
    if _is_turned_name(left, right) or _is_turned_name(right, left):
        ledger.copies.add(Copy.ORDER)
        return
    moved = _moved(sorted(ledger.partners.items()))
    crossing = (
        _shuffled(ledger, moved)
        or _changed_preposition(ledger, moved)
        or _first_harmful(ledger, moved)
    )
    if crossing is None:
        ledger.copies.add(Copy.ORDER)
        return
    ours, theirs = zip(*crossing, strict=True)
    is_loose = ledger.is_prose and all(map(left.is_everyday, ours))
    ledger.hold(2 * EVERYDAY_WORD if is_loose else NEVER, "order", ours, theirs)


def _moved(moves: list[Move]) -> list[Move]:
    """Without the words at either end that stay in order."""
    theirs = sorted(there for _, there in moves)
    differing = [at for at, (_, there) in enumerate(moves) if there != theirs[at]]
    return moves[differing[0] : differing[-1] + 1]


def _shuffled(ledger: Ledger, moved: list[Move]) -> tuple[Move, Move] | None:
    """Two words that crossed, if more happened than that one phrase moved past another."""
    if len(moved) <= _MOST_MOVED:
        tokens = ledger.left.tokens
        moved = [move for move in moved if not tokens[move[0]].term.traits & _SMALL]
        ranks = {there: rank for rank, there in enumerate(sorted(there for _, there in moved))}
        backwards = [one for one, other in pairwise(moved) if ranks[other[1]] < ranks[one[1]]]
        jumps = sum(ranks[other[1]] > ranks[one[1]] + 1 for one, other in pairwise(moved))
        if len(backwards) <= 1 and jumps <= _MOST_JUMPS:
            return None
    return next((one, other) for one, other in pairwise(moved) if one[1] > other[1])


def _is_turned_name(turned: Wording, plain: Wording) -> bool:
    """ "Okafor, Daniel" and "Daniel Okafor"."""
    commas = [at + 1 for at, token in enumerate(turned.tokens) if token.mark == ","]
    if len(commas) != 1 or any(token.mark == "," for token in plain.tokens):
        return False
    keys = [token.key for token in turned.tokens]
    is_words = all(token.shape is Shape.WORD for token in turned.tokens)
    return is_words and keys[commas[0] :] + keys[: commas[0]] == [x.key for x in plain.tokens]


def _first_harmful(ledger: Ledger, moved: list[Move]) -> tuple[Move, Move] | None:
    for one, other in combinations(moved, 2):
        if one[1] > other[1] and not _may_cross(ledger, one, other):
            return one, other
    return None


def _may_cross(ledger: Ledger, one: Move, other: Move) -> bool:
    """`one` comes first on the left, and `other` on the right."""
    left, right = ledger.left, ledger.right
    first, second = left.tokens[one[0]], left.tokens[other[0]]
    if any(map(is_month, (first, second))) and Shape.NUMBER in (first.shape, second.shape):
        return other[0] - one[0] <= _DATE_TOKENS
    if not ledger.is_prose or first.is_code or second.is_code:
        return False
    if _is_heading(first) or _is_heading(second):
        return False
    if first.chunk == second.chunk and "-" in first.chunk:  # "stressed-unstressed"
        return False
    is_one_person = first.term.traits & t.PERSON and first.term.family == second.term.family
    if first.term.stem == second.term.stem or is_one_person:
        return True
    between = left.tokens[one[0] + 1 : other[0]], right.tokens[other[1] + 1 : one[1]]
    shared = first.term.traits & second.term.traits
    if Shape.SYMBOL in (first.shape, second.shape):
        is_unit = any(x.shape is Shape.SYMBOL and x.term.traits & t.UNIT for x in (first, second))
        return is_unit
    if _are_clauses(left, one[0], other[0]) and _are_clauses(right, other[1], one[1]):
        # A question may come before or after its background. Steps and events have their order.
        return left.is_question and _keep_their_neighbours(ledger, one, other)
    if any(shared & traits for traits in _CLASSES):
        return False
    if (first.term.traits | second.term.traits) & t.NEGATOR:
        crossed = second if first.term.traits & t.NEGATOR else first
        return bool(crossed.term.traits & (t.FUNCTION | t.ACTOR)) and left.is_question
    if not (_is_content(first) and _is_content(second)):
        return True
    if first.key in _LIMITERS or second.key in _LIMITERS:
        return False
    if not _keep_their_neighbours(ledger, one, other):
        return False
    places = (left, one[0]), (left, other[0]), (right, one[1]), (right, other[1])
    marks = [_preposition(side, at) for side, at in places]
    is_joined = all(any(token.term.stem in ("and", "or") for token in side) for side in between)
    for is_name, ours, theirs in (
        (left.is_name(one[0]), marks[0], marks[2]),
        (left.is_name(other[0]), marks[1], marks[3]),
    ):
        is_recast = bool(ours) != bool(theirs) and (ours or theirs) != "by"
        is_stranded = any(side.tokens[-1].term.traits & t.MARKER for side in (left, right))
        if is_name and is_recast and (is_stranded or not left.is_question):
            return False  # A name that gains or loses its preposition has another role.
    if not (_is_noun(first) and _is_noun(second)):
        # A noun that passes a bare verb changes from its subject to its object.
        is_bare = _is_noun(first) != _is_noun(second) and not any(marks)
        has_verb = any(x.term.traits & (t.VERB | t.ACTOR) == t.VERB for x in (first, second))
        return (
            not (is_bare and has_verb)
            or _count_of_be(left) != _count_of_be(right)
            or left.is_question
        )
    is_reformed = first.key != right.tokens[one[1]].key or second.key != right.tokens[other[1]].key
    is_action = any(
        x.term.traits & t.PARTICIPLE
        for x in (first, second, right.tokens[one[1]], right.tokens[other[1]])
    )
    if is_reformed and is_action:
        return True  # "withdrawing cash" and "cash withdrawal"
    is_traded = are_interchangeable(marks[0], marks[3]) and are_interchangeable(marks[1], marks[2])
    return is_joined or not is_traded


def _is_heading(token: Token) -> bool:
    """A speaker's name or the like. What passes it belongs to another."""
    return token.mark == ":" and not token.text.islower()


def _count_of_be(side: Wording) -> int:
    return sum(token.term.stem == "be" for token in side.tokens)


def _are_clauses(side: Wording, start: int, stop: int) -> bool:
    """Whether a sentence ends between two places."""
    return any(token.mark in (".", "?", "!") for token in side.tokens[start:stop])


def _keep_their_neighbours(ledger: Ledger, one: Move, other: Move) -> bool:
    """Not so if two words trade what stands beside them, as in "red car, blue bike"."""
    left, right = ledger.left.tokens, ledger.right.tokens
    for step in (-1, 1):
        here, other_here = one[0] + step, other[0] + step
        is_traded = (
            ledger.partners.get(here) == other[1] + step
            and ledger.partners.get(other_here) == one[1] + step
        )
        if not is_traded or left[here].key == left[other_here].key:
            continue
        if _is_content(left[here]) or _is_content(right[one[1] + step]):
            return False
    return True


def _changed_preposition(ledger: Ledger, moved: list[Move]) -> tuple[Move, Move] | None:
    """A noun that has another's preposition, as in "to Tom for Mary" and "for Tom to Mary"."""
    left, right = ledger.left, ledger.right
    for here, there in moved:
        if _is_noun(left.tokens[here]):
            ours, theirs = _preposition(left, here), _preposition(right, there)
            is_taken = any(
                left.tokens[at].term.stem == ours and at < here for at, _ in moved
            ) and any(right.tokens[at].term.stem == theirs and at < there for _, at in moved)
            if (
                ours
                and theirs
                and ours != theirs
                and (is_taken or not are_interchangeable(ours, theirs))
            ):
                return (here, there), (max(here - 1, 0), max(there - 1, 0))
    return None


def _preposition(side: Wording, at: int) -> str:
    """The preposition of the phrase that a noun is in, or nothing."""
    for token in reversed(side.tokens[:at]):
        traits = token.term.traits
        if traits & t.MARKER and not token.mark:
            return token.term.stem
        is_verb = traits & (t.VERB | t.ACTOR) == t.VERB and token.key == token.term.stem
        if token.mark or is_verb or traits & (t.AUXILIARY | t.CLAUSE):
            break
    return ""


def _is_content(token: Token) -> bool:
    return not token.term.traits & (t.FUNCTION | t.MARKER) or _is_noun(token)


def _is_noun(token: Token) -> bool:
    return token.term.traits & t.ACTOR != 0

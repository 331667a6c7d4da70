"""Keeps the account of two texts' differences: which are explained, and which hold them apart."""

import math
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from likewise.sameness.lazy import lazy
from likewise.sameness.programs import is_program
from likewise.sameness.tokens import Token
from likewise.sameness.wording import Wording

# What a difference costs: how far below the default the threshold must be for the rows to merge.
SMALL_WORD, EVERYDAY_WORD, RARE_WORD, NEVER = 0.1, 0.3, 0.6, math.inf
# Beyond this many open words in a row, the texts are no copies, and nothing is paired any more.
MOST_OPEN = 24


class Copy(StrEnum):
    """The harmless kinds of difference, as `reason` names them. The slightest come first."""

    MARKUP = "markup"
    SURFACE = "case, spacing or punctuation"
    TYPO = "typo"
    SHORT_FORM = "short form or other spelling"
    AMOUNT = "same amount"
    SMALL_WORDS = "small words"
    INFLECTION = "word form"
    ORDER = "word order"
    SYNONYM = "synonym"


class Hold(NamedTuple):
    """A difference that is not known to be harmless."""

    cost: float
    kind: str
    left: list[int]  # Places of tokens.
    right: list[int]


class Ledger:
    """Starts with equal tokens paired. Each check then settles those that it can explain."""

    def __init__(self, left: Wording, right: Wording) -> None:
        self.left, self.right = left, right
        self.partners: dict[int, int] = {}  # From a left token's place to a right one's.
        self.open_left: list[int] = []
        self.open_right: list[int] = []
        self.copies: set[Copy] = set()
        self.holds: list[Hold] = []
        self._may_cross = False  # Pairs at the two ends alone are surely in order.
        self._pair_equal()
        ours, theirs = left.tokens, right.tokens
        self.differing = 0  # The traits of all tokens that have no equal.
        for at in self.open_left:
            self.differing |= ours[at].term.traits
        for at in self.open_right:
            self.differing |= theirs[at].term.traits
        # The places of the equal tokens that may be written otherwise. Equal chunks share theirs.
        self.respelled = [
            (here, there)
            for here, there in self.partners.items()
            if ours[here] is not theirs[there]
        ]

    def _pair_equal(self) -> None:
        ours, theirs, partners = self.left.keys, self.right.keys, self.partners
        start, stop, other_stop = 0, len(ours), len(theirs)
        while start < stop and start < other_stop and ours[start] == theirs[start]:
            partners[start] = start
            start += 1
        while start < stop and start < other_stop and ours[stop - 1] == theirs[other_stop - 1]:
            stop, other_stop = stop - 1, other_stop - 1
            partners[stop] = other_stop
        if start in (stop, other_stop):
            self.open_left += range(start, stop)
            self.open_right += range(start, other_stop)
            return
        places: dict[str, list[int]] = {}
        for there in reversed(range(start, other_stop)):
            places.setdefault(theirs[there], []).append(there)
        for here in range(start, stop):
            if places.get(ours[here]):
                partners[here] = places[ours[here]].pop()
            else:
                self.open_left.append(here)
        self.open_right = sorted([there for rest in places.values() for there in rest])
        self._may_cross = len(self.open_left) < stop - start

    @lazy
    def is_phrase(self) -> bool:
        """Whether they are English sentences, or parts of such."""
        left, right = self.left, self.right
        is_one = (left.is_sentence and right.is_english) or (right.is_sentence and left.is_english)
        return is_one and not self.is_program

    @lazy
    def is_prose(self) -> bool:
        """Not so for a definition or a caption, in which "a call to return" is no "return call"."""
        return self.is_phrase and not (self.left.is_fragment and self.right.is_fragment)

    @lazy
    def is_personal(self) -> bool:
        return self.left.is_personal or self.right.is_personal

    @lazy
    def is_asking(self) -> bool:
        return self.left.is_question and self.right.is_question

    @lazy
    def is_program(self) -> bool:
        return is_program(self.left.text) or is_program(self.right.text)

    @lazy
    def are_names(self) -> bool:
        return self.left.is_one_name and self.right.is_one_name

    @property
    def is_open(self) -> bool:
        return bool(self.open_left or self.open_right)

    @property
    def is_in_order(self) -> bool:
        """Whether the paired tokens stand in one order in both texts."""
        if not self._may_cross:
            return True
        places = [self.partners[here] for here in sorted(self.partners)]
        return places == sorted(places)

    def paired(self) -> Iterator[tuple[int, int, Token, Token]]:
        for here, there in self.partners.items():
            yield here, there, self.left.tokens[here], self.right.tokens[there]

    def settle(self, copy: Copy, left: list[int], right: list[int]) -> None:
        """These tokens say the same. The first of each side become partners."""
        were_open = True
        for settled, still_open in ((left, self.open_left), (right, self.open_right)):
            for at in settled:
                if at in still_open:
                    still_open.remove(at)
                else:
                    were_open = False
        for here, there in () if were_open else list(self.partners.items()):
            if here in left or there in right:  # A repeated word was paired with the wrong one.
                del self.partners[here]
                self.differing |= self.left.tokens[here].term.traits
                self.open_left += [here] * (here not in left)
                self.open_right += [there] * (there not in right)
        if left and right:
            self.partners[left[0]], self._may_cross = right[0], True
        self.copies.add(copy)

    def drop(self, copy: Copy, left: list[int], right: list[int]) -> None:
        """These open tokens say nothing, and need no partners."""
        if left or right:
            self.open_left = [at for at in self.open_left if at not in left]
            self.open_right = [at for at in self.open_right if at not in right]
            self.copies.add(copy)

    def settle_pairs(self, explain: Callable[[int, int], Copy | None]) -> None:
        """Ask about each open left token with each open right one."""
        for here in list(self.open_left):
            for there in self.open_right:
                if copy := explain(here, there):
                    self.settle(copy, [here], [there])
                    break

    def hold(self, cost: float, kind: str, left: Iterable[int], right: Iterable[int]) -> None:
        self.holds.append(Hold(cost, kind, list(left), list(right)))

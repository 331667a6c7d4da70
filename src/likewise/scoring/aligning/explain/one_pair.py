"""Reads an explanation out of the workspace in which the kernel has just scored a pair."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, get_args

from likewise.scoring.aligning.read.scripts import is_unspaced
from likewise.scoring.aligning.stored.traits import FILLER, JOINED, NEGATED_OPPOSITE
from likewise.scoring.aligning.workspace import Side, Workspace
from likewise.scoring.explanation import (
    CONFLICT_KINDS,
    Conflict,
    Explanation,
    Link,
    Relation,
    Span,
)
from likewise.text.folding import Folding, folded_ends

_RELATIONS: tuple[Relation, ...] = get_args(Relation)
_is_unspaced: Callable[[int], bool] = getattr(is_unspaced, "py_func", is_unspaced)
_FIELDS = ["start", "stop", "traits", "best", "partner", "relation"]


class _Text:
    """One side's words, placed in the original text."""

    def __init__(self, text: str, side: Side, folding: Folding) -> None:
        tally = side.tally[0]
        self.text = text
        self.words = side.words[: tally["words"]][_FIELDS].tolist()
        self.conflicts = side.conflicts[: tally["conflicts"]].tolist()
        self._ends = folded_ends(folding, text).tolist()

    def unit(self, at: int) -> Span:
        """A word, with those that are linked as one with it."""
        first = last = at
        while self.words[first][2] & JOINED:
            first -= 1
        while last + 1 < len(self.words) and self.words[last + 1][2] & JOINED:
            last += 1
        return self.span(self.words[first][0], self.words[last][1])

    def span(self, start: int, stop: int) -> Span:
        """From bytes of the folded text."""
        start = bisect_right(self._ends, start)
        # An accent that was folded away still belongs to its letter.
        end = min(
            max(bisect_left(self._ends, stop) + 1, bisect_right(self._ends, stop)), len(self.text)
        )
        start = start if start < end else 0  # A text of invisible characters alone.
        return Span(start, end, self.text[start:end])

    def links(self) -> list[tuple[int, int, float, int]]:
        return [
            (at, partner, best, relation)
            for at, (*_, best, partner, relation) in enumerate(self.words)
            if relation <= NEGATED_OPPOSITE
        ]

    def unmatched(self, omitted: int) -> tuple[Span, ...]:
        """The words without a link, but for those with an `omitted` trait."""
        spans = [
            self.span(start, stop)
            for (start, stop, traits, _, _, relation) in self.words
            if relation > NEGATED_OPPOSITE and not traits & omitted
        ]
        runs: list[Span] = []
        for span in dict.fromkeys(spans):
            runs.append(
                self.joined(runs.pop(), span) if runs and _goes_on(runs[-1], span) else span
            )
        return tuple(runs)

    def joined(self, first: Span, last: Span) -> Span:
        return Span(first.start, last.end, self.text[first.start : last.end])


def _goes_on(before: Span, after: Span) -> bool:
    """Whether two characters of a script without spaces are neighbours, and so read as one."""
    touch = before.start <= after.start <= before.end and bool(before.text and after.text)
    return touch and _is_unspaced(ord(before.text[-1])) and _is_unspaced(ord(after.text[0]))


def _as_runs(links: Iterable[Link], this: _Text, other: _Text) -> tuple[Link, ...]:
    runs: list[Link] = []
    for link in links:
        last = runs[-1] if runs else link
        are_same = runs and last.relation == link.relation == "same"
        if are_same and _goes_on(last.left, link.left) and _goes_on(last.right, link.right):
            left, right = this.joined(last.left, link.left), other.joined(last.right, link.right)
            runs[-1] = replace(last, left=left, right=right)
        else:
            runs.append(link)
    return tuple(runs)


def explanation(
    left: str, right: str, verdict: Any, work: Workspace, folding: Folding
) -> Explanation:
    this, other = _Text(left, work.left, folding), _Text(right, work.right, folding)
    pairs = this.links() + [(there, at, best, how) for at, there, best, how in other.links()]
    links: dict[tuple[Span, Span], Link] = {}
    for at, partner, best, relation in sorted(pairs):
        spans = this.unit(at), other.unit(partner)
        links.setdefault(spans, Link(*spans, round(best, 4), _RELATIONS[relation]))
    conflicts = [
        Conflict(CONFLICT_KINDS[kind], this.span(*here), other.span(*there))
        for (kind, *here), (_, *there) in zip(this.conflicts, other.conflicts, strict=True)
    ]
    unmatched = this.unmatched(FILLER), other.unmatched(FILLER)
    if not any(unmatched) and not conflicts:  # Then the fillers are what lowers the score.
        unmatched = this.unmatched(0), other.unmatched(0)
    return Explanation(
        left,
        right,
        float(verdict["score"]),
        float(verdict["cosine"]),
        _as_runs(links.values(), this, other),
        *unmatched,
        tuple(dict.fromkeys(conflicts)),
    )

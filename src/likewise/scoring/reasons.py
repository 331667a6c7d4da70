"""The reasons for a score, as plain data."""

from dataclasses import dataclass
from typing import Literal, get_args

ConflictKind = Literal["negation", "number", "identifier", "opposite", "order"]
CONFLICT_KINDS: tuple[ConflictKind, ...] = get_args(ConflictKind)
Relation = Literal["same", "form", "typo", "synonym", "similar", "negated opposite"]

# The scale of the SemEval task, by whole score.
MEANINGS = (
    "unrelated",
    "only the topic is shared",
    "not the same; some details shared",
    "roughly the same; an important detail differs",
    "same meaning but for unimportant details",
    "same meaning",
)


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is `original[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """Two words that match, and how well, from 0 to 1."""

    left: Span
    right: Span
    similarity: float
    relation: Relation


@dataclass(frozen=True, slots=True)
class Conflict:
    """A difference that changes the meaning, however alike the other words are."""

    kind: ConflictKind
    left: Span
    right: Span

    def __str__(self) -> str:
        if self.left.text and self.right.text:
            return f'{self.kind}: "{self.left.text}" / "{self.right.text}"'
        span, which = (self.left, "first") if self.left.text else (self.right, "second")
        return f'{self.kind}: "{span.text}" in the {which} text only'


@dataclass(frozen=True, slots=True)
class Reasons:
    """A score and the words behind it. Models that score by cosine alone name no words."""

    left: str
    right: str
    score: float
    cosine: float
    alignment: tuple[Link, ...] = ()
    unmatched_left: tuple[Span, ...] = ()
    unmatched_right: tuple[Span, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    # Of a careful model: the points by which its transformer moved the score of the words alone.
    transformer: float | None = None

    @property
    def meaning(self) -> str:
        """The score in words."""
        return MEANINGS[min(int(self.score + 0.5), 3 if self.conflicts else 5)]

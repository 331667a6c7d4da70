"""Tells the stem of a multiple-choice question from its options."""

import re
from typing import NamedTuple

from likewise.text.recipes import stop_words

_LONGEST_OPTION, _MOST_OPTIONS = 25, 10  # In words; and as in MMLU-Pro.
_LABEL = r"(?:^|\s)[(\[]?{}[.):\]]\s"
_LETTERED = re.compile(
    "|".join(
        rf"{_LABEL.format(a)}(?=.{{1,500}}?(?:\n\W*{b}[.):\]]\s|"
        rf"{_LABEL.format(b)}.{{1,500}}?{_LABEL.format(c)}))"
        for a, b, c in ("ABC", "abc")
    ),
    re.DOTALL,
)
_ANY_LABEL = re.compile(_LABEL.format("[A-Ja-j]"))
_BULLET = re.compile(r"^\s*(?:[-*•]|\(?\d+[.)])\s+")
_FRAME = re.compile(r"^\s*(?:question|q)\s*:|\b(?:options|choices|answers?)\s*:\s*$", re.IGNORECASE)
_POINTING = re.compile(r"\b(?:following|these|below|above)\b", re.IGNORECASE)
_EXAM_WORDS = frozenset(
    "following statement statements sentence sentences option options answer answers choice "
    "choices true false correct correctly incorrect right wrong best one choose select pick likely "
    "least accurate describes describe example except apply applies happens next".split()
)


class Question(NamedTuple):
    stem: str
    options: list[str]

    @property
    def stands_alone(self) -> bool:
        """Unlike "Which of the following is true?", the stem says what is asked."""
        words = re.findall(r"\w+", self.stem.lower())
        own = [word for word in words if word not in _EXAM_WORDS and word not in stop_words()]
        return len(own) > bool(_POINTING.search(self.stem))


def question_in(text: str) -> Question | None:
    """The options have letters, or stand on the lines after a question mark."""
    if first := _LETTERED.search(text):
        stem, options = text[: first.start()], _ANY_LABEL.split(text[first.start() :])
    else:
        stem, mark, rest = text.rpartition("?\n" if "?\n" in text else "?\r\n")
        stem, options = stem + mark, [_BULLET.sub("", line) for line in rest.splitlines()]
        if not mark or not are_options(options):
            return None
    options = [option for line in options if (option := _FRAME.sub("", line).strip())]
    stem = _FRAME.sub("", stem).strip()
    return Question(stem, options) if stem and len(options) > 1 else None


def are_options(lines: list[str]) -> bool:
    lines = [line for line in lines if line.strip()]
    return 2 <= len(lines) <= _MOST_OPTIONS and not any(
        line.endswith("?") or len(line.split()) > _LONGEST_OPTION for line in lines
    )

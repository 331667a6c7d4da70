"""A quick look at some of the texts, for what would mislead their scores.

Every command takes it, so on plain texts it loads neither Arrow nor the cleaning rules.
"""

import re
from typing import NamedTuple

from likewise.cleaning.language import is_foreign
from likewise.cleaning.sampling import sample_of
from likewise.cleaning.shared import find_shared
from likewise.text.columns import Texts

_SAMPLE = 200
# Of the texts. Cleaning costs only time, so it starts sooner than a warning does.
_MUCH_CLUTTER, _MUCH_FOREIGN = 0.1, 0.2
_NOTABLE = 0.15  # Of a text's characters. A "Thanks" under a long report moves no score.
_END = 2_000  # Characters. Of a longer text, only this much of each end is looked at.
_HTML = r"&#?\w+;|</\w+>"
_OPENINGS = ("@", "rt @", "re:", "fw", "hi", "hello", "hey", "dear", "good ", "greetings")
_HINTS = (
    *("</", "<br", "&", "](", "**", "\n>", "\n--", "from:", "wrote:", "sent from", "this line"),
    *("thank", "regards", "wishes", "cheers", "sincerely", "best,", "confidential", "\n\n"),
    *("forwarded", "<img", "<p>", "get outlook"),
)


class Count(NamedTuple):
    found: int
    checked: int
    much: float = _MUCH_CLUTTER

    @property
    def is_much(self) -> bool:
        """One or two texts are much only of a handful."""
        return self.found >= max(self.much * self.checked, min(3, self.checked / 2), 1)


def survey_sample(texts: Texts) -> list[str]:
    sample = filter(None, sample_of(texts, _SAMPLE))
    return [text if len(text) <= 2 * _END else text[:_END] + text[-_END:] for text in sample]


def count_cluttered(sample: list[str]) -> Count:
    """How many texts have much to clean. Where that cannot be many, none is counted."""
    hinted = Count(sum(map(_may_be_cluttered, sample)), len(sample))
    if not hinted.is_much and not any(find_shared(sample, is_wary=True)):
        return Count(0, len(sample))
    from likewise.cleaning.cleaner import Cleaner, column_of

    column = column_of(sample)
    cleaned = Cleaner(column, is_wary=True)(column).to_pylist()
    found = sum(
        old != new and (len(new) < (1 - _NOTABLE) * len(old) or _lost_html(old, new))
        for old, new in zip(sample, cleaned, strict=True)
    )
    return Count(found, len(sample))


def count_foreign(sample: list[str]) -> Count:
    """How many texts are plainly not English."""
    return Count(sum(map(is_foreign, sample)), len(sample), _MUCH_FOREIGN)


def _may_be_cluttered(text: str) -> bool:
    text = text.lower().replace("\r", "").replace(" & ", " ").lstrip()
    return text.startswith(_OPENINGS) or any(map(text.__contains__, _HINTS))


def _lost_html(old: str, new: str) -> bool:
    return bool(re.search(_HTML, old)) and not re.search(_HTML, new)

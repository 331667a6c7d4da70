"""A quick look at some of the texts, for what would mislead their scores.

Every job takes it, so on plain texts it loads neither Arrow nor the cleaning rules.
"""

import re
from typing import NamedTuple

from likewise.cleaning.language import is_foreign
from likewise.cleaning.rule import mentions
from likewise.cleaning.sampling import sample_of
from likewise.cleaning.shared import find_shared
from likewise.text.columns import Texts

_SAMPLE = 200
# Shares of the texts. A few pages or whole mails already match each other on their clutter, while
# a bare "Hi" does little harm.
_MUCH_HEAVY_CLUTTER, _MUCH_CLUTTER, _MUCH_FOREIGN = 0.01, 0.1, 0.2
_NOTABLE = 0.15  # Of a text's characters. A "Thanks" under a long report moves no score.
_HEAVY = 40  # Characters: more than a greeting and a sign-off have.
# Characters. Of a longer text, only this much of each end is looked at.
_END, _END_OF_THREAD = 500, 5_000
_SHORT_LINE = 60
_HTML = r"&#?\w+;|</\w+>"
_CONTACT = r"\w@\w|\d{3}[ .-]\d{3}|www\.|\||manager|director|engineer|officer|ltd|inc\b"
_OPENINGS = ("@", "rt @", "re:", "fw", "hi", "hello", "hey", "dear", "good ", "greetings")
_HEAVY_HINTS = (
    *("</", "<br", "\n>", "\n--", "from:", "wrote:", "sent from my", "get outlook", "this line"),
    *("regards", "sincerely", "best,", "thanks,\n", "cheers,", "forwarded message"),
)
_HINTS = (*_HEAVY_HINTS, "<img", "<p>", "](", "**", "thank", "wishes", "cheers", "confidential")


class Count(NamedTuple):
    found: int
    checked: int
    is_much: bool


def survey_sample(texts: Texts) -> list[str]:
    return [_ends(text) for text in sample_of(texts, _SAMPLE) if text]


def _ends(text: str) -> str:
    end = _END_OF_THREAD if "wrote:" in text or "From:" in text else _END
    return text if len(text) <= 2 * end else text[:end] + text[-end:]


def count_cluttered(sample: list[str]) -> Count:
    """How many texts have much to clean. Where that cannot be many, none is counted."""
    total = len(sample)
    hinted = list(filter(_may_be_cluttered, sample))
    heavy = sum(mentions(text, _HEAVY_HINTS) for text in hinted)
    if any(find_shared(sample, is_wary=True)):
        hinted = sample
    elif not _is_much_clutter(len(hinted), heavy, total):
        return Count(0, total, is_much=False)
    from likewise.cleaning.cleaner import Cleaner, column_of

    column = column_of(hinted)
    cleaner = Cleaner(column, is_wary=True) if hinted is sample else Cleaner()
    losses = [
        len(old) - len(new)
        for old, new in zip(hinted, cleaner(column).to_pylist(), strict=True)
        if len(new) < (1 - _NOTABLE) * len(old) or _lost_html(old, new)
    ]
    heavy = sum(loss >= _HEAVY for loss in losses)
    return Count(len(losses), total, _is_much_clutter(len(losses), heavy, total))


def count_foreign(sample: list[str]) -> Count:
    """How many texts are plainly not English."""
    found = sum(map(is_foreign, sample))
    return Count(found, len(sample), _is_much(found, len(sample), _MUCH_FOREIGN))


def _is_much_clutter(found: int, heavy: int, total: int) -> bool:
    return _is_much(found, total, _MUCH_CLUTTER) or _is_much(heavy, total, _MUCH_HEAVY_CLUTTER)


def _is_much(found: int, total: int, share: float) -> bool:
    """One or two texts are much only of a handful."""
    return found >= max(share * total, min(3, total / 2), 1)


def _may_be_cluttered(text: str) -> bool:
    text = text.lower().replace("\r", "").strip()
    above, _, last_line = text.rpartition("\n")
    may_be_signed = above and len(last_line) < _SHORT_LINE and re.search(_CONTACT, last_line)
    has_entity = "&" in text and re.search(_HTML, text)
    return bool(may_be_signed or has_entity or text.startswith(_OPENINGS) or mentions(text, _HINTS))


def _lost_html(old: str, new: str) -> bool:
    return bool(re.search(_HTML, old)) and not re.search(_HTML, new)

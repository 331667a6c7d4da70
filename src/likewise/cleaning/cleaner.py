"""Cleans texts: by rules first, and then of what a sample of them shares."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.cleaning.courtesies import strip_courtesies
from likewise.cleaning.markup import strip_markup
from likewise.cleaning.replies import strip_replies
from likewise.cleaning.shared import Shared, find_shared
from likewise.cleaning.steps import strings
from likewise.native.threads import in_blocks
from likewise.text.columns import Column, as_column

_SAMPLE = 2_000
_BLOCK = 25_000  # Arrow compiles each pattern anew for each block.


def clean(texts: Iterable[Any]) -> list[str]:
    """The texts without markup, quoted replies, greetings, signatures, shared prompts or footers.

    A text that would become empty is left as it is.

    >>> clean(["<p>Hi Sam,</p><p>I can&#39;t log in.</p><p>Kind regards,<br>Dana</p>"])
    ["I can't log in."]
    """
    column = as_column(texts)
    return strings(Cleaner(column)(column))


class Cleaner:
    """Learns the prompts and footers of a sample, and then cleans any texts alike."""

    def __init__(self, sample: Column) -> None:
        self._shared = find_shared(strings(_by_rules(_tidy(sample_of(sample, _SAMPLE)))))

    def to_dict(self) -> dict[str, list[str]]:
        """What was learned, for JSON."""
        return self._shared._asdict()

    @classmethod
    def from_dict(cls, learned: dict[str, list[str]]) -> "Cleaner":
        cleaner = cls.__new__(cls)
        cleaner._shared = Shared(learned["prompts"], learned["footers"])
        return cleaner

    def __call__(self, texts: Column) -> Column:
        blocks = {}

        def work(start: int, stop: int) -> None:
            blocks[start] = self._clean(texts[start:stop])

        in_blocks(work, len(texts), _BLOCK)
        return pa.concat_arrays([blocks[start] for start in sorted(blocks)])

    def _clean(self, texts: Column) -> Column:
        tidy = _tidy(texts)
        plain = _by_rules(tidy)
        bodies = self._shared.strip(plain)
        # A prompt may have stood before a greeting, or a footer after a signature.
        is_cut = pc.not_equal(bodies, plain)
        if is_cut.true_count:
            again = strip_courtesies(strip_replies(bodies.filter(is_cut)))
            bodies = pc.replace_with_mask(bodies, is_cut, again)
        return pc.if_else(pc.equal(bodies, tidy), texts, bodies)


def sample_of(texts: Column, count: int) -> Column:
    """At most `count` texts from all over, the same ones each time."""
    if len(texts) <= count:
        return texts
    # Steps of the golden ratio fall in with no rhythm that the rows may have.
    places = np.arange(count) * ((5**0.5 - 1) / 2) % 1 * len(texts)
    return texts.take(sorted(set(places.astype(np.int64).tolist())))


def _tidy(texts: Column) -> Column:
    texts = pc.replace_substring_regex(texts, "\r\n?", "\n")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, "[\xa0\u202f]", " "))


def _by_rules(texts: Column) -> Column:
    return strip_courtesies(strip_replies(strip_markup(texts)))

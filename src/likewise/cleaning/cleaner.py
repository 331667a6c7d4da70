"""Cleans texts: by rules first, and then of what a sample of them shares."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from likewise.cleaning.courtesies import strip_courtesies
from likewise.cleaning.markup import strip_markup
from likewise.cleaning.replies import strip_replies
from likewise.cleaning.sampling import sample_of
from likewise.cleaning.shared import Shared, find_shared
from likewise.cleaning.steps import column_of, unless_empty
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
    cleaned: list[str] = Cleaner(column)(column).to_pylist()
    return cleaned


class Cleaner:
    """Learns the prompts and footers of each sample, and then takes them all out of any texts."""

    def __init__(self, *samples: Column) -> None:
        columns = (column_of(sample_of(sample, _SAMPLE)) for sample in samples)
        found = [find_shared(_by_rules(_tidy(column)).to_pylist()) for column in columns]
        self._shared = Shared(
            [prompt for each in found for prompt in each.prompts],
            [footer for each in found for footer in each.footers],
        )

    def to_dict(self) -> dict[str, list[str]]:
        """What was learned, for JSON."""
        return self._shared._asdict()

    @classmethod
    def from_dict(cls, learned: dict[str, list[str]]) -> "Cleaner":
        cleaner = cls()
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
        bodies = _cut(plain, self._shared.prompts, is_first=True)
        bodies = _cut(bodies, self._shared.footers, is_first=False)
        # A prompt may have stood before a greeting, or a footer after a signature.
        is_cut = pc.not_equal(bodies, plain)
        if is_cut.true_count:
            again = strip_courtesies(strip_replies(bodies.filter(is_cut)))
            bodies = pc.replace_with_mask(bodies, is_cut, again)
        return pc.if_else(pc.equal(bodies, tidy), texts, bodies)


def _cut(texts: Column, parts: list[str], is_first: bool) -> Column:
    """Each text without the longest of the parts that it starts, or else ends, with."""
    has, result = pc.starts_with if is_first else pc.ends_with, texts
    for part in sorted(parts, key=len):
        is_found = has(texts, part)
        before = texts.filter(is_found)
        after = pc.utf8_slice_codeunits(before, *((len(part),) if is_first else (0, -len(part))))
        # Where nothing would be left, a shorter part's result stands.
        result = pc.replace_with_mask(
            result, is_found, unless_empty(after, result.filter(is_found))
        )
    return result


def _tidy(texts: Column) -> Column:
    texts = pc.replace_substring_regex(texts, "\r\n?", "\n")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, "[\xa0\u202f]", " "))


def _by_rules(texts: Column) -> Column:
    return strip_courtesies(strip_replies(strip_markup(texts)))

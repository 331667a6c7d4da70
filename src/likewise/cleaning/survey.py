"""A quick look at some of the texts, for what would mislead their scores."""

from typing import NamedTuple

import pyarrow.compute as pc

from likewise.cleaning.cleaner import Cleaner, sample_of
from likewise.cleaning.language import is_foreign
from likewise.cleaning.shared import find_shared
from likewise.cleaning.steps import strings
from likewise.text.columns import Column

_SAMPLE = 200
_MUCH = 0.2  # Of the texts.
_NOTABLE = 0.15  # Of a text's characters. A "Thanks" under a long report moves no score.
_LONGEST = 20_000  # Bytes. A longer text is not looked at.
_ENTITY = r"&#?\w+;"
_HINT = (
    rf"</[a-z]|<br|{_ENTITY}|\]\(http|\*\*[A-Z]|^(?:RT |\.)?@|\n(?:>|--)|From:|wrote:|Sent from|"
    r"\n\n[A-Z][a-z]+ [A-Z][a-z]+[\n,]|(?i:^(?:re|fwd?|hi|hello|hey|dear|good|greetings)\b|thank|"
    r"regards|wishes|cheers|sincerely|best,|confidential|above this line)"
)


class Count(NamedTuple):
    found: int
    checked: int

    @property
    def is_much(self) -> bool:
        """One or two texts are much only of a handful."""
        return self.found >= max(_MUCH * self.checked, min(3, self.checked / 2), 1)


def count_cluttered(texts: Column) -> Count:
    """How many of a sample have much to clean. Where that cannot be many, none is counted."""
    sample = _sample(texts)
    before = strings(sample)
    hinted = Count(pc.match_substring_regex(sample, _HINT).true_count, len(sample))
    if not hinted.is_much and not any(find_shared(before)):
        return Count(0, len(sample))
    after = strings(Cleaner(sample)(sample))
    has_entity = pc.match_substring_regex(sample, _ENTITY).to_pylist()
    found = sum(
        old != new and (entity or len(new) < (1 - _NOTABLE) * len(old))
        for old, new, entity in zip(before, after, has_entity, strict=True)
    )
    return Count(found, len(sample))


def count_foreign(texts: Column) -> Count:
    """How many of a sample are plainly not English."""
    sample = strings(_sample(texts))
    return Count(sum(map(is_foreign, sample)), len(sample))


def _sample(texts: Column) -> Column:
    sample = sample_of(texts, _SAMPLE)
    sizes = pc.binary_length(sample).to_numpy()
    return sample.filter((sizes > 0) & (sizes <= _LONGEST))

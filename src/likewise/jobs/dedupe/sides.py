"""What a comparison starts from: the run's rules, and rows with their vectors."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies, thresholds
from likewise.collection.fields import as_one
from likewise.collection.passages.sizes import is_long
from likewise.jobs.dedupe.versions import Versions
from likewise.sameness import surface
from likewise.sameness.usage import Usage
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.columns import Column


class Rules(NamedTuple):
    """What a run's decision depends on, but for its threshold."""

    model: Model
    usage: Usage
    loose: bool = False
    keeps_fuller: bool = True
    as_given: bool = True  # No column is cleaned.

    @property
    def default(self) -> float:
        """From this threshold up, every difference must be harmless."""
        return thresholds.choose_min_score(None, self.model, thresholds.DEDUPE)

    @property
    def has_own_scale(self) -> bool:
        """Whether the scores are the aligner's, and the threshold is not one that was fitted."""
        return isinstance(self.model.scorer, AligningScorer) and self.model.threshold is None


@dataclass(frozen=True)
class Side:
    """Rows that are ready to be compared."""

    texts: Versions
    embedded: list[Embedded]  # For each column. A long row needs no vector, and has zeros.
    is_long: NDArray[np.bool_]

    @classmethod
    def of(cls, model: Model, texts: Versions) -> "Side":
        long = is_long(as_one(texts.fields))
        embedded = [
            Embedded(column, embed_for_search(model, blanked(column, long)))
            for column in texts.fields
        ]
        return cls(texts, embedded, long)

    @property
    def is_readable(self) -> NDArray[np.bool_]:
        """False for a row that is blank in every column."""
        found = (copies.is_readable(field.vectors) for field in self.embedded)
        return reduce(np.logical_or, found) | self.is_long

    def without_blanks(self) -> "Side":
        """Moves the vectors in place, so this side is of no use afterwards."""
        is_kept = self.is_readable
        texts = self.texts.take(np.flatnonzero(is_kept))
        embedded = [
            Embedded(column, copies.keep_vectors(field.vectors, is_kept))
            for column, field in zip(texts.fields, self.embedded, strict=True)
        ]
        return Side(texts, embedded, self.is_long[is_kept])

    @cached_property
    def joined(self) -> Column:
        return as_one(self.texts.fields)

    @cached_property
    def letter_keys(self) -> NDArray[np.int64]:
        """Equal for short rows with the same letters. A long row's is its own."""
        keys = np.arange(len(self.is_long))
        short = np.flatnonzero(~self.is_long)
        keys[short] = surface.letter_keys(copies.take(as_one(self.texts.complete), short))
        return keys


def blanked(texts: Column, is_blank: NDArray[np.bool_]) -> Column:
    return pc.if_else(is_blank, "", texts) if is_blank.any() else texts

"""Rows' texts in the two forms in which `dedupe` compares them."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from likewise.cleaning.preparing import Preparer
from likewise.collection import copies
from likewise.text.columns import Column
from likewise.text.rows import Rows


class Versions(NamedTuple):
    """Each list has one entry for each text column."""

    fields: list[Column]  # As they are scored: cleaned, where the column needs it.
    # With all that cleaning took but that can tell two messages apart, such as a shared prompt.
    # None where that is nothing. Two rows merge only if they are the same in both forms.
    wholes: list[Column | None]
    as_given: bool = True  # No column is cleaned.

    @classmethod
    def of(cls, fields: Sequence[Column], wholes: Sequence[Column]) -> "Versions":
        pairs = zip(fields, wholes, strict=True)
        return cls(list(fields), [None if whole.equals(own) else whole for own, whole in pairs])

    @classmethod
    def prepared(cls, preparer: Preparer, name: str, columns: Sequence[Column]) -> "Versions":
        """From the columns as they were read from the table of this name."""
        fields = [preparer.prepare(texts, name, number) for number, texts in enumerate(columns)]
        wholes = [preparer.with_shared(texts, name, number) for number, texts in enumerate(columns)]
        return cls.of(fields, wholes)._replace(as_given=all(map(operator.is_, fields, columns)))

    @property
    def has_wholes(self) -> bool:
        return any(whole is not None for whole in self.wholes)

    @property
    def complete(self) -> list[Column]:
        """The fullest form of each column."""
        pairs = zip(self.fields, self.wholes, strict=True)
        return [own if whole is None else whole for own, whole in pairs]

    @property
    def columns(self) -> list[Column]:
        """All that must be equal for two rows to be exact repeats."""
        return [*self.fields, *(whole for whole in self.wholes if whole is not None)]

    def take(self, rows: Rows) -> "Versions":
        return Versions(
            [copies.take(column, rows) for column in self.fields],
            [None if whole is None else copies.take(whole, rows) for whole in self.wholes],
            self.as_given,
        )


def lengths_of(columns: Sequence[Column]) -> Rows:
    """Of each row, in characters."""
    return np.sum([pc.utf8_length(column).to_numpy() for column in columns], axis=0)

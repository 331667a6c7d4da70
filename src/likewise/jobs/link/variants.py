"""Tells variants from copies: a copy differs by accident, and a variant by design.

A copy has slips, blanks and words of its own. The sizes of a shirt, the editions of a program and
the invoices of a supplier differ only in numbers, and in words that other records use too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.jobs.link import comparing
from likewise.jobs.link.comparing import Compared
from likewise.jobs.link.records import weigh
from likewise.jobs.link.roles import Roles
from likewise.text.rows import NONE

Marks = NDArray[np.bool_]

_ESTABLISHED = 3  # A word that so many records have is no slip.
_SAME_PLACE = 0.72  # The cover of an address that is written in two ways.
# In a series, tidy variants are this share of the near pairs, and this share of the records has
# two of them. The public tables with many duplicates reach one of the two at most.
_MOST_PAIRS, _MANY_RECORDS = 0.5, 0.2
_FEW_RECORDS = 10  # Added to a table's, since two rows show no series.


class Variation(NamedTuple):
    """How the two records of each pair differ."""

    contrasts: Marks  # By pair and field: it has other numbers or established words, and no slip.
    is_tidy: Marks  # Nothing differs in any other way, and no blank faces a value.
    is_reached: Marks  # A phone, an e-mail address or a street address agrees.

    def telling(self, roles: Roles) -> Marks:
        """The contrasts that part a series. One customer's orders still have one customer."""
        return self.contrasts & (roles.is_name | ~self.is_reached[:, None])


def variation(compared: Compared, roles: Roles) -> Variation:
    records, lefts, rights, measures = compared
    is_here, is_there = (
        np.asfortranarray(records.values.take(end, axis=0) != NONE) for end in (lefts, rights)
    )
    is_stray = measures[comparing.STRAY_WORD] > weigh(np.array([_ESTABLISHED - 0.5]), records.size)
    covers = measures[comparing.LESS_COVERED]
    return Variation(
        contrasts=is_here & is_there & (covers < 0.99) & ~is_stray,
        is_tidy=~(is_stray | (is_here != is_there)).any(axis=1),
        is_reached=((covers > _SAME_PLACE) & roles.is_contact).any(axis=1),
    )


def is_series(compared: Compared, is_near: Marks, is_tidy_variant: Marks) -> bool:
    """Whether the table is a catalogue or a log, whose rows are alike by design.

    One column cannot show it: the spellings of a frequent name also trade common words. Nor can
    two tables, whose true pairs may all have another price; there, the best partner wins anyway.
    """
    if compared.records.cells.width == 1 or compared.records.split:
        return False
    steps = np.flatnonzero(is_near & is_tidy_variant)
    found = compared.take(steps)
    # A step has one value in place of another. Copies more often add to a value.
    steps = steps[(found.known() & (found.measures[comparing.MORE_COVERED] < 0.99)).any(axis=1)]
    counts = np.bincount(np.append(compared.lefts[steps], compared.rights[steps]))
    are_most = len(steps) > _MOST_PAIRS * is_near.sum()
    return bool(
        are_most and (counts > 1).sum() > _MANY_RECORDS * (compared.records.size + _FEW_RECORDS)
    )

"""Which row of a group stays."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.jobs.dedupe.close_pairs import ClosePairs
from likewise.jobs.dedupe.resolution import Checker
from likewise.text.rows import NONE, Rows

Keep = Literal["first", "last", "longest", "commonest"]


class Repeats(NamedTuple):
    """Which rows of a table are equal. Only one of each kind, a distinct row, is compared."""

    numbers: Rows  # For each row, which distinct row it is; NONE if it is blank.
    distinct: int  # How many of those there are.
    lengths: Rows  # For each row, in characters.


def check_keep(keep: object) -> None:
    if keep is not None and keep not in get_args(Keep):
        raise InputError(f"cannot keep {keep!r}. Choose first, last, longest or commonest.")


def by_claim(repeats: Repeats, keep: Keep | None, pairs: ClosePairs) -> Rows:
    """One row of the table for each distinct row, those with the best claim to stay first.

    A document that another holds comes after all that may hold it, whatever `keep` says.
    """
    rows = np.flatnonzero(repeats.numbers != NONE)
    numbers = repeats.numbers[rows]
    match keep:
        case "last":
            rows = rows[::-1]
        case "longest":
            rows = rows[np.argsort(-repeats.lengths[rows], kind="stable")]
        case "commonest":
            rows = rows[np.argsort(-np.bincount(numbers)[numbers], kind="stable")]
    places = np.empty(repeats.distinct, np.int64)
    places[repeats.numbers[rows][::-1]] = np.arange(len(rows))[
        ::-1
    ]  # The first place is written last.
    rows = rows[np.sort(places)]
    held = np.where(pairs.fuller > 0, pairs.rights, pairs.lefts)[pairs.fuller != 0]
    is_held = np.isin(repeats.numbers[rows], held)
    last = rows[is_held]
    return np.append(rows[~is_held], last[np.argsort(-repeats.lengths[last], kind="stable")])


class Renumbered:
    """A checker for rows that are numbered by their claim. `order` has the usual number of each."""

    def __init__(self, checker: Checker, order: Rows) -> None:
        self._checker, self.order = checker, order

    def pairs(self, pairs: ClosePairs) -> ClosePairs:
        """From the usual numbers to these."""
        claims = np.empty_like(self.order)
        claims[self.order] = np.arange(len(claims))
        pairs = pairs._replace(lefts=claims[pairs.lefts], rights=claims[pairs.rights])
        return pairs.turned(pairs.lefts < pairs.rights)

    def score(self, lefts: Rows, rights: Rows) -> ClosePairs:
        pairs = self._checker.score(self.order[lefts], self.order[rights])
        return pairs._replace(lefts=lefts, rights=rights)

    def judge(self, lefts: Rows, rights: Rows, min_score: float) -> NDArray[np.float32]:
        return self._checker.judge(self.order[lefts], self.order[rights], min_score)

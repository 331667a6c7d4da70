"""The decision for many pairs of texts at once, whichever model scored them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.collection.copies import are_equal
from likewise.sameness import surface
from likewise.sameness.decision import Finding, compare
from likewise.sameness.ledger import NEVER, SMALL_WORD, Copy
from likewise.sameness.lone_slips import are_lone_slips
from likewise.sameness.screening import surely_differ
from likewise.sameness.terms import aligner, read_ahead
from likewise.sameness.usage import Usage
from likewise.sameness.wording import Wording
from likewise.text.columns import Column

_WORDINGS_KEPT = 256  # A row's pairs come together, and so do the rows of a family.


class Costs(NamedTuple):
    """For each pair."""

    costs: NDArray[np.float32]  # How far below the default the threshold must be. 0 for a copy.
    is_respelling: NDArray[np.bool_]  # The very same words, so the score does not matter.


class Account(NamedTuple):
    cost: float
    reason: str  # What holds two texts apart or, if nothing does, the kind of copy.


def costs_of(lefts: Column, rights: Column, usage: Usage, roughly: bool = False) -> Costs:
    """`usage` is that of the file that the texts are from.

    `roughly` is quicker, and enough to tell the copies: any other pair's cost may be too low.
    """
    lefts, rights = surface.without_styling(lefts), surface.without_styling(rights)
    is_equal = surface.are_plainly_equal(lefts, rights)
    found, rest = Costs(np.zeros(len(lefts), np.float32), is_equal), np.flatnonzero(~is_equal)
    ours, theirs = lefts.take(rest).to_pylist(), rights.take(rest).to_pylist()
    is_slip = np.zeros(len(lefts), np.bool_)
    is_slip[rest] = are_lone_slips(ours, theirs, usage)
    read_ahead(compress(ours + theirs, np.tile(~is_slip[rest], 2).tolist()))
    if roughly:
        pairs = zip(is_slip[rest].tolist(), ours, theirs, strict=True)
        differ = np.array([not slip and surely_differ(*texts) for slip, *texts in pairs], np.bool_)
        found.costs[rest[differ]], rest = SMALL_WORD, rest[~differ]
    if not len(rest):
        return found
    has_conflict = aligner().judge(lefts.take(rest), rights.take(rest))[0].conflicts != 0
    found.costs[rest[has_conflict]], rest = NEVER, rest[~has_conflict]
    found.is_respelling[rest[is_slip[rest]]], rest = True, rest[~is_slip[rest]]
    findings = _findings(lefts.take(rest), rights.take(rest), usage, roughly)
    if verdicts := [(finding.cost, finding.is_respelling) for finding in findings]:
        found.costs[rest], found.is_respelling[rest] = zip(*verdicts, strict=True)
    return found


def accounts_of(lefts: Column, rights: Column, usage: Usage) -> list[Account]:
    """As `costs_of`, with the reason for each."""
    if not len(lefts):
        return []
    ours, theirs = surface.without_styling(lefts), surface.without_styling(rights)
    has_markup = ~(are_equal(lefts, ours) & are_equal(rights, theirs))
    read_ahead(ours.to_pylist() + theirs.to_pylist())
    conflicts = aligner().annotate(ours, theirs)[0].conflicts.to_pylist()
    rest = np.flatnonzero([not conflict for conflict in conflicts])
    accounts = [Account(NEVER, _in_rows_words(conflict or "")) for conflict in conflicts]
    for pair, finding in zip(
        rest, _findings(ours.take(rest), theirs.take(rest), usage), strict=True
    ):
        if has_markup[pair]:
            finding.ledger.copies.add(Copy.MARKUP)
        accounts[pair] = Account(finding.cost, finding.reason)
    return accounts


def _findings(
    lefts: Column, rights: Column, usage: Usage, roughly: bool = False
) -> Iterator[Finding]:
    read = lru_cache(_WORDINGS_KEPT)(Wording)
    for left, right in zip(lefts.to_pylist(), rights.to_pylist(), strict=True):
        yield compare(read(left), read(right), usage, roughly)


def _in_rows_words(conflict: str) -> str:
    return conflict.replace("in the first text only", "in this row only").replace(
        "in the second text only", "in the other row only"
    )

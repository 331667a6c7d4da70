"""Why a row was merged or held back, and how `reason` words that."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from likewise.collection.fields import as_one
from likewise.jobs.dedupe.sides import Rules
from likewise.jobs.dedupe.versions import Versions
from likewise.sameness.decision import difference
from likewise.sameness.documents import Documents
from likewise.sameness.judge import Account, accounts_of
from likewise.sameness.ledger import NEVER
from likewise.text.columns import Column


class Ground(IntEnum):
    NOTHING = 0  # No other row comes near.
    REPEAT = 1
    DECIDED_SAME = 2
    DECIDED_APART = 3
    REWORDED = 4  # It is in a loose group.
    CHAINED = 5  # It could merge with its partner, but not with that row's group.
    COPY = 6  # From here on, the texts give the reason.
    HELD = 7
    OUTVOTED = 8  # It is close to its partner, but their loose groups do not fit together.
    DOCUMENT = 9


_FIXED = {
    Ground.NOTHING: "",
    Ground.REPEAT: "exact repeat",
    Ground.DECIDED_SAME: "decided to be the same",
    Ground.DECIDED_APART: "decided to differ",
    Ground.REWORDED: "rewording",
    Ground.CHAINED: "the same as this row, but not as all of its group",
}


def needs_texts(grounds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return grounds >= Ground.COPY


def fixed_reasons(grounds: NDArray[np.uint8], as_given: bool) -> NDArray[np.object_]:
    """Empty where the texts are needed. Unless they are `as_given`, repeats need not be exact."""
    reasons = _FIXED if as_given else _FIXED | {Ground.REPEAT: "the same once cleaned"}
    return np.array([reasons.get(ground, "") for ground in Ground], object)[grounds]


def reasons_from_texts(
    rules: Rules, ours: Versions, theirs: Versions, grounds: NDArray[np.uint8]
) -> NDArray[np.object_]:
    """For rows and their partners, side by side."""
    reasons = np.full(len(grounds), "", object)
    if len(long := np.flatnonzero(grounds == Ground.DOCUMENT)):
        left, right = (as_one(side.take(long).complete) for side in (ours, theirs))
        places = np.arange(len(long))
        reasons[long] = Documents(left, right).reasons(places, places)
    short = np.flatnonzero(grounds != Ground.DOCUMENT)
    ours, theirs = ours.take(short), theirs.take(short)
    accounts = _of_rows(rules, ours.complete, theirs.complete)
    is_held = np.isin(grounds[short], (Ground.HELD, Ground.OUTVOTED))
    if ours.has_wholes or theirs.has_wholes:
        held = np.flatnonzero(is_held)
        cleaned = _of_rows(rules, ours.take(held).fields, theirs.take(held).fields)
        for place, more in zip(held, cleaned, strict=True):
            accounts[place] = more + accounts[place]
    reasons[short] = list(map(_reason, accounts, is_held))
    reasons[grounds == Ground.OUTVOTED] += "; close, but their groups do not fit together"
    return reasons


def _of_rows(rules: Rules, ours: list[Column], theirs: list[Column]) -> list[tuple[Account, ...]]:
    """For each pair of rows, the account of each column."""
    columns = (_accounts(rules, left, right) for left, right in zip(ours, theirs, strict=True))
    return list(zip(*columns, strict=True))


def _accounts(rules: Rules, lefts: Column, rights: Column) -> list[Account]:
    accounts = accounts_of(lefts, rights, rules.usage)
    for pair, (ours, theirs) in enumerate(zip(lefts.to_pylist(), rights.to_pylist(), strict=True)):
        if ours == theirs:
            accounts[pair] = Account(0, "")
        elif bool(ours.strip()) != bool(theirs.strip()):
            accounts[pair] = Account(NEVER, difference("blank cell", ours, theirs))
    return accounts


def _reason(accounts: tuple[Account, ...], is_held: bool) -> str:
    cost, reason = max(accounts, key=lambda account: account.cost)
    if cost:
        return reason if is_held else f"allowed by the threshold ({reason})"
    kinds = ", ".join(dict.fromkeys(account.reason for account in accounts if account.reason))
    return f"score below the threshold ({kinds})" if is_held else kinds

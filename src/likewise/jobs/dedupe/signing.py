"""Keeps apart the same words from two people. A message that nobody signed may be anyone's."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from likewise.cleaning.signers import words_of
from likewise.jobs.dedupe.close_pairs import NEVER, ClosePairs
from likewise.jobs.dedupe.versions import Versions
from likewise.text.columns import as_column
from likewise.text.rows import Rows

_ANSWERS_KEPT = 1 << 14


def check_signers(pairs: ClosePairs, ours: Versions, theirs: Versions) -> None:
    """Refuse the pairs with two signers, and note those where one row names more, in place."""
    places = np.flatnonzero(pairs.limits > NEVER)
    for at, one, other in unequal_signers(ours, theirs, pairs.lefts[places], pairs.rights[places]):
        if (signer := common_signer(one, other)) is None:
            pairs.limits[places[at]], pairs.is_judged[places[at]] = NEVER, True
        else:
            pairs.signers[places[at]] += signer


def unequal_signers(
    ours: Versions, theirs: Versions, lefts: Rows, rights: Rows
) -> Iterator[tuple[int, str, str]]:
    """The place of each pair whose signatures are not equal, and those two."""
    for left, right in zip(ours.signers, theirs.signers, strict=True):
        if left is None and right is None:
            continue
        one, other = (
            as_column([""] * len(rows)) if signers is None else signers.take(rows)
            for signers, rows in ((left, lefts), (right, rights))
        )
        places = np.flatnonzero(pc.not_equal(one, other).to_numpy(zero_copy_only=False))
        own, others = one.take(places).to_pylist(), other.take(places).to_pylist()
        yield from zip(places.tolist(), own, others, strict=True)


@lru_cache(_ANSWERS_KEPT)
def common_signer(one: str, other: str) -> int | None:
    """A number for the fuller of two signatures, or None if they are those of two people."""
    shorter, fuller = sorted((words_of(one), words_of(other)), key=len)
    return 1 + zlib.crc32(" ".join(sorted(fuller)).encode()) if shorter <= fuller else None

"""Marks the texts that repeat an earlier one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model import Model, embed_for_search, judge
from likewise.scoring.results import Result, kind_names
from likewise.scoring.scorer import Embedded
from likewise.tasks import boilerplate, copies, resolution, thresholds
from likewise.tasks.candidates.nearest import NONE, Allowed, Rows
from likewise.tasks.candidates.search import Candidates, Reach
from likewise.tasks.pairs import Pairs, join_pairs, pick, verify
from likewise.tasks.resolution import Check, Settled
from likewise.text.columns import Column, as_column

# `python -m benchmarks.dedupe` shows the recall that these give.
_NEAREST = 8
_PROBES = 4
_EXACT_PAIRS = 5e7
_BLOCK_PAIRS = 1 << 20
_BLOCK_BODIES = 4_096
# Pairs that merge only below this threshold are not worth a second score.
_LOWEST_CHECKED = thresholds.DEDUPE - thresholds.REPORT_MARGIN


class Found(NamedTuple):
    """The distinct rows that are not blank, and the close pairs among them."""

    firsts: Rows  # Where each first occurs.
    numbers: Rows  # For each row, which of them it is, or NONE.
    pairs: Pairs


class Evidence(NamedTuple):
    """The close pairs, from which other thresholds can be tried."""

    pairs: Pairs  # Sorted by preference.
    rows: int
    repeats: int  # Rows that are equal to an earlier one, and go at any threshold.

    def removed_at(self, min_score: float) -> int:
        chosen = resolution.merges(self.pairs, self.rows, min_score)
        return self.repeats + int((chosen != NONE).sum())


@dataclass(frozen=True, slots=True, eq=False)
class Duplicates(Result):
    """For each text, in order. `scores` and `conflicts` are of the pair that the row names."""

    duplicate_of: NDArray[np.int64]  # The position of the kept text; -1 if this one is kept.
    scores: NDArray[np.float32]  # NaN where the row names no other.
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    review_with: NDArray[np.int64]  # An earlier text that was close but not merged, or -1.
    min_score: float
    evidence: Evidence = field(repr=False)

    @property
    def kept(self) -> NDArray[np.bool_]:
        """True for each text that is not a duplicate."""
        return self.duplicate_of == NONE


def dedupe(
    texts: Iterable[Any],
    *more_texts: Iterable[Any],
    min_score: float | None = None,
    exact: bool = False,
    group_by: Iterable[Any] | None = None,
    model: ModelChoice = None,
) -> Duplicates:
    """Keep the first of each group of texts that mean the same.

    With `more_texts`, further columns of the same rows, all columns must agree. With `group_by`,
    a key for each row, only rows with equal keys are compared. `exact` takes candidates from
    every pair's cosine, however many there are.
    """
    model = as_model(model)
    min_score = thresholds.choose_min_score(min_score, model, thresholds.DEDUPE)
    columns = [as_column(column) for column in (texts, *more_texts)]
    keys = [] if group_by is None else [_as_keys(group_by)]
    for column in columns + keys:
        if len(column) != len(columns[0]):
            raise InputError(
                f"got {len(columns[0]):,} texts but a further column of {len(column):,}. Give "
                "one value for each row."
            )
    found, check = find_pairs(model, columns, keys, min_score, exact)
    return decide(found, min_score, check)


def find_pairs(
    model: Model, columns: list[Column], keys: list[pa.Array], min_score: float, exact: bool
) -> tuple[Found, Check]:
    """The close pairs, and a function that scores any others."""
    keys = [copies.tidy(key) if key.type == pa.large_string() else key for key in keys]
    firsts, numbers = copies.number_rows(columns + keys)
    groups = copies.number_rows(keys)[1] if keys else np.zeros(len(numbers), np.int64)
    order = np.argsort(groups[firsts], kind="stable")
    firsts, numbers = firsts[order], np.argsort(order)[numbers]
    fields, readable = embed_fields(model, [copies.take(column, firsts) for column in columns])
    firsts, numbers = copies.keep_numbered(firsts, numbers, readable)

    rows, reach = (
        joined(fields),
        Reach(_NEAREST, thresholds.cosine_floor(min_score), _PROBES, _EXACT_PAIRS),
    )
    earlier = Allowed(groups[firsts].searchsorted(groups[firsts]), np.arange(len(firsts)))
    proposed = Candidates(rows, among_themselves=True).propose(rows, reach, earlier, exact)
    check = partial(verify_rows, model, fields, fields)
    cuts = range(_BLOCK_PAIRS, len(proposed[0]), _BLOCK_PAIRS)
    scored = map(check, *(np.split(side, cuts) for side in proposed))
    pairs = join_pairs(resolution.worth_keeping(block, min_score) for block in scored)
    return Found(firsts, numbers, pairs), check


def decide(found: Found, min_score: float, check: Check) -> Duplicates:
    """Settle the groups. This reads no text and no vector, except through `check`."""
    firsts, numbers, count = found.firsts, found.numbers, len(found.firsts)
    copies.warn_of_blanks(numbers == NONE, "texts", "kept, and compared with nothing")
    pairs = resolution.complete(found.pairs, count, min_score, check)
    settled = _spread(resolution.settle(pairs, count, min_score), firsts, numbers, check)
    pairs = pairs._replace(lefts=firsts[pairs.lefts], rights=firsts[pairs.rights])
    evidence = Evidence(pairs, len(numbers), int((numbers != NONE).sum()) - count)
    kinds = kind_names(settled.conflicts)
    return Duplicates(
        settled.duplicate_of, settled.scores, kinds, settled.review_with, min_score, evidence
    )


def _spread(distinct: Settled, firsts: Rows, numbers: Rows, check: Check) -> Settled:
    """From the distinct rows to all rows.

    A repeat of a removed row follows it. A repeat of a kept row is its duplicate.
    """
    duplicate_of = pick(pick(firsts, distinct.duplicate_of, NONE), numbers, NONE)
    review_with = pick(pick(firsts, distinct.review_with, NONE), numbers, NONE)
    scores, conflicts = pick(distinct.scores, numbers, np.nan), pick(distinct.conflicts, numbers, 0)
    is_repeat = (numbers != NONE) & (duplicate_of == NONE)
    is_repeat[firsts] = False
    repeated, which = np.unique(numbers[is_repeat], return_inverse=True)
    duplicate_of[is_repeat] = firsts[repeated][which]
    scores[is_repeat] = check(repeated, repeated).scores[which]
    review_with[is_repeat], conflicts[is_repeat] = NONE, 0
    return Settled(duplicate_of, review_with, scores, conflicts)


def embed_fields(
    model: Model, columns: Sequence[Column]
) -> tuple[list[Embedded], NDArray[np.bool_]]:
    """Each column embedded, without the rows that are blank in all; and which rows remain."""
    vectors = [embed_for_search(model, column) for column in columns]
    readable = reduce(np.logical_or, map(copies.is_readable, vectors))
    fields = [
        Embedded(
            copies.take(column, np.flatnonzero(readable)), copies.keep_vectors(block, readable)
        )
        for column, block in zip(columns, vectors, strict=True)
    ]
    return fields, readable


def joined(fields: Sequence[Embedded]) -> Embedded:
    """Several columns as one, whose cosine is the mean of theirs."""
    if len(fields) == 1:
        return fields[0]
    vectors = np.hstack([column.vectors for column in fields])
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    space = pa.scalar(" ", pa.large_string())
    return Embedded(pc.binary_join_element_wise(*(f.texts for f in fields), space), vectors)


def verify_rows(
    model: Model, left: Sequence[Embedded], right: Sequence[Embedded], lefts: Rows, rights: Rows
) -> Pairs:
    """Score rows of one or more columns. A pair is only as close as its least alike column."""
    if len(left) == 1:
        return _verify_bodies(model, left[0], right[0], lefts, rights)

    def verify_column(left: Embedded, right: Embedded) -> Pairs:
        pairs = _verify_bodies(model, left, right, lefts, rights)
        zeros = np.flatnonzero(pairs.scores == 0)  # Cells that are empty in both rows agree.
        cells = (
            pc.utf8_trim_whitespace(side.texts.take(rows[zeros]))
            for side, rows in ((left, lefts), (right, rights))
        )
        agreeing = zeros[copies.are_equal(*cells)]
        pairs.scores[agreeing] = pairs.closeness[agreeing] = 5
        return pairs

    def least_alike(one: Pairs, other: Pairs) -> Pairs:
        return one._replace(
            scores=np.minimum(one.scores, other.scores),
            conflicts=one.conflicts | other.conflicts,
            differences=np.maximum(one.differences, other.differences),
            closeness=np.minimum(one.closeness, other.closeness),
        )

    return reduce(least_alike, map(verify_column, left, right))


def _verify_bodies(
    model: Model, left: Embedded, right: Embedded, lefts: Rows, rights: Rows
) -> Pairs:
    """Shared sentences raise a score, so the rest is scored too.

    Each point that it lacks of 5 counts as a word of difference.
    """
    pairs = verify(model, left, right, lefts, rights)
    close = np.flatnonzero(resolution.can_merge(pairs, _LOWEST_CHECKED) & (pairs.scores < 5))
    for start in range(0, len(close), _BLOCK_BODIES):
        block = close[start : start + _BLOCK_BODIES]
        block = block[boilerplate.has_several_sentences(left.texts.take(lefts[block]))]
        rows, *bodies = boilerplate.unshared(
            left.texts.take(lefts[block]), right.texts.take(rights[block])
        )
        verdicts = judge(model, *bodies)
        lacking = np.where(verdicts.blank, 0, 5 - verdicts.scores)
        pairs.differences[block[rows]] = np.maximum(pairs.differences[block[rows]], lacking)
    return pairs


def _as_keys(keys: Iterable[Any]) -> pa.Array:
    """Any hashable values as a column. Missing ones are equal to each other."""
    if isinstance(keys, str | bytes) or hasattr(keys, "columns") or not isinstance(keys, Iterable):
        raise InputError(
            f"group_by is a {type(keys).__name__}. Pass one column, with a key for each text."
        )
    if isinstance(keys, np.ndarray) and keys.ndim == 1 and keys.dtype.kind in "iu":
        return pa.array(keys)
    if isinstance(keys, pa.Array | pa.ChunkedArray):
        keys = keys.to_pylist()
    seen: dict[Any, int] = {}
    try:
        plain = (None if isinstance(key, Real) and key != key else key for key in keys)
        return pa.array([seen.setdefault(key, len(seen)) for key in plain], pa.int64())
    except TypeError as error:
        raise InputError(f"a key in group_by cannot be used: {error}. Use tuples.") from error

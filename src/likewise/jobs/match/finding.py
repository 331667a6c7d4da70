"""Finds the best candidates for each query."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.collection.decisions import Decision
from likewise.collection.fields import as_columns, as_keys
from likewise.errors import warn
from likewise.jobs.match.answers import by_answer, entries_of
from likewise.jobs.match.choosing import Choice, Ranked
from likewise.jobs.match.joining import Joining
from likewise.jobs.match.sides import Facing
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

Sides = tuple[Iterable[Any], Iterable[Any]]  # A column of the queries, and one of the candidates.


def find_matches(
    model: Model,
    sides: list[list[Column]],
    *,
    top_k: int = 1,
    min_score: float = 0,
    exact: bool = False,
    one_to_one: bool = False,
    group_by: Sides | None = None,
    answers: Iterable[Any] | None = None,
    sure: bool = False,
    decisions: Sequence[Decision] = (),
) -> Ranked:
    """`sides` are the text columns of the queries, and those of the candidates."""
    groups = _groups(group_by, sides)
    facing = Facing(model, sides, groups, list(decisions), top_k, exact)
    queries, candidates = facing.left.numbers, facing.right.numbers
    joining = Joining(facing) if one_to_one else None
    if joining is not None:
        shortlists = joining.shortlists
        queries = np.where(queries == NONE, NONE, np.arange(len(queries)))
    elif answers is not None:
        shortlists = by_answer(facing, entries_of(answers, sides[1]), top_k + 1)
        candidates = np.arange(len(candidates))
    else:
        shortlists = facing.shortlists(top_k + 1)
    found = Choice(
        shortlists=shortlists,
        queries=queries,
        candidates=candidates,
        groups=groups,
        top_k=top_k,
        joining=joining,
        sure=sure,
    ).at(min_score)
    if one_to_one:
        _warn_of_lost(np.flatnonzero(facing.has_yes() & ~found.ranking.confirmed[:, 0]))
    return found


def _warn_of_lost(queries: Rows) -> None:
    if len(queries):
        warn(
            f"query {queries[0] + 1:,} lacks the candidate that you said yes to, since another "
            f"query has it. Keep one yes for each candidate. Such queries: {len(queries):,}."
        )


def _groups(group_by: Sides | None, sides: list[list[Column]]) -> Sequence[Rows | None]:
    if group_by is None:
        return None, None
    keys = [
        key.to_pylist() if isinstance(key, pa.Array | pa.ChunkedArray) else list(key)
        for key in group_by
    ]
    for columns, own in zip(sides, keys, strict=True):
        as_columns(columns, pa.nulls(len(own)))
    return np.split(as_keys(keys[0] + keys[1]).to_numpy(), [len(keys[0])])

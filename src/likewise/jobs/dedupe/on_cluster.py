"""dedupe: workers find and score the close pairs, and the client settles the groups from them."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from likewise.cluster.output import deliver
from likewise.cluster.partitions import Partition
from likewise.cluster.shuffle import Cells, addressed, shuffle
from likewise.cluster.texts import RemoteTexts
from likewise.collection import copies
from likewise.collection.candidates.lists import SAMPLE_PER_LIST, find_centroids
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import embed_fields, joined, verify_rows
from likewise.collection.pairs import Pairs, join_pairs, pick
from likewise.errors import InputError
from likewise.jobs.dedupe import cluster_lists as lists
from likewise.jobs.dedupe import resolution
from likewise.jobs.dedupe.columns import Marks, marked_columns
from likewise.jobs.dedupe.finding import Found, Marked, decide, find_pairs
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.tables.columns import add_columns
from likewise.tables.source import Source
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

_MOST_ROWS = 2**31 - 1  # A pair of rows is packed into one number.


class _Distinct(NamedTuple):
    """A partition without its repeated and blank rows."""

    firsts: Rows
    numbers: Rows
    columns: list[Column]  # Of all its rows: the texts, and then the keys.
    vectors: Vectors


def dedupe(texts: RemoteTexts, keys: Sequence[int], min_score: float, exact: bool) -> Marked:
    """`keys` are the positions of the columns to group by."""
    job, parts = texts.job, texts.parts
    rows = sum(part.rows for part in parts)
    if rows > _MOST_ROWS:
        raise InputError(f"the input has over {_MOST_ROWS:,} rows. Dedupe it in parts.")
    positions, width = [*texts.positions, *keys], len(texts.positions)
    count = 1 if exact else lists.list_count(rows)

    share = 2 * count * SAMPLE_PER_LIST / max(rows, 1) if count > 1 else 0
    readings = [(part, positions, width, share) for part in parts]
    surveys = job.results("Reading", _survey, readings, counted=True)
    first_of, sample = map(np.concatenate, zip(*surveys, strict=True))
    centroids = find_centroids(sample, count) if len(sample) else None

    shared = job.share(centroids)
    senders = [job.later(_send_to_lists, part, positions, width, shared) for part in parts]
    members = shuffle(senders, len(positions), 1 if centroids is None else len(centroids))
    tasks = [(cells, width, min_score, exact) for cells in members]
    pairs = []
    for repeats, firsts, found in job.results("Comparing", _search_list, tasks):
        first_of[repeats] = np.minimum(first_of[repeats], firsts)
        pairs.append(found)
    merged = _merged(first_of, join_pairs(pairs))
    del pairs, first_of
    return decide(merged, min_score, partial(_verify, texts, merged.firsts))


def _distinct(model: Model, part: Partition, positions: list[int], width: int) -> _Distinct:
    columns = part.columns(positions)
    firsts, numbers = copies.number_rows(columns)
    fields, readable = embed_fields(model, [copies.take(c, firsts) for c in columns[:width]])
    return _Distinct(
        *copies.keep_numbered(firsts, numbers, readable), columns, joined(fields).vectors
    )


def _survey(
    model: Model, part: Partition, positions: list[int], width: int, share: float
) -> tuple[Rows, Vectors]:
    """Each row's first equal in the partition, or NONE if it is blank; and a sample of vectors."""
    firsts, numbers, _, vectors = _distinct(model, part, positions, width)
    sampled = np.random.default_rng(part.first_row).random(len(vectors)) < share
    return pick(firsts + part.first_row, numbers, NONE), vectors[sampled]


def _send_to_lists(
    model: Model, part: Partition, positions: list[int], width: int, centroids: Vectors | None
) -> Any:
    firsts, _, columns, vectors = _distinct(model, part, positions, width)
    destinations = np.zeros(len(firsts), np.int64)
    if centroids is not None:
        chosen, destinations = lists.probed(vectors, centroids)
        firsts = firsts[chosen]
    return addressed(destinations, firsts + part.first_row, [c.take(firsts) for c in columns])


def _search_list(
    model: Model, cells: Cells, width: int, min_score: float, exact: bool
) -> tuple[Rows, Rows, Pairs]:
    """The rows that equal an earlier one, those earlier ones, and the close pairs of the rest."""
    found, check = find_pairs(model, cells.columns[:width], cells.columns[width:], min_score, exact)
    # Done here, where the texts are, this leaves the client little to ask about.
    pairs = resolution.complete(found.pairs, len(found.firsts), min_score, check)
    firsts = cells.rows[found.firsts]
    first_of = pick(firsts, found.numbers, NONE)
    is_repeat = first_of != cells.rows
    pairs = pairs._replace(lefts=firsts[pairs.lefts], rights=firsts[pairs.rights])
    return cells.rows[is_repeat], first_of[is_repeat], pairs


def _merged(first_of: Rows, pairs: Pairs) -> Found:
    """What all the lists found, as one machine would have it: each distinct row and pair once."""
    while ((earlier := pick(first_of, first_of, NONE)) != first_of).any():
        first_of = earlier
    is_first = first_of == np.arange(len(first_of))
    numbers = pick(np.cumsum(is_first) - 1, first_of, NONE)
    sides = numbers[pairs.lefts], numbers[pairs.rights]
    pairs = pairs._replace(lefts=np.maximum(*sides), rights=np.minimum(*sides))
    once = np.unique(pack_pairs(pairs.lefts, pairs.rights), return_index=True)[1]
    once = once[pairs.lefts[once] != pairs.rights[once]]
    return Found(np.flatnonzero(is_first), numbers, pairs.where(once))


def _verify(texts: RemoteTexts, firsts: Rows, lefts: Rows, rights: Rows) -> Pairs:
    """Score any pairs of distinct rows, each on a worker that reads the left row."""
    later, earlier = firsts[lefts], firsts[rights]
    shares = texts.by_partition(later)
    tasks = [
        (part, texts.positions, later[own], earlier[own], cells)
        for part, own, cells in zip(
            texts.parts, shares, texts.partners(later, earlier), strict=True
        )
        if len(own)
    ]
    pairs = join_pairs(texts.job.results("Checking groups", _verify_here, tasks))
    return pairs.where(np.argsort(np.concatenate(shares)))._replace(lefts=lefts, rights=rights)


def _verify_here(
    model: Model, part: Partition, positions: list[int], later: Rows, earlier: Rows, partners: Cells
) -> Pairs:
    own, lefts = np.unique(later - part.first_row, return_inverse=True)
    left, right = (
        [Embedded(column, embed_for_search(model, column)) for column in columns]
        for columns in ([column.take(own) for column in part.columns(positions)], partners.columns)
    )
    return verify_rows(model, left, right, lefts, partners.rows.searchsorted(earlier))


def write_marked(
    texts: RemoteTexts, found: Marked, drop: bool, output: Path | None, source: Source
) -> None:
    """Every row with dedupe's columns or, with `drop`, the kept rows as they are."""
    rows = np.flatnonzero(np.maximum(found.duplicate_of, found.review_with) != NONE)
    has_conflict = (found.conflicts[rows] != "") & (not drop)
    marks = found.duplicate_of[rows], found.review_with[rows], found.scores[rows], has_conflict
    partners = texts.partners(rows[has_conflict], found.review_with[rows[has_conflict]])
    tasks = [
        (part, texts.positions, rows[own], Marks._make(a[own] for a in marks), cells, drop)
        for part, own, cells in zip(texts.parts, texts.by_partition(rows), partners, strict=True)
    ]
    deliver(texts.job, "Writing", _marked, tasks, output, source)


def _marked(
    model: Model,
    part: Partition,
    positions: list[int],
    rows: Rows,
    named: Marks,
    partners: Cells | None,
    drop: bool,
) -> tuple[pa.Table, None]:
    """`named` is of those `rows` of the partition that name another row."""
    table, places = part.read(), np.full(part.rows, NONE)
    places[rows - part.first_row] = np.arange(len(rows))
    arrays: Iterable[Any] = named
    marks = Marks._make(map(pick, arrays, repeat(places), (NONE, NONE, np.nan, False)))
    if drop:
        return table.filter(marks.duplicate_of == NONE), None
    own = [part.texts(table, position) for position in positions]
    others, columns = partners or Cells(np.empty(0, np.int64), own)
    places = others.searchsorted(marks.review_with)
    return add_columns(table, marked_columns(model, marks, own, columns, places)), None

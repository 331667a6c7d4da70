"""dedupe: workers find and judge the close pairs, and the client settles the groups from them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.cluster.output import deliver
from likewise.cluster.partitions import Partition
from likewise.cluster.shuffle import Cells, addressed, shuffle
from likewise.cluster.texts import RemoteTexts
from likewise.collection import copies
from likewise.collection.candidates.lists import SAMPLE_PER_LIST, find_centroids
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import embed_fields, joined
from likewise.collection.pairs import pick
from likewise.errors import InputError
from likewise.jobs.dedupe import cluster_lists as lists
from likewise.jobs.dedupe.close_pairs import ClosePairs, join_close
from likewise.jobs.dedupe.columns import Marks, group_columns, pair_columns
from likewise.jobs.dedupe.comparing import Comparer
from likewise.jobs.dedupe.finding import distinct_of, proposer_of
from likewise.jobs.dedupe.grounds import fixed_reasons, needs_texts, reasons_from_texts
from likewise.jobs.dedupe.keeping import Keep, Repeats
from likewise.jobs.dedupe.marked import Marked
from likewise.jobs.dedupe.resolution import judge_some, resolve
from likewise.jobs.dedupe.settling import Settling
from likewise.jobs.dedupe.sides import Rules, Side
from likewise.jobs.dedupe.versions import Versions, lengths_of
from likewise.sameness.usage import Counts, Usage
from likewise.scoring.model import Model
from likewise.tables.columns import add_columns
from likewise.tables.source import Source
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows, Vectors

_MOST_ROWS = 2**31 - 1  # A pair of rows is packed into one number.

Prepare = Callable[[Sequence[Column]], Versions]  # From the text columns as they are read.


class Spread:
    """One table's search. Its texts stay with the workers, who clean them as they need them."""

    def __init__(self, model: Model, texts: RemoteTexts, prepare: Prepare) -> None:
        self._model, self._texts, self._prepare = model, texts, prepare
        self._usage: Any = None  # That of the whole table, on the workers.
        self._firsts: Rows = np.empty(0, np.int64)
        self._min_score = 0.0

    def find(self, keys: Sequence[int], min_score: float, keep: Keep | None, exact: bool) -> Marked:
        """`keys` are the positions of the columns to group by."""
        job, parts, prepare = self._texts.job, self._texts.parts, self._prepare
        rows = sum(part.rows for part in parts)
        if rows > _MOST_ROWS:
            raise InputError(f"the input has over {_MOST_ROWS:,} rows. Dedupe it in parts.")
        positions, width = [*self._texts.positions, *keys], len(self._texts.positions)
        count = 1 if exact else lists.list_count(rows)

        share = 2 * count * SAMPLE_PER_LIST / max(rows, 1) if count > 1 else 0
        readings = [(part, prepare, positions, width, share) for part in parts]
        *arrays, counts = zip(*job.results("Reading", _survey, readings, counted=True), strict=True)
        first_of, lengths, sample = map(np.concatenate, arrays)
        centroids = find_centroids(sample, count) if len(sample) else None
        usage = Usage(counted=counts).of_common_words()
        self._usage, self._min_score, shared = job.share(usage), min_score, job.share(centroids)

        senders = [job.later(_send, part, prepare, positions, width, shared) for part in parts]
        members = shuffle(senders, len(positions), 1 if centroids is None else len(centroids))
        tasks = [(cells, prepare, self._usage, width, min_score, exact) for cells in members]
        found = []
        for repeats, firsts, pairs in job.results("Comparing", _search_list, tasks):
            first_of[repeats] = np.minimum(first_of[repeats], firsts)
            found.append(pairs)
        self._firsts, numbers, pairs = _merged(first_of, join_close(found))
        del found, first_of

        copies.warn_of_blanks(numbers == NONE, "texts", "kept, and compared with nothing")
        settling = Settling(Repeats(numbers, len(self._firsts), lengths), self, keep, min_score)
        settled = settling.settle(pairs, warns=True)
        return Marked(settled, min_score, Rules(self._model, usage), self._fetch)

    def score(self, lefts: Rows, rights: Rows) -> ClosePairs:
        """Score and judge any pairs of distinct rows, each on a worker that reads the left row."""
        texts, ours, theirs = self._texts, self._firsts[lefts], self._firsts[rights]
        shares, partners = texts.by_partition(ours), texts.partners(ours, theirs)
        settings = self._prepare, self._usage, texts.positions, self._min_score
        tasks = [
            (part, *settings, ours[own], theirs[own], cells)
            for part, own, cells in zip(texts.parts, shares, partners, strict=True)
            if len(own)
        ]
        pairs = join_close(texts.job.results("Checking groups", _score_here, tasks))
        return pairs.where(np.argsort(np.concatenate(shares)))._replace(lefts=lefts, rights=rights)

    def judge(self, lefts: Rows, rights: Rows, min_score: float) -> NDArray[np.float32]:
        """Seldom asked, since the workers judge each pair as they score it."""
        pairs = self.score(lefts, rights)
        return np.where(pairs.limits >= min_score, 5, pairs.limits).astype(np.float32)

    def _fetch(self, rows: Rows) -> Versions:
        return self._prepare(self._texts.fetch(rows))

    def write(self, found: Marked, drop: bool, output: Path | None, source: Source) -> None:
        """Every row with dedupe's columns or, with `drop`, the kept rows as they are."""
        texts = self._texts
        rows = np.flatnonzero(needs_texts(found.grounds) & (not drop))
        tasks = []
        for part, cells in zip(
            texts.parts, texts.partners(rows, found.partners[rows]), strict=True
        ):
            marks = Marks.of(found, slice(part.first_row, part.first_row + part.rows))
            tasks.append((part, self._prepare, self._usage, texts.positions, marks, cells, drop))
        deliver(texts.job, "Writing", _marked, tasks, output, source)


def _distinct(model: Model, texts: Versions, keys: list[Column]) -> tuple[Rows, Rows, Vectors]:
    """Of a partition: where its distinct rows first occur, each row's number, and their vectors."""
    firsts, numbers = copies.number_rows([*texts.columns, *keys])
    fields, is_readable = embed_fields(model, texts.take(firsts).fields)
    return *copies.keep_numbered(firsts, numbers, is_readable), joined(fields).vectors


def _survey(
    model: Model, part: Partition, prepare: Prepare, positions: list[int], width: int, share: float
) -> tuple[Rows, Rows, Vectors, Counts]:
    """Each row's first equal in the partition and its length; a sample of vectors; the words."""
    columns = part.columns(positions)
    texts = prepare(columns[:width])
    firsts, numbers, vectors = _distinct(model, texts, columns[width:])
    sampled = np.random.default_rng(part.first_row).random(len(vectors)) < share
    first_of, lengths = pick(firsts + part.first_row, numbers, NONE), lengths_of(columns[:width])
    return (
        first_of,
        lengths.astype(np.int32),
        vectors[sampled],
        Usage(texts.take(firsts).fields).counts,
    )


def _send(
    model: Model,
    part: Partition,
    prepare: Prepare,
    positions: list[int],
    width: int,
    centroids: Vectors | None,
) -> Any:
    """A partition's distinct rows, each to the lists that it is near."""
    columns = part.columns(positions)
    firsts, _, vectors = _distinct(model, prepare(columns[:width]), columns[width:])
    destinations = np.zeros(len(firsts), np.int64)
    if centroids is not None:
        chosen, destinations = lists.probed(vectors, centroids)
        firsts = firsts[chosen]
    return addressed(destinations, firsts + part.first_row, [c.take(firsts) for c in columns])


def _search_list(
    model: Model,
    cells: Cells,
    prepare: Prepare,
    usage: Usage,
    width: int,
    min_score: float,
    exact: bool,
) -> tuple[Rows, Rows, ClosePairs]:
    """The rows that equal an earlier one, those earlier ones, and the close pairs of the rest."""
    distinct = distinct_of(model, prepare(cells.columns[:width]), cells.columns[width:])
    comparer = Comparer(Rules(model, usage), distinct.side, distinct.side, distinct.groups)
    proposer = proposer_of(comparer, distinct, exact)
    # Done here, where the texts are, this leaves the client little to ask about.
    pairs, _ = resolve(proposer.close_pairs(min_score), len(distinct.firsts), min_score, proposer)
    judge_some(pairs, min_score, proposer)
    firsts = cells.rows[distinct.firsts]
    first_of = pick(firsts, distinct.numbers, NONE)
    is_repeat = first_of != cells.rows
    pairs = pairs._replace(lefts=firsts[pairs.lefts], rights=firsts[pairs.rights])
    return cells.rows[is_repeat], first_of[is_repeat], pairs


def _merged(first_of: Rows, pairs: ClosePairs) -> tuple[Rows, Rows, ClosePairs]:
    """What all the lists found, as one machine would have it: each distinct row and pair once."""
    while ((earlier := pick(first_of, first_of, NONE)) != first_of).any():
        first_of = earlier
    is_first = first_of == np.arange(len(first_of))
    numbers = pick(np.cumsum(is_first) - 1, first_of, NONE)
    pairs = pairs._replace(lefts=numbers[pairs.lefts], rights=numbers[pairs.rights])
    pairs = pairs.turned(pairs.lefts < pairs.rights)
    once = np.unique(pack_pairs(pairs.lefts, pairs.rights), return_index=True)[1]
    once = once[pairs.lefts[once] != pairs.rights[once]]
    return np.flatnonzero(is_first), numbers, pairs.where(once)


def _score_here(
    model: Model,
    part: Partition,
    prepare: Prepare,
    usage: Usage,
    positions: list[int],
    min_score: float,
    ours: Rows,
    theirs: Rows,
    partners: Cells,
) -> ClosePairs:
    own, lefts = np.unique(ours - part.first_row, return_inverse=True)
    left = Side.of(model, prepare([column.take(own) for column in part.columns(positions)]))
    comparer = Comparer(Rules(model, usage), left, Side.of(model, prepare(partners.columns)))
    pairs = comparer.score(lefts, partners.rows.searchsorted(theirs))
    judge_some(pairs, min_score, comparer)
    return pairs


def _marked(
    model: Model,
    part: Partition,
    prepare: Prepare,
    usage: Usage,
    positions: list[int],
    marks: Marks,
    partners: Cells | None,
    drop: bool,
) -> tuple[pa.Table, None]:
    table = part.read()
    if drop:
        return table.filter(marks.duplicate_of == NONE), None
    own = prepare([part.texts(table, position) for position in positions])
    others = prepare(partners.columns) if partners else own
    places = partners.rows.searchsorted(marks.partners) if partners else marks.partners
    reasons, rows = (
        fixed_reasons(marks.grounds, own.as_given),
        np.flatnonzero(needs_texts(marks.grounds)),
    )
    reasons[rows] = reasons_from_texts(
        Rules(model, usage), own.take(rows), others.take(places[rows]), marks.grounds[rows]
    )
    has_words = marks.has_conflict & needs_texts(marks.grounds)
    columns = pair_columns(
        model, marks._replace(has_conflict=has_words), own.fields, others.fields, places
    )
    return add_columns(table, columns + group_columns(marks, reasons)), None

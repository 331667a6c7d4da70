"""The search for test texts in training data. One machine and a cluster run these same steps.

Whether a training text leaks depends on that text and the test set alone. So results do not depend
on batches or shards, and nothing is found in what remains once the leaks are removed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from likewise.cleaning.markup import without_tags
from likewise.collection import thresholds
from likewise.jobs.leaks import near
from likewise.jobs.leaks.findings import (
    CLEAR,
    IN_PART,
    NO_MATCHES,
    OVERLAP,
    REWORDED,
    Block,
    Findings,
    Matches,
    findings_of,
    merge_findings,
    read_block,
)
from likewise.jobs.leaks.grading import Grader
from likewise.jobs.leaks.items import Items, TestSet
from likewise.jobs.leaks.outcome import Outcome, outcome_of
from likewise.jobs.leaks.overlap import Overlaps
from likewise.jobs.leaks.reordering import Reordered
from likewise.jobs.leaks.rewording import Rewordings
from likewise.jobs.leaks.verbatim import Verbatim
from likewise.native.threads import in_blocks
from likewise.scoring.model import Model
from likewise.text.columns import Column, as_column, utf8
from likewise.text.rows import Rows

Batch = tuple[Column, Rows]  # Texts, and the training row of each.

BATCH_TEXTS, _BATCH_BYTES = 32_768, 1 << 23
_BLOCK_BYTES = 1 << 19  # The words of a block stay in the CPU's cache from step to step.


class Settings(NamedTuple):
    min_score: float | None = None
    exact: bool = False
    overlap: bool = True
    reworded: bool = False
    prepare: Callable[[Column], Column] | None = None  # Applied to the texts of both sides.


class LeakSearch:
    """Test sets, made ready for any amount of training data. Their rows are numbered as one.

    It holds no model, so that it can be sent to workers that have their own.
    """

    def __init__(self, model: Model, tests: Sequence[TestSet], settings: Settings) -> None:
        self._min_score = thresholds.choose_min_score(settings.min_score, model, thresholds.LEAKS)
        self._prepare = settings.prepare
        tests = [test._replace(turns=self._prepared(test.turns)) for test in tests]
        self._items = items = Items(tests, stems=settings.overlap)
        self._grader = Grader(model, items, self._min_score)
        embedded, is_aligner = self._grader.embedded, model.scorer.aligns_words
        by_words = is_aligner and self._min_score >= thresholds.LEAKS
        limit = near.ANY_LENGTH if settings.exact else near.SHORT if by_words else near.PARAGRAPH
        self._near = near.Near(items, embedded, self._min_score, limit)
        self._steps: list[Callable[[Block], Matches]] = [Verbatim(items).find, self._near.by_words]
        if settings.overlap:
            self._steps += [Overlaps(items).find, Reordered(items).find]
        # A run at another threshold finds what this one foresees only if it searches the same way.
        is_wider = is_aligner and not (by_words or settings.exact)
        self._foreseen = np.nextafter(thresholds.LEAKS, 0) if is_wider else 5.0
        self._rewordings = None
        if settings.reworded:
            self._rewordings = Rewordings(items, embedded.vectors, is_aligner)
            self._steps.append(self._rewordings.propose)
            self._foreseen = self._min_score

    def examine(self, model: Model, train: Iterable[Batch]) -> Findings:
        return merge_findings(self._examine(model, *batch) for batch in _in_batches(train))

    def outcome(self, model: Model, findings: Findings) -> Outcome:
        return outcome_of(model, self._items, findings, self._min_score, self._foreseen)

    def _prepared(self, texts: Column) -> Column:
        return without_tags(self._prepare(texts) if self._prepare and len(texts) else texts)

    def _examine(self, model: Model, texts: Column, rows: Rows) -> Findings:
        texts = self._prepared(texts)
        found, sizes = self._by_words(texts)
        passages, found = found[found["kind"] == REWORDED], found[found["kind"] != REWORDED]
        is_open = found["grade"] == CLEAR
        proposed = np.concatenate([found[is_open], self._near.by_cosine(model, texts, sizes)])
        scored = self._grader.graded(model, proposed, texts)
        close = scored[scored["grade"] != CLEAR]
        more = self._grader.graded(model, self._near.crowded_out(model, texts, close), texts)
        found = np.concatenate([found[~is_open], scored, more])
        is_bare = self._items.is_stem[found["item"]] & (found["grade"] >= IN_PART)
        found["kind"][is_bare], found["grade"][is_bare], found["value"][is_bare] = (
            OVERLAP,
            IN_PART,
            1,
        )
        if self._rewordings:
            found = np.concatenate([found, self._rewordings.judged(model, texts, passages, found)])
        return findings_of(found, texts, rows)

    def _by_words(self, texts: Column) -> tuple[Matches, Rows]:
        """What hashing finds, and the number of words in each text."""
        offsets, sizes = utf8(texts).offsets, np.empty(len(texts), np.int64)
        cuts = np.flatnonzero(np.diff(offsets[:-1] // _BLOCK_BYTES)) + 1
        blocks = list(pairwise([0, *cuts.tolist(), len(texts)]))
        found = [NO_MATCHES] * len(blocks)

        def work(number: int, _: int) -> None:
            start, stop = blocks[number]
            block = read_block(texts[start:stop])
            found[number] = np.concatenate([step(block) for step in self._steps])
            found[number]["train"] += start
            sizes[start:stop] = np.diff(block.words.firsts)

        in_blocks(work, len(blocks), 1)
        return np.concatenate(found), sizes


def first_texts(train: Iterable[Batch]) -> Column:
    """A sample, which does not depend on how the texts come."""
    return next(_in_batches(train), (as_column([]),))[0]


def _in_batches(parts: Iterable[Batch]) -> Iterator[Batch]:
    """The same texts in batches of a bounded size, which do not depend on how they came."""
    held: list[Batch] = []
    count = size = 0

    def joined() -> Batch:
        texts, rows = zip(*held, strict=True)
        return pa.concat_arrays(texts), np.concatenate(rows)

    for texts, rows in parts:
        while len(texts):
            offsets = utf8(texts).offsets
            fitting = int(offsets.searchsorted(offsets[0] + _BATCH_BYTES - size))
            taken = min(fitting, BATCH_TEXTS - count, len(texts))
            held.append((texts[:taken], rows[:taken]))
            texts, rows = texts[taken:], rows[taken:]
            count, size = count + taken, size + offsets[taken] - offsets[0]
            if count == BATCH_TEXTS or size >= _BATCH_BYTES:
                yield joined()
                held, count, size = [], 0, 0
    if held:
        yield joined()

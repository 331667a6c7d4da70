"""Finds the test texts that also occur in training data."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass, field
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.scoring.explanation import Explanation
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.model import Model, embed_for_search, judge
from likewise.scoring.results import Result, kind_names
from likewise.scoring.scorer import Embedded
from likewise.tasks import copies, thresholds
from likewise.tasks.boilerplate import Boilerplate
from likewise.tasks.candidates.nearest import NONE, Rows
from likewise.tasks.candidates.search import Candidates, Reach
from likewise.tasks.pairs import Pairs, best_of_each, pick, verify
from likewise.tasks.quotes import Quotes
from likewise.text.columns import Column, as_column, utf8

KINDS = ("exact", "contained", "near")
EXACT, CONTAINED, NEAR = range(3)
BATCH_ROWS = 131_072
_BATCH_BYTES = 1 << 25
_NEAREST = 8
_PROBES = 16
_EXACT_PAIRS = 1e9
# Above any score: the same words in the same order are a leak at every threshold.
_SAME_TEXT, _SAME_WORDS = 7, 6


class Findings(NamedTuple):
    """The closest training text of each test text that has one, whether or not it is a leak."""

    tests: Rows
    trains: Rows
    kinds: NDArray[np.uint8]
    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]
    closeness: NDArray[np.float32]  # What the threshold is applied to.
    texts: NDArray[np.object_]  # The training text, or the quoted part of it.


NO_FINDINGS = Findings(*(np.empty(0, kind) for kind in ("i8", "i8", "u1", "f4", "u1", "f4", "O")))


@dataclass(frozen=True, slots=True, eq=False)
class Leaks(Result):
    """For each test text, in order."""

    train_index: NDArray[np.int64]  # The position of the training text; -1 if clear.
    kind: NDArray[np.object_]  # "exact", "near" or "contained"; empty if clear.
    scores: NDArray[np.float32]  # For "contained", against the quoted part. NaN if clear.
    conflicts: NDArray[np.object_]  # Their kinds, as text.
    min_score: float
    closest: Findings = field(repr=False)  # A row for every test text.


def leaks(
    train: Iterable[Any],
    test: Iterable[Any],
    min_score: float | None = None,
    *,
    exact: bool = False,
    model: ModelChoice = None,
) -> Leaks:
    """Look for each test text in the training texts, which may be a stream of any length.

    `exact` takes candidates from every pair's cosine, however many there are.
    """
    return LeakSearch(as_model(model), as_column(test), min_score, exact).run(_columns(train))


def _columns(texts: Iterable[Any]) -> Iterator[Column]:
    if isinstance(texts, Sized) or not isinstance(texts, Iterable):
        yield as_column(texts)
        return
    stream = iter(texts)
    while block := list(islice(stream, BATCH_ROWS // 16)):
        yield as_column(block)


def in_batches(columns: Iterable[Column]) -> Iterator[Column]:
    """The same texts in batches of a bounded size, which do not depend on how they came."""
    held: list[Column] = []
    rows = size = 0
    for column in columns:
        while len(column):
            offsets = utf8(column).offsets
            fitting = int(offsets.searchsorted(offsets[0] + _BATCH_BYTES - size))
            count = min(fitting, BATCH_ROWS - rows, len(column))
            held.append(column[:count])
            column, rows, size = column[count:], rows + count, size + offsets[count] - offsets[0]
            if rows == BATCH_ROWS or size >= _BATCH_BYTES:
                yield pa.concat_arrays(held)
                held, rows, size = [], 0, 0
    if held:
        yield pa.concat_arrays(held)


class LeakSearch:
    """A test set, made ready for any number of training batches.

    Sentences that many test texts share, such as a prompt, are left out of what is scored.
    """

    def __init__(
        self, model: Model, test: Column, min_score: float | None = None, exact: bool = False
    ) -> None:
        self.min_score = thresholds.choose_min_score(min_score, model, thresholds.LEAKS)
        self.model, self._exact = model, exact
        firsts, self._numbers = copies.number_rows([test])
        self._texts = texts = copies.take(test, firsts)
        self._boilerplate = Boilerplate(texts)
        bodies = self._boilerplate.strip(texts)
        self._test = Embedded(bodies, embed_for_search(model, bodies))
        self._plain, self._quotes = _plain(texts), Quotes(texts)
        self._body_quotes = Quotes(bodies) if self._boilerplate else None
        self._is_empty = pc.binary_length(self._plain).to_numpy() == 0

    def run(self, train: Iterable[Column]) -> Leaks:
        findings, first_row = NO_FINDINGS, 0
        for batch in in_batches(train):
            findings = merge_findings([findings, self.examine(batch, first_row)], self.min_score)
            first_row += len(batch)
        return self.result(findings)

    def examine(self, train: Column, first_row: int) -> Findings:
        """What one batch holds. `first_row` counts the training texts before it."""
        bodies = self._boilerplate.strip(train)
        parts = [self._equal(train), self._quoted(self._quotes, train), self._near(train, bodies)]
        if self._body_quotes:
            parts += [self._quoted(self._body_quotes, bodies), self._repunctuated(train)]
        found = merge_findings(parts, self.min_score)
        return found._replace(trains=found.trains + first_row)

    def result(self, findings: Findings) -> Leaks:
        copies.warn_of_blanks(self._is_empty[self._numbers], "test texts", "counted as clear")
        if self._boilerplate:  # A pair's score is that of the whole texts, as everywhere else.
            near = findings.kinds == NEAR
            tests, trains = self._texts.take(findings.tests[near]), as_column(findings.texts[near])
            findings.scores[near], findings.conflicts[near], *_ = judge(self.model, tests, trains)
        positions = np.full(len(self._plain), NONE)
        positions[findings.tests] = np.arange(len(findings.tests))
        positions = positions[self._numbers]
        missing = (NONE, NONE, 0, np.nan, 0, np.nan, "")
        arrays: Iterable[Any] = findings
        closest = Findings(*map(pick, arrays, repeat(positions), missing))
        is_leak = closest.closeness >= self.min_score
        return Leaks(
            np.where(is_leak, closest.trains, NONE),
            np.where(is_leak, np.array(KINDS, object)[closest.kinds], ""),
            np.where(is_leak, closest.scores, np.nan),
            kind_names(closest.conflicts * is_leak),
            self.min_score,
            closest,
        )

    def _equal(self, train: Column) -> Findings:
        trains = copies.first_equal(self._plain, _plain(train))
        tests = np.flatnonzero((trains != NONE) & ~self._is_empty)
        found = self._scored(tests, trains[tests], train.take(trains[tests]), EXACT)
        found.closeness[:] = _SAME_TEXT
        return found

    def _repunctuated(self, train: Column) -> Findings:
        """Whole copies whose boilerplate is not recognised, since its sentences end elsewhere."""
        trains = copies.first_equal(_letters(self._texts), _letters(train))
        tests = np.flatnonzero(trains != NONE)
        trains, texts = trains[tests], train.take(trains[tests])
        scores, conflicts, differences, _ = judge(self.model, self._texts.take(tests), texts)
        pairs = Pairs(tests, trains, scores, conflicts, differences, scores)
        same = np.flatnonzero(scores == 5)
        return _findings(pairs.where(same), trains[same], texts.take(same), NEAR)

    def _quoted(self, items: Quotes, train: Column) -> Findings:
        quotes, data = items.find(train), utf8(train).data
        spans = zip(quotes["start"], quotes["end"], strict=True)
        parts = as_column([data[start:end].tobytes().decode() for start, end in spans])
        found = self._scored(quotes["item"].copy(), quotes["text"], parts, CONTAINED)
        found.closeness[quotes["edits"] == 0] = _SAME_WORDS
        return found

    def _near(self, train: Column, bodies: Column) -> Findings:
        embedded, firsts, _ = copies.distinct_texts(self.model, bodies)
        floor = thresholds.cosine_floor(self.min_score)
        reach = Reach(_NEAREST, floor, _PROBES, _EXACT_PAIRS)
        proposed = Candidates(embedded).propose(self._test, reach, exact=self._exact)
        pairs = verify(self.model, self._test, embedded, *proposed)
        pairs = pairs.where(copies.is_readable(self._test.vectors)[pairs.lefts])
        pairs = pairs.where(self._deciding(pairs))
        pairs = self._past_conflicts(pairs, embedded.texts)
        pairs = pairs.where(best_of_each(pairs.lefts, _preferences(pairs, self.min_score)))
        return _findings(pairs, firsts[pairs.rights], train.take(firsts[pairs.rights]), NEAR)

    def _deciding(self, pairs: Pairs) -> Rows:
        """Each test text's best pair and, unless that is a leak, its likeliest with a conflict."""
        best = best_of_each(pairs.lefts, [-pairs.scores])
        is_leak = (pairs.scores[best] >= self.min_score) & (pairs.conflicts[best] == 0)
        is_close = pairs.closeness >= self.min_score - thresholds.REPORT_MARGIN
        is_open = ~np.isin(pairs.lefts, pairs.lefts[best[is_leak]])
        held = np.flatnonzero((pairs.conflicts != 0) & is_close & is_open)
        likeliest = (
            held[best_of_each(pairs.lefts[held], [measure[held]])]
            for measure in (pairs.differences, -pairs.closeness)
        )
        return np.unique(np.concatenate([best, *likeliest]))

    def _scored(self, tests: Rows, trains: Rows, texts: Column, kind: int) -> Findings:
        bodies = self._boilerplate.strip(texts)
        pairs = self._past_conflicts(self._verify(tests, bodies), bodies)
        return _findings(pairs, trains, texts, kind)

    def _verify(self, tests: Rows, texts: Column) -> Pairs:
        embedded = Embedded(texts, embed_for_search(self.model, texts))
        return verify(self.model, self._test, embedded, tests, np.arange(len(tests)))

    def _past_conflicts(self, pairs: Pairs, trains: Column) -> Pairs:
        """The pairs with, as their closeness, the score that they would have without conflicts."""
        closeness, held = pairs.scores.copy(), np.flatnonzero(pairs.conflicts)
        lefts, rights = self._test.texts.take(pairs.lefts[held]), trains.take(pairs.rights[held])
        explained = map(self.model.explain, lefts.to_pylist(), rights.to_pylist())
        again = self._verify(pairs.lefts[held], as_column(map(_reconciled, explained)))
        without = np.where(again.conflicts, again.closeness, again.scores)
        closeness[held] = np.maximum(closeness[held], without)
        return pairs._replace(closeness=closeness)


def _reconciled(explanation: Explanation) -> str:
    """The right text, with the left one's words wherever the two conflict."""
    text, end = explanation.right, len(explanation.right)
    for conflict in sorted(explanation.conflicts, key=lambda conflict: -conflict.right.start):
        if conflict.right.end <= end:
            end = conflict.right.start
            text = text[:end] + conflict.left.text + text[conflict.right.end :]
    return text


def merge_findings(parts: Iterable[Findings], min_score: float) -> Findings:
    """The best finding for each test text. The order of the parts does not matter."""
    found = Findings._make(map(np.concatenate, zip(NO_FINDINGS, *parts, strict=True)))
    best = best_of_each(found.tests, [*_preferences(found, min_score), found.kinds, found.trains])
    return Findings._make(array[best] for array in found)


def _preferences(found: Pairs | Findings, min_score: float) -> list[NDArray[Any]]:
    """The closest first; but a leak without a conflict says more than one with."""
    is_plain = (found.closeness > 5) | (found.scores >= min_score) & (found.conflicts == 0)
    return [~is_plain, -found.closeness]


def _findings(pairs: Pairs, trains: Rows, texts: Column, kind: int) -> Findings:
    kinds, strings = np.full(len(trains), kind, np.uint8), np.array(texts.to_pylist(), object)
    return Findings(
        pairs.lefts, trains, kinds, pairs.scores, pairs.conflicts, pairs.closeness, strings
    )


def _plain(texts: Column) -> Column:
    return pc.utf8_lower(copies.tidy(texts))


def _letters(texts: Column) -> Column:
    return pc.replace_substring_regex(pc.utf8_lower(texts), r"[^\pL\pN]+", "")

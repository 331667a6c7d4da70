"""What is looked for: each test row, each of its turns, and the stem of a question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.boilerplate import Boilerplate
from likewise.collection.passages.runs import Numbers, owners_of
from likewise.collection.words import UNSPACED, read_words
from likewise.jobs.leaks.findings import read_block
from likewise.jobs.leaks.licences import without_licences
from likewise.jobs.leaks.questions import Question, are_options, question_in
from likewise.text.columns import Column, as_column
from likewise.text.recipes import stop_words
from likewise.text.rows import Rows

# The words that a part of a row needs to leak by itself. A short answer, such as "It is 18.",
# proves nothing.
_FEWEST_IN_QUESTION, _FEWEST_IN_ANSWER, _FEWEST_IN_OPTION = 3, 10, 13
_MOST_SHARING = 2  # A turn or stem that more distinct rows have is a prompt.


class TestSet(NamedTuple):
    turns: Column
    rows: Rows  # Of each turn, ascending.
    row_count: int


class Links(NamedTuple):
    """Which test rows have which items, by row."""

    rows: Rows
    items: Rows
    texts: Column  # The item as that row spells it.


class Items:
    """The distinct texts to look for. Their `bodies` lack what many rows share, and licences."""

    def __init__(self, tests: Sequence[TestSet], stems: bool) -> None:
        sets = [_turns_by_row(test) for test in tests]
        rows = [row for each in sets for row in each]
        self.joined = as_column(["\n".join(row) for row in rows])
        found: list[tuple[int, str, bool]] = []
        questions, self._boilerplates, first = {}, [], 0
        for each in sets:
            if boilerplate := Boilerplate(self.joined[first : first + len(each)].unique()):
                self._boilerplates.append(boilerplate)
            for row, (parts, question) in enumerate(_looked_for(each, stems), first):
                if question:
                    questions[len(found)] = question
                found += [(row, *text) for text in parts]
            first += len(each)
        texts = as_column([text for _, text, _ in found])
        is_stem = np.array([is_stem for *_, is_stem in found], bool)
        firsts, numbers = copies.number_rows([plain(texts), pa.array(is_stem)])
        self.links = Links(np.array([row for row, *_ in found], np.int64), numbers, texts)
        self.questions = {int(numbers[link]): question for link, question in questions.items()}
        self.texts, self.is_stem = texts.take(firsts), is_stem[firsts]
        self.bodies = read_block(self.strip(self.texts))
        self.sizes = np.diff(self.bodies.words.firsts)
        self.owners = owners_of(self.bodies.words)
        stops = read_words(as_column(sorted(stop_words()))).hashes
        self.is_content = ~np.isin(self.bodies.words.hashes, stops)
        self.rows = self.links.rows[firsts]  # The first that has each item.

    def __len__(self) -> int:
        return len(self.texts)

    def strip(self, texts: Column) -> Column:
        texts = without_licences(texts)
        for boilerplate in self._boilerplates:
            texts = boilerplate.strip(texts)
        return texts

    def sharing(self, keys: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
        """Given a key for each word: the distinct rows that have it, and whether it is the first
        of its kind in its item."""
        order = np.argsort(keys, kind="stable")
        is_new = np.diff(keys[order], prepend=keys[order[:1]] ^ 1) != 0
        groups, owners = np.cumsum(is_new) - 1, self.owners[order]
        in_new_row = is_new | (np.diff(self.rows[owners], prepend=-1) != 0)
        counts, is_first = np.empty(len(keys), np.int64), np.empty(len(keys), bool)
        counts[order] = np.bincount(groups, in_new_row)[groups]
        is_first[order] = is_new | (np.diff(owners, prepend=-1) != 0)
        return counts, is_first

    def totals(self, weights: NDArray[np.generic]) -> NDArray[np.float64]:
        """Given a number for each word: each item's sum."""
        return np.bincount(self.owners, weights, len(self)).astype(np.float64)


def plain(texts: Column) -> Column:
    return pc.utf8_lower(copies.tidy(texts))


def _turns_by_row(test: TestSet) -> list[tuple[str, ...]]:
    turns, cuts = test.turns.to_pylist(), test.rows.searchsorted(np.arange(test.row_count + 1))
    return [tuple(filter(str.strip, turns[start:stop])) for start, stop in pairwise(cuts.tolist())]


def _looked_for(
    rows: list[tuple[str, ...]], stems: bool
) -> Iterator[tuple[list[tuple[str, bool]], Question | None]]:
    """For each row: its texts, the whole first, and whether each is a stem; and its question."""
    parsed = {row: _parse(row) for row in set(rows)}
    sharing = Counter(text for texts, _ in parsed.values() for text in set(texts))
    most = min(_MOST_SHARING, max(len(parsed) - 1, 1))
    for row in rows:
        texts, question = parsed[row]
        own = [(text, text not in row) for text in texts if sharing[text] <= most]
        asked = [text for text, _ in own[:1] + [part for part in own if "?" in part[0]][:1]]
        kept = [
            (text, is_stem)
            for text, is_stem in own
            if (stems if is_stem else text in asked or _with_words([text], _FEWEST_IN_ANSWER))
        ]
        yield ([("\n".join(row), False), *kept] if row else []), question


def _parse(turns: tuple[str, ...]) -> tuple[list[str], Question | None]:
    """The parts of a row that can leak by themselves."""
    for first in range(1, len(turns) - 2):  # A column of options, after the question's.
        if are_options(options := list(turns[first:])):
            listed = Question(turns[first - 1], options)
            parts = _with_words(turns[: first - 1 + listed.stands_alone], _FEWEST_IN_QUESTION)
            return parts + _with_words(options, _FEWEST_IN_OPTION), listed
    question = next(filter(None, map(question_in, turns)), None)
    parts = _with_words(turns, _FEWEST_IN_QUESTION) if len(turns) > 1 else []
    return parts + ([question.stem] if question and question.stands_alone else []), question


def _with_words(texts: Sequence[str], fewest: int) -> list[str]:
    return [text for text in texts if len(_spaced(text).split(None, fewest)) >= fewest]


def _spaced(text: str) -> str:
    """With a space after every two characters of a script that has none, as between words."""
    return text if text.isascii() else re.sub(f"{UNSPACED}{{2}}", r"\g<0> ", text)

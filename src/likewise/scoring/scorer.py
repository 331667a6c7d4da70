"""The interface behind every `Model`. See docs/architecture.md."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.explanation import Explanation
from likewise.scoring.tally import Tally
from likewise.text.columns import Column, Texts, as_column
from likewise.text.rows import Rows, Vectors
from likewise.vectors.folder import write_folder


class Verdicts(NamedTuple):
    """What a scorer found in each pair."""

    scores: NDArray[np.float32]
    conflicts: NDArray[np.uint8]  # Bit i stands for CONFLICT_KINDS[i].
    # The weight of what the texts do not share, in ordinary content words, on the side that has
    # more of it. Unlike the score, it does not shrink as shared text grows. 0 if unknown.
    differences: NDArray[np.float32]
    blank: NDArray[np.bool_]  # One of the texts has nothing that the model can read.


class Annotated(NamedTuple):
    """Each pair's verdict, with the gist of its explanation as text."""

    verdicts: Verdicts
    conflicts: Column
    unmatched_left: Column
    unmatched_right: Column


class Embedded(NamedTuple):
    """Texts and their vectors for search, so that a slow model need not read them twice."""

    texts: Column
    vectors: Vectors

    def take(self, rows: Rows) -> "Embedded":
        return Embedded(self.texts.take(rows), self.vectors[rows])


class Contents(NamedTuple):
    """All that a scorer's folder must hold for it to score the same again."""

    settings: dict[str, Any]  # With the `kind`, as `kinds.KINDS` names it.
    arrays: dict[str, NDArray[Any]]
    files: dict[str, Path] | None = None  # To be copied in, under these names.


class Table(NamedTuple):
    """Row `i` is the vector of `keys[i]`."""

    keys: list[str]
    vectors: Vectors


class Scorer(ABC):
    """One kind of model. It never changes, and it returns what it found rather than warn.

    A score is the weighted sum of a pair's `signals`, within bounds. `fit` changes those weights.
    """

    name: str
    dimensions: int
    recipe: str | None = None
    threshold: float | None = None  # Set by `fit`.
    token_limit: int | None = None  # Longer texts are cut short.
    english_only: bool = False  # It is known to read other languages badly.
    aligns_words: bool = False  # It scores high only where the texts share most of their words.
    is_slow_to_search: bool = False  # Its vectors for search are worth storing.
    notes: Mapping[str, Any] = {}  # How it was made, for its folder's settings.

    @abstractmethod
    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        """Unit rows; zeros for a blank text."""

    @abstractmethod
    def judge(self, lefts: Texts, rights: Texts) -> tuple[Verdicts, Tally]: ...

    @abstractmethod
    def explain(self, left: str, right: str) -> tuple[Explanation, Tally]: ...

    @abstractmethod
    def signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        """For each pair, the values whose weighted sum is the score before it is bounded."""

    @abstractmethod
    def scale(self) -> NDArray[np.float32]:
        """The weights of that sum, and then its constant."""

    @abstractmethod
    def _set_scale(self, scale: NDArray[np.float32]) -> None:
        """Only ever called on a new copy."""

    @abstractmethod
    def contents(self) -> Contents: ...

    # A kind overrides these where it has a faster or a better way.

    def score_one(self, left: str, right: str) -> tuple[float, Tally]:
        verdicts, tally = self.judge([left], [right])
        return float(verdicts.scores[0]), tally

    def embed_for_search(self, texts: Texts) -> tuple[Vectors, Tally]:
        """Vectors whose cosine proposes the pairs that may score high."""
        return self.embed(texts)

    def embed_for_ranking(self, texts: Texts) -> tuple[Vectors, Tally]:
        """The same, where nearly every text will be scored anyway."""
        return self.embed_for_search(texts)

    def annotate(self, lefts: Column, rights: Column) -> tuple[Annotated, Tally]:
        verdicts, tally = self.judge(lefts, rights)
        found = [
            self.explain(*pair)[0]
            for pair in zip(lefts.to_pylist(), rights.to_pylist(), strict=True)
        ]
        cells = (
            ["; ".join(map(str, each.conflicts)) for each in found],
            [" ".join(span.text for span in each.unmatched_left) for each in found],
            [" ".join(span.text for span in each.unmatched_right) for each in found],
        )
        return Annotated(verdicts, *map(as_column, cells)), tally

    def judge_rows(
        self, left: Embedded, right: Embedded, lefts: Rows, rights: Rows
    ) -> tuple[Verdicts, Tally]:
        """`judge` for chosen rows of two collections."""
        return self.judge(left.texts.take(lefts), right.texts.take(rights))

    def steps(self, text: str) -> list[tuple[str, list[str]]]:
        """For a recipe: each step's name, and the words after it."""
        return []

    def word_vectors(self) -> Table | None:
        """Every word that has a vector, commonest first."""
        return None

    def piece_vectors(self) -> Table | None:
        """The same as a WordPiece vocabulary, if words can be spelled from pieces."""
        return None

    # These are the same for every kind.

    def rescaled(
        self,
        scale: NDArray[np.float32],
        threshold: float | None = None,
        name: str | None = None,
        notes: Mapping[str, Any] | None = None,
    ) -> Self:
        twin = copy.copy(self)
        twin._set_scale(scale)
        twin.threshold, twin.name, twin.notes = threshold, name or self.name, notes or {}
        return twin

    def save(self, path: Path) -> None:
        settings, arrays, files = self.contents()
        own = {"name": self.name, "threshold": self.threshold, **self.notes}
        write_folder(path, settings | own, arrays, files)


def saved_threshold(settings: Mapping[str, Any]) -> float | None:
    threshold = settings.get("threshold")
    return None if threshold is None else float(threshold)

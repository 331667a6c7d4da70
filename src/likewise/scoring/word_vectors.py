"""The paper's model: a text is the sum of its words' vectors. See docs/paper.md."""

import copy
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import warn
from likewise.scoring.cosine import CosineModel
from likewise.scoring.coverage import Coverage
from likewise.text.columns import Texts, as_list
from likewise.text.recipes import SIF, Recipe, Tagger, find_recipe
from likewise.text.tagging import tag, tagger
from likewise.text.tokens import is_word
from likewise.vectors.folder import Folder, write_folder
from likewise.vectors.keys import ABSENT
from likewise.vectors.lexicon import Lexicon
from likewise.vectors.reading import read_vector_file
from likewise.vectors.word_table import FOLDER_KIND, WordTable, table_in, unpacked_words

_BLOCK_TEXTS = 8192
# Fewer words than this say too little about the vectors for a library call to warn of.
_TELLING_WORDS = 100


def open_vector_file(path: Path, recipe: str | None) -> "WordVectorModel":
    chosen = _usable(recipe or SIF.name)  # Before the wait for a large file.
    table = read_vector_file(path)
    checksum = zlib.crc32(table.vectors.data, zlib.crc32(table.words.data.data))
    return WordVectorModel(f"{path.name}@{checksum:08x}", table, chosen)


def open_vector_folder(folder: Folder, recipe: str | None) -> "WordVectorModel":
    settings = folder.settings
    saved = settings.get("recipe", SIF.name)
    name = settings.get("name") or f"{folder.path.resolve().name}@{settings['checksum']}"
    model = WordVectorModel(name, table_in(folder), _usable(recipe or saved))
    model._training = settings.get("training")
    model._restore_calibration(folder)
    if model.recipe != saved and (model._line, model.threshold) != (CosineModel._line, None):
        warn(f"{folder.path} was fitted with {saved}, so {model.recipe} keeps the unfitted scale.")
        return model._following(model._recipe)
    return model


def _usable(name: str) -> Recipe:
    recipe = find_recipe(name)
    if recipe.needs_tagger:
        tagger()
    return recipe


def _words(steps: list[tuple[str, list[str]]]) -> list[str]:
    """What is looked up after a recipe's last step. Punctuation has no vector in any recipe."""
    return list(filter(is_word, steps[-1][1]))


class WordVectorModel(CosineModel):
    _training: dict[str, Any] | None = None

    def __init__(self, name: str, table: WordTable, recipe: Recipe) -> None:
        self.name, self.dimensions = name, table.vectors.shape[1]
        self._table, self._lexicon = table, Lexicon(table)
        self._use(recipe, tag)

    def _use(self, recipe: Recipe, tagger: Tagger) -> None:
        self.recipe, self._recipe, self._tagger = recipe.name, recipe, tagger
        self._coverage = Coverage()

    def _following(self, recipe: Recipe, tagger: Tagger = tag) -> "WordVectorModel":
        """The same vectors under another recipe, on the paper's own scale."""
        model = copy.copy(self)
        model._line, model.threshold = CosineModel._line, None
        model._use(recipe, tagger)
        return model

    def score(self, left: Any, right: Any) -> Any:
        return self._checking_coverage(super().score(left, right))

    def embed(self, texts: Iterable[Any]) -> NDArray[np.float32]:
        return self._checking_coverage(super().embed(texts))

    def _checking_coverage(self, result: Any) -> Any:
        if self._coverage.words >= _TELLING_WORDS:
            self._coverage.warn_if_high()
        return result

    def _embed(self, texts: Texts) -> NDArray[np.float32]:
        texts = as_list(texts)
        units = np.zeros((len(texts), self.dimensions), np.float32)
        for start in range(0, len(texts), _BLOCK_TEXTS):
            block = slice(start, start + _BLOCK_TEXTS)
            sums = self._sums([_words(self._recipe.steps(t, self._tagger)) for t in texts[block]])
            lengths = np.sqrt((sums * sums).sum(axis=1, keepdims=True))
            np.divide(sums, lengths, out=units[block], where=lengths > 0)
        return units

    def _sums(self, sentences: list[list[str]]) -> NDArray[np.float32]:
        words = [word for sentence in sentences for word in sentence]
        ends = np.cumsum([0, *map(len, sentences)])
        rows = self._lexicon.rows(words, ends, any_case=self._recipe.any_case)
        self._coverage.words += len(words)
        self._coverage.unknown += int((rows == ABSENT).sum())
        known = np.flatnonzero(rows >= 0)
        add = self._lexicon.sif_sums if self._recipe.sif else self._lexicon.sums
        return add(rows[known], np.searchsorted(known, ends))

    def _steps(self, text: str) -> list[tuple[str, list[str]]]:
        """Each step's name and the words after it; last, those that are summed."""
        steps = self._recipe.steps(text, self._tagger)
        words = _words(steps)
        rows = self._lexicon.rows(words, np.array([0, len(words)]), self._recipe.any_case)
        return [*steps, ("with a vector", [self._lexicon.word(row) for row in rows[rows >= 0]])]

    def _word_vectors(self) -> tuple[list[str], NDArray[np.float32]]:
        return unpacked_words(self._table.words), self._table.vectors

    def _save(self, path: Path, notes: dict[str, Any]) -> None:
        settings = {"kind": FOLDER_KIND, "name": self.name, "recipe": self.recipe}
        training = {"training": self._training} if self._training else {}
        write_folder(path, settings | training | self._calibration() | notes, self._table.arrays())

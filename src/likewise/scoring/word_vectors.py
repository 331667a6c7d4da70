"""The paper's model: a text is the sum of its words' vectors. See docs/paper.md."""

import zlib
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from likewise.errors import warn
from likewise.scoring.cosine import UNFITTED, CosineScorer
from likewise.scoring.scorer import Contents, Table
from likewise.scoring.tally import Tally
from likewise.text.columns import Texts, as_list
from likewise.text.recipes import SIF, Recipe, Tagger, find_recipe
from likewise.text.rows import Vectors
from likewise.text.tagging import tag, tagger
from likewise.text.tokens import is_word
from likewise.vectors.folder import Folder
from likewise.vectors.keys import ABSENT
from likewise.vectors.lexicon import Lexicon
from likewise.vectors.reading import read_vector_file
from likewise.vectors.word_table import FOLDER_KIND, WordTable, table_in, unpacked_words

_BLOCK_TEXTS = 8192


def open_vector_file(path: Path, recipe: str | None) -> "WordVectorScorer":
    chosen = _usable(recipe or SIF.name)  # Before the wait for a large file.
    table = read_vector_file(path)
    checksum = zlib.crc32(table.vectors.data, zlib.crc32(table.words.data.data))
    return WordVectorScorer(f"{path.name}@{checksum:08x}", table, chosen)


def open_folder(folder: Folder, recipe: str | None) -> "WordVectorScorer":
    settings = folder.settings
    saved = settings.get("recipe", SIF.name)
    name = settings.get("name") or f"{folder.path.resolve().name}@{settings['checksum']}"
    model = WordVectorScorer(name, table_in(folder), _usable(recipe or saved))
    model._training = settings.get("training")
    model.restore(settings)
    if model.recipe != saved and (model.line, model.threshold) != (UNFITTED, None):
        warn(f"{folder.path} was fitted with {saved}, so {model.recipe} keeps the unfitted scale.")
        return model.following(model.reading)
    return model


def _usable(name: str) -> Recipe:
    recipe = find_recipe(name)
    if recipe.needs_tagger:
        tagger()
    return recipe


def _words(steps: list[tuple[str, list[str]]]) -> list[str]:
    """What is looked up after a recipe's last step. Punctuation has no vector in any recipe."""
    return list(filter(is_word, steps[-1][1]))


class WordVectorScorer(CosineScorer):
    _training: dict[str, Any] | None = None

    def __init__(self, name: str, table: WordTable, recipe: Recipe) -> None:
        self.name, self.dimensions = name, table.vectors.shape[1]
        self._table, self._lexicon = table, Lexicon(table)
        self._use(recipe, tag)

    def _use(self, recipe: Recipe, tagger: Tagger) -> None:
        self.recipe, self.reading, self._tagger = recipe.name, recipe, tagger

    def following(self, recipe: Recipe, tagger: Tagger = tag) -> Self:
        """The same vectors under another recipe, on the paper's own scale."""
        twin = self.rescaled(np.array(UNFITTED, np.float32))
        twin._use(recipe, tagger)
        return twin

    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        texts, total = as_list(texts), Tally()
        units = np.zeros((len(texts), self.dimensions), np.float32)
        for start in range(0, len(texts), _BLOCK_TEXTS):
            block = slice(start, start + _BLOCK_TEXTS)
            sentences = [_words(self.reading.steps(text, self._tagger)) for text in texts[block]]
            sums, tally = self.sums(sentences)
            lengths = np.sqrt((sums * sums).sum(axis=1, keepdims=True))
            np.divide(sums, lengths, out=units[block], where=lengths > 0)
            total += tally
        return units, total

    def sums(self, sentences: list[list[str]]) -> tuple[NDArray[np.float32], Tally]:
        words = [word for sentence in sentences for word in sentence]
        ends = np.cumsum([0, *map(len, sentences)])
        rows = self._lexicon.rows(words, ends, any_case=self.reading.any_case)
        known = np.flatnonzero(rows >= 0)
        add = self._lexicon.sif_sums if self.reading.sif else self._lexicon.sums
        tally = Tally(len(words), int((rows == ABSENT).sum()))
        return add(rows[known], np.searchsorted(known, ends)), tally

    def steps(self, text: str) -> list[tuple[str, list[str]]]:
        """The last step gives the words that are summed."""
        steps = self.reading.steps(text, self._tagger)
        words = _words(steps)
        rows = self._lexicon.rows(words, np.array([0, len(words)]), self.reading.any_case)
        return [*steps, ("with a vector", [self._lexicon.word(row) for row in rows[rows >= 0]])]

    def word_vectors(self) -> Table:
        return Table(unpacked_words(self._table.words), self._table.vectors)

    def contents(self) -> Contents:
        settings = {"kind": FOLDER_KIND, "name": self.name, "recipe": self.recipe}
        training = {"training": self._training} if self._training else {}
        return Contents(settings | training | {"line": list(self.line)}, self._table.arrays())

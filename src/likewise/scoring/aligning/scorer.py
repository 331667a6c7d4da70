"""The model that likewise comes with, and those that `fit` makes from it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import compiled_for
from likewise.native.threads import in_blocks
from likewise.scoring.aligning.explain.columns import Notes, notes_for
from likewise.scoring.aligning.explain.one_pair import explanation
from likewise.scoring.aligning.kernels import VERDICT, embed_texts, judge_pairs
from likewise.scoring.aligning.score.head import HIDDEN, SIGNALS
from likewise.scoring.aligning.score.settings import complete_settings, make_head, open_head
from likewise.scoring.aligning.stored.lexicon import NONE, WIDTH, Lexicon, open_lexicon
from likewise.scoring.aligning.stored.traits import CONTRACTION
from likewise.scoring.aligning.workspace import Workspace, larger_workspace, workspace
from likewise.scoring.explanation import Explanation
from likewise.scoring.scorer import Annotated, Contents, Scorer, Table, Verdicts, saved_threshold
from likewise.scoring.tally import ALL_READ, Tally
from likewise.text.columns import Column, Texts, Utf8, utf8
from likewise.text.rows import Vectors
from likewise.vectors.folder import Folder
from likewise.vectors.keys import key_words
from likewise.vectors.notices import notice_files

# Large enough to hide the cost of a call, small enough that threads finish together.
_BLOCK_TEXTS = 1_024
_NO_SIGNALS = np.empty((0, SIGNALS), np.float32)
_NO_NOTES = notes_for(0, 0)


def open_folder(folder: Folder, recipe: str | None) -> "AligningScorer":
    return AligningScorer(folder)


class AligningScorer(Scorer):
    dimensions = WIDTH
    english_only = True
    aligns_words = True

    def __init__(self, folder: Folder) -> None:
        settings = folder.settings
        self.name = str(settings["name"])
        self._folder = folder
        self._lexicon = open_lexicon(folder)
        self._head = open_head(folder)
        self.threshold = saved_threshold(settings)

    @property
    def lexicon(self) -> Lexicon:
        return self._lexicon

    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        return self._sums(texts, for_search=False), ALL_READ

    def embed_for_search(self, texts: Texts) -> tuple[Vectors, Tally]:
        return self._sums(texts, for_search=True), ALL_READ

    def _sums(self, texts: Texts, for_search: bool) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), WIDTH), np.float32)

        def embed_block(start: int, stop: int) -> None:
            block, out = utf8(texts, start, stop), vectors[start:stop].reshape(-1)
            _with_room(lambda work: embed_texts(self._lexicon, block, for_search, work, out))

        in_blocks(embed_block, len(texts), _BLOCK_TEXTS)
        return vectors

    def judge(self, lefts: Texts, rights: Texts) -> tuple[Verdicts, Tally]:
        return _as_verdicts(self._verdicts(lefts, rights, _NO_SIGNALS)), ALL_READ

    def annotate(self, lefts: Column, rights: Column) -> tuple[Annotated, Tally]:
        import pyarrow as pa
        import pyarrow.compute as pc

        verdicts, parts = np.empty(len(lefts), VERDICT), {}

        def annotate_block(start: int, stop: int) -> None:
            pairs = utf8(lefts, start, stop), utf8(rights, start, stop)
            notes = notes_for(stop - start, sum(int(np.ptp(side.offsets)) for side in pairs))
            self._run(*pairs, verdicts[start:stop], _NO_SIGNALS, notes)
            buffers = pa.py_buffer(notes.offsets), pa.py_buffer(notes.data)
            cells = pa.LargeStringArray.from_buffers(3 * (stop - start), *buffers)
            parts[start] = cells, notes.is_written

        in_blocks(annotate_block, len(lefts), _BLOCK_TEXTS)
        cells, written = zip(*(parts[start] for start in sorted(parts)), strict=True)
        rest, joined = np.concatenate(written) == 0, pa.concat_arrays(cells)
        columns = [joined.take(np.arange(n, len(joined), 3)) for n in range(3)]
        if rest.any():
            others = super().annotate(lefts.filter(rest), rights.filter(rest))[0][1:]
            columns = [
                pc.replace_with_mask(a, rest, b) for a, b in zip(columns, others, strict=True)
            ]
        return Annotated(_as_verdicts(verdicts), *columns), ALL_READ

    def score_one(self, left: str, right: str) -> tuple[float, Tally]:
        return float(self._judge_one(left, right)[0]["score"]), ALL_READ

    def explain(self, left: str, right: str) -> tuple[Explanation, Tally]:
        verdict, work = self._judge_one(left, right)
        return explanation(left, right, verdict, work, self._lexicon.folding), ALL_READ

    def signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        signals = np.zeros((len(lefts), SIGNALS), np.float32)
        self._verdicts(lefts, rights, signals)
        return signals

    def scale(self) -> NDArray[np.float32]:
        return np.append(self._head.scale[:SIGNALS], np.float32(self._head.bias))

    def _set_scale(self, scale: NDArray[np.float32]) -> None:
        self._head = make_head(self._head.layer, scale)

    def contents(self) -> Contents:
        head = {"head_layer": self._head.layer.reshape(-1, HIDDEN), "head_scale": self.scale()}
        settings = complete_settings(self._folder.settings)
        return Contents(settings, self._folder.arrays | head, notice_files())

    def word_vectors(self) -> Table:
        words, rows = key_words(self._lexicon.words), self._lexicon.entries["row"][:-1]
        listed = np.flatnonzero(rows != NONE)
        return Table([words[entry] for entry in listed], self._rows(rows[listed]))

    def piece_vectors(self) -> Table:
        """A contraction is the sum of its words."""
        lexicon, (words, vectors) = self._lexicon, self.word_vectors()
        endings, entries = key_words(lexicon.endings), lexicon.entries
        short = np.flatnonzero(entries["traits"] & CONTRACTION)
        full = lexicon.relatives[entries["relatives"][short, None] + [0, 1]] >> 4
        names = key_words(lexicon.words)
        return Table(
            [*words, *(f"##{ending}" for ending in endings), *(names[entry] for entry in short)],
            np.vstack(
                [
                    vectors,
                    self._rows(np.arange(len(endings))),
                    self._rows(entries["row"][full]).sum(axis=1),
                ]
            ),
        )

    def _rows(self, rows: NDArray[np.integer]) -> NDArray[np.float32]:
        table = self._lexicon.vectors.reshape(-1, WIDTH)
        return table[rows] * self._lexicon.factors[rows, None]

    def _verdicts(self, lefts: Texts, rights: Texts, signals: NDArray[np.float32]) -> NDArray[Any]:
        verdicts = np.empty(len(lefts), VERDICT)

        def judge_block(start: int, stop: int) -> None:
            pairs = utf8(lefts, start, stop), utf8(rights, start, stop)
            self._run(*pairs, verdicts[start:stop], signals[start:stop])

        in_blocks(judge_block, len(lefts), _BLOCK_TEXTS)
        return verdicts

    def _judge_one(self, left: str, right: str) -> tuple[Any, Workspace]:
        verdicts = np.empty(1, VERDICT)
        work = self._run(utf8([left]), utf8([right]), verdicts, _NO_SIGNALS)
        return verdicts[0], work

    def _run(
        self,
        lefts: Utf8,
        rights: Utf8,
        verdicts: NDArray[Any],
        signals: NDArray[np.float32],
        notes: Notes = _NO_NOTES,
    ) -> Workspace:
        judge, lexicon, head = self._judge_pairs, self._lexicon, self._head
        return _with_room(
            lambda work: judge(lexicon, head, lefts, rights, work, verdicts, signals, notes)
        )

    @cached_property
    def _judge_pairs(self) -> Callable[..., int]:
        texts, verdicts = utf8([]), np.empty(0, VERDICT)
        arguments = self._lexicon, self._head, texts, texts, workspace(), verdicts, _NO_SIGNALS
        return compiled_for(judge_pairs, *arguments, _NO_NOTES)


def _as_verdicts(found: NDArray[Any]) -> Verdicts:
    return Verdicts(*(found[name].copy() for name in ("score", "kinds", "difference", "blank")))


def _with_room(run: Callable[[Workspace], int]) -> Workspace:
    """Run a kernel; if it asks for a larger workspace, again with that."""
    work = workspace()
    while longest := run(work):
        room = work.room
        del work  # So that the two are never there at once.
        work = larger_workspace(longest, room)
    return work

"""The aligner and a transformer, as one scorer. docs/internals/model.md gives the formula."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.score.head import FEATURE_NAMES, HIDDEN
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.scoring.aligning.stored.constants import CURRENT
from likewise.scoring.careful import languages
from likewise.scoring.careful.calibration import Calibration, calibrate
from likewise.scoring.careful.head import SCALE, SETTINGS, Evidence, differences, signals_of
from likewise.scoring.careful.reader import Reader, plain
from likewise.scoring.explanation import CONFLICT_KINDS, Explanation
from likewise.scoring.foreign.scorer import ForeignScorer, open_copy
from likewise.scoring.scorer import Contents, Scorer, Verdicts, saved_threshold
from likewise.scoring.tally import ALL_READ, Tally
from likewise.text.columns import Texts, as_list
from likewise.text.rows import Vectors
from likewise.vectors.folder import Folder

_ANY_LANGUAGE = sum(1 << CONFLICT_KINDS.index(kind) for kind in ("number", "identifier"))
_BOUNDS = {name: CURRENT[name] for name in ("ceiling", "squeeze_from", "squeeze")}


class _Read(NamedTuple):
    verdicts: Verdicts  # The aligner's.
    evidence: Evidence
    cosines: NDArray[np.float32]


class CarefulScorer(Scorer):
    def __init__(
        self, aligner: Scorer, transformer: ForeignScorer, calibration: Calibration
    ) -> None:
        self._aligner, self._transformer = aligner, transformer
        self._vectors = Reader(transformer, calibration.is_multilingual)
        self.name, self.dimensions = f"{aligner.name}+{transformer.name}", transformer.dimensions
        self._calibration, self.english_only = calibration, not calibration.is_multilingual
        # The aligner's vectors propose nothing of use in other languages.
        self.is_slow_to_search = calibration.is_multilingual
        self._scale, self._settings = np.array(SCALE, np.float32), SETTINGS | _BOUNDS

    def embed(self, texts: Texts) -> tuple[Vectors, Tally]:
        return self._vectors([plain(text) for text in as_list(texts)]), ALL_READ

    def embed_for_search(self, texts: Texts) -> tuple[Vectors, Tally]:
        return (
            self.embed(texts) if self.is_slow_to_search else self._aligner.embed_for_search(texts)
        )

    def embed_for_ranking(self, texts: Texts) -> tuple[Vectors, Tally]:
        if self.is_slow_to_search:
            return self.embed(texts)
        halves = self._aligner.embed_for_search(texts)[0], self.embed(texts)[0]
        return np.hstack(halves) * np.float32(0.5**0.5), ALL_READ

    def judge(self, lefts: Texts, rights: Texts) -> tuple[Verdicts, Tally]:
        return self._verdicts(self._read(as_list(lefts), as_list(rights))), ALL_READ

    def _verdicts(self, read: _Read) -> Verdicts:
        (words, conflicts, own, blank), settings = read.verdicts, self._settings
        sums = (signals_of(read.evidence, settings) * self._scale[:-1]).sum(axis=1) + self._scale[
            -1
        ]
        scores = np.clip(sums, 0, settings["ceiling"])
        squeezed = (
            settings["squeeze_from"] + (scores - settings["squeeze_from"]) * settings["squeeze"]
        )
        scores = np.where(conflicts, np.minimum(scores, squeezed), scores)
        scores = np.where(blank | (words == 5), words, scores).astype(np.float32)
        return Verdicts(scores, conflicts, differences(read.evidence, own, scores), blank)

    def explain(self, left: str, right: str) -> tuple[Explanation, Tally]:
        read, found = self._read([left], [right]), self._aligner.explain(left, right)[0]
        score, cosine = float(self._verdicts(read).scores[0]), float(read.cosines[0])
        if read.evidence.is_foreign[0]:
            figures = self._aligner.explain(*map(languages.figures_of, (left, right)))[0].conflicts
            conflicts = tuple(x for x in figures if x.kind in ("number", "identifier"))
            return Explanation(left, right, score, cosine, conflicts=conflicts), ALL_READ
        return replace(found, score=score, cosine=cosine, transformer=score - found.score), ALL_READ

    def signals(self, lefts: Texts, rights: Texts) -> NDArray[np.float32]:
        return signals_of(self._read(as_list(lefts), as_list(rights)).evidence, self._settings)

    def _read(self, lefts: list[str], rights: list[str]) -> _Read:
        verdicts = self._aligner.judge(lefts, rights)[0]
        features = self._aligner.signals(lefts, rights)[:, HIDDEN:]
        numbers: dict[str, int] = {}
        sides = np.array(
            [numbers.setdefault(x, len(numbers)) for x in lefts + rights], int
        ).reshape(2, -1)
        texts, is_open = list(map(plain, numbers)), ~verdicts.blank & (verdicts.scores < 5)
        is_foreign = np.zeros(len(lefts), bool)
        if self._calibration.is_multilingual:
            is_english = np.array(
                [languages.is_english(x, self._common_words) for x in texts], bool
            )
            is_foreign = ~is_english[sides].all(axis=0) & ~verdicts.blank
            rows = np.flatnonzero(is_foreign)
            figures = (
                [languages.figures_of(side[row]) for row in rows] for side in (lefts, rights)
            )
            verdicts.conflicts[rows] = self._aligner.judge(*figures)[0].conflicts & _ANY_LANGUAGE
            is_open |= is_foreign & (verdicts.conflicts > 0)
            is_foreign &= is_open
            verdicts.scores[is_foreign] = 0
        else:
            is_open &= np.array(list(map(languages.is_latin, texts)), bool)[sides].all(axis=0)
        needed, places = np.unique(sides[:, is_open], return_inverse=True)
        vectors, places = self._vectors([texts[number] for number in needed]), places.reshape(2, -1)
        cosines = (verdicts.scores == 5).astype(np.float32)
        cosines[is_open] = (vectors[places[0]] * vectors[places[1]]).sum(axis=1)
        named = dict(zip(FEATURE_NAMES, features.T, strict=True))
        evidence = Evidence(
            verdicts.scores, named, self._calibration(cosines), is_foreign, ~is_open
        )
        return _Read(verdicts, evidence, cosines)

    @cached_property
    def _common_words(self) -> frozenset[str]:
        table = self._aligner.word_vectors()
        return frozenset(table.keys[: languages.COMMON_WORDS] if table else ())

    def scale(self) -> NDArray[np.float32]:
        return self._scale

    def _set_scale(self, scale: NDArray[np.float32]) -> None:
        self._scale = scale

    def contents(self) -> Contents:
        words, transformer = self._aligner.contents(), self._transformer.contents()
        settings = {
            "kind": "careful",
            "format_version": 3,
            "aligner": words.settings | {"name": self._aligner.name},
            "transformer": transformer.settings,
            "calibration": list(self._calibration),
            "constants": self._settings,
        }
        files = (words.files or {}) | (transformer.files or {})
        return Contents(settings, words.arrays | {"careful_scale": self._scale}, files)

    def restore(self, folder: Folder) -> None:
        constants: Mapping[str, Any] = folder.settings["constants"]
        self._settings = {name: float(constants[name]) for name in self._settings}
        self._scale = folder.array("careful_scale", np.float32, len(SCALE))
        self.name, self.threshold = str(folder.settings["name"]), saved_threshold(folder.settings)


def join(aligner: Scorer, transformer: ForeignScorer) -> CarefulScorer:
    return CarefulScorer(aligner, transformer, calibrate(transformer))


def open_folder(folder: Folder, recipe: str | None) -> CarefulScorer:
    settings = folder.settings
    arrays = {name: array for name, array in folder.arrays.items() if name != "careful_scale"}
    aligner = AligningScorer(Folder(folder.path, settings["aligner"], arrays))
    transformer = open_copy(folder, settings["transformer"], whole=True)
    scorer = CarefulScorer(aligner, transformer, Calibration(*settings["calibration"]))
    scorer.restore(folder)
    return scorer

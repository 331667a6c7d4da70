"""Puts each text into one of the user's categories. See docs/label.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import NONE, Rows, Vectors, products_in_blocks
from likewise.collection.pairs import pick
from likewise.errors import InputError
from likewise.jobs.grouping import confidence
from likewise.jobs.grouping.categories import read_examples
from likewise.jobs.grouping.classifier import Classifier
from likewise.jobs.grouping.pool import BLOCK_TEXTS
from likewise.scoring.loading import ModelChoice, as_model
from likewise.scoring.results import Result
from likewise.text.columns import as_column

_THREAD_TEXTS = 1_024
_CHOICE = np.dtype([("best", "i8"), ("second", "i8"), ("nearest", "i8"), ("confidence", "f4")])


@dataclass(frozen=True, slots=True, eq=False)
class Labels(Result):
    """The arrays have an item for each text."""

    labels: NDArray[np.object_]  # None below the minimum confidence, and for a blank text.
    confidence: NDArray[np.float32]  # The chance that the likeliest category is right.
    runner_up: NDArray[np.object_]  # The likeliest category that was not given.
    nearest_example: Rows  # Its position, among the likeliest category's; -1 for a blank text.
    categories: list[Any]
    accuracy: float | None  # On examples that were left out in turn. None if they are too few.

    def to_arrow(self) -> pa.Table:
        """Whole numbers stay so as labels. Any other label becomes text."""
        is_whole = all(type(category) is int for category in self.categories)

        def column(labels: NDArray[np.object_]) -> pa.Array:
            if is_whole:
                return pa.array(labels, pa.int64())
            return pa.array([None if x is None else str(x) for x in labels], pa.string())

        return pa.table(
            {
                "label": column(self.labels),
                "confidence": self.confidence,
                "runner_up": column(self.runner_up),
                "nearest_example": self.nearest_example,
            }
        )


def label(
    texts: Iterable[Any],
    examples: Iterable[Any],
    labels: Iterable[Any],
    *,
    min_confidence: float = 0,
    model: ModelChoice = None,
) -> Labels:
    """Give each text one of `labels`, which has a label for each of `examples`.

    An example can be a text, a description, or the label itself. Below `min_confidence`, a text
    gets None.
    """
    _check_confidence(min_confidence)
    model, column = as_model(model), as_column(texts)
    known = read_examples(model, examples, labels)
    classifier = Classifier(model, known)
    calibration, accuracy = confidence.usual_calibration(known, confidence.Constants()), None
    if len(rows := confidence.rows_to_leave_out(known)):
        left_out, truths = classifier.left_out(rows), known.categories[rows]
        calibration = confidence.refined(calibration, left_out, truths)
        accuracy = float(np.mean(left_out.outputs.argmax(axis=1) == truths))

    firsts, numbers = copies.number_rows([column])
    choices = np.empty(len(firsts), _CHOICE)
    for start in range(0, len(firsts), BLOCK_TEXTS):
        block = slice(start, start + BLOCK_TEXTS)
        choices[block] = _choose(classifier, calibration, model.embed(column.take(firsts[block])))
    choices = choices[numbers]
    copies.warn_of_blanks(choices["best"] == NONE, "texts", "left without a label")
    is_sure, names = choices["confidence"] >= min_confidence, np.fromiter(known.labels, object)
    return Labels(
        pick(names, np.where(is_sure, choices["best"], NONE), None),
        choices["confidence"].copy(),
        pick(names, np.where(is_sure, choices["second"], choices["best"]), None),
        choices["nearest"].copy(),
        known.labels,
        accuracy,
    )


def _check_confidence(value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(
            f"the minimum confidence is {value!r}. Give a share from 0 to 1, such as 0.8."
        )


def _choose(
    classifier: Classifier, calibration: confidence.Calibration, vectors: Vectors
) -> NDArray[Any]:
    choices = np.empty(len(vectors), _CHOICE)

    def choose_block(start: int, stop: int) -> None:
        evidence, block = classifier.evidence(vectors[start:stop]), choices[start:stop]
        block["confidence"], block["nearest"] = calibration.chances(evidence), evidence.nearest
        block["best"] = evidence.outputs.argmax(axis=1)
        evidence.outputs[np.arange(len(block)), block["best"]] = -np.inf
        block["second"] = evidence.outputs.argmax(axis=1)

    products_in_blocks(choose_block, len(vectors), _THREAD_TEXTS)
    choices[~copies.is_readable(vectors)] = (NONE, NONE, NONE, 0)
    return choices

"""Decides each row's label: by the last example with its very text, or else by the classifier."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.collection import copies
from likewise.collection.candidates.nearest import products_in_blocks
from likewise.collection.fields import as_one
from likewise.collection.pairs import pick
from likewise.collection.pool import BLOCK_TEXTS, embed_for_grouping
from likewise.errors import warn
from likewise.jobs.label import confidence, novelty
from likewise.jobs.label.categories import embed_examples
from likewise.jobs.label.classifier import Classifier
from likewise.jobs.label.reading import Correction, Taught, spelled_as
from likewise.jobs.themes.finding import find_themes
from likewise.running.given import Given
from likewise.scoring.model import Model
from likewise.text.columns import Column, as_column
from likewise.text.rows import NONE, Rows, Vectors

_THREAD_TEXTS = 1_024
_CHOICE = np.dtype(
    [("best", "i8"), ("second", "i8"), ("nearest", "i8"), ("confidence", "f4"), ("fits", "?")]
)
_EVEN_CHANCE = 0.5


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelled:
    """The arrays have an item for each text."""

    labels: NDArray[np.object_]  # None below the minimum confidence, in a new theme, or if blank.
    confidence: NDArray[np.float32]  # The chance that the likeliest category is right.
    runner_up: NDArray[np.object_]  # The likeliest category that was not given.
    # Its position among the examples, and then the corrections; -1 for a blank text.
    nearest_example: Rows
    new_theme: NDArray[np.object_] | None  # If asked for: its name, for a text without a label.
    categories: list[Any]
    accuracy: float | None  # On examples that were left out in turn. None if they are too few.
    example_texts: list[str] = field(repr=False)


def find_labels(
    model: Model,
    given: Given,
    taught: Taught,
    corrections: list[Correction],
    min_confidence: float,
    new_themes: bool,
) -> Labelled:
    pairs = zip(taught.originals, taught.decides, strict=True)
    if unlabelled := sum(bool(text.strip()) and not decides for text, decides in pairs):
        warn(f"{unlabelled:,} of {len(taught.labels):,} examples have no label, and are left out.")
    said = _with_corrections(taught, corrections)
    latest = _latest_equal(as_column(said.originals), as_column(said.texts), said)
    overruled = {
        at for at, x in enumerate(latest) if x != NONE and said.labels[x] != said.labels[at]
    }
    known = embed_examples(model, said.texts, said.labels, overruled)
    choices, accuracy = _classify(model, Classifier(model, known), given.texts, new_themes)

    deciding = _latest_equal(as_one(given.originals), given.texts, said)
    numbers = {label: number for number, label in enumerate(known.labels)}
    decided = pick(np.array([numbers.get(x, NONE) for x in said.labels], np.int64), deciding, NONE)
    is_given = (choices["confidence"] >= min_confidence) & (choices["fits"] | (not new_themes))
    guessed = np.where(is_given, choices["best"], NONE)
    chosen = np.where(deciding == NONE, guessed, decided)
    is_blank = (choices["best"] == NONE) & (deciding == NONE)
    copies.warn_of_blanks(is_blank, "texts", "left without a label")

    names = np.fromiter(known.labels, object)
    runner_up = np.where(chosen == choices["best"], choices["second"], choices["best"])
    return Labelled(
        labels=pick(names, chosen, None),
        confidence=np.where(deciding == NONE, choices["confidence"], decided != NONE),
        runner_up=pick(names, runner_up, None),
        nearest_example=np.where(deciding == NONE, choices["nearest"], deciding),
        new_theme=_new_themes(model, given.texts, chosen == NONE) if new_themes else None,
        categories=known.labels,
        accuracy=accuracy,
        example_texts=said.texts,
    )


def _with_corrections(taught: Taught, corrections: list[Correction]) -> Taught:
    texts = [text for text, _ in corrections]
    labels = spelled_as([label for _, label in corrections], taught.labels)
    return taught.then(Taught(texts, texts, labels, decides=[True] * len(texts)))


def _latest_equal(originals: Column, texts: Column, said: Taught) -> Rows:
    """For each text, the last example that decides and is equal to it, before cleaning or after."""
    spelled = copies.tidy(as_column(said.originals))
    has_text = np.array(spelled.to_pylist(), object) != ""
    backwards = np.flatnonzero(np.array(said.decides, bool) & has_text)[::-1]
    before, after = (
        pick(backwards, copies.first_equal(copies.tidy(side), spelled.take(backwards)), NONE)
        for side in (originals, texts)
    )
    return np.maximum(before, after)


def _classify(
    model: Model, classifier: Classifier, texts: Column, seeks_new: bool
) -> tuple[NDArray[Any], float | None]:
    """A `_CHOICE` for each text, and the accuracy on examples that were left out."""
    known = classifier.examples
    calibration, accuracy = confidence.usual_calibration(known, confidence.Constants()), None
    if len(rows := confidence.rows_to_leave_out(known)):
        left_out, truths = classifier.left_out(rows), known.categories[rows]
        calibration = confidence.refined(calibration, left_out, truths)
        accuracy = float(np.mean(left_out.outputs.argmax(axis=1) == truths))
    firsts, numbers = copies.number_rows([texts])
    choices = np.empty(len(firsts), _CHOICE)
    for start in range(0, len(firsts), BLOCK_TEXTS):
        block = slice(start, start + BLOCK_TEXTS)
        vectors = embed_for_grouping(model, texts.take(firsts[block]))
        choices[block] = _choose(classifier, calibration, vectors)
    is_doubtful = choices["confidence"] < _EVEN_CHANCE
    if not len(rows):  # Nothing tells how near a row should be to its label.
        choices["fits"] = ~is_doubtful
    elif seeks_new:
        familiarity = novelty.familiarity(
            model, classifier, left_out, texts.take(firsts), is_doubtful
        )
        is_new = familiarity < novelty.UNFAMILIAR
        choices["fits"] &= ~is_new
        choices["confidence"][is_new] = np.minimum(choices["confidence"], familiarity)[is_new]
    return choices[numbers], accuracy


def _choose(
    classifier: Classifier, calibration: confidence.Calibration, vectors: Vectors
) -> NDArray[Any]:
    choices = np.empty(len(vectors), _CHOICE)

    def choose_block(start: int, stop: int) -> None:
        evidence, block = classifier.evidence(vectors[start:stop]), choices[start:stop]
        block["confidence"], block["nearest"] = calibration.chances(evidence), evidence.nearest
        block["fits"] = evidence.cosines >= calibration.midpoint
        block["best"] = evidence.outputs.argmax(axis=1)
        evidence.outputs[np.arange(len(block)), block["best"]] = -np.inf
        block["second"] = evidence.outputs.argmax(axis=1)

    products_in_blocks(choose_block, len(vectors), _THREAD_TEXTS)
    choices[~copies.is_readable(vectors)] = (NONE, NONE, NONE, 0, False)
    return choices


def _new_themes(model: Model, texts: Column, is_left: NDArray[np.bool_]) -> NDArray[np.object_]:
    rows, names = np.flatnonzero(is_left), np.full(len(texts), None)
    found = find_themes(model, texts.take(rows), count=None, seed=0)
    names[rows] = pick(np.array(found.names, object), found.theme, None)
    return names

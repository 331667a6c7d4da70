"""The pairs that the head learns from, as their features."""

import random

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.score.head import FEATURE_NAMES, HIDDEN
from likewise.scoring.scorer import Scorer
from likewise.training.distil.edits import UNCHANGED, Editor
from likewise.training.distil.head import Lesson
from likewise.training.distil.teacher import Teacher

# Chosen on STS dev, the rewording mean, products, and how many close pairs of BANKING77 reach 4.5.
HARMLESS_WEIGHT, EDIT_WEIGHT, EDITS_EACH = 1.2, 0.2, 1_000
NEIGHBOUR_WEIGHT, LEVEL_WEIGHT = 1.5, 0.3
QUERIES, POOL = 200, 8_192  # From each file.
RANKS = [0, 1, 2, 3, 4, 5, 7, 10, 15, 25]
SHORT_WEIGHT, SHORT_RANKS = 0.5, [0, 2, 6, 15, 40, 100, 250, 600, 1_500, 3_000]
POINTS_PER_COSINE = 5.7  # The slope from the teacher's cosine to graded scores.
QUESTION_WEIGHT, QUESTIONS = 0.1, 4_000
# A shared code is a shared word; and characters are weighed by rule, after the head.
_UNTAUGHT = [FEATURE_NAMES.index(name) for name in ("shared code", "foreign", "characters")]

LabelledPairs = tuple[list[str], list[str], NDArray[np.float64]]
Features = NDArray[np.float32]


def _features(model: Scorer, lefts: list[str], rights: list[str]) -> Features:
    """`model` must not compare characters."""
    features = model.signals(lefts, rights)[:, HIDDEN:]
    features[:, _UNTAUGHT] = 0
    return features


def graded(model: Scorer, pairs: LabelledPairs) -> Lesson:
    gold = pairs[2].astype(np.float32)
    return Lesson(_features(model, *pairs[:2]), gold, gold, 1.0)


def ranked(model: Scorer, pairs: LabelledPairs) -> tuple[Features, Features]:
    features = _features(model, *pairs[:2])
    return features[pairs[2] == 1], features[pairs[2] == 0]


def edited(model: Scorer, editor: Editor, parts: list[list[str]]) -> list[Lesson]:
    texts = [text for part in parts for text in part[:POOL]]
    random.Random(0).shuffle(texts)
    edits, lessons = list(editor.pairs(texts, EDITS_EACH)), []
    copies = [(text, text, *UNCHANGED) for text in texts[:EDITS_EACH]]
    for pairs, weight in (
        ([edit for edit in edits if edit[3] == 5] + copies, HARMLESS_WEIGHT),
        ([edit for edit in edits if edit[3] < 5], EDIT_WEIGHT),
        (list(editor.questions(texts, QUESTIONS)), QUESTION_WEIGHT),
    ):
        if pairs:
            lefts, rights, low, high = map(list, zip(*pairs, strict=True))
            bounds = np.array([low, high], np.float32)
            lessons.append(Lesson(_features(model, lefts, rights), bounds[0], bounds[1], weight))
    return lessons


def neighbours(model: Scorer, parts: list[list[str]], teacher: Teacher) -> list[Lesson]:
    """Among a text's nearest neighbours, prefer those that the teacher does. Search needs this.

    The second lesson ranks pairs that have nothing to do with each other, as a threshold does.
    The third is of the last two parts, which hold single words and short phrases.
    """
    inputs, levels = _taught(model, parts, teacher, RANKS)
    short, short_levels = _taught(model, parts[-2:], teacher, SHORT_RANKS)
    groups = np.arange(len(levels)).reshape(-1, len(RANKS))
    rows = groups[: len(short) // len(RANKS)]
    # A transformer hardly sees that one code has taken another's place, so it cannot teach that.
    groups = groups[~inputs[groups, FEATURE_NAMES.index("identifier")].any(axis=1)]
    mixed = np.random.default_rng(0).permutation(groups.ravel()).reshape(groups.shape)
    return [
        Lesson(inputs[groups], levels[groups], levels[groups], NEIGHBOUR_WEIGHT),
        Lesson(inputs[mixed], levels[mixed], levels[mixed], LEVEL_WEIGHT),
        Lesson(short[rows], short_levels[rows], short_levels[rows], SHORT_WEIGHT),
    ]


def _taught(
    model: Scorer, parts: list[list[str]], teacher: Teacher, ranks: list[int]
) -> tuple[Features, Features]:
    """Texts with their neighbours at these ranks: the features, and the teacher's scores."""
    features, scores = [], []
    for texts in (part[:POOL] for part in parts if len(part) > 1):
        own = model.embed(texts)[0]
        cosines = own[:QUERIES] @ own.T
        np.fill_diagonal(cosines, -1)
        rights = np.argsort(-cosines)[:, np.minimum(ranks, len(texts) - 2)].ravel()
        lefts = np.repeat(np.arange(len(cosines)), len(ranks))
        features.append(_features(model, [texts[n] for n in lefts], [texts[n] for n in rights]))
        needed, places = np.unique([lefts, rights], return_inverse=True)
        taught = teacher.read([texts[n] for n in needed]).astype(np.float32)[places.reshape(2, -1)]
        scores.append(POINTS_PER_COSINE * taught.prod(axis=0).sum(axis=1))
    return np.vstack(features), np.concatenate(scores).astype(np.float32)

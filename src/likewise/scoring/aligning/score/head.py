"""Sums up an alignment as features, and turns them into a score with a small network."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.native.vectors import LANES, add_scaled, lane_sum, load, maximum, store, zeros
from likewise.scoring.aligning.align.equal_words import is_linked
from likewise.scoring.aligning.stored.constants import CURRENT, SECOND_RULES
from likewise.scoring.aligning.stored.traits import (
    ACTOR,
    AUXILIARY,
    CODE,
    COMMON,
    DIGITS,
    FILLER,
    FUNCTION,
    JOINED,
    NAME,
    NEGATOR,
    NUMBER,
    OPPOSITE,
    QUESTION,
    RIVAL,
    SHARED_CODE,
    TYPO,
    UNLISTED,
    VERB,
)
from likewise.scoring.aligning.workspace import Side

# Each is measured on both texts. The head sees the lower value, then the higher.
SIDE_FEATURES = (
    "cover", "equal", "sharp cover", "word cover", "missing", "worst", "length", "rivals", "names",
    "numbers", "verbs", "questions", "negators", "unusual", "grammar", "bigrams", "crossings",
    "topic",
)  # fmt: skip
PAIR_FEATURES = (
    "cosine", "loose cosine", "negation", "number", "identifier", "opposite", "order", "shared",
    "far", "far cosine", "shared code", "asked", "foreign", "characters",
)  # fmt: skip
# The head's inputs, as folders name them. A head gives no weight to one that it does not name.
FEATURE_NAMES = (
    *(f"{which} {name}" for name in SIDE_FEATURES for which in ("lower", "higher")),
    *PAIR_FEATURES,
)
FEATURES = len(FEATURE_NAMES)  # At most LANES.
HIDDEN = LANES
SIGNALS = HIDDEN + FEATURES
SQUEEZE_FROM, SQUEEZE = CURRENT["squeeze_from"], CURRENT["squeeze"]


def _place(name: str) -> int:
    """Where a feature lies among the signals."""
    return HIDDEN + FEATURE_NAMES.index(name)


_LOWER_EQUAL, _HIGHER_LENGTH = _place("lower equal"), _place("higher length")
_COSINE, _LOOSE_COSINE, _SHARED = _place("cosine"), _place("loose cosine"), _place("shared")
_FIRST_CONFLICT, _FAR, _FAR_COSINE = _place("negation"), _place("far"), _place("far cosine")
_SHARED_CODE, _ASKED = _place("shared code"), _place("asked")
_FOREIGN, _CHARACTERS = _place("foreign"), _place("characters")


class Head(NamedTuple):
    """signals = [relu([features, 1] @ layer), features], and score = signals @ scale + bias."""

    layer: NDArray[np.float32]  # Flat, (FEATURES + 1, HIDDEN).
    scale: NDArray[np.float32]  # Padded with zeros to 2 * LANES.
    bias: float


@inline
def _saturated(amount: np.float32, half: np.float32) -> np.float32:
    """From 0 towards 1, so that no text is long enough to leave what the head has seen."""
    return amount / (amount + half)


@part
def _measure(side: Side, other: Side, out: NDArray[np.float32], at: int) -> float:
    """Write one text's features to every second place from `at`. Returns its missing weight."""
    constants, one = side.constants[0], np.float32(1)
    mass = squares = content = np.float32(1e-6)
    covered = equal = sharp = words_covered = missing = worst = topic = np.float32(0)
    rivals = names = numbers = verbs = questions = negators = unusual = grammar = bigrams = (
        crossings
    ) = np.float32(0)
    count, expected, furthest = side.tally[0].words, 0, -1
    joinable = other.tally[0].words * (other.tally[0].changed | side.tally[0].changed)
    joinable *= constants.rules >= SECOND_RULES
    for position in range(count):
        word = side.words[position]
        weight, best, traits = word.weight, word.best, word.traits
        is_content = np.float32(traits & FUNCTION == 0)
        is_equal, gap = np.float32(word.relation <= TYPO), weight * (one - best)
        mass, squares, content = mass + weight, squares + weight * weight, content + is_content
        covered, equal = covered + weight * best, equal + weight * is_equal
        sharp, words_covered = sharp + (weight * best) ** 2, words_covered + is_content * best
        counts = (one - is_equal) * np.float32(traits & FILLER == 0)
        least = constants.least_weight * np.float32(
            traits & (FUNCTION | ACTOR | QUESTION) != FUNCTION
        )
        lost = max(weight, least) * (one - best * np.float32(is_linked(word)))
        missing, worst = missing + counts * lost, max(worst, counts * gap)
        rivals += weight * np.float32((word.relation == RIVAL) | (word.relation == OPPOSITE))
        names += gap * np.float32(traits & (NAME | UNLISTED) != 0)
        topic += weight * best * np.float32(traits & (NAME | UNLISTED | CODE | DIGITS) != 0)
        numbers += (one - is_equal) * np.float32(traits & (NUMBER | DIGITS) != 0)
        verbs += gap * np.float32(traits & VERB != 0)
        questions += (one - is_equal) * np.float32(traits & QUESTION != 0)
        negators += np.float32(traits & NEGATOR != 0)
        unusual += gap * np.float32(traits & COMMON == 0)
        grammar += gap * (one - is_content)
        firm = word.is_firm
        bigrams += np.float32(firm & (expected - 1 <= word.partner) & (word.partner <= expected))
        expected = word.partner + 1 if firm else -2
        while joinable and 0 < expected < joinable and other.words[expected].traits & JOINED:
            expected += 1  # The partner of "login" is all of "log in".
        ordered = firm & (traits & FUNCTION == 0)
        crossings += np.float32(ordered & (word.partner < furthest))
        furthest = word.partner if ordered else furthest
    half = constants.half_other
    for index, value in enumerate(
        (
            covered / mass, equal / mass, sharp / squares, words_covered / content,
            _saturated(missing, constants.half_missing), _saturated(worst, half),
            _saturated(mass, constants.half_length),
            _saturated(rivals, half), _saturated(names, half), _saturated(numbers, half),
            _saturated(verbs, half), _saturated(questions, half), _saturated(negators, half),
            _saturated(unusual, half), _saturated(grammar, half),
            bigrams / np.float32(count), _saturated(crossings, constants.half_crossings),
            topic / (covered + np.float32(1e-6)),
        )
    ):  # fmt: skip
        out[at + 2 * index] = value
    return missing  # type: ignore[return-value]


@inline
def _is_question(side: Side) -> bool:
    """Going by its first word, since the mark is often left out."""
    return side.words[0].traits & (QUESTION | AUXILIARY) != 0  # type: ignore[no-any-return]


@inline
def describe(
    left: Side, right: Side, cosine: float, loose_cosine: Any, signals: NDArray[np.float32]
) -> float:
    """Write the features after the hidden units. Returns the higher missing weight."""
    missing = max(
        _measure(left, right, signals, HIDDEN), _measure(right, left, signals, HIDDEN + 1)
    )
    for low in range(HIDDEN, HIDDEN + 2 * len(SIDE_FEATURES), 2):
        first, second = signals[low], signals[low + 1]
        signals[low], signals[low + 1] = min(first, second), max(first, second)
    signals[_COSINE], signals[_LOOSE_COSINE] = cosine, loose_cosine
    signals[_SHARED_CODE] = (left.tally[0].traits | right.tally[0].traits) & SHARED_CODE != 0
    for kind in range(5):
        signals[_FIRST_CONFLICT + kind] = (left.tally[0].kinds >> kind) & 1
    signals[_SHARED] = signals[_LOWER_EQUAL] * signals[_HIGHER_LENGTH]
    signals[_ASKED] = _is_question(left) & _is_question(right)
    signals[_FAR] = signals[_FAR_COSINE] = signals[_FOREIGN] = signals[_CHARACTERS] = 0
    return missing


@inline
def describe_far(constants: Any, cosine: float, signals: NDArray[np.float32]) -> None:
    """The features of two texts that were not worth aligning."""
    store(signals, HIDDEN, zeros())
    signals[_FAR], signals[_FAR_COSINE] = 1, cosine / constants.far


@inline
def write_hidden(head: Head, signals: NDArray[np.float32]) -> None:
    """Write the hidden units before the features."""
    even, odd = load(head.layer, FEATURES * HIDDEN), zeros()
    for feature in range(0, FEATURES, 2):  # After an odd last feature, the signal is 0.
        even = add_scaled(even, load(head.layer, feature * HIDDEN), signals[HIDDEN + feature])
        odd = add_scaled(
            odd, load(head.layer, (feature + 1) * HIDDEN), signals[HIDDEN + feature + 1]
        )
    store(signals, 0, maximum(add_scaled(even, odd, np.float32(1)), zeros()))


@part
def make_way(signals: NDArray[np.float32], foreign: np.float32, characters: float) -> None:
    """Give the share `foreign` of the score to that of the characters.

    The score stays a weighted sum of signals: a head weighs "characters" with 1, and "foreign" with
    minus its constant.
    """
    for signal in range(SIGNALS):
        signals[signal] *= np.float32(1) - foreign
    signals[_FOREIGN], signals[_CHARACTERS] = foreign, foreign * characters


@inline
def weigh_signals(
    head: Head, constants: Any, signals: NDArray[np.float32], has_conflict: bool
) -> float:
    total = add_scaled(zeros(), load(signals, 0), load(head.scale, 0))
    total = add_scaled(total, load(signals, HIDDEN), load(head.scale, HIDDEN))
    score = min(max(lane_sum(total) + head.bias, 0.0), constants.ceiling)
    if has_conflict and score > constants.squeeze_from:
        return constants.squeeze_from + (score - constants.squeeze_from) * constants.squeeze
    return score

"""How far to trust the words, and how far the transformer."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Chosen on the rewording mean, STS dev and products together.
SETTINGS = {"power": 1.15, "far": 0.4, "near": 0.9, "trust_when_far": 0.35, "trust_when_near": 0.15}
# The weights of `signals_of`, and the constant. Codes and numbers get a weight only from `fit`.
SCALE = (1.0, 5.0, 0.0, 0.0, 0.0, 0.0)
_COVERED = 0.95
_MOST_MASS = 0.62  # A text's "length" from which one changed word may hide from a transformer.


class Evidence(NamedTuple):
    """For each pair."""

    words: Floats  # The aligner's score,
    features: Mapping[str, Floats]  # and its features.
    cosines: Floats  # The transformer's, calibrated.
    is_foreign: NDArray[np.bool_]  # Only the transformer can read it.
    is_unread: NDArray[np.bool_]  # Only the aligner has.


def signals_of(evidence: Evidence, settings: Mapping[str, float]) -> Floats:
    words, features, cosines, is_foreign, is_unread = evidence
    shares = settings["trust_when_far"], settings["trust_when_near"]
    trust = np.interp(cosines, (settings["far"], settings["near"]), shares)
    trust = np.where(is_unread, 1, trust * ~is_foreign)
    codes = (
        features[name] * ~(is_foreign | is_unread)
        for name in ("shared code", "identifier", "number")
    )
    signals: list[Any] = [
        trust * words,
        (1 - trust) * np.sign(cosines) * np.abs(cosines) ** settings["power"],
        *codes,
    ]
    return np.column_stack(signals).astype(np.float32)


def differences(evidence: Evidence, own: Floats, scores: Floats) -> Floats:
    """Other words are no difference where the transformer vouches for them. It can only where each
    text has content words of its own: not for a sign, a pronoun or a word that is just added. Nor
    for names, numbers, rare words, words that exclude each other, or one word in a long text."""
    features = evidence.features
    is_firm = sum(features[f"higher {x}"] for x in ("rivals", "names", "numbers", "unusual")) > 0
    is_firm |= (features["higher word cover"] > _COVERED) | (features["foreign"] > 0)
    is_firm |= (features["higher length"] > _MOST_MASS) | evidence.is_unread
    return np.where(is_firm & ~evidence.is_foreign, own, np.minimum(own, 5 - scores))

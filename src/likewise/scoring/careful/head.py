"""How far to trust the words, and how far the transformer."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Chosen on the rewording mean, STS dev and products together.
SETTINGS = {"points": 5.2, "least_trust": 0.1, "most_trust": 0.5, "short": 0.4, "long": 0.6}
# The weights of `signals_of`, and the constant.
SCALE = (1.0, 1.0, 0.0, 0.0, 0.0, 0.0)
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
    lengths = settings["short"], settings["long"]
    trust = np.interp(
        features["lower length"], lengths, (settings["least_trust"], settings["most_trust"])
    )
    trust = np.where(is_unread, 1, trust * ~is_foreign)
    codes = (
        features[name] * ~(is_foreign | is_unread)
        for name in ("shared code", "identifier", "number")
    )
    signals = [trust * words, (1 - trust) * settings["points"] * cosines, *codes]
    return np.column_stack(signals).astype(np.float32)


def differences(evidence: Evidence, own: Floats, scores: Floats) -> Floats:
    """Other words are no difference where the transformer vouches for them. It cannot vouch for
    names, numbers, words that exclude each other, or one word in a long text."""
    features = evidence.features
    is_firm = sum(features[f"higher {name}"] for name in ("rivals", "names", "numbers")) > 0
    is_firm |= (features["higher length"] > _MOST_MASS) | evidence.is_unread
    return np.where(is_firm & ~evidence.is_foreign, own, np.minimum(own, 5 - scores))

"""What a folder's settings say about scoring, and its head read by the features' names."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.vectors import LANES
from likewise.scoring.aligning.score.head import FEATURE_NAMES, FEATURES, HIDDEN, SIGNALS, Head
from likewise.scoring.aligning.stored.constants import CURRENT, constants_of, prefixes_of
from likewise.vectors.folder import Folder

# Frozen: the inputs of a head that names none.
_FORMAT_1_SIDES = (
    "cover", "equal", "sharp cover", "word cover", "missing", "worst", "length", "rivals", "names",
    "numbers", "verbs", "questions", "negators", "unusual", "grammar", "bigrams", "crossings",
)  # fmt: skip
FORMAT_1_FEATURES = (
    *(f"{which} {name}" for name in _FORMAT_1_SIDES for which in ("lower", "higher")),
    "cosine", "loose cosine", "negation", "number", "identifier", "opposite", "order", "shared",
    "far", "far cosine",
)  # fmt: skip


def new_settings() -> dict[str, Any]:
    """The settings of a model that is built now, but for its name."""
    return complete_settings({"kind": "aligning", "constants": CURRENT})


def complete_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """A folder's settings with all that its scores depend on, for a head with today's inputs."""
    return settings | {
        "format_version": 3,
        "features": list(FEATURE_NAMES),
        "constants": constants_of(settings),
        "prefixes": prefixes_of(settings),
    }


def open_head(folder: Folder) -> Head:
    """The folder's head, laid out for today's features."""
    names = folder.settings.get("features", FORMAT_1_FEATURES)
    if unknown := [name for name in names if name not in FEATURE_NAMES]:
        raise ValueError(f'this likewise knows no feature "{unknown[0]}"')
    places = np.array([*map(FEATURE_NAMES.index, names), FEATURES])  # The bias comes last.
    layer, scale = np.zeros((FEATURES + 1, HIDDEN), np.float32), np.zeros(SIGNALS + 1, np.float32)
    layer[places] = folder.array("head_layer", np.float32, len(places), HIDDEN)
    stored = folder.array("head_scale", np.float32, HIDDEN + len(places))
    scale[:HIDDEN], scale[HIDDEN + places] = stored[:HIDDEN], stored[HIDDEN:]
    return make_head(layer.reshape(-1), scale)


def make_head(layer: NDArray[np.float32], scale: NDArray[np.float32]) -> Head:
    if not (np.isfinite(layer).all() and np.isfinite(scale).all()):
        raise ValueError("the head's weights are not finite")
    padded = np.zeros(2 * LANES, np.float32)
    padded[:SIGNALS] = scale[:SIGNALS]
    return Head(layer, padded, float(scale[SIGNALS]))

"""Reads a label as people write it: a grade, or a word for yes or no."""

import math
from typing import Any

_YES = {"yes", "y", "true", "t", "same", "similar", "duplicate", "paraphrase", "match", "positive"}
_NO = {"no", "n", "false", "f", "different", "dissimilar", "distinct", "mismatch", "negative"}
_NO |= {f"{negation} {word}" for negation in ("not", "non", "no") for word in _YES}


def label_value(label: Any) -> float:
    """A grade as it is, yes as 1, no as 0 and a missing label as NaN. Otherwise ValueError."""
    if label is None or type(label).__name__ == "NAType":
        return math.nan
    if isinstance(label, str):
        word = label.strip().lower().replace("_", " ").replace("-", " ")
        if not label.strip():
            return math.nan
        if word in _YES or word in _NO:
            return float(word in _YES)
    value = float(label)
    if math.isinf(value):
        raise ValueError(label)
    return value

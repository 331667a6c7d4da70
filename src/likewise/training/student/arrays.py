"""A student as the int8 arrays of a model folder, and back. See docs/internals/model.md."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.vectors import LANES
from likewise.scoring.aligning.stored.context import blank_context
from likewise.scoring.aligning.stored.lexicon import NOISE_ROWS, WIDTH
from likewise.scoring.aligning.stored.pair_table import LIMIT, pair_keys
from likewise.training.student.network import Floats, Student

Arrays = dict[str, NDArray[Any]]


def _rounded(table: Floats) -> tuple[NDArray[np.int8], Floats, Floats]:
    """Each row on a scale of its own, its length, and the factor that gives it that length."""
    largest = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-12)
    rounded = np.rint(127 * table / largest)
    lengths = np.linalg.norm(table, axis=1)
    factors = lengths / np.maximum(np.linalg.norm(rounded, axis=1), 1)
    return rounded.astype(np.int8), lengths, factors


def table_arrays(words: Floats) -> Arrays:
    """The words' rows, and after them the noise rows."""
    noise = np.random.default_rng(0).standard_normal((NOISE_ROWS, WIDTH), np.float32)
    table = np.vstack([words, noise / np.linalg.norm(noise, axis=1, keepdims=True)])
    return dict(zip(("vectors", "weights", "factors"), _rounded(table), strict=True))


def student_arrays(student: Student) -> Arrays:
    pairs, _, pair_factors = _rounded(student.pairs)
    cues, _, cue_factors = _rounded(student.cues.reshape(-1, LANES))
    return table_arrays(student.words) | {
        "pairs": np.column_stack(np.divmod(student.pair_keys, LIMIT)).astype(np.int32),
        "pair_vectors": pairs,
        "pair_factors": pair_factors,
        "cue_rows": student.cue_rows,
        "cue_vectors": cues.reshape(-1, WIDTH),
        "cue_factors": cue_factors.reshape(-1, 4),
        "gate": student.gate,
    }


def student_of(stored: Mapping[str, NDArray[Any]]) -> Student:
    words = (stored["vectors"] * stored["factors"][:, None])[:-NOISE_ROWS]
    arrays = blank_context(len(words)) | dict(stored)
    keys = pair_keys(*arrays["pairs"].T)
    order = np.argsort(keys)
    pairs = arrays["pair_vectors"] * arrays["pair_factors"][:, None]
    cues = arrays["cue_vectors"] * np.repeat(arrays["cue_factors"], LANES, axis=1)
    outlet = np.eye(LANES, WIDTH, dtype=np.float32)
    return Student(
        words, keys[order], pairs[order], arrays["cue_rows"], cues, arrays["gate"], outlet
    )

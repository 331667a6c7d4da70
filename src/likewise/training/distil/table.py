"""Fits the table, its pairs and its context, so that a text's sum points where the teachers do."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.vectors import LANES
from likewise.scoring.aligning.stored.lexicon import WIDTH
from likewise.training.student.learning import RowSteps, batches, loss_slopes
from likewise.training.student.network import Floats, Pass, Student, unit
from likewise.training.student.sequences import Sequences

# Chosen on the rewording mean and STS dev.
WHITENING = 0.3  # Each axis is divided by this power of its singular value.
EPOCHS, BATCH = 3, 1_024
WORD_RATE, PAIR_RATE, CUE_RATE = 0.25, 0.25, 0.1
MAP_RATE, GATE_RATE, OUTLET_RATE = 0.002, 0.03, 0.002
FEWEST_PAIRS, RANKING_WEIGHT = 12, 0.22
# These two keep the model under 40 MB.
PAIR_ROWS, CUE_ROWS = 51_000, 16_384
_SAMPLE = 50_000


def projection(embeddings: NDArray[np.float16]) -> Callable[[Any], Floats]:
    """Centre, keep the main axes, partly whiten them, and scale to length 1."""
    sample = embeddings[:: len(embeddings) // _SAMPLE + 1].astype(np.float32)
    centre = sample.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(sample.T, dtype=np.float32))
    matrix = (axes / np.maximum(variances, 1e-6) ** (WHITENING / 2))[:, : -WIDTH - 1 : -1].copy()

    def project(vectors: NDArray[np.float16]) -> Floats:
        blocks = np.array_split(vectors, len(vectors) // _SAMPLE + 1)
        return np.vstack([unit((block - centre) @ matrix) for block in blocks])

    return project


class _Adam:
    def __init__(self, weights: Floats, rate: float) -> None:
        self._weights, self._rate = weights, rate
        self._mean, self._square, self._steps = np.zeros_like(weights), np.zeros_like(weights), 0

    def step(self, gradient: Floats, pace: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += max(0.01, 1 / self._steps) * (gradient**2 - self._square)
        self._weights -= self._rate * pace * self._mean / (np.sqrt(self._square) + 1e-8)


def fit_table(
    start: Floats, texts: Sequences, targets: Floats, say: Callable[[str], None]
) -> Student:
    """A row's cues are a linear map of its starting vector, plus a part of their own."""
    rng = np.random.default_rng(0)
    counts = np.bincount(texts.rows, minlength=len(start))
    keys, seen = np.unique(texts.pairs(), return_counts=True)
    keys, seen = (each[(seen >= FEWEST_PAIRS) & (keys >= 0)] for each in (keys, seen))
    cued, cue_rows = _share_cues(unit(start), counts)
    lengths = np.linalg.norm(start[cued], axis=1, keepdims=True)
    inputs = np.hstack([unit(start[cued]), 0.3 * lengths, np.full_like(lengths, 0.3)])
    cue_map = 0.01 * rng.standard_normal((inputs.shape[1], WIDTH), np.float32)
    own_cues = np.zeros((len(cued), WIDTH), np.float32)
    student = Student(
        start.copy(), keys, np.zeros((len(keys), WIDTH), np.float32), cue_rows, own_cues.copy(),
        np.zeros(LANES, np.float32), np.eye(LANES, WIDTH, dtype=np.float32),
    )  # fmt: skip
    words, pairs = RowSteps(student.words, WORD_RATE), RowSteps(student.pairs, PAIR_RATE)
    cues, mapping = RowSteps(own_cues, CUE_RATE), _Adam(cue_map, MAP_RATE)
    gate, outlet = _Adam(student.gate, GATE_RATE), _Adam(student.outlet, OUTLET_RATE)
    done = 0
    for epoch in range(EPOCHS):
        if epoch == EPOCHS - 1:  # The last epoch makes up for the pairs that are dropped.
            kept = np.sort(np.argsort(-seen * (student.pairs**2).sum(axis=1))[:PAIR_ROWS])
            student.pair_keys, student.pairs = keys[kept], student.pairs[kept]
            squares, pairs = pairs.squares[kept], RowSteps(student.pairs, PAIR_RATE)
            pairs.squares = squares
        cosines = []
        for chosen in batches(targets, BATCH, rng):
            pace, batch = max(1 - done / (EPOCHS * len(targets)), 0.0), texts.take(chosen)
            used = np.unique(cue_rows[batch.rows])
            student.cues[used] = inputs[used] @ cue_map + own_cues[used]
            forward = Pass(student, batch)
            slopes, cosine = loss_slopes(forward.sums, targets[chosen], RANKING_WEIGHT)
            by_cue, by_gate, by_outlet = forward.context_gradients(slopes)
            by_word, by_pair = forward.table_gradients(slopes)
            mapping.step(inputs[used].T @ by_cue.values, pace)
            for steps, gradient in ((words, by_word), (pairs, by_pair), (cues, by_cue)):
                steps.step(gradient, pace)
            gate.step(by_gate, pace)
            outlet.step(by_outlet, pace)
            # One step of Newton's method keeps the outlet's rows orthonormal.
            student.outlet += (
                student.outlet - student.outlet @ student.outlet.T @ student.outlet
            ) / 2
            cosines.append(cosine)
            done += len(chosen)
        say(f"table, epoch {epoch + 1}: cosine to the teachers {np.mean(cosines):.4f}")
    student.cues = inputs @ cue_map + own_cues
    return _turned(student)


def _share_cues(
    directions: Floats, counts: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The rows that get cues, and for every row the nearest of those."""
    by_count = np.argsort(-counts, kind="stable")
    cued, rest = by_count[:CUE_ROWS], by_count[CUE_ROWS:]
    cue_rows = np.empty(len(counts), np.int32)
    cue_rows[cued] = np.arange(len(cued))
    rarest = directions[cued[len(cued) // 2 :]]  # A rare word behaves like other rare ones.
    for block in np.array_split(rest, len(rest) // 1_024 + 1):
        cue_rows[block] = len(cued) // 2 + (directions[block] @ rarest.T).argmax(axis=1)
    return cued, cue_rows


def _turned(student: Student) -> Student:
    """Rotated so that the hidden units add to the first dimensions, which is quickest."""
    rest = np.linalg.svd(student.outlet)[2][LANES:]
    turn = np.vstack([student.outlet, rest]).T
    student.words, student.pairs = student.words @ turn, student.pairs @ turn
    student.outlet = np.eye(LANES, WIDTH, dtype=np.float32)
    return student

"""Fits the small network that turns a pair's features into its score."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from likewise.scoring.aligning.score.head import (
    FEATURES,
    HIDDEN,
    PAIR_FEATURES,
    SIDE_FEATURES,
    SQUEEZE,
    SQUEEZE_FROM,
)

# Chosen on dev Pearson, PAWS dev AUC and the FAQ task.
MEMBERS = 2  # Narrow networks, fitted apart and averaged, vary less than one wide one.
STEPS = 1_500
BATCH = 320
RATE = 0.01
DECAY = 0.02
RANKING_WEIGHT = 0.15
MONOTONY_WEIGHT = 1.0

_NAMES = [*(name for name in SIDE_FEATURES for _ in "12"), *PAIR_FEATURES]
_CONFLICTS = slice(_NAMES.index("negation"), _NAMES.index("order") + 1)
# The score should only rise with the first of these, and only fall with the second.
_RISING = (
    "cover",
    "equal",
    "sharp cover",
    "word cover",
    "cosine",
    "loose cosine",
    "bigrams",
    "far cosine",
)
_FALLING = ("missing", "worst", "rivals", "names", "numbers", "questions", "crossings", "negation",
            "number", "identifier", "opposite", "order", "negators")  # fmt: skip
_DIRECTIONS = torch.tensor([float((name in _RISING) - (name in _FALLING)) for name in _NAMES])


class Lesson(NamedTuple):
    """Pairs whose scores should lie from `low` to `high`; for a grade, those are equal.

    Where the pairs come in groups, as a second axis, only differences within a group count.
    """

    features: NDArray[np.float32]
    low: NDArray[np.float32]
    high: NDArray[np.float32]
    weight: float


def blank_head() -> dict[str, NDArray[np.float32]]:
    """Enough of a head for a model to give its features."""
    return {
        "head_layer": np.zeros((FEATURES + 1, HIDDEN), np.float32),
        "head_scale": np.zeros(HIDDEN + FEATURES + 1, np.float32),
    }


def fit_head(
    lessons: list[Lesson], ranked: tuple[NDArray[np.float32], NDArray[np.float32]]
) -> dict[str, NDArray[np.float32]]:
    """The head's arrays. `ranked` holds the features of paraphrases, then of near misses."""
    torch.manual_seed(0)
    centre = torch.tensor(lessons[0].features.mean(axis=0))
    spread = torch.tensor(lessons[0].features.std(axis=0)).clamp(min=0.15)
    width = HIDDEN // MEMBERS
    layer = (torch.randn(MEMBERS, FEATURES, width) / FEATURES**0.5).requires_grad_()
    shift, output = (torch.zeros(MEMBERS, 1, width, requires_grad=True) for _ in range(2))
    direct = torch.zeros(MEMBERS, 1, FEATURES, requires_grad=True)
    bias = torch.full((MEMBERS, 1), 2.5, requires_grad=True)

    def score(features: Any) -> tuple[Any, Any]:
        """Each member's scores, and by how much its slopes point the wrong way."""
        inputs = (features - centre) / spread
        hidden = torch.relu(inputs @ layer + shift)
        raw = (hidden * output).sum(2) + (inputs * direct).sum(2) + bias
        slopes = ((hidden > 0) * output) @ layer.transpose(1, 2) + direct
        squeezed = torch.minimum(raw, SQUEEZE_FROM + (raw - SQUEEZE_FROM) * SQUEEZE)
        scores = torch.where(features[..., _CONFLICTS].any(-1), squeezed, raw)
        return scores, torch.relu(-slopes * _DIRECTIONS).square().sum(2).mean()

    groups = [
        {"params": [layer, output], "weight_decay": DECAY},
        {"params": [shift, direct, bias], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / STEPS)
    tensors = [[torch.tensor(array) for array in lesson[:3]] for lesson in lessons]
    sides = [torch.tensor(features) for features in ranked]
    for _ in range(STEPS):
        better, worse = (score(side[_draw(side)])[0] for side in sides)
        loss = RANKING_WEIGHT * torch.nn.functional.softplus(3 * (worse - better)).mean()
        for lesson, (features, low, high) in zip(lessons, tensors, strict=True):
            rows = _draw(features)
            scores, wrong_way = score(features[rows].flatten(1, -2))
            if features.ndim == 3:
                errors = scores.view(low[rows].shape) - low[rows]
                loss = loss + lesson.weight * errors.var(dim=2).mean()
                continue
            # A score below 0 is cut to 0, so there it is no further from a grade of 0.
            over = torch.relu(scores - high[rows])
            under = torch.relu(low[rows] - scores) * (low[rows] > 0)
            loss = (
                loss + lesson.weight * (over + under).square().mean() + MONOTONY_WEIGHT * wrong_way
            )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()

    with torch.no_grad():  # One wide network on the features as they come.
        weights = torch.hstack(list(layer)) / spread[:, None]
        straight = direct.mean(0)[0] / spread
        constant = bias.mean() - centre @ straight
        unseen = torch.cat([inputs.flatten(0, -2) for inputs, _, _ in tensors]).abs().amax(0) == 0
        weights[unseen], straight[unseen] = 0, 0
        straight[_NAMES.index("characters")], straight[_NAMES.index("foreign")] = 1, -constant
        return {
            "head_layer": torch.vstack([weights, shift.flatten() - centre @ weights]).numpy(),
            "head_scale": torch.hstack([output.flatten() / MEMBERS, straight, constant]).numpy(),
        }


def _draw(rows: Any) -> Any:
    return torch.randint(len(rows), (MEMBERS, BATCH // rows[0, ..., 0].numel()))

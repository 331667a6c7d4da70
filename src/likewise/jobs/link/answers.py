"""Learns from a person's answers, and chooses the questions whose answers would teach most."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from likewise.jobs.link import comparing
from likewise.jobs.link.comparing import Compared, Floats
from likewise.text.rows import Rows

# How far, in log odds, the answers are expected to move all pairs, and one trait of one field.
_SPREAD_OF_ALL, _SPREAD_OF_TRAIT = 1.0, 1.0
_NEWTON_STEPS = 30
_POOL, _PLANNED = 2_000, 100  # The doubtful pairs to choose from, and those chosen one by one.


def traits(compared: Compared) -> Floats:
    """By pair, field and trait: the ways of agreeing that answers can give more or less weight."""
    measures, known = compared.measures, compared.known()
    found = [
        measures[comparing.MORE_COVERED] - 0.5 * known,
        measures[comparing.LESS_COVERED] - 0.5 * known,
        measures[comparing.MEANING] - 0.5 * known,
        measures[comparing.OTHER_NUMBER] / 2,
        np.minimum(measures[comparing.OTHER_WORD] / 8, 1),
    ]
    return np.stack(found, axis=2, dtype=np.float32)


def inputs(compared: Compared) -> Floats:
    """The traits in a row, then one that all pairs have; each scaled by its expected weight."""
    found = traits(compared)
    flat = found.reshape(len(found), found.shape[1] * found.shape[2]) * _SPREAD_OF_TRAIT
    return np.column_stack([flat, np.full(len(flat), _SPREAD_OF_ALL, np.float32)])


def by_field(compared: Compared, lessons: Floats) -> Floats:
    """By pair and field: what the answers add to the log odds."""
    found = traits(compared)
    return (found * lessons[:-1].reshape(found.shape[1:])).sum(axis=2) * _SPREAD_OF_TRAIT


def learn(answered: Floats, logs: Floats, is_yes: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Bayesian logistic regression on top of `logs`: the weights of the inputs, and their doubt."""
    lessons, prior = np.zeros(answered.shape[1]), np.eye(answered.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = expit(logs + answered @ lessons)
        covariance = np.linalg.inv(prior + (answered.T * chances * (1 - chances)) @ answered)
        step = covariance @ (answered.T @ (is_yes - chances) - lessons)
        lessons += step / max(1, np.abs(answered @ step).max(initial=0))
    return lessons.astype(np.float32), covariance.astype(np.float32)


def order_questions(
    compared: Compared, pairs: Rows, chances: NDArray[np.floating], stakes: Rows, covariance: Floats
) -> Rows:
    """The most useful of `pairs` first. `stakes` count the links that hang on each.

    An answer settles its own links, and lessens the doubt about the pairs that resemble it. Each
    question is chosen as if those before it were answered, so that they are of different kinds.
    """
    doubts = chances * (1 - chances)
    pool = np.argsort(-doubts * stakes, kind="stable")[:_POOL]
    found, doubts, stakes = inputs(compared.take(pairs[pool])), doubts[pool], stakes[pool]
    errors = np.minimum(chances, 1 - chances)[pool] * stakes
    at_stake = (found.T * doubts**2 * stakes) @ found
    order: list[int] = []
    for _ in range(min(_PLANNED, len(pool))):
        moves = found @ covariance
        gains = doubts / (1 + doubts * (moves * found).sum(axis=1))
        worth = errors + gains * ((moves @ at_stake) * moves).sum(axis=1)
        worth[order] = -1
        order.append(best := int(worth.argmax()))
        covariance = covariance - gains[best] * np.outer(moves[best], moves[best])
    return pairs[np.append(pool[order], np.delete(pool, order))]

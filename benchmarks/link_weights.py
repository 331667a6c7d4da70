"""Fits the weights of `link`'s evidence on generated tables, and writes jobs/link/weights.json.

python -m benchmarks.link_weights

The public tables are for measuring (`benchmarks.link`), so none of their rows may enter here.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize
from scipy.special import expit

import likewise
from benchmarks.link_generated import for_fitting
from benchmarks.link_tables import Task
from likewise.jobs.link import evidence, odds
from likewise.jobs.link.comparing import Compared
from likewise.jobs.link.fields import choose_fields
from likewise.jobs.link.finding import compare_tables
from likewise.jobs.link.grouping import best_pairs
from likewise.jobs.link.records import Answered
from likewise.jobs.link.roles import Roles, find_roles

ROUNDS = 3
SHRINKAGE = 2e-3
# The least that these weigh. The fit alone gives all their weight to signals that resemble them
# in these tables, and would be blind where only they differ.
FLOORS = {
    "meaning": 0.5,
    "conflict": 0.5,
    "both covered": 0.5,
    "name number": 1,
    "letters": 1,
    "name and contact": 2.5,
    "name agrees": 0.5,
    "other date or code": 1,
    "shared code": 1.5,
    "name but for a number": 1,
    "other year": 1.5,
    "name variant": 2,
}
# More than 1 here would let each round talk the next into fewer links.
CEILINGS = {"links are common": 1}


class Lesson(NamedTuple):
    task: Task
    pairs: odds.Pairs
    roles: Roles
    own: dict[str, np.ndarray]
    truth: np.ndarray


def lesson(task: Task, compared: Compared) -> Lesson:
    entities = np.concatenate(task.entities())[compared.records.rows]
    roles = find_roles(compared)
    own = {name: values.sum(axis=1) for name, values in evidence.signals(compared, roles).items()}
    truth = entities[compared.lefts] == entities[compared.rights]
    return Lesson(task, odds.Pairs.of(compared, roles), roles, own, truth)


def fit(lessons: list[Lesson]) -> dict[str, list[odds.Weights]]:
    return {
        name: _fit_rounds([one for one in lessons if len(one.task.tables) == tables])
        for name, tables in (("one table", 1), ("two tables", 2))
    }


def _fit_rounds(lessons: list[Lesson]) -> list[odds.Weights]:
    rounds, logs = [], [None] * len(lessons)
    for _ in range(ROUNDS):
        inputs = [
            one.own | dict(odds.context(one.pairs, before, odds.level_ratios(one.pairs, before)))
            for one, before in zip(lessons, logs, strict=True)
        ]
        matrices = [np.column_stack(list(found.values())) for found in inputs]
        samples = [_sample(*three) for three in zip(lessons, matrices, logs, strict=True)]
        limits = np.array([(FLOORS.get(name, 0), CEILINGS.get(name, 20)) for name in inputs[0]])
        *slopes, start = _logistic(*map(np.concatenate, zip(*samples, strict=True)), limits)
        rounds.append(dict(zip(inputs[0], slopes, strict=True)) | {"start": start})
        logs = [(matrix @ slopes + start).astype(np.float32) for matrix in matrices]
        lessons = [
            one._replace(pairs=one.pairs.after(x)) for one, x in zip(lessons, logs, strict=True)
        ]
        logs = [
            np.minimum(x, odds.ceilings(one.pairs, x)) for one, x in zip(lessons, logs, strict=True)
        ]
    return rounds


def _sample(one: Lesson, matrix: np.ndarray, before: np.ndarray | None) -> tuple[np.ndarray, ...]:
    """Mostly hard pairs, weighed so that each table counts alike."""
    cosines, compared = one.pairs.cosines, one.pairs.compared
    is_hard = one.truth | (cosines > np.quantile(cosines, 0.8))
    odds_of_taking = np.where(is_hard, 1500 / max(is_hard.sum(), 1), 700 / max((~is_hard).sum(), 1))
    taking = np.minimum(odds_of_taking, 1)
    taken = np.random.default_rng(0).random(len(taking)) < taking
    if compared.records.split and before is not None:  # Only a row's best partner is ever used.
        best = best_pairs(compared.records.size, compared.lefts, before)
        taken &= before > before[best[compared.lefts]] - 2
    if before is not None:  # The weights need not keep apart what a ceiling does.
        taken &= odds.ceilings(one.pairs, before) > 0
    weight = 1 if one.truth.any() else 0.3
    weight /= max(one.truth.sum(), 0.15 * compared.records.size, 100)
    return matrix[taken], one.truth[taken], weight / taking[taken]


def _logistic(
    matrix: np.ndarray, truth: np.ndarray, weights: np.ndarray, limits: np.ndarray
) -> list[float]:
    """No slope is negative: more agreement never speaks against a link."""
    means, scales = matrix.mean(axis=0), matrix.std(axis=0) + 0.03
    inputs = np.column_stack([(matrix - means) / scales, np.ones(len(matrix))])
    weights = weights / weights[truth].sum()
    penalty = np.append(np.full(len(means), SHRINKAGE), 0)

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        logs = inputs @ slopes
        value = weights @ (np.logaddexp(0, logs) - truth * logs) + penalty @ slopes**2 / 2
        return value, (weights * (expit(logs) - truth)) @ inputs + penalty * slopes

    bounds = [*(limits * scales[:, None]), (None, None)]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-6).x
    slopes = found[:-1] / scales
    return np.round([*slopes, found[-1] - slopes @ means], 2).tolist()


def _first_rows(task: Task) -> int | None:
    return len(task.tables[0]) if len(task.tables) == 2 else None


def _compare(task: Task) -> Compared:
    tables = [
        {name: pa.array(cells, pa.large_string()) for name, cells in columns.items()}
        for columns in task.columns()
    ]
    fields = choose_fields(tables).fields
    return compare_tables(fields, _first_rows(task), Answered.none(), likewise.load())


if __name__ == "__main__":
    compared = ((task, _compare(task)) for task in for_fitting())
    weights = fit([lesson(task, pairs) for task, pairs in compared if len(pairs.lefts)])
    Path(odds.__file__).with_name("weights.json").write_text(json.dumps(weights, indent=1) + "\n")

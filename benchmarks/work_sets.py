"""The dev sets of users' own kinds of work, and the figure that each gives."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks import data
from likewise.evaluation.statistics import auc, pearson

REWORDING = ("questions", "tweets", "phrases", "FAQ task", "stackfaq", "bugs")


class System(NamedTuple):
    score: Callable[[list[str], list[str]], Any]
    best: Callable[[list[str], list[str]], Any]  # The position of each query's best candidate.


class LookUp(NamedTuple):
    """A query is right when its best candidate has its label."""

    candidates: list[str]
    candidate_labels: list[str]
    queries: list[str]
    query_labels: list[str]


def columns(name: str) -> list[list[str]]:
    rows = (line.split("\t") for line in data.lines(f"dev/work/{name}.tsv"))
    return [list(column) for column in zip(*rows, strict=True)]


def pairs(name: str) -> data.Pairs:
    if name == "STS dev":
        return data.dev()
    lefts, rights, gold = columns(name)
    return data.Pairs(lefts, rights, [float(value) for value in gold])


def look_up(name: str) -> LookUp:
    if name == "FAQ task":
        return LookUp(*data.faq())
    queries, answers = columns(name)
    distinct = list(dict.fromkeys(answers))
    return LookUp(distinct, distinct, queries, answers)


def figure(system: System, name: str) -> float:
    """Top-1 for the look-ups, Pearson for graded pairs, and otherwise AUC."""
    if name in ("FAQ task", "stackfaq", "bugs"):
        task = look_up(name)
        found = np.array(task.candidate_labels)[system.best(task.queries, task.candidates)]
        return float(np.mean(found == np.array(task.query_labels)))
    lefts, rights, gold = pairs(name)
    measure = pearson if name in ("phrases", "STS dev", "sts_german") else auc
    return float(measure(np.asarray(system.score(lefts, rights), float), np.array(gold)))


def figures(system: System, more: Sequence[str] = ("STS dev", "products")) -> dict[str, float]:
    found = {name: figure(system, name) for name in REWORDING}
    found["rewording mean"] = float(np.mean(list(found.values())))
    return found | {name: figure(system, name) for name in more}


def of_model(model: Any) -> System:
    import likewise

    def best(queries: list[str], candidates: list[str]) -> Any:
        return likewise.match(queries, candidates, model=model, min_score=0).indices[:, 0]

    return System(model.score, best)


def of_vectors(embed: Callable[[list[str]], Any]) -> System:
    """The cosine of unit vectors."""
    return System(
        lambda lefts, rights: (embed(lefts) * embed(rights)).sum(axis=1),
        lambda queries, candidates: (embed(queries) @ embed(candidates).T).argmax(axis=1),
    )

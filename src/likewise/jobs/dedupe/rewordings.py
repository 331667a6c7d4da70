"""`--loose` for short rows: which of them may stand in one group, and how well."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from likewise.collection import boilerplate
from likewise.collection.candidates.search import pack_pairs
from likewise.collection.fields import as_one
from likewise.collection.pairs import NO
from likewise.jobs.dedupe.close_pairs import ClosePairs
from likewise.jobs.dedupe.comparing import Comparer
from likewise.jobs.dedupe.linkage import link
from likewise.sameness.judge import costs_of
from likewise.scoring.model import judge
from likewise.text.columns import utf8
from likewise.text.rows import Rows

_BLOCK_PAIRS = 16_384
# Texts that share over half their length are a template, whose slots must not differ in a name.
_TEMPLATE_SHARE = 0.5


def grades(comparer: Comparer, lefts: Rows, rights: Rows) -> NDArray[np.float32]:
    """Each pair's score, or minus infinity if its rows must stay apart.

    Sentences that two rows share raise their score, so the rest of them is scored too.
    """
    pairs = comparer.score(lefts, rights)
    is_apart = (pairs.conflicts != 0) | (pairs.by_passages & (pairs.limits < 0))
    scores = np.where(pairs.is_judged, np.maximum(pairs.scores, pairs.limits), pairs.scores)
    found = np.where(is_apart, -np.inf, scores).astype(np.float32)
    sides = [as_one(side.texts.complete) for side in (comparer.left, comparer.right)]
    for start in range(0, len(lefts), _BLOCK_PAIRS):
        block = start + np.flatnonzero(~(is_apart | pairs.by_passages)[start:][:_BLOCK_PAIRS])
        block = block[boilerplate.has_several_sentences(sides[0].take(lefts[block]))]
        ours, theirs = sides[0].take(lefts[block]), sides[1].take(rights[block])
        rows, *bodies = boilerplate.unshared(ours, theirs)
        verdicts = judge(comparer.rules.model, *bodies)
        scores = np.where(verdicts.blank, 5, verdicts.scores)
        own, whole = np.diff(utf8(bodies[0]).offsets), np.diff(utf8(ours).offsets)[rows]
        slots = np.flatnonzero((own < _TEMPLATE_SHARE * whole) & ~verdicts.blank)
        costs = costs_of(bodies[0].take(slots), bodies[1].take(slots), comparer.rules.usage).costs
        scores[slots[np.isinf(costs)]] = -np.inf
        found[block[rows]] = np.minimum(found[block[rows]], scores)
    return found


def group_rewordings(
    comparer: Comparer, order: Rows, pairs: ClosePairs, leaders: Rows, min_score: float
) -> Rows:
    """Join the groups of plain duplicates that `leaders` gives into larger ones.

    Rows are numbered by their claim, and `order` has the comparer's number for each.
    """
    noes = pairs.where(pairs.decisions == NO)
    apart = [pack_pairs(*ends) for ends in _both_ways(leaders[noes.lefts], leaders[noes.rights])]
    near = pairs.where((pairs.scores >= min_score) & (pairs.conflicts == 0) & ~pairs.by_passages)
    grade = partial(_grade_unless_apart, comparer, order, np.concatenate(apart))
    return link(len(leaders), leaders[near.lefts], leaders[near.rights], grade, min_score)[leaders]


def _both_ways(lefts: Rows, rights: Rows) -> list[tuple[Rows, Rows]]:
    return [(lefts, rights), (rights, lefts)]


def _grade_unless_apart(
    comparer: Comparer, order: Rows, apart: Rows, lefts: Rows, rights: Rows
) -> NDArray[np.float32]:
    found = grades(comparer, order[lefts], order[rights])
    found[np.isin(pack_pairs(lefts, rights), apart)] = -np.inf
    return found

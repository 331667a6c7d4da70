"""The pages of dedupe and match: what each task's result means for `threshold_page`."""

from collections.abc import Sequence

import numpy as np

from likewise.reports.task_summaries import dedupe_summary, match_summary
from likewise.reports.threshold_page import Compared, Wording, largest_groups, threshold_page
from likewise.scoring.model import Model
from likewise.tasks import thresholds
from likewise.tasks.candidates.nearest import NONE
from likewise.tasks.deduplication import Duplicates
from likewise.tasks.pairs import best_of_each
from likewise.tasks.ranking import Ranking
from likewise.text.columns import Column


def dedupe_page(name: str, model: Model, fields: Sequence[Column], found: Duplicates) -> str:
    pairs = found.evidence.pairs
    pairs = pairs.where(best_of_each(pairs.lefts, [-pairs.scores, pairs.differences]))
    highest = np.minimum(pairs.scores, thresholds.highest_min_score(pairs.differences))
    highest[pairs.conflicts != 0] = -1
    lowest = found.min_score - thresholds.REPORT_MARGIN
    wording = Wording(
        title=f"Duplicates in {name}",
        summary=dedupe_summary(found),
        counted="rows would be removed",
        histogram="Each row's best score against an earlier row. Exact repeats are left out, and "
        "so are rows with nothing near them. A conflict, or too many words that are not shared, "
        "keeps a pair apart whatever its score. Counts at other thresholds come from the pairs "
        "that this run scored, so a new run may differ a little.",
        left="Row",
        right="Earlier row",
        passed="close enough",
        failed="kept apart",
        leader="Kept row",
        members="Duplicates",
    )
    compared = Compared(
        fields, fields, pairs.lefts, pairs.rights, pairs.rights, pairs.scores, highest
    )
    groups = largest_groups(found.duplicate_of, found.duplicate_of, fields, fields)
    count_at = found.evidence.removed_at
    rows = np.flatnonzero(found.conflicts != "")
    partners, scores = found.review_with[rows], found.scores[rows]
    conflicting = Compared(fields, fields, rows, partners, partners, scores, scores)
    return threshold_page(
        wording, model, compared, groups, count_at, found.min_score, lowest, conflicting
    )


def match_page(
    name: str, model: Model, queries: Column, candidates: Column, ranking: Ranking, min_score: float
) -> str:
    best, scores = ranking.indices[:, 0], ranking.scores[:, 0]
    rows = np.flatnonzero(best != NONE)
    wording = Wording(
        title=f"Matches for {name}",
        summary=match_summary(ranking, min_score),
        counted="queries would have a match",
        histogram="Each query's score against its best candidate.",
        left="Query",
        right="Best candidate",
        passed="match",
        failed="no match",
        leader="Candidate",
        members="Queries",
    )
    found = best[rows]
    compared = Compared([queries], [candidates], rows, found, found, scores[rows], scores[rows])
    leaders = np.where(scores >= min_score, best, NONE)
    groups = largest_groups(leaders, leaders, [candidates], [queries])
    return threshold_page(
        wording, model, compared, groups, lambda at: int((scores >= at).sum()), min_score, 0
    )

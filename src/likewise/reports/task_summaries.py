"""What dedupe and match found, in a few lines."""

from collections.abc import Callable

import numpy as np

from likewise.tasks import thresholds
from likewise.tasks.candidates.nearest import NONE
from likewise.tasks.deduplication import Duplicates
from likewise.tasks.ranking import Ranking


def dedupe_summary(found: Duplicates) -> str:
    rows, kept = len(found.kept), int(found.kept.sum())
    doubtful = int((found.review_with != NONE).sum())
    lowest = found.min_score - thresholds.REPORT_MARGIN
    return (
        f"{counted(rows - kept, 'duplicate')} in {counted(rows, 'row')} at --min-score "
        f"{found.min_score:g}. Kept: {kept:,}, of which {doubtful:,} to review.\n"
        f"Rows that other thresholds would remove: "
        f"{_others(found.evidence.removed_at, found.min_score, lowest)}."
    )


def match_summary(ranking: Ranking, min_score: float) -> str:
    def matched(threshold: float) -> int:
        return int((ranking.scores[:, 0] >= threshold).sum())

    return (
        f"Matched {matched(min_score):,} of {counted(len(ranking.scores), 'query', 'queries')} at "
        f"--min-score {min_score:g}.\n"
        f"Queries that other thresholds would match: {_others(matched, min_score, min_score - 1)}."
    )


def counted(count: int, one: str, several: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def _others(count_at: Callable[[float], int], min_score: float, lowest: float) -> str:
    """Up to five round thresholds near the chosen one."""
    steps = np.arange(0, 5.01, 0.25 if min_score > 4 else 0.5)
    near = steps[(steps >= lowest) & (steps <= min_score + 1) & (steps != min_score)][-5:]
    return "; ".join(f"{count_at(step):,} at {step:g}" for step in near.tolist())

"""What dedupe and match found, in a few lines."""

from collections.abc import Callable

import numpy as np

from likewise.collection import thresholds
from likewise.collection.candidates.nearest import NONE
from likewise.jobs.dedupe.job import Duplicates, doubtful_rows
from likewise.jobs.match.job import Matches


def dedupe_summary(found: Duplicates) -> str:
    rows, kept = len(found.kept), int(found.kept.sum())
    doubtful = len(doubtful_rows(found))
    lowest = found.min_score - thresholds.REPORT_MARGIN
    known = rows - found.indexed.count(None) if found.indexed else 0
    indexed = f" Already in the index: {known:,}." if found.indexed is not None else ""
    return (
        f"{counted(rows - kept, 'duplicate')} in {counted(rows, 'row')} at --min-score "
        f"{found.min_score:g}. Kept: {kept:,}, of which {doubtful:,} to review.{indexed}\n"
        f"Rows that other thresholds would remove: "
        f"{_others(lambda at: known + found.evidence.removed_at(at), found.min_score, lowest)}."
    )


def match_summary(found: Matches, min_score: float) -> str:
    def matched(threshold: float) -> int:
        return int(((found.scores[:, 0] >= threshold) | found.ranking.confirmed[:, 0]).sum())

    is_matched, close = found.indices[:, 0] != NONE, int(found.close_calls.sum())
    fate = (
        "Close calls among them" if is_matched[found.close_calls].any() else "Close calls left out"
    )
    note = f" {fate}: {close:,}." if close else ""
    return (
        f"Matched {is_matched.sum():,} of {counted(len(is_matched), 'query', 'queries')} at "
        f"--min-score {min_score:g}.{note}\n"
        f"Queries that other thresholds would match: {_others(matched, min_score, min_score - 1)}."
    )


def counted(count: int, one: str, several: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def _others(count_at: Callable[[float], int], min_score: float, lowest: float) -> str:
    """Up to five round thresholds near the chosen one."""
    steps = np.arange(0, 5.01, 0.25 if min_score > 4 else 0.5)
    near = steps[(steps >= lowest) & (steps <= min_score + 1) & (steps != min_score)][-5:]
    return "; ".join(f"{count_at(step):,} at {step:g}" for step in near.tolist())

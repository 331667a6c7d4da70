"""What `dedupe` found, in a few lines."""

import numpy as np

from likewise.jobs.dedupe.grounds import Ground
from likewise.jobs.dedupe.marked import Marked
from likewise.running.wording import counted

_STEP = 0.25
_LARGEST = 5
# A lower threshold has many more pairs to judge, which takes about twice as long as the run did.
_MOST_ROWS_FOR_LOWER = 2_000


def headline(found: Marked) -> str:
    rows, kept = len(found.kept), int(found.kept.sum())
    line = (
        f"{counted(rows - kept, 'duplicate')} in {counted(rows, 'row')} at --min-score "
        f"{found.min_score:g}. Kept: {kept:,}, of which {len(found.to_review):,} to review."
    )
    if found.twins is not None:
        line += f" Already in the index: {found.twins.is_found.sum():,}."
    return line


def dedupe_summary(found: Marked, has_several_columns: bool) -> str:
    lines = [headline(found)]
    if found.loose:
        lines += _largest_groups(found)
    elif found.can_vary and (others := _other_thresholds(found)):
        lines.append(f"Rows that other thresholds would remove: {others}.")
    if not found.loose:
        lines += _below_threshold(found)
    if has_several_columns:
        lines.append(
            "Rows merged only where all columns agree. For records of one thing with blank or "
            "differing cells, use likewise link."
        )
    return "\n".join(lines)


def _below_threshold(found: Marked) -> list[str]:
    """Nobody expects a duplicate to score less than --min-score, so that needs a word."""
    is_low = ~found.kept & (found.scores < np.float32(found.min_score))
    if not (count := int((is_low & (found.grounds != Ground.DECIDED_SAME)).sum())):
        return []
    return [
        f"Duplicates that score below {found.min_score:g} but differ only harmlessly: {count:,}."
    ]


def _largest_groups(found: Marked) -> list[str]:
    sizes = np.sort(np.bincount(found.group))[::-1]
    sizes = sizes[sizes > 1]
    if not len(sizes):
        return []
    largest = ", ".join(f"{size:,}" for size in sizes[:_LARGEST].tolist())
    return [f"Groups of several rows: {len(sizes):,}. Rows in the largest: {largest}."]


def _other_thresholds(found: Marked) -> str:
    """The round ones within half a point. Each count is that of a run."""
    steps = np.arange(0, 5 + _STEP, _STEP)
    near = steps[(np.abs(steps - found.min_score) <= 2 * _STEP) & (steps != found.min_score)]
    if len(found.kept) > _MOST_ROWS_FOR_LOWER:
        near = near[near > found.min_score]
    return "; ".join(f"{(~found.at(step).kept).sum():,} at {step:g}" for step in near.tolist())

"""What `dedupe` found, in a few lines."""

from likewise.collection import thresholds
from likewise.jobs.dedupe.finding import Marked, doubtful_rows
from likewise.running.wording import counted, other_thresholds


def dedupe_summary(found: Marked) -> str:
    rows, kept = len(found.kept), int(found.kept.sum())
    doubtful = len(doubtful_rows(found))
    lowest = found.min_score - thresholds.REPORT_MARGIN
    known = rows - found.indexed.count(None) if found.indexed else 0
    indexed = f" Already in the index: {known:,}." if found.indexed is not None else ""
    others = other_thresholds(
        lambda at: known + found.evidence.removed_at(at), found.min_score, lowest
    )
    return (
        f"{counted(rows - kept, 'duplicate')} in {counted(rows, 'row')} at --min-score "
        f"{found.min_score:g}. Kept: {kept:,}, of which {doubtful:,} to review.{indexed}\n"
        f"Rows that other thresholds would remove: "
        f"{others}."
    )

"""What `match` found, in a few lines."""

from likewise.jobs.match.choosing import Ranked
from likewise.running.wording import counted, other_thresholds
from likewise.text.rows import NONE


def match_summary(found: Ranked, min_score: float) -> str:
    def matched(threshold: float) -> int:
        return int((found.choice.at(threshold).indices[:, 0] != NONE).sum())

    is_matched, close = found.indices[:, 0] != NONE, int(found.close_calls.sum())
    fate = (
        "Close calls among them" if is_matched[found.close_calls].any() else "Close calls left out"
    )
    note = f" {fate}: {close:,}." if close else ""
    others = other_thresholds(matched, min_score, lowest=min_score - 1)
    return (
        f"Matched {is_matched.sum():,} of {counted(len(is_matched), 'query', 'queries')} at "
        f"--min-score {min_score:g}.{note}\n"
        f"Queries that other thresholds would match: {others}."
    )

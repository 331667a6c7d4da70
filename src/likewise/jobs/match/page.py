"""The page of `match`."""

from collections.abc import Iterator, Sequence

import numpy as np

from likewise.collection import thresholds
from likewise.collection.decisions import Decision
from likewise.jobs.match.choosing import Ranked
from likewise.jobs.match.summary import match_summary
from likewise.pages.pair_items import EXPLAINED, explained, first_then_rest, row_text
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, in_turns, slider, work_page
from likewise.scoring.model import Model
from likewise.scoring.results import kind_names
from likewise.text.columns import Column
from likewise.text.rows import NONE

_MOST_CANDIDATES = 10


def match_page(
    run: Run,
    name: str,
    model: Model,
    queries: Sequence[Column],
    candidates: Sequence[Column],
    found: Ranked,
    min_score: float,
    decisions: Sequence[Decision] = (),
) -> str:
    ranking, is_matched = found.ranking, found.indices[:, 0] != NONE
    scores, confirmed = ranking.scores[:, 0], ranking.confirmed[:, 0]
    is_withheld = found.withheld | (~is_matched & (scores >= min_score))
    steps = slider(scores, lambda at: ((scores >= at) & ~is_withheld) | confirmed, min_score, 0)
    distances = np.nan_to_num(np.abs(scores - min_score), nan=np.inf)
    close = np.flatnonzero(found.close_calls)
    missed = np.flatnonzero(
        ~is_matched & ~found.close_calls & (distances <= thresholds.DOUBT_MARGIN)
    )
    leads = scores - np.nan_to_num(ranking.scores[:, 1])
    queue = in_turns(close[np.argsort(leads[close])], missed[np.argsort(distances[missed])])
    order = first_then_rest(queue, np.lexsort([distances, is_matched]))
    kinds = kind_names(ranking.conflicts[:, 0])

    def items() -> Iterator[Item]:
        for place, row in enumerate(order):
            sides = [Side("Query", row, row_text(queries, row))]
            ranks = zip(ranking.indices[row].tolist(), ranking.scores[row].tolist(), strict=True)
            for rank, (index, score) in enumerate(ranks):
                if index != NONE and rank < _MOST_CANDIDATES:
                    caption = "Runner-up" if rank == found.indices.shape[1] else "Candidate"
                    sides.append(Side(caption, index, row_text(candidates, index), score))
            tags = ["close call"] * bool(found.close_calls[row]) + ["with a conflict"] * bool(
                kinds[row]
            )
            item = Item(sides, float(scores[row]), tags, steps.flips(row), kinds[row])
            yield (
                explained(model, item)
                if place < EXPLAINED and ranking.indices[row, 0] != NONE
                else item
            )

    words = {
        "title": f"Matches for {name}",
        "summary": match_summary(found, min_score).partition("\n")[0],
        "signature": model.signature,
        "question": "Is the first candidate right for this query?",
        "counted": "queries would have a match",
        "passed": "matched",
        "failed": "unanswered",
        "value": "score",
        "axis": "Score against the best candidate",
        "unit": "Queries",
        "caption": "A close call leads its runner-up by too little for its score. One to one, a "
        "new run assigns anew, and its count may differ.",
        "command": run.command("--min-score", "--decisions"),
    }
    return work_page(run, words, items(), len(order), steps, queue=len(queue), decisions=decisions)

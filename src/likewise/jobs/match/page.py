"""The page of `match`. Each step of its slider is the job's own result at that threshold."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from likewise.collection import thresholds
from likewise.collection.decisions import Decision
from likewise.jobs.match.choosing import Ranked
from likewise.jobs.match.summary import match_summary
from likewise.pages.pair_items import first_then_rest, row_text, with_marks
from likewise.pages.run import Run
from likewise.pages.slider import flips_of, slider, steps_from
from likewise.pages.work_page import MOST_ROWS, Item, Side, in_turns, work_page
from likewise.running.given import Given
from likewise.scoring.model import Model
from likewise.tables.cells import as_text
from likewise.text.columns import Column, as_column
from likewise.text.rows import NONE, Rows

_STEP, _JOINING_STEP = 0.1, 0.25  # One to one, a step assigns all rows anew, so there are fewer.
_MOST_CANDIDATES = 10
_CLOSE_CALL = "close call"


def match_page(
    run: Run,
    model: Model,
    asked: Given,
    offered: Given,
    *,
    found: Ranked,
    min_score: float,
    answers: list[Any] | None,
    decisions: Sequence[Decision],
) -> str:
    at = cache(found.choice.at)
    steps = slider(
        found.scores[:, 0],
        passes=lambda step: at(step).indices[:, 0] != NONE,
        chosen=min_score,
        lowest=0,
        partners=lambda step: at(step).ranking.indices[:, 0],
        thresholds=steps_from(0, _JOINING_STEP if found.choice.one_to_one else _STEP),
    )
    is_close = np.column_stack([at(step).close_calls for step in steps.steps])
    queue, order = _order(found, min_score)
    views = [(row, view) for row in order[:MOST_ROWS] for view in steps.views(row)]
    # The queue is the first items, so a query's other matches come after all that the run gave.
    views.sort(key=lambda entry: entry[1].threshold != min_score)
    details = _details(offered, answers)
    our_groups, their_groups = found.choice.groups

    @cache
    def candidate(row: int) -> Side:
        detail = "\n".join(f"{name}{cells[row]}" for name, cells in details if cells[row].as_py())
        pool = 0 if their_groups is None else int(their_groups[row])
        return Side("Candidate", row, row_text(offered.fields, row), detail=detail, pool=pool)

    def items() -> Iterator[Item]:
        for row, view in views:
            ranking, text = at(view.threshold).ranking, row_text(asked.fields, row)
            pool = 0 if our_groups is None else int(our_groups[row])
            sides = [Side("Query", row, text, pool=pool)]
            ranks = zip(ranking.indices[row].tolist(), ranking.scores[row].tolist(), strict=True)
            sides += [candidate(x)._replace(score=score) for x, score in ranks if x != NONE]
            yield Item(
                sides[: 1 + _MOST_CANDIDATES],
                float(ranking.scores[row, 0]),
                tags=["with a conflict"] if ranking.conflicts[row, 0] else [],
                flips=view.flips,
                listed=view.listed,
                is_fixed=not text.strip(),
                tags_by_step={_CLOSE_CALL: flips_of(is_close[row])},
            )

    choices = map(candidate, range(min(len(offered.table), MOST_ROWS + 1)))
    words = {
        "title": f"Matches for {asked.name}",
        "summary": match_summary(found, min_score).partition("\n")[0],
        "signature": model.signature,
        "question": "Is the first candidate right for this query?",
        "counted": "queries would have a match",
        "passed": "matched",
        "failed": "unanswered",
        "value": "score",
        "axis": "Score against the first candidate of this run",
        "unit": "Queries",
        "caption": "Candidates are ranked by more than their scores, such as by the rare words "
        "that they share with the query. So the first may score below the second.",
        "kinds": {_CLOSE_CALL: "The match leads its runner-up by too little for its score."},
    }
    return work_page(
        run,
        words,
        with_marks(model, items()),
        len(views) + max(len(order) - MOST_ROWS, 0),
        steps,
        choices=[side for side in choices if side.text.strip()],
        queue=len(queue),
        decisions=decisions,
        mostYeses=found.choice.top_k,
    )


def _order(found: Ranked, min_score: float) -> tuple[Rows, list[int]]:
    """The queries to ask about: close calls, and those that just missed. Then all, those first."""
    scores, is_matched = found.scores[:, 0], found.indices[:, 0] != NONE
    distances = np.nan_to_num(np.abs(scores - min_score), nan=np.inf)
    leads = scores - np.nan_to_num(found.runner_up_scores[:, 0])
    close = np.flatnonzero(found.close_calls)
    is_missed = ~is_matched & ~found.close_calls & (distances <= thresholds.DOUBT_MARGIN)
    missed = np.flatnonzero(is_missed)
    queue = in_turns(close[np.argsort(leads[close])], missed[np.argsort(distances[missed])])
    return queue, first_then_rest(queue, np.lexsort([distances, is_matched]))


def _details(offered: Given, answers: list[Any] | None) -> list[tuple[str, Column]]:
    """What stands under a candidate: its answer, or else all its other cells, with their names."""
    if answers is not None:
        return [("", as_column(answers))]
    table = offered.table
    others = [at for at in range(table.num_columns) if at not in offered.positions]
    return [(f"{table.column_names[at]}: ", as_text(table.column(at))) for at in others]

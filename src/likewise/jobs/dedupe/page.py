"""The page of `dedupe`. Each step of its slider is the job's own result at that threshold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from likewise.collection import thresholds
from likewise.collection.decisions import Decision
from likewise.jobs.dedupe.grounds import Ground
from likewise.jobs.dedupe.marked import Marked
from likewise.jobs.dedupe.summary import headline
from likewise.pages.pair_items import first_then_rest, row_text, with_marks
from likewise.pages.run import Run
from likewise.pages.slider import View, flips_of, slider, steps_from
from likewise.pages.work_page import MOST_ROWS, Item, Side, work_page
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows

_STEP, _LOOSE_STEP = 0.1, 0.25  # A loose step groups all rows anew, so there are fewer.
# With more rows near another than this, the slider goes less far down. In 6,000 rows of BANKING77,
# the second half point below the default takes three quarters of the page's time.
_MANY_CLOSE_ROWS, _SHORT_MARGIN = 500, 0.5
_IN_INDEX = -2  # The partner of a row that the index has.
_MOST_OTHER_REASONS = 2_000  # Wording all of them took a third of the time of a page.
_TO_REVIEW = "to review"


def dedupe_page(
    run: Run,
    name: str,
    model: Model,
    fields: Sequence[Column],
    found: Marked,
    decisions: Sequence[Decision] = (),
) -> str:
    at = cache(found.at)
    is_large = (found.partners != NONE).sum() > _MANY_CLOSE_ROWS
    lowest = max(found.min_score - (_SHORT_MARGIN if is_large else thresholds.REPORT_MARGIN), 0)
    tried = steps_from(lowest, _LOOSE_STEP if found.loose else _STEP) if found.can_vary else []
    scores = found.scores
    for step in reversed(tried):  # A row may find its first partner only at a lower threshold.
        scores = np.where(np.isnan(scores), at(step).scores, scores)
    steps = slider(
        scores,
        passes=lambda step: ~at(step).kept,
        chosen=found.min_score,
        lowest=lowest,
        partners=lambda step: _partners(at(step)),
        thresholds=tried,
    )
    is_to_review = np.column_stack([at(step).review_with != NONE for step in steps.steps])

    rows = np.flatnonzero(~np.isnan(scores))
    rows = rows[np.argsort(np.abs(scores[rows] - found.min_score), kind="stable")]
    queue = rows[found.review_with[rows] != NONE]
    views = [
        (row, view)
        for row in first_then_rest(queue, rows)[:MOST_ROWS]
        for view in steps.views(row)
        if view.partner != NONE
    ]
    own = [(row, view) for row, view in views if view.threshold == found.min_score]
    others = [(row, view) for row, view in views if view.threshold != found.min_score]
    reasons = {(row, view.partner): found.reason[row] for row, view in own}
    reasons |= _other_reasons(others, at)

    def items() -> Iterator[Item]:
        for row, view in own + others:  # The queue is the first items.
            reason = reasons.get((row, view.partner), "")
            item = _item(fields, at(view.threshold), row, view, reason)
            yield item._replace(tags_by_step={_TO_REVIEW: flips_of(is_to_review[row])})

    words = {
        "title": f"Duplicates in {name}",
        "summary": headline(found),
        "signature": model.signature,
        "counted": "rows would be removed",
        "passed": "removed",
        "failed": "kept",
        "value": "score",
        "axis": "Score against the row's partner",
        "unit": "Rows",
        "caption": "Rows with nothing near them are kept, and are not shown. A row is also kept, "
        "whatever its score, if it differs in something that may matter.",
    }
    if found.can_vary and found.twins is None:  # A cluster and an index take no decisions.
        words["question"] = (
            "Do these belong in one group?" if found.loose else "Do these say the same?"
        )
    return work_page(
        run,
        words,
        with_marks(model, items()),
        len(views) + max(len(rows) - MOST_ROWS, 0),
        steps,
        queue=len(queue),
        decisions=decisions,
        order="groups" if found.loose else "",
    )


def _partners(found: Marked) -> Rows:
    return np.where(~found.kept & (found.partners == NONE), _IN_INDEX, found.partners)


def _other_reasons(
    views: list[tuple[int, View]], at: Callable[[float], Marked]
) -> dict[tuple[int, int], str]:
    """For the first rows and partners that merge only at another threshold than the run's."""
    pairs_at: dict[float, list[tuple[int, int]]] = defaultdict(list)
    for row, view in islice((each for each in views if each[1].flips), _MOST_OTHER_REASONS):
        pairs_at[view.threshold].append((row, view.partner))
    reasons: dict[tuple[int, int], str] = {}
    for threshold, pairs in pairs_at.items():
        rows = np.array([row for row, _ in pairs], np.int64)
        reasons |= zip(pairs, at(threshold).reasons(rows), strict=True)
    return reasons


def _item(fields: Sequence[Column], found: Marked, row: int, view: View, reason: str) -> Item:
    """`found` is a run in which the row has this view's partner."""
    sides = [Side("Row", row, row_text(fields, row))]
    tags = ["with a conflict"] if found.conflicts[row] else []
    is_repeat = found.grounds[row] == Ground.REPEAT
    if view.partner == _IN_INDEX:
        tags, reason = ["in the index"], f"The index has it as {(found.indexed or [])[row]}."
    else:
        sides.append(Side("Partner, row", view.partner, row_text(fields, view.partner)))
    if is_repeat:
        tags, reason = ["exact repeat"], ""
    leader = view.partner if found.kept[row] else int(found.duplicate_of[row])
    return Item(
        sides,
        float(found.scores[row]),
        tags,
        flips=view.flips,
        note=reason,
        listed=view.listed,
        group=None if leader < 0 else leader,
        is_fixed=is_repeat,
    )

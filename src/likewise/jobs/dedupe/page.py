"""The page of `dedupe`."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from likewise.collection import thresholds
from likewise.collection.decisions import Decision
from likewise.jobs.dedupe.grounds import Ground
from likewise.jobs.dedupe.marked import Marked
from likewise.jobs.dedupe.summary import headline
from likewise.pages.pair_items import EXPLAINED, explained, first_then_rest, row_text
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, slider, work_page
from likewise.scoring.model import Model
from likewise.text.columns import Column
from likewise.text.rows import NONE


def dedupe_page(
    run: Run,
    name: str,
    model: Model,
    fields: Sequence[Column],
    found: Marked,
    decisions: Sequence[Decision] = (),
) -> str:
    at, scores = cache(found.at), found.scores
    lowest = max(found.min_score - thresholds.REPORT_MARGIN, 0)
    tried = np.arange(0, 5.01, 0.25 if found.loose else 0.1).round(2)
    tried = tried[(tried >= lowest) & found.can_vary]
    steps = slider(
        scores, lambda step: ~at(step).kept, found.min_score, lowest, thresholds=tried.tolist()
    )
    listed = np.flatnonzero(~np.isnan(scores))
    listed = listed[np.argsort(np.abs(scores[listed] - found.min_score), kind="stable")]
    queue = listed[found.review_with[listed] != NONE]
    order = first_then_rest(queue, listed)
    reasons = found.reasons(np.array(order[:EXPLAINED], np.int64))

    def items() -> Iterator[Item]:
        for place, row in enumerate(order):
            sides, partner = [Side("Row", row, row_text(fields, row))], int(found.partners[row])
            tags = ["with a conflict"] * bool(found.conflicts[row])
            note = reasons[place] if place < EXPLAINED else ""
            if partner == NONE:
                tags, note = ["in the index"], f"The index has it as {(found.indexed or [])[row]}."
            else:
                sides.append(Side("Earlier row", partner, row_text(fields, partner)))
                tags += ["exact repeat"] * bool(found.grounds[row] == Ground.REPEAT)
            item = Item(sides, float(scores[row]), tags, steps.flips(row), note)
            yield explained(model, item) if place < EXPLAINED and partner != NONE else item

    words = {
        "title": f"Duplicates in {name}",
        "summary": headline(found),
        "signature": model.signature,
        "question": "Do these two rows mean the same?",
        "counted": "rows would be removed",
        "passed": "removed",
        "failed": "kept",
        "value": "score",
        "axis": "Score against the closest earlier row",
        "unit": "Rows",
        "caption": "Rows with nothing near them are kept, and are not shown.",
    }
    return work_page(run, words, items(), len(order), steps, queue=len(queue), decisions=decisions)

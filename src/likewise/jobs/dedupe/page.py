"""The page of `dedupe`."""

from collections.abc import Iterator, Sequence

import numpy as np

from likewise.collection import thresholds
from likewise.collection.decisions import Decision
from likewise.collection.pairs import best_of_each
from likewise.jobs.dedupe.finding import Marked, doubtful_rows
from likewise.jobs.dedupe.summary import dedupe_summary
from likewise.pages.pair_items import EXPLAINED, explained, first_then_rest, row_text
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, in_turns, slider, work_page
from likewise.scoring.model import Model
from likewise.scoring.results import kind_names
from likewise.text.columns import Column
from likewise.text.rows import NONE

_JUST_PASSED = 0.15  # A merge this close to the threshold is worth a look too.


def dedupe_page(
    run: Run,
    name: str,
    model: Model,
    fields: Sequence[Column],
    found: Marked,
    decisions: Sequence[Decision] = (),
) -> str:
    evidence, count = found.evidence, len(found.kept)
    pairs = evidence.pairs.where(best_of_each(evidence.pairs.lefts, [-evidence.pairs.scores]))
    partners, scores = np.full(count, NONE), np.full(count, np.nan, np.float32)
    kinds, is_decided = np.full(count, "", object), np.zeros(count, bool)
    partners[pairs.lefts], scores[pairs.lefts] = pairs.rights, pairs.scores
    kinds[pairs.lefts] = kind_names(pairs.conflicts)
    is_decided[evidence.pairs.lefts[evidence.pairs.decisions != 0]] = True
    named = np.maximum(found.duplicate_of, found.review_with)
    rows = np.flatnonzero((named != NONE) | ~found.kept)
    partners[rows], scores[rows], kinds[rows] = (
        named[rows],
        found.scores[rows],
        found.conflicts[rows],
    )
    always = ~found.kept & ~evidence.merged_at(found.min_score)
    lowest = found.min_score - thresholds.REPORT_MARGIN
    scores[found.kept & (scores < lowest) & (kinds == "")] = np.nan
    charted = np.where(found.kept & (scores < lowest), np.nan, scores)
    steps = slider(charted, lambda at: always | evidence.merged_at(at), found.min_score, lowest)

    doubtful = doubtful_rows(found)
    merged = np.flatnonzero(
        ~found.kept & ~always & ~is_decided & (scores < min(found.min_score + _JUST_PASSED, 5))
    )
    queue = in_turns(
        *(x[np.argsort(np.abs(scores[x] - found.min_score))] for x in (doubtful, merged))
    )
    listed = np.flatnonzero(~np.isnan(scores))
    order = first_then_rest(
        queue, listed[np.argsort(np.abs(scores[listed] - found.min_score), kind="stable")]
    )

    def items() -> Iterator[Item]:
        for place, row in enumerate(order):
            sides, partner = [Side("Row", row, row_text(fields, row))], int(partners[row])
            tags, note = ["with a conflict"] * bool(kinds[row]), kinds[row]
            if partner == NONE:
                tags, note = ["in the index"], f"The index has it as {(found.indexed or [])[row]}."
            else:
                sides.append(Side("Earlier row", partner, row_text(fields, partner)))
                tags += ["exact repeat"] * bool(always[row])
                if found.kept[row] and scores[row] >= found.min_score and not note:
                    note = "Too many words differ, or the earlier row is itself removed."
                    note = "You said that these differ." if is_decided[row] else note
            item = Item(sides, float(scores[row]), tags, steps.flips(row), note)
            yield explained(model, item) if place < EXPLAINED and partner != NONE else item

    words = {
        "title": f"Duplicates in {name}",
        "summary": dedupe_summary(found).partition("\n")[0],
        "signature": model.signature,
        "question": "Do these two rows mean the same?",
        "counted": "rows would be removed",
        "passed": "removed",
        "failed": "kept",
        "value": "score",
        "axis": "Score against the closest earlier row",
        "unit": "Rows",
        "caption": "Rows with nothing near them are kept, and are not shown. Counts at other "
        "thresholds come from the pairs that this run scored, so a new run at a lower one may "
        "remove more.",
        "command": run.command("--min-score", "--decisions"),
    }
    return work_page(run, words, items(), len(order), steps, queue=len(queue), decisions=decisions)

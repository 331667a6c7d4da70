"""The pages of dedupe and match: what each task's result means for `work_page`."""

from collections.abc import Iterator, Sequence

import numpy as np

from likewise.collection import thresholds
from likewise.collection.candidates.nearest import NONE, Rows
from likewise.collection.decisions import Decision
from likewise.collection.pairs import best_of_each
from likewise.jobs.dedupe.job import Duplicates, doubtful_rows
from likewise.jobs.match.job import Matches
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, in_turns, slider, work_page
from likewise.running.wording import dedupe_summary, match_summary
from likewise.scoring.marking import stretches
from likewise.scoring.model import Model
from likewise.scoring.results import kind_names
from likewise.text.columns import Column

_EXPLAINED = 2_000  # The first pairs get the model's own marks.
_JUST_PASSED = 0.15  # A merge this close to the threshold is worth a look too.
_MOST_CANDIDATES = 10


def _text(columns: Sequence[Column], row: int) -> str:
    return "\n".join(column[row].as_py() for column in columns)


def _explained(model: Model, item: Item) -> Item:
    left, right, *rest = item.sides
    found = model.scorer.explain(left.text, right.text)[0]
    if not (found.alignment or found.unmatched_left or found.unmatched_right):
        return item
    marked = (
        left._replace(stretches=stretches(found, "left")),
        right._replace(stretches=stretches(found, "right")),
    )
    return item._replace(
        sides=[*marked, *rest], note="; ".join(map(str, found.conflicts)) or item.note
    )


def _first(chosen: Rows, rest: Rows) -> list[int]:
    return [*chosen.tolist(), *rest[~np.isin(rest, chosen)].tolist()]


def dedupe_page(
    run: Run,
    name: str,
    model: Model,
    fields: Sequence[Column],
    found: Duplicates,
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
    order = _first(
        queue, listed[np.argsort(np.abs(scores[listed] - found.min_score), kind="stable")]
    )

    def items() -> Iterator[Item]:
        for place, row in enumerate(order):
            sides, partner = [Side("Row", row, _text(fields, row))], int(partners[row])
            tags, note = ["with a conflict"] * bool(kinds[row]), kinds[row]
            if partner == NONE:
                tags, note = ["in the index"], f"The index has it as {(found.indexed or [])[row]}."
            else:
                sides.append(Side("Earlier row", partner, _text(fields, partner)))
                tags += ["exact repeat"] * bool(always[row])
                if found.kept[row] and scores[row] >= found.min_score and not note:
                    note = "Too many words differ, or the earlier row is itself removed."
                    note = "You said that these differ." if is_decided[row] else note
            item = Item(sides, float(scores[row]), tags, steps.flips(row), note)
            yield _explained(model, item) if place < _EXPLAINED and partner != NONE else item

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


def match_page(
    run: Run,
    name: str,
    model: Model,
    queries: Sequence[Column],
    candidates: Sequence[Column],
    found: Matches,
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
    order = _first(queue, np.lexsort([distances, is_matched]))
    kinds = kind_names(ranking.conflicts[:, 0])

    def items() -> Iterator[Item]:
        for place, row in enumerate(order):
            sides = [Side("Query", row, _text(queries, row))]
            ranks = zip(ranking.indices[row].tolist(), ranking.scores[row].tolist(), strict=True)
            for rank, (index, score) in enumerate(ranks):
                if index != NONE and rank < _MOST_CANDIDATES:
                    caption = "Runner-up" if rank == found.indices.shape[1] else "Candidate"
                    sides.append(Side(caption, index, _text(candidates, index), score))
            tags = ["close call"] * bool(found.close_calls[row]) + ["with a conflict"] * bool(
                kinds[row]
            )
            item = Item(sides, float(scores[row]), tags, steps.flips(row), kinds[row])
            yield (
                _explained(model, item)
                if place < _EXPLAINED and ranking.indices[row, 0] != NONE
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

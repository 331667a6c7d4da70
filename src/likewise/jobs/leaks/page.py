"""The page of `leaks`: each leak and near miss beside its training rows."""

from collections.abc import Iterator

import numpy as np

from likewise.collection import thresholds
from likewise.jobs.leaks.findings import KINDS
from likewise.jobs.leaks.outcome import Outcome, Sightings
from likewise.jobs.leaks.sides import Files
from likewise.pages.run import Run
from likewise.pages.slider import SCORE, slider
from likewise.pages.work_page import Item, Side, work_page
from likewise.scoring.marking import Stretch
from likewise.text.rows import NONE

_NEAR_MISS, _CONFLICT = "near miss", "with a conflict"
_WORDS = {
    "counted": "test rows would be leaks",
    "passed": "leak",
    "failed": "clear",
    "value": "closeness",
    "axis": "Closeness to the training data",
    "unit": "Test rows",
    "caption": "Closeness is the best score, as it would be without conflicts and without "
    "sentences that many test rows share. A leak that no threshold clears stands at 5. The slider "
    "offers only the thresholds that this run can foresee: a lower one searches further, so run "
    "the command again to try it.",
    "marks": {"similar": "the part that matches", "unmatched": "not shared"},
    "kinds": {
        "exact": "The training text is equal, apart from case and white space.",
        "near": "The training text says the same in nearly the same words.",
        "contained": "A longer training text quotes the test text.",
        "overlap": "They share long passages, or a question without its options in order.",
        "reworded": "The training text has the test item in other words.",
        _CONFLICT: "A number, a negation or the like differs. The row has still been seen.",
        _NEAR_MISS: "The closest training text scores below the threshold, so the row is clear.",
    },
}


def leaks_page(run: Run, words: dict[str, str], found: Outcome, tests: Files, trains: Files) -> str:
    """`words` holds the title, the summary and the model's signature."""
    closeness, lowest = found.closest.closeness, found.min_score - thresholds.REPORT_MARGIN
    all_steps = np.arange(SCORE.top * SCORE.steps_per_point + 1) / SCORE.steps_per_point
    foreseen = all_steps[(all_steps >= found.min_score) & (all_steps <= found.foreseen)]
    steps = slider(
        np.minimum(closeness, 5),
        lambda threshold: (found.train_index != NONE) & (closeness >= threshold),
        found.min_score,
        lowest,
        thresholds=foreseen.tolist(),
    )
    order = np.flatnonzero(closeness >= lowest)
    order = order[np.argsort(-closeness[order], kind="stable")]
    seen = found.sightings
    firsts = seen.tests.searchsorted(np.arange(len(closeness) + 1))

    def items() -> Iterator[Item]:
        for row in order.tolist():
            is_leak, own = found.train_index[row] != NONE, range(firsts[row], firsts[row + 1])
            sides = [_training_side(seen, at, trains, is_leak) for at in own]
            test = Side(*tests.caption("Test", row), found.closest.tested[row])
            if sides[0].stretches:
                test = test._replace(stretches=[(test.text, "plain")])
            tags = [found.kind[row] or _NEAR_MISS] + [_CONFLICT] * bool(found.conflicts[row])
            value = min(float(closeness[row]), 5)
            yield Item([test, *sides], value, tags, steps.flips(row), found.conflicts[row])

    return work_page(run, _WORDS | words, items(), len(order), steps)


def _training_side(seen: Sightings, at: int, trains: Files, is_leak: bool) -> Side:
    caption, row = trains.caption("Training", int(seen.trains[at]))
    kind = KINDS[seen.kinds[at]] if is_leak else ""
    if seen.quotes[at] == NONE:
        return Side(caption, row, "", stretches=[], detail=f"{kind}; see the file for its text")
    before, quoted, after = seen.excerpts[seen.quotes[at]]
    marked: list[Stretch] | None = None
    if before or after:
        opening, ending = f"[…] {before}" * bool(before), f"{after} […]" * bool(after)
        marked = [(opening, "plain"), (quoted, "similar"), (ending, "plain")]
    return Side(caption, row, before + quoted + after, stretches=marked, detail=kind)

"""The page of `label`, on which labels are corrected."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from likewise.jobs.label.finding import Labelled
from likewise.jobs.label.reading import Correction
from likewise.pages.group_map import fitting, map_places
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, work_page
from likewise.running.given import Given
from likewise.running.wording import shortened
from likewise.scoring.model import Model
from likewise.text.rows import NONE

_NO_LABEL = "(no label)"  # As in groups.js.
_EXAMPLE_CHARACTERS = 200


def label_page(
    run: Run,
    summary: str,
    model: Model,
    given: Given,
    found: Labelled,
    corrections: list[Correction],
) -> str:
    texts, groups = given.texts, _groups(found)
    sizes = Counter(dict.fromkeys(map(str, found.categories), 0))
    sizes.update(groups)
    is_blank = (found.runner_up == None) & (found.nearest_example == NONE)  # noqa: E711
    numbers = np.unique(groups, return_inverse=True)[1]
    places = map_places(model, texts, np.where(is_blank, NONE, numbers))
    order = np.lexsort([found.confidence, is_blank])

    def items() -> Iterator[Item]:
        for row in fitting(order, places):
            text = texts[row].as_py()
            yield Item(
                sides=[Side("Row", row, text)],
                value=float(found.confidence[row]),
                tags=[groups[row]],
                note=_note(found, row),
                place=places.get(row),
                is_fixed=not text.strip(),
            )

    words = {
        "title": f"Labels for {given.name}",
        "summary": summary,
        "signature": model.signature,
        "value": "confidence",
        "groups": "See how many rows have each label",
        "rows": "Correct the rows, the least sure first",
    }
    return work_page(
        run,
        words,
        items(),
        len(groups),
        groups=sizes.most_common(),
        labels=sorted(map(str, found.categories)),
        corrections=[(text, "" if x is None else str(x)) for text, x in corrections],
    )


def _groups(found: Labelled) -> list[str]:
    groups = [_NO_LABEL if label is None else str(label) for label in found.labels]
    for row, name in enumerate(() if found.new_theme is None else found.new_theme):
        if name is not None:
            groups[row] = f"(new theme) {name}"
    return groups


def _note(found: Labelled, row: int) -> str:
    parts, nearest = [], found.nearest_example[row]
    if found.runner_up[row] is not None:
        rank = "Likeliest" if found.labels[row] is None else "Runner-up"
        parts.append(f"{rank}: {found.runner_up[row]}.")
    if nearest != NONE:
        example = shortened(found.example_texts[nearest], _EXAMPLE_CHARACTERS)
        parts.append(f"Nearest example: {example}")
    return " ".join(parts)

"""The page of `themes`, on which they are edited into a codebook for `label`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from likewise.jobs.themes.finding import Grouped
from likewise.pages.group_map import fitting, map_places
from likewise.pages.run import Run
from likewise.pages.work_page import Item, Side, in_turns, work_page
from likewise.scoring.model import Model
from likewise.text.columns import Column


def themes_page(
    run: Run, name: str, summary: str, model: Model, texts: Column, found: Grouped
) -> str:
    places = map_places(model, texts, found.theme)
    ranked = np.argsort(-found.typicality, kind="stable")
    order = in_turns([], *(ranked[found.theme[ranked] == n] for n in range(len(found.names))))

    def items() -> Iterator[Item]:
        for row in fitting(order, places):
            yield Item(
                sides=[Side("Row", row, texts[row].as_py())],
                value=float(found.typicality[row]),
                tags=[found.names[found.theme[row]]],
                place=places.get(row),
            )

    words = {
        "title": f"Themes in {name}",
        "summary": summary,
        "signature": model.signature,
        "value": "typicality",
        "groups": "Choose a theme",
        "rows": "Read its rows, then rename, merge or drop it",
        "next": "Label this table, or next month's, with them",
    }
    sizes = list(zip(found.names, found.sizes.tolist(), strict=True))
    return work_page(
        run, words, items(), len(order), groups=sizes, labelCommand=_label_command(run)
    )


def _label_command(run: Run) -> str | None:
    """Reads the table as this run did, and writes beside its files. The page adds the examples."""
    if run.arguments is None:
        return None
    arguments = ["label"]
    for option, argument in zip(run.arguments, run.arguments[1:], strict=False):
        if option in ("-o", "--report", "--counts"):
            path = Path(argument)
            stem, dot, endings = path.name.partition(".")
            argument = str(path.with_name(f"{stem}-labelled{dot}{endings}"))
        arguments.append(argument)
    return run._replace(arguments=arguments).command("--count", "--seed")

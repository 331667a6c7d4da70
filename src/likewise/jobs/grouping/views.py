"""What `themes` and `label` write: their columns, summaries and pages."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from likewise.collection.candidates.nearest import NONE, Rows
from likewise.jobs.grouping.labelling import Labels
from likewise.jobs.grouping.themes import Themes
from likewise.pages.run import Run
from likewise.pages.work_page import MOST_ROWS, Item, Side, in_turns, work_page
from likewise.running.wording import counted, row_numbers
from likewise.scoring.marking import printable
from likewise.scoring.model import Model
from likewise.tables.columns import add_columns
from likewise.text.columns import Column, as_column

_MOST_LISTED, _EXAMPLE_CHARACTERS = 30, 70
_MAPPED = 2_000
_THEME_PULL = 1.5  # On the map, how much a text's group counts beside its own vector.
_NO_LABEL = "(no label)"


def themes_table(table: pa.Table, found: Themes) -> pa.Table:
    names = as_column(found.names).take(pa.array(found.theme, mask=found.theme == NONE))
    columns = {"theme": row_numbers(found.theme), "theme_name": names}
    return add_columns(table, columns | {"typicality": found.typicality})


def themes_summary(found: Themes, texts: Column) -> str:
    lines = [f"{counted(len(found.names), 'theme')} in {counted(len(texts), 'row')}."]
    for number, name in enumerate(found.names[:_MOST_LISTED]):
        example = " ".join(texts[found.examples[number][0]].as_py().split())
        example = example[:_EXAMPLE_CHARACTERS] + "..." * (len(example) > _EXAMPLE_CHARACTERS)
        lines.append(printable(f'{number + 1:4}. {name} ({found.sizes[number]:,}): "{example}"'))
    return "\n".join(lines + _more(len(found.names)))


def _more(count: int) -> list[str]:
    return [f"      and {count - _MOST_LISTED:,} smaller ones"] * (count > _MOST_LISTED)


def label_table(table: pa.Table, examples: list[str], found: Labels) -> pa.Table:
    own, nearest = (
        found.to_arrow(),
        pa.array(found.nearest_example, mask=found.nearest_example == NONE),
    )
    columns = {"label": own["label"], "confidence": found.confidence, "runner_up": own["runner_up"]}
    return add_columns(table, columns | {"nearest_example": as_column(examples).take(nearest)})


def label_summary(found: Labels, most: int = _MOST_LISTED) -> str:
    sizes = Counter(found.labels.tolist())
    given = len(found.labels) - sizes.pop(None, 0)
    line = f"Labelled {given:,} of {counted(len(found.labels), 'row')}, in {len(sizes):,} of "
    line += f"{len(found.categories):,} categories."
    if found.accuracy is not None:
        line += f" Cross-validated accuracy on the examples: {found.accuracy:.3f}."
    listed = [printable(f"{size:8,}  {name}") for name, size in sizes.most_common(most)]
    return "\n".join([line, *listed, *(_more(len(sizes)) if most else ())])


def _places(model: Model, texts: Column, groups: Rows) -> dict[int, tuple[float, float]]:
    """For a sample of the rows, a point from 0 to 1 on each axis."""
    from sklearn.manifold import TSNE

    rows = np.random.default_rng(0).permutation(np.flatnonzero(groups != NONE))[:_MAPPED]
    if len(rows) < 5:
        return {}
    vectors = model.scorer.embed(texts.take(rows))[0]
    for group in np.unique(groups[rows]):
        vectors[groups[rows] == group] += _THEME_PULL * vectors[groups[rows] == group].mean(axis=0)
    method = TSNE(
        perplexity=min(30, len(rows) / 4), max_iter=400, init="random", angle=0.8, random_state=0
    )
    points = method.fit_transform(vectors).astype(float)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return dict(zip(rows.tolist(), map(tuple, points.round(3).tolist()), strict=True))


def _fitting(order: Rows, places: dict[int, tuple[float, float]]) -> list[int]:
    """If the page cannot hold all rows, it still holds those on the map."""
    is_mapped = np.isin(order, list(places))
    return order[is_mapped | (np.cumsum(~is_mapped) <= MOST_ROWS - len(places))].tolist()


def themes_page(run: Run, name: str, model: Model, texts: Column, found: Themes) -> str:
    names, places = (
        [f"{n}. {x}" for n, x in enumerate(found.names, 1)],
        _places(model, texts, found.theme),
    )
    ranked = np.argsort(-found.typicality, kind="stable")
    order = in_turns([], *(ranked[found.theme[ranked] == n] for n in range(len(names))))

    def items() -> Iterator[Item]:
        for row in _fitting(order, places):
            side, tags = Side("Row", row, texts[row].as_py()), [names[found.theme[row]]]
            yield Item([side], float(found.typicality[row]), tags, place=places.get(row))

    words = {
        "title": f"Themes in {name}",
        "summary": f"{counted(len(names), 'theme')} in {counted(len(texts), 'row')}.",
        "signature": model.signature,
        "value": "typicality",
        "groups": "Rows in each theme",
        "command": run.command("--count") + f" --count {max(len(names), 1)}",
    }
    sizes = list(zip(names, found.sizes.tolist(), strict=True))
    return work_page(run, words, items(), len(order), groups=sizes, labelCommand="likewise label")


def label_page(
    run: Run, name: str, model: Model, texts: Column, examples: Sequence[str], found: Labels
) -> str:
    given = [_NO_LABEL if label is None else str(label) for label in found.labels]
    sizes = Counter(dict.fromkeys(map(str, found.categories), 0))
    sizes.update(given)
    numbers = np.unique(given, return_inverse=True)[1]
    places = _places(model, texts, np.where(found.confidence > 0, numbers, NONE))
    # A blank row has no nearest example, and nothing to correct.
    order = np.lexsort([found.confidence, found.nearest_example == NONE])

    def items() -> Iterator[Item]:
        for row in _fitting(order, places):
            nearest, second = found.nearest_example[row], found.runner_up[row]
            note = "" if second is None else f"Runner-up: {second}."
            note += "" if nearest == NONE else f" Nearest example: {examples[nearest][:200]}"
            side = Side("Row", row, texts[row].as_py())
            yield Item(
                [side], float(found.confidence[row]), [given[row]], None, note, places.get(row)
            )

    words = {
        "title": f"Labels for {name}",
        "summary": label_summary(found, 0),
        "signature": model.signature,
        "value": "confidence",
        "groups": "Rows with each label",
        "command": run.command(),
    }
    labels = sorted(map(str, found.categories))
    return work_page(
        run, words, items(), len(given), groups=sizes.most_common(), labels=labels, corrections=[]
    )

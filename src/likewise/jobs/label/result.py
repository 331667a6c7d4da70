"""What `label` gives back."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from likewise.jobs.label.finding import Labelled
from likewise.jobs.label.page import label_page
from likewise.jobs.label.reading import Correction
from likewise.pages.run import Run
from likewise.running.counting import CountedResult, listing
from likewise.running.wording import counted
from likewise.tables.columns import new_table
from likewise.text.columns import as_column
from likewise.text.rows import NONE


@dataclass(frozen=True, eq=False, kw_only=True)
class Labels(Labelled, CountedResult):
    """Each row's label, and how sure it is."""

    corrections: list[Correction] = field(repr=False)

    def summary(self) -> str:
        sizes = _sizes(self.labels)
        line = (
            f"Labelled {sizes.total():,} of {counted(len(self.labels), 'row')}, in {len(sizes):,} "
            f"of {len(self.categories):,} categories."
        )
        if self.accuracy is not None:
            line += f" Cross-validated accuracy on the examples: {self.accuracy:.3f}."
        lines = [line, *_listed(sizes)]
        if self.new_theme is not None:
            new = _sizes(self.new_theme)
            rows = counted(new.total(), "row")
            lines += [f"{counted(len(new), 'new theme')} in {rows} without a label.", *_listed(new)]
        return "\n".join(lines)

    def to_arrow(self) -> pa.Table:
        """Whole numbers stay so as labels. Any other label becomes text."""
        return pa.table(dict(self._columns_with(self.nearest_example)))

    def _new_columns(self) -> list[tuple[str, Any]]:
        nearest = pa.array(self.nearest_example, mask=self.nearest_example == NONE)
        return self._columns_with(as_column(self.example_texts).take(nearest))

    def _columns_with(self, nearest_example: Any) -> list[tuple[str, Any]]:
        columns = [
            ("label", self._label_column(self.labels)),
            ("confidence", self.confidence),
            ("runner_up", self._label_column(self.runner_up)),
            ("nearest_example", nearest_example),
        ]
        if self.new_theme is not None:
            columns.append(("new_theme", pa.array(self.new_theme, pa.string())))
        return columns

    def _label_column(self, labels: Any) -> pa.Array:
        if all(type(category) is int for category in self.categories):
            return pa.array(labels, pa.int64())
        return pa.array([None if x is None else str(x) for x in labels], pa.string())

    def _counts(self) -> pa.Table:
        """Every label, also one that no row has; then the new themes; then the rest."""
        sizes = Counter(dict.fromkeys(self.categories, 0))
        sizes.update(_sizes(self.labels))
        new = _sizes(() if self.new_theme is None else self.new_theme)
        lines = [(label, None, size) for label, size in sizes.most_common()]
        lines += [(None, name, size) for name, size in new.most_common()]
        if rest := len(self.labels) - sizes.total() - new.total():
            lines.append((None, None, rest))
        labels, names, rows = zip(*lines, strict=True)
        columns: dict[str, Any] = {"label": self._label_column(labels)}
        if self.new_theme is not None:
            columns["new_theme"] = pa.array(names, pa.string())
        shares = np.array(rows, np.float32) / max(len(self.labels), 1)
        return new_table(columns | {"rows": np.array(rows), "share": shares})

    def _page(self, run: Run) -> str:
        summary = self.summary().partition("\n")[0]
        return label_page(run, summary, self.request.model, self.given, self, self.corrections)


def _sizes(names: Any) -> Counter[Any]:
    return Counter(name for name in names if name is not None)


def _listed(sizes: Counter[Any]) -> list[str]:
    return listing([f"{size:8,}  {name}" for name, size in sizes.most_common()])

"""What `themes` gives back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from likewise.collection.pairs import pick
from likewise.jobs.themes.finding import Grouped
from likewise.jobs.themes.page import themes_page
from likewise.pages.run import Run
from likewise.running.counting import CountedResult, listing
from likewise.running.wording import counted, row_numbers, shortened
from likewise.tables.columns import new_table
from likewise.text.columns import as_column
from likewise.text.rows import NONE, Rows

_EXAMPLE_CHARACTERS = 70


@dataclass(frozen=True, eq=False, kw_only=True)
class Themes(Grouped, CountedResult):
    """Each row's theme. `label` takes this, or its table, as examples."""

    def summary(self) -> str:
        lines = [
            f'{number:4}. {name} ({size:,}): "{shortened(example, _EXAMPLE_CHARACTERS)}"'
            for number, (name, size, example) in enumerate(
                zip(self.names, self.sizes, self._typical_texts(), strict=True), 1
            )
        ]
        total = f"{counted(len(self.names), 'theme')} in {counted(len(self.theme), 'row')}."
        return "\n".join([total, *listing(lines)])

    def _typical_texts(self) -> list[str]:
        return self.given.texts.take(self._telling_rows()).to_pylist()

    def _telling_rows(self) -> Rows:
        return np.array([examples[0] for examples in self.examples], np.int64)

    def _columns(self) -> dict[str, NDArray[Any]]:
        names = pick(np.array(self.names, object), self.theme, None)
        return {"theme": self.theme, "theme_name": names, "typicality": self.typicality}

    def _new_columns(self) -> list[tuple[str, Any]]:
        names = as_column(self.names).take(pa.array(self.theme, mask=self.theme == NONE))
        return [
            ("theme", row_numbers(self.theme)),
            ("theme_name", names),
            ("typicality", self.typicality),
        ]

    def _counts(self) -> pa.Table:
        return new_table(
            {
                "theme": np.arange(1, len(self.names) + 1),
                "theme_name": as_column(self.names),
                "rows": self.sizes,
                "share": (self.sizes / max(len(self.theme), 1)).astype(np.float32),
                "example": as_column(self._typical_texts()),
            }
        )

    def _page(self, run: Run) -> str:
        summary = self.summary().partition("\n")[0]
        return themes_page(
            run, self.given.name, summary, self.request.model, self.given.texts, self
        )

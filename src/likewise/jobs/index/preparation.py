"""How an index's texts were prepared, which its queries must be too."""

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from likewise.cleaning.sampling import sample_of
from likewise.cleaning.survey import count_cluttered, survey_sample
from likewise.jobs.index.segments import Entries
from likewise.text.columns import Column, as_column

if TYPE_CHECKING:
    from likewise.cleaning.cleaner import Cleaner

_SAMPLE = 200
_MOSTLY = 0.6  # Of the rows. The rules have changed since format 1, so not all will agree.


class Preparation(NamedTuple):
    clean: bool | None  # As it was asked for.
    cleaner: "Cleaner | None" = None  # None while the texts are compared as they were given.

    def to_settings(self) -> dict[str, Any]:
        return {"clean": self.clean, "learned": self.cleaner and self.cleaner.to_dict()}


def stored_preparation(settings: dict[str, Any]) -> Preparation:
    if settings["learned"] is None:
        return Preparation(settings["clean"])
    from likewise.cleaning.cleaner import Cleaner

    return Preparation(settings["clean"], Cleaner.from_dict(settings["learned"]))


def preparation_of_format_1(entries: Entries) -> tuple[Preparation, Column]:
    """Also the texts as they were given.

    That format does not say whether it was cleaned. If so, it has those texts among its cells.
    """
    if len(entries.cells) and entries.cells[0]:
        from likewise.cleaning.cleaner import Cleaner

        texts = sample_of(entries.texts, _SAMPLE)
        rows = [json.loads(row or "{}") for row in sample_of(entries.cells.tolist(), _SAMPLE)]
        for name in rows[0]:
            cells = as_column([row.get(name) for row in rows])
            cleaned = Cleaner(cells)(cells).to_pylist()
            agreeing = sum(a.split() == b.split() for a, b in zip(cleaned, texts, strict=True))
            if agreeing >= _MOSTLY * len(texts):
                both = zip(entries.cells, entries.texts.to_pylist(), strict=True)
                given = as_column([json.loads(row or "{}").get(name) or x for row, x in both])
                return Preparation(True, Cleaner(given)), given
    was_left_cluttered = count_cluttered(survey_sample(entries.texts)).is_much
    return Preparation(False if was_left_cluttered else None), entries.texts

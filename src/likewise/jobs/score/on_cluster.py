"""score: each partition is scored on its own."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from likewise.cluster.job import Job
from likewise.cluster.output import deliver
from likewise.cluster.partitions import Partition, partitions_of
from likewise.scoring.model import Model
from likewise.tables.columns import add_columns, new_table
from likewise.tables.score_columns import score_columns
from likewise.tables.source import Source
from likewise.text.columns import Column

# From the cells of both sides to the texts that are compared.
PreparePairs = Callable[[Column, Column], tuple[Column, Column]]


def score(
    job: Job,
    source: Source,
    sides: tuple[int, int],
    output: Path | None,
    keeps_table: bool,
    explain: bool,
    prepare: PreparePairs,
) -> int:
    """Returns the number of pairs with a blank text."""
    arguments = [(part, sides, keeps_table, explain, prepare) for part in partitions_of(source)]
    return sum(deliver(job, "Scoring", _scored, arguments, output, source, counted=True))


def _scored(
    model: Model,
    part: Partition,
    sides: tuple[int, int],
    keeps_table: bool,
    explain: bool,
    prepare: PreparePairs,
) -> tuple[pa.Table, int]:
    table = part.read(sides, keeps_table)
    lefts, rights = prepare(*(part.texts(table, side) for side in sides))
    new, blank = score_columns(model, lefts, rights, explain)
    return add_columns(table, new) if keeps_table else new_table(new), blank

"""`score` on a cluster: each partition is scored on its own."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from likewise.cluster.job import Job
from likewise.cluster.output import check_destination, deliver
from likewise.cluster.partitions import Partition, partitions_of
from likewise.cluster.starting import open_job
from likewise.jobs.score.columns import Plan, score_columns
from likewise.scoring.model import Model
from likewise.tables.columns import add_columns, new_table, texts
from likewise.tables.source import Source
from likewise.text.columns import Column

# From the cells of both sides to the texts that are compared.
PreparePairs = Callable[[Column, Column], tuple[Column, Column]]


def score(
    cluster: str,
    model: Model,
    source: Source,
    plan: Plan,
    prepare: PreparePairs,
    output: Path | None,
) -> int:
    """Returns the number of pairs with a blank text."""
    check_destination(output, source)
    # Workers clean as one machine would, by what the first batch teaches.
    first = next(source.stream(plan.sides, plan.keeps_table)).table
    prepare(*(texts(source, first, side) for side in plan.sides))
    with open_job(cluster, model, source) as job:
        return score_parts(job, source, plan, prepare, output)


def score_parts(
    job: Job, source: Source, plan: Plan, prepare: PreparePairs, output: Path | None
) -> int:
    arguments = [(part, plan, prepare) for part in partitions_of(source)]
    return sum(deliver(job, "Scoring", _scored, arguments, output, source, counted=True))


def _scored(
    model: Model, part: Partition, plan: Plan, prepare: PreparePairs
) -> tuple[pa.Table, int]:
    table = part.read(plan.sides, plan.keeps_table)
    lefts, rights = prepare(*(part.texts(table, side) for side in plan.sides))
    new, blank = score_columns(model, lefts, rights, plan.explain)
    return add_columns(table, new) if plan.keeps_table else new_table(new), blank

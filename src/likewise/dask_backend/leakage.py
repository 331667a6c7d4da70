"""leaks: each training partition is searched on its own, for the whole test set."""

import pickle

from likewise.dask_backend.job import Job
from likewise.dask_backend.partitions import Partition, partitions_of
from likewise.errors import warn
from likewise.scoring.model import Model
from likewise.tables.source import Source
from likewise.tasks.leakage import (
    NO_FINDINGS,
    Findings,
    Leaks,
    LeakSearch,
    in_batches,
    merge_findings,
)
from likewise.text.columns import Column


def leaks(
    job: Job, train: Source, position: int, test: Column, min_score: float, exact: bool
) -> Leaks:
    parts, findings = partitions_of(train), NO_FINDINGS
    if not parts[0].rows:
        warn(f"{train.name} has no rows, so nothing can have leaked from it.")
    search = LeakSearch(job.model, test, min_score, exact)
    sent = job.share(pickle.dumps(search))
    tasks = [(sent, part, position) for part in parts]
    for found in job.results("Searching", _examine, tasks, counted=True):
        findings = merge_findings([findings, found], min_score)
    return search.result(findings)


def _examine(model: Model, sent: bytes, part: Partition, position: int) -> Findings:
    search: LeakSearch = pickle.loads(sent)
    search.model = model  # The same model, but counting for this task.
    found, first_row = [], part.first_row
    for batch in in_batches(part.columns([position])):
        found.append(search.examine(batch, first_row))
        first_row += len(batch)
    return merge_findings(found, search.min_score)

"""What a row costs in each stage on a two-worker cluster, and estimates for far more rows.

python -m benchmarks.scale [ROWS]
"""

import resource
import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client

import likewise
from benchmarks import data
from benchmarks.timing import machine, note, print_table, seconds
from likewise.cluster.connection import local_cluster
from likewise.cluster.job import Job
from likewise.cluster.partitions import partitions_of
from likewise.cluster.texts import RemoteTexts
from likewise.collection import thresholds
from likewise.collection.candidates.lists import SAMPLE_PER_LIST, find_centroids
from likewise.jobs.dedupe import cluster_lists as lists
from likewise.jobs.dedupe import on_cluster as deduplication
from likewise.jobs.dedupe.versions import Versions
from likewise.jobs.leaks import on_cluster as leakage
from likewise.jobs.leaks.items import TestSet
from likewise.jobs.leaks.search import LeakSearch, Settings
from likewise.jobs.score import on_cluster as scoring
from likewise.jobs.score.columns import Plan
from likewise.tables.census import Census
from likewise.tables.options import AUTOMATIC
from likewise.tables.reading import open_table
from likewise.tables.shards import find_shards
from likewise.text.columns import as_column

FILE_ROWS = 50_000
RECALL_ROWS = 100_000
SIZES = {10**8: 4, 10**9: 16}  # Rows, and the machines to spend on them.
CORES = 16
EFFICIENCY = 0.7  # Assumed: the share of the time that a core has work.


def save(texts, folder):
    """Each text beside another, so that the same files serve all three commands."""
    folder.mkdir()
    for start in range(0, len(texts), FILE_ROWS):
        block = texts[start : start + FILE_ROWS]
        table = pa.table({"text": block, "other": block[::-1]})
        pq.write_table(table, folder / f"{start}.parquet")
    return folder


class Meter:
    """CPU seconds of the workers in each stage, and of the client and scheduler in all."""

    def __init__(self, client):
        self.client, self.stages = client, Counter()

    @contextmanager
    def stage(self, name, _):
        before = sum(self.client.run(time.process_time).values())
        yield lambda _: None
        self.stages[name] += sum(self.client.run(time.process_time).values()) - before

    def measure(self, work, folder):
        self.stages, start, clock = Counter(), time.process_time(), time.perf_counter()
        with open_table(folder) as source:
            result = work(Job(self.client, likewise.load(), self.stage), source)
        self.stages["Client and scheduler"] = time.process_time() - start
        return result, self.stages, time.perf_counter() - clock


def commands(output):
    test = as_column(data.dev().lefts)

    def dedupe(job, source):
        texts = RemoteTexts(job, partitions_of(source), [0])
        spread = deduplication.Spread(
            job.model, texts, lambda columns: Versions.of(columns, columns)
        )
        found = spread.find([], thresholds.DEDUPE, keep=None, exact=False)
        spread.write(found, False, output, source)
        return found

    def score(job, source):
        plan = Plan((0, 1), keeps_table=True, explain=False)
        return scoring.score_parts(job, source, plan, lambda *sides: sides, output)

    def leaks(job, source):
        search = LeakSearch(job.model, [TestSet(test, np.arange(len(test)), len(test))], Settings())
        shards, reading = find_shards(source.path), (AUTOMATIC, [], "--column")
        found = leakage.examine(job, search, shards, reading, Census(len(shards.shards)))
        return search.result(job.model, found)

    return {
        "dedupe": dedupe,
        "score": score,
        "leaks": leaks,
    }


def list_figures(count, sample, vectors, exact):
    """With this many lists: the share of duplicates that meet their kept row in one, the copies
    of a row, and the CPU seconds that finding a row's lists takes."""
    centroids, start = find_centroids(sample, count), time.process_time()
    rows, places = lists.probed(vectors, centroids)
    cost = (time.process_time() - start) / len(vectors)
    own = [set(each) for each in np.split(places, np.flatnonzero(np.diff(rows)) + 1)]
    removed = np.flatnonzero(~exact.kept)
    met = np.mean([bool(own[row] & own[exact.duplicate_of[row]]) for row in removed])
    return met, len(rows) / len(vectors), cost


def estimates(rows, costs, figures, client_bytes):
    for size, machines in SIZES.items():
        _, copies, finding = figures[size]
        more_copies = copies / figures[rows][1]
        growth = more_copies * size / lists.list_count(size) / (rows / lists.list_count(rows))
        for name, stages in costs.items():
            per_row = {stage: cpu / rows for stage, cpu in stages.items()}
            serial = per_row.pop("Client and scheduler") * size
            if name == "dedupe":  # The search in a list costs each row the root of its length.
                per_row["Comparing"] = per_row["Comparing"] * more_copies * growth**0.5 + finding
            work = sum(per_row.values()) * size
            minutes = (work / (machines * CORES * EFFICIENCY) + serial) / 60
            memory = client_bytes * size / 1e9 if name == "dedupe" else None
            yield name, size, work / 3600, machines, minutes, memory


def main():
    warnings.simplefilter("ignore")
    print(machine(), end="\n\n")
    sources = sorted((data.folder() / "train/sentences").glob("*.txt.gz"))
    texts = [text for path in sources for text in data.sentences(path.name.partition(".")[0])]
    np.random.default_rng(0).shuffle(texts)
    texts = texts[: int(sys.argv[1]) if sys.argv[1:] else 1_000_000]
    few, rows = data.sentences("tatoeba_opus", min(RECALL_ROWS, len(texts))), len(texts)

    with (
        tempfile.TemporaryDirectory() as name,
        local_cluster(2) as cluster,
        Client(cluster) as client,
    ):
        scratch, meter, costs, table = Path(name), Meter(client), {}, []
        small, large = save(few, scratch / "small"), save(texts, scratch / "large")
        for command, work in commands(scratch / "out").items():
            note(command)
            first = meter.measure(work, small)[0]  # This also compiles the kernels.
            before = psutil.Process().memory_info().rss
            _, costs[command], clock = meter.measure(work, large)
            if command == "dedupe":
                spread, peak = first, 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                client_bytes = (peak - before) / rows
            table += [(command, stage, 1e6 * s / rows, None) for stage, s in costs[command].items()]
            table.append((command, "All", 1e6 * costs[command].total() / rows, clock))
    header = ["Command", "Stage", "CPU µs a row", "Seconds"]
    print_table(header, table, f"Measured on {rows:,} rows and two workers")
    alone = seconds(lambda: likewise.dedupe(texts))
    print(f"Without a cluster, dedupe took {alone:.0f} s on the same rows and cores.\n")

    note("lists")
    exact, model = likewise.dedupe(few, exact=True), likewise.load()
    share = (~spread.kept)[~exact.kept].mean()
    print(f"On {len(few):,} Tatoeba rows, the cluster removed {share:.1%} of what --exact does.\n")
    sample = model.embed(texts[: lists.list_count(max(SIZES)) * SAMPLE_PER_LIST])
    figures = {
        size: list_figures(lists.list_count(size), sample, model.embed(few), exact)
        for size in (rows, *SIZES)
    }
    print_table(
        ["Rows", "Lists", "Duplicates that meet their kept row", "Copies of a row"],
        [(size, lists.list_count(size), f"{f[0]:.1%}", f[1]) for size, f in figures.items()],
        "The same Tatoeba rows, in as many lists as larger tables get",
    )
    header = ["Command", "Rows", "Core-hours", f"Machines of {CORES} cores", "Minutes", "Client GB"]
    print_table(header, estimates(rows, costs, figures, client_bytes), "Estimates, not measured")


if __name__ == "__main__":
    main()

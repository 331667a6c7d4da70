"""How well `link` tells which records are one thing: alone, after answers, and beside Splink.

python -m benchmarks.link            # the seven public tables, and how true the confidence is
python -m benchmarks.link harder     # the same, spoilt and reshaped, and lists of names
python -m benchmarks.link splink     # needs the benchmark extra
python -m benchmarks.link scale      # 100,000 and a million generated people
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import likewise
from benchmarks import data, link_tables
from benchmarks.link_generated import generated
from benchmarks.link_tables import PUBLIC, Task
from benchmarks.timing import machine, note, print_table

ROUNDS, ANSWERS = 3, 20
BINS = (0.5, 0.7, 0.9, 0.99, 1.01)


def pair_figures(found: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """F1 and precision over the pairs of rows that are given one number."""

    def pairs(*keys: np.ndarray) -> int:
        numbers = [np.unique(key, return_inverse=True)[1] for key in keys]
        sizes = np.unique(numbers[0] << 32 | numbers[-1], return_counts=True)[1]
        return int((sizes * (sizes - 1) // 2).sum())

    return _figures(pairs(found, truth), pairs(found), pairs(truth))


def figures(
    task: Task, entity: np.ndarray | None, partner: np.ndarray | None
) -> tuple[float, float]:
    truth = [np.array(side) for side in task.entities()]
    if entity is not None:
        return pair_figures(entity, truth[0])
    right = (partner >= 0) & (truth[1][partner] == truth[0])
    return _figures(right.sum(), (partner >= 0).sum(), np.isin(truth[0], truth[1]).sum())


def _figures(right: int, found: int, wanted: int) -> tuple[float, float]:
    return float(2 * right / max(found + wanted, 1)), float(right / found) if found else 1.0


def answered(task: Task):
    """The result with no labels, and after each round of answers to its own questions."""
    tables, truth = [pa.table(columns) for columns in task.columns()], task.entities()
    texts = [["\n".join(row.values()) for row in table.to_pylist()] for table in tables]
    decisions = []
    for _ in range(ROUNDS + 1):
        yield (links := likewise.link(*tables, decisions=decisions))
        for one, other in links.questions[:ANSWERS]:
            decisions.append((texts[0][one], texts[-1][other], truth[0][one] == truth[-1][other]))


def rightness(task: Task, links) -> np.ndarray:
    """For each linked row: its confidence, and whether its partner is the same thing."""
    truth, rows = np.concatenate(task.entities()), np.flatnonzero(links.outcome.partners >= 0)
    return np.column_stack(
        [links.confidence[rows], truth[links.outcome.partners[rows]] == truth[rows]]
    )


def public() -> None:
    rows, linked = [], []
    for task in map(link_tables.public, PUBLIC):
        first, *later = answered(task)
        after = [figures(task, links.entity, links.partner)[0] for links in later]
        rows.append([task.name, *figures(task, first.entity, first.partner), *after])
        linked.append(rightness(task, first))
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0).tolist()])
    answers = [f"F1, {ANSWERS * (n + 1)} answers" for n in range(ROUNDS)]
    print_table(["Table", "F1", "Precision", *answers], rows)
    print_calibration(np.concatenate(linked))


def print_calibration(linked: np.ndarray) -> None:
    bins = np.digitize(linked[:, 0], BINS)
    rows = [
        [f"from {low}", int((bins == n).sum()), *linked[bins == n].mean(axis=0).tolist()]
        for n, low in enumerate(BINS[:-1], 1)
    ]
    print_table(["Confidence", "Linked rows", "Mean confidence", "Right"], rows)


def harder() -> None:
    rows, linked = [], []
    for task in link_tables.harder():
        links = likewise.link(*map(pa.table, task.columns()))
        linked.append(rightness(task, links))
        wrong = float((linked[-1][:, 1] == 0).sum() / len(links.confidence))
        f1, precision = figures(task, links.entity, links.partner)
        rows.append([task.name, f1 or None, precision if f1 else None, wrong])
    print_table(["Table", "F1", "Precision", "Share of rows linked wrongly"], rows)
    print_calibration(np.concatenate(linked))


def splink() -> None:
    from benchmarks.link_splink import SETTINGS, splink_entities

    rows = []
    for task in map(link_tables.public, SETTINGS):
        table, truth = pa.table(task.columns()[0]), np.array(task.entities()[0])
        contenders = {
            "likewise": lambda table=table: likewise.link(table).entity,
            "Splink at 0.95": lambda table=table, task=task: splink_entities(
                task.name, table, 0.95
            ),
            "Splink at 0.5": lambda table=table, task=task: splink_entities(task.name, table, 0.5),
        }
        for name, find in contenders.items():
            find()  # Imports and kernels load.
            start, cpu = time.perf_counter(), time.process_time()
            entities = find()
            seconds = time.perf_counter() - start, time.process_time() - cpu
            rows.append([task.name, name, *pair_figures(entities, truth), *seconds])
    print_table(["Table", "Tool", "F1", "Precision", "Seconds", "CPU seconds"], rows, machine())


def scale() -> None:
    rows = []
    for count in (100_000, 1_000_000):
        path = data.cache() / f"link_people_{count}.parquet"
        for step in [_generate] * (not path.exists()) + [_link_file]:
            note(f"{step.__name__.strip('_')} {count:,}")
            with ProcessPoolExecutor(1, get_context("spawn")) as process:  # For its own memory.
                found = process.submit(step, path, count).result()
        rows.append([count, *found])
    rows.append(["ratio", *(np.divide(rows[1][1:4], rows[0][1:4])).tolist(), None, None])
    print_table(["Records", "Seconds", "CPU seconds", "GB", "F1", "Precision"], rows, machine())


def _generate(path: Path, count: int) -> None:
    pq.write_table(pa.Table.from_pylist(generated("people", count).tables[0]), path)


def _link_file(path: Path, count: int) -> list[float]:
    table = pq.read_table(path)
    truth, table = table["entity"].cast(pa.int64()).to_numpy(), table.drop_columns("entity")
    likewise.link(table[:200])
    start, cpu = time.perf_counter(), time.process_time()
    links = likewise.link(table)
    links.summary()
    seconds = time.perf_counter() - start, time.process_time() - cpu
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return [*seconds, gigabytes, *pair_figures(links.entity, truth[:count])]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (public, harder, splink, scale)}
    for name in sys.argv[1:] or ["public"]:
        parts[name]()

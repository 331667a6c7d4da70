"""`likewise score` from CSV to CSV: against the library, and on ten times the rows."""

import argparse
import csv
import io
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import likewise
from benchmarks import data, timing

# A child's peak counts the memory of the process that started it, so a small one stands between.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_pairs(path: Path, pairs: int, repeats: int) -> None:
    """Random pairs of the speed texts, with an id."""
    texts, rng, rows = data.speed_texts(), random.Random(0), io.StringIO()
    writer = csv.writer(rows, lineterminator="\n")
    writer.writerows((number, *rng.choices(texts, k=2)) for number in range(pairs))
    content = rows.getvalue().encode()
    with path.open("wb") as file:
        file.write(b"id,text1,text2\n")
        for _ in range(repeats):
            file.write(content)
        os.fsync(file.fileno())  # Or the system would write it while the clock runs.


def read_pairs(path: Path) -> tuple[list[str], list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [row[1] for row in rows], [row[2] for row in rows]


def run_command(path: Path) -> tuple[float, float]:
    """The seconds and peak megabytes of a whole process."""
    output = path.with_name("scored.csv")
    command = [sys.executable, "-m", "likewise", "score", str(path), "-o", str(output)]
    seconds, peak = subprocess.check_output([sys.executable, "-c", _MEASURE, *command]).split()
    output.unlink()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def run_library(path: Path) -> float:
    """The seconds of `score` alone, on lists that it has not seen, with the model loaded."""
    model, (lefts, rights) = likewise.load(), read_pairs(path)
    return timing.seconds(lambda: model.score(lefts, rights))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000, help="in the smaller file")
    parser.add_argument("--runs", type=int, default=5)
    settings = parser.parse_args()
    pairs = settings.pairs
    with tempfile.TemporaryDirectory() as folder:
        one, small, large = (Path(folder, f"{name}.csv") for name in ("one", "small", "large"))
        timing.note("Writing the files")
        for path, count, repeats in ((one, 1, 1), (small, pairs, 1), (large, pairs, 10)):
            write_pairs(path, count, repeats)
        run_command(one)  # Compiles the kernels, if need be.
        likewise.load().score(["Loads"], ["the kernels"])
        library, commands = [], {path: [] for path in (one, small, large)}
        for run in range(settings.runs):
            timing.note(f"Run {run + 1} of {settings.runs}")
            library.append(run_library(small))
            for path, results in commands.items():
                results.append(run_command(path))
        sizes = {path: round(path.stat().st_size / 1e6) for path in commands}
    seconds = {path: statistics.median(s for s, _ in runs) for path, runs in commands.items()}
    rows = [(f"`model.score`, {pairs:,} pairs in lists", None, statistics.median(library), None)]
    for path, count in (
        (one, "1 pair"),
        (small, f"{pairs:,} pairs"),
        (large, f"{10 * pairs:,} pairs"),
    ):
        peak = max(peak for _, peak in commands[path])
        rows.append((f"`likewise score`, {count}", sizes[path], seconds[path], peak))
    timing.print_table(["", "file, MB", "seconds", "peak memory, MB"], rows, timing.machine())
    print(
        f"The command takes {seconds[small] / statistics.median(library):.2f} times the library's "
        f"time. Ten times the pairs take {seconds[large] / seconds[small]:.1f} times as long."
    )


if __name__ == "__main__":
    main()

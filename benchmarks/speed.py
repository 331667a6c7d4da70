"""Throughput, threads, one call and one process, each beside its yardstick."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import likewise
from benchmarks import data, rivals
from benchmarks.timing import machine, medians, print_table, seconds
from likewise.native.threads import thread_count

ROOT = Path(__file__).resolve().parents[1]
SINGLE_CALLS = 2_000
RELATED_REPEATS = 30
PAIR = ("I want to cancel my subscription", "I do not want to cancel my subscription")


def throughput(model, model2vec, runs):
    texts, (lefts, rights) = data.speed_texts(), data.speed_pairs()
    # Most random pairs are too far apart to need aligning. Most of these need it.
    related = [side * RELATED_REPEATS for side in data.dev()[:2]]
    work = {
        "embed": partial(model.embed, texts),
        "encode": partial(model2vec, texts),
        "score": partial(model.score, lefts, rights),
        "cosine": partial(rivals.cosines, model2vec, lefts, rights),
        "related score": partial(model.score, *related),
        "related cosine": partial(rivals.cosines, model2vec, *related),
    }
    times = medians(work, runs)
    rows = [
        [job, count / times[own], count / times[other], times[other] / times[own]]
        for job, count, own, other in [
            ("texts embedded a second", len(texts), "embed", "encode"),
            ("pairs scored a second", len(lefts), "score", "cosine"),
            ("dev pairs scored a second", len(related[0]), "related score", "related cosine"),
        ]
    ]
    print_table(
        ["Job", "likewise", "Model2Vec", "Ratio"], rows, f"{thread_count()} threads ({machine()}):"
    )


def _jobs():
    """Each job's name, its size, and the call that does it with a given model."""
    texts, pairs = data.speed_texts(), data.speed_pairs()
    return [
        ("texts embedded a second", len(texts), lambda model: model.embed(texts)),
        ("pairs scored a second", len(pairs[0]), lambda model: model.score(*pairs)),
    ]


def threads(model, runs):
    def on(count, job):
        likewise.set_threads(count)
        job(model)
        likewise.set_threads(None)

    rows = []
    for name, size, job in _jobs():
        one, two = medians({"1": partial(on, 1, job), "2": partial(on, 2, job)}, runs).values()
        rows.append([name, size / one, size / two, one / two])
    print_table(["Job", "One thread", "Two threads", "Ratio"], rows)


def headline(model, runs):
    """The dev pairs are related, so nearly all need aligning. MiniLM gets its fastest set-up."""
    lefts, rights, _ = data.dev()
    setups, trial = rivals.minilm_setups(), lefts[::6]
    times = medians({name: partial(embed, trial) for name, embed in setups.items()}, 1)
    fastest = min(times, key=times.get)
    work = {
        "own": partial(model.score, lefts * RELATED_REPEATS, rights * RELATED_REPEATS),
        "once": partial(model.score, lefts, rights),
        "other": partial(rivals.cosines, setups[fastest], lefts, rights),
    }
    own, once, other = medians(work, min(runs, 7)).values()
    rows = [
        [name, len(lefts) / took, len(lefts) / other, other / took]
        for name, took in (
            (f"{RELATED_REPEATS} copies", own / RELATED_REPEATS),
            ("once, after MiniLM", once),
        )
    ]
    print_table(["Dev pairs a second", "likewise", f"MiniLM: {fastest}", "Ratio"], rows)


def explaining(runs):
    """The whole command, on a million related pairs."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pairs.parquet")
        pq.write_table(
            pa.table(dict(zip(("text1", "text2"), (x * 730 for x in data.dev()[:2]), strict=True))),
            file,
        )
        command = [
            sys.executable,
            "-m",
            "likewise",
            "score",
            file,
            "-o",
            Path(folder, "out.parquet"),
        ]
        work = {
            flags: partial(subprocess.run, [*command, *flags.split()], check=True)
            for flags in ("", "--explain")
        }
        plain, explained = medians(work, min(runs, 3)).values()
    print_table(
        ["`score`, s", "With `--explain`, s", "Share of the speed"],
        [[plain, explained, plain / explained]],
    )


def first_run():
    """From a new wheel, and again without its kernels, as in an editable install."""
    with tempfile.TemporaryDirectory() as folder:
        places = dict.fromkeys(["NUMBA_CACHE_DIR", "PYTHONPATH", "XDG_CACHE_HOME"], folder)

        def took(*arguments, **settings):
            command, env = [sys.executable, "-m", *arguments], os.environ | settings
            return seconds(
                partial(subprocess.run, command, env=env, check=True, capture_output=True)
            )

        building = took("pip", "install", "--no-deps", "--target", folder, ROOT)
        with_kernels = took("likewise", "compare", *PAIR, **places)
        shutil.rmtree(Path(folder, "likewise", "native", "built"))
        without = took("likewise", "compare", *PAIR, **places)
    print_table(
        ["Building the wheel, s", "A first `compare`, s", "Without the wheel's kernels, s"],
        [[building, with_kernels, without]],
    )


def latency(model, model2vec, runs):
    pairs = list(zip(*data.speed_pairs(), strict=True))[:SINGLE_CALLS]

    def own_calls():
        for left, right in pairs:
            model.score(left, right)

    def other_calls():
        for left, right in pairs:
            first, second = model2vec([left, right])
            float(first @ second)

    def process(*arguments):
        return partial(
            subprocess.run, [sys.executable, *arguments], check=True, capture_output=True
        )

    call, other_call = medians({"own": own_calls, "other": other_calls}, runs).values()
    processes = {
        "own": process("-m", "likewise", "compare", *PAIR),
        "other": process("-c", f"{rivals.WORDLLAMA}; print(model.similarity(*{PAIR!r}))"),
    }
    whole, other_whole = medians(processes, runs).values()
    each = 1e6 / len(pairs)
    print_table(
        ["Job", "likewise", "Peer", "Time, as a share of the peer's"],
        [
            ["one `score(a, b)`, µs; Model2Vec", call * each, other_call * each, call / other_call],
            ["a `compare` process, s; WordLlama", whole, other_whole, whole / other_whole],
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs
    model, model2vec = likewise.load(), rivals.model2vec()
    throughput(model, model2vec, runs)
    threads(model, runs)
    headline(model, runs)
    explaining(runs)
    latency(model, model2vec, runs)
    first_run()


if __name__ == "__main__":
    main()

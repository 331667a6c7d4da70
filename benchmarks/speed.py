"""Throughput, threads, one call and one process, each beside its yardstick."""

import argparse
import statistics
import subprocess
import sys
from functools import partial

import numba
import numpy as np

import likewise
from benchmarks import data, rivals
from benchmarks.timing import machine, medians, print_table, seconds
from likewise.native.memory import pointers
from likewise.native.threads import in_blocks, thread_count
from likewise.scoring.aligning.lexicon import WIDTH
from likewise.training.distil.table import bags_of
from likewise.vectors.sums import sum_rows, write_unit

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


def fresh_model(model, runs):
    """The kernels are compiled already; the model has been loaded, and never used."""
    rows = []
    for name, size, job in _jobs():
        job(model)
        rounds = [[seconds(partial(job, x)) for x in (likewise.load(), model)] for _ in range(runs)]
        fresh, warm = map(statistics.median, zip(*rounds, strict=True))
        rows.append([name, size / fresh, size / warm, warm / fresh])
    print_table(["Job", "Freshly loaded", "Warm", "Ratio"], rows)


def limit(model, runs):
    """`embed` beside the time to gather and sum the very same rows, with no text to read."""
    texts, lexicon = data.speed_texts(), model.scorer._lexicon
    bags = bags_of(lexicon, texts)
    rows = lexicon.vectors.ctypes.data + WIDTH * bags.rows.astype(np.int64)
    factors = lexicon.factors[bags.rows]

    def gather():
        out = np.empty((len(texts), WIDTH), np.float32)

        def block(start, stop):
            offsets, total = bags.offsets[start : stop + 1], np.empty(WIDTH, np.float32)
            _gather(lexicon.vectors, rows, factors, offsets, total, out[start:stop].reshape(-1))

        in_blocks(block, len(texts), 2_048)

    whole, bare = medians({"embed": partial(model.embed, texts), "gather": gather}, runs).values()
    print_table(
        ["Job", "`embed`", "Gathering alone", "Share of the limit"],
        [["texts a second", len(texts) / whole, len(texts) / bare, bare / whole]],
    )


@numba.njit(nogil=True)
def _gather(table, rows, factors, offsets, total, out):
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        square = sum_rows(table, pointers(rows), pointers(factors), first, last, 1, WIDTH, total, 0)
        write_unit(total, square, WIDTH, out, text * WIDTH)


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
    fresh_model(model, runs)
    limit(model, runs)
    latency(model, model2vec, runs)


if __name__ == "__main__":
    main()

"""dedupe beside SemHash and the exact search, on one template, and on a million sentences."""

import argparse
import multiprocessing
import random
import resource
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import likewise
from benchmarks import data, rivals
from benchmarks.timing import machine, medians, note, print_table, seconds
from likewise.native.threads import thread_count

ROWS, MANY_ROWS = 100_000, 1_000_000


def beside_semhash(runs: int) -> None:
    from model2vec import StaticModel
    from semhash import SemHash

    texts, removed = data.sentences("tatoeba_opus", ROWS), {}
    encoder = StaticModel.from_pretrained(rivals.model2vec_folder(), normalize=True)

    def semhash(texts: list[str]) -> None:
        result = SemHash.from_records(texts, model=encoder).self_deduplicate(threshold=0.9)
        removed["SemHash"] = len(texts) - len(result.selected)

    def ours(exact: bool, texts: list[str]) -> None:
        removed[exact] = ~likewise.dedupe(texts, exact=exact).kept

    work = {"quick": partial(ours, False), "exact": partial(ours, True), "SemHash": semhash}
    for run in work.values():
        run(texts[:20_000])  # Compiles the kernels.
    times = medians({name: partial(run, texts) for name, run in work.items()}, runs, warm_up=False)
    quick, exact = removed[False], removed[True]
    recall = float((quick & exact).sum() / exact.sum())
    rows = [
        ["`dedupe`", times["quick"], int(quick.sum()), f"{recall:.1%}"],
        ["`dedupe --exact`", times["exact"], int(exact.sum()), None],
        ["SemHash, Model2Vec, cosine 0.9", times["SemHash"], removed["SemHash"], None],
    ]
    print_table(
        [
            "System",
            "Seconds",
            "Rows removed",
            "Share of those that `--exact` removes",
            "Times as fast as SemHash",
        ],
        [[*row, times["SemHash"] / row[1]] for row in rows],
        f"The first {ROWS:,} lines of tatoeba_opus, on {thread_count()} threads ({machine()}):",
    )


def sentences(count: int) -> list[str]:
    """Tatoeba's first, so that 100,000 of them are the rows of the other table."""
    files = (data.folder() / "train/sentences").glob("*.txt.gz")
    texts = data.sentences("tatoeba_opus", count)
    for source in sorted({file.name.partition(".")[0] for file in files} - {"tatoeba_opus"}):
        texts += data.sentences(source, count - len(texts))
    return texts


def template(count: int) -> list[str]:
    numbers = random.Random(0).sample(range(10**7, 10**8), count)
    return [f"Your order {number} has been dispatched and is on its way" for number in numbers]


def measure(make, count: int) -> tuple[float, float]:
    """Seconds, and the peak memory of this process in GB."""
    texts = make(count)
    likewise.dedupe(texts[:20_000])
    took = seconds(partial(likewise.dedupe, texts))
    return took, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def growth() -> None:
    rows, context = [], multiprocessing.get_context("spawn")
    for name, make in (("Sentences", sentences), ("One template", template)):
        note(f"{name}.")
        with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh:
            (few, _), (many, memory) = fresh.map(partial(measure, make), (ROWS, MANY_ROWS))
        rows.append([name, few, many, many / few, memory])
    print_table(
        ["Rows", f"Seconds for {ROWS:,}", f"Seconds for {MANY_ROWS:,}", "Ratio", "Peak memory, GB"],
        rows,
        "Each in a process of its own:",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["semhash", "growth"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.only != "semhash":
        growth()  # First, since a child's peak memory starts at its parent's.
    if options.only != "growth":
        beside_semhash(options.runs)

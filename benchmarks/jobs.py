"""The speed of whole jobs, as ratios: beside a peer, and at ten times the rows.

The rows are distinct lines of train/sentences, shuffled. Each ratio comes from one run.
"""

import argparse
import random
import resource
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

import likewise
from benchmarks import data, rivals
from benchmarks.timing import machine, note, print_table, seconds
from likewise.native.threads import thread_count

Row = tuple[str, float, float, float]  # What is measured, two figures, and their ratio.

FEW, SIDE, ROWS, MILLION = 5_000, 50_000, 100_000, 1_000_000
QUERIES = 2_000
WARM_UP = 8_000  # Enough rows to load the kernels of the search by sketches.


@cache
def all_texts() -> list[str]:
    return data.many_texts(MILLION + QUERIES)


def sides(count: int) -> tuple[list[str], list[str]]:
    return all_texts()[:count], all_texts()[count : 2 * count]


def ratio(measure: str, one: float, other: float) -> Row:
    return measure, one, other, one / other


@cache
def dedupe_seconds(count: int) -> float:
    likewise.dedupe(all_texts()[:WARM_UP])
    return seconds(partial(likewise.dedupe, all_texts()[:count]))


@cache
def match_seconds(count: int, one_to_one: bool = False) -> float:
    likewise.match(*sides(WARM_UP), one_to_one=one_to_one)
    return seconds(partial(likewise.match, *sides(count), one_to_one=one_to_one))


def semhash() -> Iterator[Row]:
    from model2vec import StaticModel
    from semhash import SemHash

    texts = all_texts()[:ROWS]
    encoder = StaticModel.from_pretrained(rivals.model2vec_folder(), normalize=True)
    theirs = seconds(
        lambda: SemHash.from_records(texts, model=encoder).self_deduplicate(threshold=0.9)
    )
    yield ratio("SemHash, and `dedupe`, on 100,000 rows, s", theirs, dedupe_seconds(ROWS))


def million() -> Iterator[Row]:
    few = dedupe_seconds(ROWS)
    yield ratio("`dedupe` of a million rows, and of 100,000, s", dedupe_seconds(MILLION), few)
    note(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB.")


def match() -> Iterator[Row]:
    queries, candidates = map(likewise.load().embed, sides(SIDE))
    blocks = np.array_split(queries, SIDE // 500)
    theirs = seconds(lambda: [(block @ candidates.T).argmax(axis=1) for block in blocks])
    plain, joined = match_seconds(SIDE), match_seconds(SIDE, one_to_one=True)
    yield ratio("NumPy's product of ready vectors, and `match`, 50,000 a side, s", theirs, plain)
    yield ratio("One to one, and plain `match`, 50,000 a side, s", joined, plain)


def growth() -> Iterator[Row]:
    for name, one_to_one in (("`match`", False), ("One to one", True)):
        many, few = (match_seconds(count, one_to_one) for count in (SIDE, FEW))
        yield ratio(f"{name}, 50,000 a side and 5,000, s", many, few)
    likewise.related(all_texts()[:WARM_UP])
    many, few = (seconds(partial(likewise.related, all_texts()[:n])) for n in (ROWS, ROWS // 10))
    yield ratio("`related`, 100,000 rows and 10,000, s", many, few)


def threads() -> Iterator[Row]:
    index, queries = likewise.Index(all_texts()[:ROWS]), all_texts()[-QUERIES:]
    index.search(queries[0])

    def rate(count: int) -> float:
        with ThreadPoolExecutor(count) as pool:
            return QUERIES / seconds(lambda: list(pool.map(index.search, queries)))

    yield ratio("Queries a second on an index of 100,000, from 8 threads and 1", rate(8), rate(1))


def recall() -> Iterator[Row]:
    texts = all_texts()[:ROWS]
    quick, exact = (~likewise.dedupe(texts, exact=exact).kept for exact in (False, True))
    yield ratio(
        "Of the merges of `--exact` in 100,000 rows", int((quick & exact).sum()), int(exact.sum())
    )
    queries, candidates = sides(SIDE)
    quick, exact = (
        likewise.match(queries[:FEW], candidates, exact=exact).indices for exact in (False, True)
    )
    same, matched = int((quick == exact)[exact >= 0].sum()), int((exact >= 0).sum())
    yield ratio("Of the matches of `--exact` among 50,000 candidates", same, matched)


def template() -> Iterator[Row]:
    numbers = random.Random(0).sample(range(10**7, 10**8), MILLION)
    texts = [f"Your order {number} has been dispatched and is on its way" for number in numbers]
    likewise.dedupe(texts[:WARM_UP])
    many, few = (seconds(partial(likewise.dedupe, texts[:count])) for count in (MILLION, ROWS))
    yield ratio("`dedupe` of a million rows from one template, and of 100,000, s", many, few)


def large_index() -> Iterator[Row]:
    texts, queries, model = all_texts()[:MILLION], all_texts()[-200:], likewise.load()
    index, vectors = likewise.Index(texts), model.embed(texts)
    note(f"The first query takes {seconds(partial(index.search, texts[0])):.1f} s.")
    own = seconds(lambda: [index.search(query) for query in queries])
    theirs = seconds(lambda: [(vectors @ row).argmax() for row in model.embed(queries)])
    theirs, own = (1_000 * took / len(queries) for took in (theirs, own))
    yield ratio("NumPy's product, and a query on an index of a million, ms", theirs, own)
    exact = likewise.match(queries, texts, top_k=5, min_score=0, exact=True).indices
    found = [np.isin(best, index.search(x).indices) for x, best in zip(queries, exact, strict=True)]
    yield ratio("Of the exact top 5 in that index", int(np.sum(found)), exact.size)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "index")
        whole, again = (
            seconds(partial(index.save, path)),
            seconds(lambda: likewise.Index.load(path)),
        )
        yield ratio("Loading that index, and saving it, s", again, whole)
        one_more = seconds(lambda: (index.add(["one more"]), index.save(path)))
        yield ratio("Saving it, and adding one row and saving again, s", whole, one_more)


USUAL = (match, growth, threads, recall, million, semhash)
PARTS = {part.__name__: part for part in (*USUAL, template, large_index)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"Some of: {', '.join(PARTS)}. Default: all but the last two."
    )
    chosen = [PARTS[name] for name in parser.parse_args().parts] or USUAL
    print_table(
        ["Measure", "First", "Second", "Ratio"],
        (row for part in chosen for row in part()),
        f"On {thread_count()} threads ({machine()}):",
    )

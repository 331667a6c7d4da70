"""Our search for the nearest vectors beside usearch and FAISS: building, searching and recall.

The job is that of `dedupe`: each row's 8 nearest in its own collection. Recall is of the nearest
other row, where that has a cosine above 0.7. Seconds are the CPU's, on one thread.
"""

import argparse
import time
from importlib.metadata import distribution

import faiss
import numpy as np
from threadpoolctl import threadpool_limits
from usearch.index import Index

import likewise
from benchmarks import data
from benchmarks.timing import machine, print_table
from likewise.collection.candidates.nearest import all_allowed, nearest, none_nearest
from likewise.collection.candidates.sketches import Sketches

NEAREST, FLOOR = 8, 0.7
ASKED = 10_000  # The search for all rows is reckoned from these.


def ours(vectors, probes=None):
    sketches = Sketches(vectors)

    def search(count):
        found, allowed = none_nearest(count, NEAREST, FLOOR), all_allowed(count, len(vectors))
        sketches.compare(vectors, np.arange(count), allowed, found, 32, probes)
        return found.rows

    search(1)  # Makes the lists.
    return search


def usearch_graph(vectors):
    index = Index(ndim=vectors.shape[1], metric="cos", dtype="i8", expansion_add=32)
    index.add(np.arange(len(vectors)), vectors, threads=1)
    return lambda count: index.search(vectors[:count], NEAREST, threads=1).keys


def faiss_lists(vectors):
    lists = int(len(vectors) ** 0.5)
    recipe = f"IVF{lists},PQ{vectors.shape[1] // 4}x4fs,RFlat"
    index = faiss.index_factory(vectors.shape[1], recipe, faiss.METRIC_INNER_PRODUCT)
    index.train(vectors[: 40 * lists])
    index.add(vectors)
    faiss.ParameterSpace().set_index_parameters(index, "nprobe=16,k_factor_rf=4")
    return lambda count: index.search(vectors[:count], NEAREST)[1]


def faiss_graph(vectors):
    index = faiss.IndexHNSWFlat(vectors.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    index.add(vectors)
    index.hnsw.efSearch = 32
    return lambda count: index.search(vectors[:count], NEAREST)[1]


def megabytes(package):
    return sum(file.size or 0 for file in distribution(package).files) / 1e6


def main(rows: int) -> None:
    vectors = likewise.load().embed(data.many_texts(rows))
    ours(vectors[:ASKED])(1), ours(vectors[:ASKED], 512)(1)  # Loads the kernels.
    two = nearest(vectors[: ASKED // 4], vectors, 2)  # The lower is first: the other is the row.
    asked = np.flatnonzero(two.cosines[:, 0] > FLOOR)
    systems = {
        "Sketches": (ours, None),
        "Sketches in 48 lists": (lambda vectors: ours(vectors, probes=4), None),
        "Sketches in 12 lists": (lambda vectors: ours(vectors, probes=1), None),
        "usearch, HNSW in int8": (usearch_graph, megabytes("usearch")),
        "FAISS, IVF with fast-scan PQ": (faiss_lists, megabytes("faiss-cpu")),
        "FAISS, HNSW": (faiss_graph, megabytes("faiss-cpu")),
    }
    table = []
    for name, (build, size) in systems.items():
        start = time.process_time()
        search, built = build(vectors), time.process_time()
        found, searched = search(ASKED), time.process_time()
        recall = float((found[asked] == two.rows[asked, :1]).any(axis=1).mean())
        table.append([name, built - start, (searched - built) * rows / ASKED, recall, size])
    header = ["", "Building, s", "Searching, s", "Recall", "Install, MB"]
    print_table(header, table, f"{rows:,} rows ({machine()}):")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    likewise.set_threads(1)
    with threadpool_limits(1):
        main(parser.parse_args().rows)

"""An Index of a million texts: a query beside NumPy's full product, its recall, and its file."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

import likewise
from benchmarks import data
from benchmarks.timing import machine, medians, print_table, seconds

QUERIES = 200


def main() -> None:
    texts = data.many_texts(1_000_000 + QUERIES)
    texts, queries, model = texts[QUERIES:], texts[:QUERIES], likewise.load()
    index, vectors = likewise.Index(texts), model.embed(texts)
    found = [index.search(query).indices for query in queries]
    with patch("likewise.collection.candidates.search._FEW_CANDIDATES", np.inf):
        recall = np.mean(
            [np.isin(index.search(x).indices, y) for x, y in zip(queries, found, strict=True)]
        )
    work = {
        "own": lambda: [index.search(query) for query in queries],
        "other": lambda: [(vectors @ row)[0] for row in model.embed(queries)],
    }
    own, other = (1_000 * took / QUERIES for took in medians(work, 3).values())
    header = ["A query, ms", "NumPy's product, ms", "Ratio", "Of the exact top 5"]
    print_table(header, [[own, other, own / other, float(recall)]], machine())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "index")
        row = [seconds(lambda: index.save(path)), seconds(lambda: likewise.Index.load(path))]
        row.append(seconds(lambda: (index.add(["one more"]), index.save(path))))
    print_table(["Save, s", "Load, s", "Add one and save, s"], [row])


if __name__ == "__main__":
    main()

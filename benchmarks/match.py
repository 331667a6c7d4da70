"""match on the FAQ task, and one query against an Index beside a matrix-vector product."""

from unittest.mock import patch

import numpy as np

import likewise
from benchmarks import data
from benchmarks.timing import machine, medians, print_table
from likewise.tasks.ranking import SHORTLIST

QUERIES = 200


def faq_accuracy(model: likewise.Model) -> None:
    faq = data.faq()
    intents = np.array(faq.candidate_intents)
    found = {
        "`match`": likewise.match(faq.queries, faq.candidates, model=model).indices[:, 0],
        "The cosine alone": (model.embed(faq.queries) @ model.embed(faq.candidates).T).argmax(1),
    }
    for count in sorted({4, 8, 16, 32, 64} - {SHORTLIST}):
        with patch("likewise.tasks.ranking.SHORTLIST", count):
            best = likewise.match(faq.queries, faq.candidates, model=model).indices[:, 0]
        found[f"The score, among the {count} nearest and not {SHORTLIST}"] = best
    print_table(
        ["Ranked by", "Top-1 accuracy"],
        [
            [name, float(np.mean(intents[rows] == faq.query_intents))]
            for name, rows in found.items()
        ],
        f"The FAQ task: {len(faq.queries):,} queries, {len(faq.candidates):,} candidates:",
    )


def query_time(model: likewise.Model) -> None:
    texts = data.speed_texts()
    index, vectors = likewise.Index(texts, model=model), model.embed(texts)
    queries = data.sentences("tatoeba_opus", 50_000 + QUERIES)[-QUERIES:]
    embedded = model.embed(queries)
    times = medians(
        {
            "`Index.search`, top 5": lambda: [index.search(query) for query in queries],
            "NumPy matrix-vector product": lambda: [(vectors @ row)[0] for row in embedded],
        }
    )
    product = times["NumPy matrix-vector product"]
    print_table(
        ["One query", "Milliseconds", "Ratio"],
        [[name, 1000 * took / QUERIES, took / product] for name, took in times.items()],
        f"Against {len(texts):,} texts ({machine()}):",
    )


if __name__ == "__main__":
    faq_accuracy(likewise.load())
    query_time(likewise.load())

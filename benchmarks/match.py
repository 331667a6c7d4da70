"""match on the FAQ task, by how many candidates get a score."""

from unittest.mock import patch

import numpy as np

import likewise
from benchmarks import data
from benchmarks.timing import print_table
from likewise.collection.ranking import SHORTLIST


def faq_accuracy(model: likewise.Model) -> None:
    faq = data.faq()
    intents = np.array(faq.candidate_intents)
    found = {
        "`match`": likewise.match(faq.queries, faq.candidates, model=model).indices[:, 0],
        "The cosine alone": (model.embed(faq.queries) @ model.embed(faq.candidates).T).argmax(1),
    }
    for count in sorted({4, 8, 16, 32, 64} - {SHORTLIST}):
        with patch("likewise.collection.ranking.SHORTLIST", count):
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


if __name__ == "__main__":
    faq_accuracy(likewise.load())

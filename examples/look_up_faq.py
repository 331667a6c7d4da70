"""Answer questions from an FAQ, or say that it has no answer. Pass your own as arguments."""

import csv
import sys
from pathlib import Path

import likewise

MIN_SCORE = 2.5  # The right entry seldom repeats a question's words, so it seldom scores 4.

with Path(__file__).with_name("faq.csv").open(encoding="utf-8", newline="") as file:
    faq = list(csv.DictReader(file))
index = likewise.Index(entry["question"] for entry in faq)

for question in sys.argv[1:] or ["I need to reset my password", "Is Iceland volcanic?"]:
    print(question)
    hits = [hit for hit in index.search(question, top_k=1) if hit.score >= MIN_SCORE]
    for hit in hits:
        print(f"  {faq[hit.position]['answer']} ({hit.score:.1f} for: {hit.text})")
    if not hits:
        print("  The FAQ has no answer.")

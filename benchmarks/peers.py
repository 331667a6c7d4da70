"""Accuracy and speed beside Model2Vec, WordLlama and all-MiniLM-L6-v2, and the README's chart."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import likewise
from benchmarks import data, rivals
from benchmarks.chart import draw
from benchmarks.timing import machine, medians, note, print_table
from likewise.evaluation.statistics import auc, pearson
from likewise.native.threads import thread_count

CHART = Path(__file__).parent.parent / "docs" / "accuracy-speed.svg"
MINILM = "all-MiniLM-L6-v2"
TEST_SETS = {
    "Track 5": data.track5,
    "STS-B test": data.stsb_test,
    "SICK": data.sick,
    "2016 questions": data.questions_2016,
}
# The slow systems are timed on the first of the speed pairs, which are in random order.
SAMPLES = {"WordLlama": 10_000, MINILM: 2_000}
SETUP_TEXTS = 1_000


class System(NamedTuple):
    embed: rivals.Embed
    score: Callable[[list[str], list[str]], np.ndarray]
    best_match: Callable[[list[str], list[str]], np.ndarray]


def by_cosine(embed: rivals.Embed) -> System:
    def best_match(queries, candidates):
        return (embed(queries) @ embed(candidates).T).argmax(axis=1)

    return System(embed, partial(rivals.cosines, embed), best_match)


def ours() -> System:
    model = likewise.load()

    def best_match(queries, candidates):
        return likewise.match(queries, candidates, min_score=0, model=model).indices[:, 0]

    return System(model.embed, model.score, best_match)


def accuracy(system: System, sets: dict[str, data.Pairs]) -> dict[str, float]:
    figures = {
        name: pearson(system.score(pairs.lefts, pairs.rights), np.array(pairs.gold))
        for name, pairs in sets.items()
    }
    paws, faq = data.paws(), data.faq()
    figures["PAWS AUC"] = auc(system.score(paws.lefts, paws.rights), np.array(paws.gold))
    found = np.array(faq.candidate_intents)[system.best_match(faq.queries, faq.candidates)]
    figures["FAQ top-1"] = float(np.mean(found == faq.query_intents))
    return figures


def fastest_minilm(reference: rivals.Embed) -> rivals.Embed:
    texts = data.speed_texts()[:SETUP_TEXTS]
    setups = {"sentence-transformers, as it comes": reference} | rivals.minilm_setups()
    expected = reference(texts)
    likeness = {
        name: (embed(texts) * expected).sum(axis=1).mean() for name, embed in setups.items()
    }
    runs = {name: partial(embed, texts) for name, embed in setups.items()}
    times = medians(runs, runs=3, warm_up=False)
    ranked = sorted(times, key=times.get)
    # Of each engine, only its best batching.
    best = {name.partition(",")[0]: name for name in reversed(ranked)}.values()
    print_table(
        ["Set-up", "Texts a second", "Mean cosine with the original"],
        [[x, len(texts) / times[x], f"{likeness[x]:.4f}"] for x in ranked if x in best],
        f"{MINILM}, each engine with its fastest batching:",
    )
    return setups[ranked[0]]


def speed(systems: dict[str, System], runs: int) -> dict[str, float]:
    """Prints the table, and gives each system's pairs a second."""
    lefts, rights = data.speed_pairs()
    counts = {name: SAMPLES.get(name, len(lefts)) for name in systems}
    work = {}
    for name, system in systems.items():
        some = lefts[: counts[name]], rights[: counts[name]]
        work[f"embed {name}"] = partial(system.embed, some[0] + some[1])
        work[f"score {name}"] = partial(system.score, *some)
    times = medians(work, runs)
    pairs = {name: counts[name] / times[f"score {name}"] for name in systems}
    print_table(
        ["System", "Texts embedded a second", "Pairs scored a second", f"Times {MINILM}"],
        [
            [x, 2 * counts[x] / times[f"embed {x}"], pairs[x], pairs[x] / pairs[MINILM]]
            for x in pairs
        ],
        f"Speed on {thread_count()} threads ({machine()}):",
    )
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev-only", action="store_true", help="leave the test sets unread")
    parser.add_argument("--only", choices=["accuracy", "speed"], help="and draw no chart")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--chart", type=Path, default=CHART)
    options = parser.parse_args()

    systems = {
        "likewise": ours(),
        "Model2Vec": by_cosine(rivals.model2vec()),
        "WordLlama": by_cosine(rivals.wordllama()),
        MINILM: by_cosine(rivals.minilm_reference()),
    }
    if options.only != "speed":
        note("Measuring accuracy.")
        readers = {"dev": data.dev} | ({} if options.dev_only else TEST_SETS)
        sets = {name: read() for name, read in readers.items()}
        figures = {name: accuracy(system, sets) for name, system in systems.items()}
        print_table(
            ["System", *figures["likewise"]],
            [[name, *row.values()] for name, row in figures.items()],
            "Pearson, unless the column says otherwise:",
        )
    if options.only != "accuracy":
        note("Measuring speed.")
        systems[MINILM] = by_cosine(fastest_minilm(systems[MINILM].embed))
        rates = speed(systems, options.runs)
    if not options.only:
        shown = ["dev"] if options.dev_only else list(TEST_SETS)
        points = {x: (rates[x], np.mean([figures[x][name] for name in shown])) for x in systems}
        measure = "Pearson on dev" if options.dev_only else "Mean Pearson on four test sets"
        draw(points, measure, f"Pairs scored a second on {thread_count()} threads", options.chart)
        note(f"Drew {options.chart}.")


if __name__ == "__main__":
    main()

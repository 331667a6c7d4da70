"""leaks on copied, planted and changed texts. --careful adds the transformers."""

import random
import re
import sys
import time
from functools import partial

import numpy as np

import likewise
from benchmarks import data, rivals
from benchmarks.timing import machine, medians, print_table

PARAGRAPHS, FEWEST_WORDS = 50_000, 60


def row(name: str, flagged: np.ndarray) -> list:
    return [name, len(flagged), int(flagged.sum()), f"{flagged.mean():.1%}"]


def copied() -> list[list]:
    train, test = (pairs.lefts + pairs.rights for pairs in (data.stsb_test(), data.track5()))
    flagged = likewise.leaks(train, test).train_index >= 0
    return [
        row("Track 5 sentences copied into the STS-B test split", flagged[np.isin(test, train)])
    ]


def planted() -> list[list]:
    """A third of the dev sentences are planted as they are, a third with a word left out."""
    dev, chance = data.dev(), random.Random(0)
    # One sentence of a pair only, since the other may be a true near copy of it.
    test = [text for text in dict.fromkeys(dev.lefts) if len(text.split()) >= 6]
    chance.shuffle(test)
    lines = (line for part in (0, 1) for line in data.lines(f"wikipedia/enwiki-{part}.txt.gz"))
    train = [line for line in lines if line.count(" ") >= FEWEST_WORDS][:PARAGRAPHS]
    treatments = np.arange(len(test)) % 3
    hosts = chance.sample(range(len(train)), len(test))
    for text, treatment, host in zip(test, treatments, hosts, strict=True):
        words = text.split()
        if treatment == 1:
            del words[chance.randrange(len(words))]
        if treatment < 2:
            at = chance.choice([0, *(stop.end() for stop in re.finditer(r"\. ", train[host]))])
            train[host] = f"{train[host][:at]}{' '.join(words)} {train[host][at:]}"
    flagged = likewise.leaks(train, test).train_index >= 0
    names = (
        "Planted in Wikipedia paragraphs",
        "Planted with a random word left out",
        "Not planted",
    )
    return [row(name, flagged[treatments == number]) for number, name in enumerate(names)]


def thirteen_grams(train: list[str], test: list[str]) -> np.ndarray:
    """The usual baseline, in plain Python: one shared run of 13 words."""

    def runs(text: str):
        words = re.findall(r"\w+", text.lower())
        return zip(*(words[n:] for n in range(13)), strict=False)

    wanted = {run for text in test for run in runs(text)}
    found = {run for text in train for run in wanted.intersection(runs(text))}
    return np.array([not found.isdisjoint(runs(text)) for text in test])


def gsm8k(careful: bool) -> None:
    """Recall is of each question's own variant. A flag from the train split counts as false."""
    rows, minilm = data.records("leaks_test"), rivals.minilm()
    others = [f"{row['question']}\n{row['answer']}" for row in data.records("leaks_train")]
    test = [row["question"] for row in rows]
    variants = {
        name: [row.get(name) for row in rows]
        for name in ("with_distractor", "with_step", "reworded")
    }
    variants["reworded, with the answer"] = [f"{row['reworded']}\n{row['answer']}" for row in rows]

    def own(**options):
        return lambda train, test: likewise.leaks(train, test, **options).train_index >= 0

    systems = {"`leaks`": own(), "`--reworded`": own(reworded=True), "13-grams": thirteen_grams}
    if careful:
        systems["`--reworded --careful`"] = own(reworded=True, model=likewise.load(careful=True))
        systems["MiniLM, cosine 0.8"] = lambda a, b: (minilm(b) @ minilm(a).T).max(axis=1) >= 0.8
    table = []
    for name, system in systems.items():
        shares = [
            float(system(list(filter(None, texts)), test)[[bool(text) for text in texts]].mean())
            for texts in variants.values()
        ]
        start = time.perf_counter()
        false = float(system(others, test).mean())
        table.append(
            [name, *shares, false, sum(map(len, others)) / 1e6 / (time.perf_counter() - start)]
        )
    print_table(["Found by", *variants, "False flags", "MB a second"], table)
    many = data.lines("wikipedia/enwiki-0.txt.gz", 100_000)
    work = {name: partial(systems[name], many, test) for name in ("`leaks`", "13-grams")}
    ours, theirs = (sum(map(len, many)) / 1e6 / took for took in medians(work, 3).values())
    print_table(["Wikipedia, MB a second", "13-grams", "Ratio"], [[ours, theirs, ours / theirs]])


def long_texts() -> None:
    words = " ".join(data.lines("wikipedia/enwiki-1.txt.gz", 20_000)).split()[:1_000_000]
    rows = []
    for job in (likewise.match, likewise.leaks):
        work = {}
        for size in (20, 5_000):
            texts = [" ".join(words[at : at + size]) for at in range(0, len(words), size)]
            work[size] = partial(job, texts[::2], texts[1::2])
        short, long = medians(work, 1).values()
        rows.append([job.__name__, short, long, long / short])
    print_table(["A million words, s", "In texts of 20", "Of 5,000", "Ratio"], rows)


if __name__ == "__main__":
    print_table(["Test sentences", "Count", "Flagged", "Share"], copied() + planted(), machine())
    gsm8k("--careful" in sys.argv)
    long_texts()

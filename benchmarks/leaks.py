"""leaks on sentences that were really copied, and on sentences planted in long paragraphs."""

import random
import re
import time

import numpy as np

import likewise
from benchmarks import data
from benchmarks.timing import machine, print_table

PARAGRAPHS, FEWEST_WORDS = 50_000, 60


def row(name: str, flagged: np.ndarray) -> list:
    return [name, len(flagged), int(flagged.sum()), f"{flagged.mean():.1%}"]


def copied() -> list[list]:
    train, test = (pairs.lefts + pairs.rights for pairs in (data.stsb_test(), data.track5()))
    flagged = likewise.leaks(train, test).train_index >= 0
    return [
        row("Track 5 sentences copied into the STS-B test split", flagged[np.isin(test, train)])
    ]


def planted() -> tuple[list[list], float]:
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
    start = time.perf_counter()
    flagged = likewise.leaks(train, test).train_index >= 0
    rate = sum(map(len, train)) / 1e6 / (time.perf_counter() - start)
    names = (
        "Planted in Wikipedia paragraphs",
        "Planted with a random word left out",
        "Not planted",
    )
    return [row(name, flagged[treatments == number]) for number, name in enumerate(names)], rate


if __name__ == "__main__":
    first = copied()
    rows, rate = planted()
    print_table(["Test sentences", "Count", "Flagged", "Share"], first + rows)
    print(f"The paragraphs were searched at {rate:.0f} MB a second ({machine()}).")

"""The public data sets, read from the folder that LIKEWISE_DATA names."""

import gzip
import json
import os
import random
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple


class Pairs(NamedTuple):
    lefts: list[str]
    rights: list[str]
    gold: list[float]


class Faq(NamedTuple):
    candidates: list[str]
    candidate_intents: list[str]
    queries: list[str]
    query_intents: list[str]


def folder() -> Path:
    if not os.environ.get("LIKEWISE_DATA"):
        sys.exit("Set LIKEWISE_DATA to the folder of public data; see docs/benchmarks.md.")
    return Path(os.environ["LIKEWISE_DATA"])


def cache() -> Path:
    """Where benchmarks keep what is slow to make."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "likewise-benchmarks"
    root.mkdir(parents=True, exist_ok=True)
    return root


def lines(name: str, count: int | None = None) -> list[str]:
    opener = gzip.open if name.endswith(".gz") else open
    with opener(folder() / name, "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\r\n") for line in islice(file, count)]


def sentences(source: str, count: int | None = None) -> list[str]:
    """The first lines of one of the files in train/sentences."""
    return lines(f"train/sentences/{source}.txt.gz", count)


def speed_texts() -> list[str]:
    """100,000 everyday sentences, encyclopedia sentences and captions, shuffled."""
    texts = sentences("tatoeba_opus", 40_000)
    texts += sentences("wikipedia", 30_000) + sentences("coco", 30_000)
    random.Random(0).shuffle(texts)
    return texts


def speed_pairs() -> tuple[list[str], list[str]]:
    """50,000 pairs: the first half of the speed texts against the second."""
    texts = speed_texts()
    return texts[: len(texts) // 2], texts[len(texts) // 2 :]


def _fields(name: str) -> list[list[str]]:
    return [line.split("\t") for line in lines(name)]


def _pairs(rows: list[list[str]], left: int, right: int, gold: int) -> Pairs:
    rows = [row for row in rows if row[gold]]
    return Pairs(
        [row[left] for row in rows], [row[right] for row in rows], [float(r[gold]) for r in rows]
    )


def dev() -> Pairs:
    return _pairs(_fields("dev/sts-dev-without-track5.csv"), 5, 6, 4)


def track5() -> Pairs:
    pairs = _fields("test/sts2017/STS.input.track5.en-en.txt")
    gold = lines("test/sts2017/STS.gs.track5.en-en.txt")
    return _pairs([[grade, *pair] for grade, pair in zip(gold, pairs, strict=True)], 1, 2, 0)


def stsb_test() -> Pairs:
    return _pairs(_fields("test/stsb/sts-test.csv"), 5, 6, 4)


def sick() -> Pairs:
    return _pairs(_fields("test/sick/SICK_test_annotated.txt")[1:], 1, 2, 3)


def questions_2016() -> Pairs:
    return _pairs(_fields("test/sts2016/question-question.test.tsv"), 1, 2, 0)


def paws() -> Pairs:
    """Gold is 1 for a paraphrase, else 0."""
    lefts, rights, labels = zip(*_fields("dev/paws_wiki.tsv"), strict=True)
    return Pairs(list(lefts), list(rights), [float(label == "paraphrase") for label in labels])


def records(name: str) -> list[dict]:
    return list(map(json.loads, lines(f"dev/work/{name}.jsonl.gz")))


def intents(name: str = "dev/banking77.tsv") -> tuple[list[str], list[str]]:
    texts, labels = zip(*_fields(name), strict=True)
    return list(texts), list(labels)


def many_texts(count: int) -> list[str]:
    """Distinct lines of train/sentences, shuffled."""
    names = sorted(path.name for path in (folder() / "train/sentences").glob("*.gz"))
    texts = list(dict.fromkeys(line for name in names for line in lines(f"train/sentences/{name}")))
    random.Random(0).shuffle(texts)
    return texts[:count]


def faq() -> Faq:
    """BANKING77: each intent's first 10 texts are candidates, and its next 30 are queries."""
    task, seen = Faq([], [], [], []), Counter[str]()
    for text, intent in _fields("dev/banking77.tsv"):
        seen[intent] += 1
        if seen[intent] <= 10:
            task.candidates.append(text)
            task.candidate_intents.append(intent)
        elif seen[intent] <= 40:
            task.queries.append(text)
            task.query_intents.append(intent)
    return task

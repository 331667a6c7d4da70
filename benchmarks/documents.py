"""dedupe on documents with planted copies, beside SemHash and MinHash, and on ten times as many."""

import argparse
import multiprocessing
import random
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import likewise
from benchmarks import data, rivals
from benchmarks.timing import machine, medians, print_table
from likewise.native.threads import thread_count

WHOLE, CHANGED = ("framed", "rewrapped", "shortened", "cut"), ("edited", "redated")
PERMUTATIONS, BANDS, JACCARD = 128, 16, 0.7  # The usual settings of MinHash.
DOCUMENTS, PARAGRAPHS = 1_740, 8

Groups = list[int]  # For each row, the kept row of its group.


def by_likewise(texts: list[str], loose: bool = False) -> Groups:
    merged_into = likewise.dedupe(texts, loose=loose).duplicate_of
    return np.where(merged_into < 0, np.arange(len(texts)), merged_into).tolist()


def shingles(text: str) -> list[str]:
    words = text.lower().split()
    return list(map(" ".join, zip(words, words[1:], words[2:], strict=False)))


def by_rensa(texts: list[str], split: Callable[[str], list[str]]) -> Groups:
    from rensa import RMinHash, RMinHashLSH

    hashes = RMinHash.from_token_sets(list(map(split, texts)), PERMUTATIONS, seed=0)
    index = RMinHashLSH(JACCARD, PERMUTATIONS, BANDS)
    index.insert_many(hashes)
    return [
        min(other for other in near if hashes[row].jaccard(hashes[other]) >= JACCARD)
        for row, near in enumerate(index.query_all(hashes))
    ]


def by_datasketch(texts: list[str]) -> Groups:
    from datasketch import MinHash, MinHashLSH

    encoded = ([shingle.encode() for shingle in shingles(text)] for text in texts)
    index, groups = MinHashLSH(JACCARD, PERMUTATIONS), []
    for row, minhash in enumerate(MinHash.generator(encoded, num_perm=PERMUTATIONS)):
        groups.append(min(index.query(minhash), default=row))
        index.insert(row, minhash)
    return groups


def by_semhash(texts: list[str], encoder: object) -> Groups:
    from semhash import SemHash

    rows = {text: row for row, text in enumerate(texts)}
    groups = [rows[text] for text in texts]
    for each in SemHash.from_records(texts, model=encoder).self_deduplicate(0.9).filtered:
        groups[rows[each.record]] = rows[each.duplicate_of]
    return groups


def tally(records: list[dict], groups: Groups) -> tuple[Counter, int]:
    """The copies of each kind that share a group with their original, and the false merges."""
    originals = {x["family"]: row for row, x in enumerate(records) if x["kind"] == "original"}
    merged = Counter(
        x["kind"]
        for row, x in enumerate(records)
        if x["kind"] in WHOLE + CHANGED and groups[row] == groups[originals[x["family"]]]
    )
    false = sum(
        x["family"] != records[kept]["family"] for x, kept in zip(records, groups, strict=True)
    )
    return merged, false


def flagged(records: list[dict]) -> float:
    """The share of the changed copies that are held for review with their original."""
    partners = likewise.dedupe([x["text"] for x in records]).review_with
    held = {
        x["family"]
        for x, partner in zip(records, partners, strict=True)
        if partner >= 0 and records[partner]["family"] == x["family"]
    }
    return float(np.mean([x["family"] in held for x in records if x["kind"] in CHANGED]))


def beside_peers(runs: int, encoder_folder: str | None) -> None:
    from model2vec import StaticModel

    folder = encoder_folder or rivals.model2vec_folder()
    encoder, records = (
        StaticModel.from_pretrained(folder, normalize=True),
        data.records("documents"),
    )
    texts, kinds = [x["text"] for x in records], Counter(x["kind"] for x in records)
    systems = {
        "`dedupe`": by_likewise,
        "`dedupe --loose`": partial(by_likewise, loose=True),
        "rensa, runs of 3 words": partial(by_rensa, split=shingles),
        "rensa, single words": partial(by_rensa, split=str.split),
        "datasketch, runs of 3 words": by_datasketch,
        "SemHash, cosine 0.9": partial(by_semhash, encoder=encoder),
    }
    found = {name: tally(records, system(texts)) for name, system in systems.items()}
    times = medians({name: partial(run, texts) for name, run in systems.items()}, runs, False)
    rows = []
    for name, (merged, false) in found.items():
        shares = (sum(merged[k] for k in x) / sum(kinds[k] for k in x) for x in (WHOLE, CHANGED))
        ratio = times[name] / times["`dedupe`"]
        rows.append([name, *(f"{share:.1%}" for share in shares), false, times[name], ratio])
    print_table(
        ["System", "Whole copies merged", "Changed copies merged", "False", "Seconds", "Ratio"],
        rows,
        f"{len(texts):,} documents, on {thread_count()} threads ({machine()}):",
    )
    print(f"Changed copies held for review with the right partner: {flagged(records):.1%}\n")


def articles(count: int) -> list[str]:
    """Wikipedia's paragraphs, joined. One in ten is a copy with a footer."""
    lines = (line for part in (0, 1) for line in data.lines(f"wikipedia/enwiki-{part}.txt.gz"))
    long = [line for line in lines if line.count(" ") >= 40]
    texts = ["\n\n".join(long[at * PARAGRAPHS : (at + 1) * PARAGRAPHS]) for at in range(count)]
    texts[9::10] = [f"{text}\n\nShare this page." for text in texts[: count - 9 : 10]]
    assert all(texts)
    return texts


def contracts(count: int) -> list[str]:
    """One template, in which each fills the place of every number with one of its own."""
    template, chance = articles(1)[0], random.Random(0)
    return [re.sub(r"\d+", lambda _: str(chance.randrange(10**6)), template) for _ in range(count)]


def measure(make: Callable[[int], list[str]], count: int) -> tuple[float, float, int]:
    """Seconds, the MB by which they raise this process's peak memory, and the rows removed."""
    texts = make(count)
    by_likewise(texts[:20])
    with open("/proc/self/clear_refs", "w") as peak:
        peak.write("5")  # Forget what making the texts took.
    before = peak_megabytes()
    removed = count - len(set(by_likewise(texts)))
    grown = peak_megabytes() - before
    return medians({"": partial(by_likewise, texts)}, 3, False)[""], grown, removed


def peak_megabytes() -> float:
    with open("/proc/self/status") as status:
        return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) / 1e3


def growth() -> None:
    rows, context = [], multiprocessing.get_context("spawn")
    for name, make in (("Articles", articles), ("Contracts from one template", contracts)):
        with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as fresh:
            few, many = fresh.map(partial(measure, make), (DOCUMENTS, 10 * DOCUMENTS))
        rows.append([name, few[0], many[0], many[0] / few[0], few[1], many[1], many[2]])
    print_table(
        ["Rows", "Seconds", "Ten times as many", "Ratio", "MB", "Ten times as many", "Removed"],
        rows,
        f"{DOCUMENTS:,} documents, each run in a process of its own:",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peers", "growth"])
    parser.add_argument("--encoder", help="A Model2Vec folder for SemHash. Default: distil one.")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if options.only != "growth":
        beside_peers(options.runs, options.encoder)
    if options.only != "peers":
        growth()

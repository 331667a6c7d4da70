"""Feeds damaged input to a parser or to the scoring kernel, and reports any fault but InputError.

python scripts/fuzz.py tables|vectors|clean|kernel SECONDS. Give kernel NUMBA_BOUNDSCHECK=1.
"""

import gzip
import random
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from pathlib import Path

import likewise
from likewise.tables import columns
from likewise.tables.reading import open_table
from likewise.tables.scanning import scan
from likewise.tables.shards import find_shards
from likewise.tables.writing import write_table
from likewise.text.columns import as_column

ROOT = Path(__file__).parents[1]
MARKS = [
    *"\"',;\t\n\r|[]{}:\\<>&/.-_@=!^~#0 ",
    "\ufeff",
    "\0",
    "é",
    "😀",
    "🏽",
    "½",
    "null",
    "1e999",
]
CHAT = b'{"id": 1, "messages": [{"role": "user", "content": "Hi there"}], "n": [1.5, null]}\n'
MAIL = "Hi Ann,\n<p>It is <b>late</b> &amp; lost</p>\nBest,\nBob\nOn Monday, Ann wrote:\n> Why?"


def damaged(content: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 0, 1, 3, 20])
        news = [rng.choice(MARKS).encode() * rng.choice([1, 1, 2, 40]), rng.randbytes(1), b""]
        content = content[:start] + rng.choice([*news, content[start:stop] * 2]) + content[stop:]
    return content


def tables(folder: Path, rng: random.Random):
    with open_table(ROOT / "examples" / "tickets.csv") as source:
        table = source.read()
    for ending in ("csv", "tsv", "json", "jsonl", "xlsx", "parquet"):
        write_table(table, folder / f"seed.{ending}")
    seeds = [(path.suffix, path.read_bytes()) for path in folder.iterdir()] + [(".jsonl", CHAT * 3)]

    def trial():
        ending, content = rng.choice(seeds)
        (path := folder / f"input{ending}").write_bytes(damaged(content, rng))
        with suppress(likewise.InputError):
            list(scan(find_shards(path)))
        with open_table(path) as source:
            table = source.read()
            for position in range(len(source.names)):
                columns.texts(source, table, position)
        write_table(table, folder / f"output{rng.choice(seeds)[0]}", source)

    return trial


def vectors(folder: Path, rng: random.Random):
    seeds = [b"2 2\ncat 1 0\nnew york 0 1\n", b"cat 1 0\ndog 0 1", b"1 2\ncat \0\0\x80?\0\0\0\0\n"]

    def trial():
        content = damaged(rng.choice(seeds), rng)
        (folder / "input").write_bytes(rng.choice([content, damaged(gzip.compress(content), rng)]))
        assert 0 <= likewise.load(folder / "input").score("cat", "dog") <= 5

    return trial


def clean(folder: Path, rng: random.Random):
    return lambda: likewise.clean([damaged(MAIL.encode(), rng).decode(errors="replace")] * 3)


def kernel(folder: Path, rng: random.Random):
    files, model = (ROOT / "tests" / "scoring" / "aligning").glob("*.tsv"), likewise.load()
    seeds = [row.split(b"\t")[1:] for file in files for row in file.read_bytes().splitlines()]

    def trial():
        pairs = [rng.choice(seeds) for _ in range(500)]
        lefts, rights = (
            [damaged(x, rng).decode(errors="ignore") for x in side]
            for side in zip(*pairs, strict=True)
        )
        (folder / "input").write_text(repr((lefts, rights)), "utf-8")
        model.scorer.annotate(as_column(lefts), as_column(rights))
        model.scorer.embed_for_search(lefts)
        scores = model.score(lefts, rights)
        assert (scores == model.score(rights, lefts)).all(), "not symmetric"
        assert set(model.score(lefts, lefts).tolist()) <= {0, 5}, "not 5 against itself"

    return trial


def main() -> int:
    warnings.simplefilter("ignore")
    folder, faults, trials = Path(tempfile.mkdtemp(prefix="fuzz-")), set(), 0
    targets = {each.__name__: each for each in (tables, vectors, clean, kernel)}
    trial, end = targets[sys.argv[1]](folder, random.Random(0)), None
    while end is None or time.monotonic() < end:
        try:
            trial()
        except likewise.InputError:
            pass
        except KeyboardInterrupt:
            break
        except BaseException as error:  # A panic in a Rust library is no Exception.
            place = str(traceback.extract_tb(error.__traceback__)[-1])
            if place not in faults:
                faults.add(place)
                newest = max(folder.glob("input*"), key=lambda x: x.stat().st_mtime, default=None)
                print(
                    place,
                    repr(error)[:200],
                    newest and newest.rename(folder / f"fault-{trials}{newest.suffix}"),
                    flush=True,
                )
        trials, end = trials + 1, end or time.monotonic() + float(sys.argv[2])
    print(f"{trials:,} trials, {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

"""The texts that the table is fitted on."""

import gzip
import random
import re
from pathlib import Path

from likewise.errors import InputError

# A file of n lines gives at most this many times sqrt(n), so that no source drowns the others.
LINES_PER_ROOT = 300


def read_folder(folder: Path) -> list[list[str]]:
    """The lines of each .txt or .txt.gz file."""
    paths = sorted([*folder.glob("*.txt"), *folder.glob("*.txt.gz")])
    if not paths:
        raise InputError(f"{folder} has no .txt or .txt.gz files. Name a folder of text.")
    return [read_lines(path) for path in paths]


def read_lines(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [line.strip() for line in lines if line.strip()]


def wordnet_examples(wordnet: Path) -> list[str]:
    """WordNet's example sentences, which show rare words in use."""
    data = "".join(path.read_text("latin-1") for path in sorted(wordnet.glob("data.*")))
    return re.findall(r'[;|] "([^"\n]+)"', data)


def sample(files: list[list[str]]) -> list[str]:
    """A balanced, shuffled, repeatable sample without repeats."""
    rng = random.Random(0)
    chosen = []
    for lines in files:
        chosen += rng.sample(lines, min(len(lines), int(LINES_PER_ROOT * len(lines) ** 0.5)))
    texts = list(dict.fromkeys(chosen))
    rng.shuffle(texts)
    return texts

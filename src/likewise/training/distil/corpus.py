"""The texts that the table is fitted on."""

import gzip
import random
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from likewise.errors import InputError
from likewise.text.recipes import stop_words

MOST_WORDS = 24  # A teacher's time goes by the word, and short texts teach more for each.
_COUNTED_LINES, _SHORT_WORDS, _SHORT_PHRASES = 20_000, 40_960, 32_768


def read_folder(folder: Path) -> list[list[str]]:
    """The lines of each .txt or .txt.gz file."""
    return [read_lines(path) for path in text_files(folder)]


def text_files(folder: Path) -> list[Path]:
    if paths := sorted([*folder.glob("*.txt"), *folder.glob("*.txt.gz")]):
        return paths
    raise InputError(f"{folder} has no .txt or .txt.gz files. Name a folder of text.")


def read_lines(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [line.strip() for line in lines if line.strip()]


def wordnet_examples(wordnet: Path) -> list[str]:
    """WordNet's example sentences, which show rare words in use."""
    data = "".join(path.read_text("latin-1") for path in sorted(wordnet.glob("data.*")))
    return re.findall(r'[;|] "([^"\n]+)"', data)


def shuffled(lines: list[str]) -> list[str]:
    """A file's distinct short lines. A larger sample starts with every smaller one."""
    texts = [line for line in dict.fromkeys(lines) if len(line.split()) <= MOST_WORDS]
    random.Random(0).shuffle(texts)
    return texts


def short_texts(files: list[list[str]]) -> tuple[list[str], list[str]]:
    """The commonest words, and the commonest phrases of two content words."""
    words: Counter[str] = Counter()
    phrases: Counter[tuple[str, str]] = Counter()
    for lines in files:
        found = re.findall(r"[a-z]+|[^a-z ]", "\n".join(lines[:_COUNTED_LINES]).lower())
        words.update(found)
        phrases.update(pairwise(found))
    content = {word for word in words if len(word) > 2} - stop_words()
    common = [" ".join(pair) for pair, _ in phrases.most_common() if content.issuperset(pair)]
    alone = [word for word, _ in words.most_common() if word in content]
    return alone[:_SHORT_WORDS], common[:_SHORT_PHRASES]

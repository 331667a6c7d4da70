"""The lists on which `benchmarks.merging` counts right and wrong merges."""

import random
import string
import unicodedata
from collections import defaultdict

from benchmarks import data

_LAST_CHARACTER = 0x3000
_SHORTEST_MISTYPED = 5


def diagnoses() -> list[str]:
    return data.lines("dev/work/diagnoses.txt.gz")


def name_lists() -> list[list[str]]:
    """25 lists of Wikipedia titles, each without its repeats."""
    lists = defaultdict(dict)
    for line in data.lines("dev/records/names.tsv.gz")[1:]:
        title, name, _ = line.split("\t")
        lists[title][name] = None
    return [list(names) for names in lists.values()]


def character_names() -> list[str]:
    names = (unicodedata.name(chr(code), "") for code in range(_LAST_CHARACTER))
    return [name for name in names if name]


def with_typos(count: int = 2_000) -> tuple[list[str], list[str]]:
    """Sentences, and each again with one letter of a word dropped, added, changed or moved."""
    draw, right, wrong = random.Random(0), [], []
    for text in draw.sample(data.sentences("tatoeba_opus", 100_000), 3 * count):
        words = text.split()
        places = [
            place
            for place, word in enumerate(words)
            if len(word) >= _SHORTEST_MISTYPED and word.isalpha() and word.islower()
        ]
        if places and len(right) < count:
            place = draw.choice(places)
            words[place] = _mistyped(words[place], draw)
            right.append(text)
            wrong.append(" ".join(words))
    return right, wrong


def _mistyped(word: str, draw: random.Random) -> str:
    at, letter = draw.randrange(1, len(word) - 1), draw.choice(string.ascii_lowercase)
    slips = [
        word[:at] + word[at + 1 :],
        word[:at] + letter + word[at:],
        word[:at] + letter + word[at + 1 :],
        word[:at] + word[at + 1] + word[at] + word[at + 2 :],
    ]
    return draw.choice([slip for slip in slips if slip != word])

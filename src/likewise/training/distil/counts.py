"""How often the corpus has each word, and in which case."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from likewise.text.folding import fold_character

WORD = re.compile(r"[a-z]{1,24}|\d{1,4}|[a-z][+#]+|[$%+<=>]")
_WRITTEN = re.compile(r"[A-Za-z][+#]+|[^\W\d_]+|\d+|[$%+<=>]")
_DOTTED = re.compile(r"\b([A-Za-z]{2,6})\.[ ,]")


class Counts(NamedTuple):
    words: Counter[str]
    capitalised: set[str]  # Mostly, inside a sentence.
    acronyms: set[str]  # In capitals throughout, a quarter of the time or more.
    dotted: set[str]  # Followed by a full stop inside a line, a fifth of the time or more.


def count_words(texts: Iterable[str]) -> Counts:
    everywhere: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    dots: Counter[str] = Counter()
    for text in texts:
        dots.update(_DOTTED.findall(text))
        found = _WRITTEN.findall(text)
        everywhere.update(found)
        if not text.islower():
            inside.update(found[1:])
    counts: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    shouted: Counter[str] = Counter()
    for written, count in everywhere.items():
        word = written.lower() if written.isascii() else "".join(map(fold_character, written))
        if WORD.fullmatch(word):
            counts[word] += count
            capitals[word] += inside[written] * (1 if written[0].isupper() else -3)
            shouted[word] += count * (3 if written.isupper() else -1)
    dotted = {word.lower() for word, count in dots.items() if 5 * count >= counts[word.lower()]}
    return Counts(counts, set(+capitals), set(+shouted), dotted)

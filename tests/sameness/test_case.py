"""The list of words with two cases is made here, from WordNet as Debian installs it."""

import re
from collections import Counter
from pathlib import Path

import pytest

from likewise.sameness.case import names_like_words

WORDNET = Path("/usr/share/wordnet")
# WordNet's counts are of one corpus. A word that it has so often, and never as the name, is a word.
OFTEN = 10


def from_wordnet():
    """The names and acronyms that are other words in lower case."""
    counts = {}
    for line in (WORDNET / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        word, _, file, sense, *_ = re.split("[%:]", key)
        counts[word, file, int(sense)] = int(count)
    uses, meanings = Counter(), {}
    for path in WORDNET.glob("data.*"):
        for line in path.read_text().splitlines():
            if not line.startswith(" "):
                offset, file, part, size, *rest = line.split()
                for at in range(0, 2 * int(size, 16), 2):
                    word = rest[at].partition("(")[0]
                    uses[word] += counts.get((word.lower(), file, int(rest[at + 1], 16)), 0)
                    meanings.setdefault(word, set()).add((offset, part))
    return {
        name
        for name in meanings
        if name.isalpha() and not name.islower() and (word := name.lower()) in meanings
        if not meanings[name] & meanings[word] and (uses[name] or uses[word] < OFTEN)
    }


@pytest.mark.skipif(not WORDNET.exists(), reason="needs Debian's wordnet-base")
def test_the_names_that_are_also_words_are_those_of_wordnet():
    assert names_like_words() == from_wordnet()
    assert {"Turkey", "Polish", "March", "China", "RAM"} <= names_like_words()

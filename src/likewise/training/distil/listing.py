"""Writes the listed units and opposites into a lexicon, and leaves every word's vector as it is."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from likewise.scoring.aligning.stored import traits as t
from likewise.training.distil.closed_classes import MEASURES
from likewise.training.distil.relations import Pair
from likewise.training.distil.reversals import REVERSALS, WITH_A_MIDDLE
from likewise.training.distil.units import UNITS
from likewise.training.distil.wordnet import WordNet
from likewise.training.student.arrays import Arrays
from likewise.training.student.new_words import with_entries

MOST_RELATIVES = 255
_LONGEST_SYMBOL = 4


class Entries(NamedTuple):
    """A stored lexicon, by its words. Commoner words come first."""

    traits: dict[str, int]
    stems: dict[str, str]
    families: dict[str, int]  # Of the words that have one.
    relations: dict[Pair, int]


def _words(arrays: Arrays) -> list[str]:
    data, ends = arrays["word_bytes"].tobytes(), np.cumsum(arrays["word_lengths"], dtype=int)
    return [
        data[end - n : end].decode()
        for end, n in zip(ends, arrays["word_lengths"].tolist(), strict=True)
    ]


def entries_of(arrays: Arrays) -> Entries:
    words = _words(arrays)
    owners = np.repeat(np.arange(len(words)), arrays["relative_counts"]).tolist()
    relations: dict[Pair, int] = {}
    for owner, each in zip(owners, arrays["relatives"].tolist(), strict=True):
        # A short form is listed as a form and then as a synonym. The kernel reads the first.
        relations.setdefault((words[owner], words[each >> 4]), each & 15)
    return Entries(
        traits=dict(zip(words, arrays["traits"].view(np.uint32).tolist(), strict=True)),
        stems={word: words[stem] for word, stem in zip(words, arrays["stems"], strict=True)},
        families={word: int(n) for word, n in zip(words, arrays["families"], strict=True) if n},
        relations=relations,
    )


def with_lists(arrays: Arrays, wordnet: WordNet) -> Arrays:
    return _with_opposites(_with_units(arrays), wordnet)


def _with_units(arrays: Arrays) -> Arrays:
    """A spelling that the lexicon lacks gets no row, so its vector stays that of its pieces."""
    spellings = {word: group.split()[0] for group in UNITS for word in group.split()}
    names = [word for word in spellings if len(word) > _LONGEST_SYMBOL + 1 and word[-1] not in "sz"]
    spellings |= {f"{name}s": spellings[name] for name in names}
    known = set(_words(arrays))
    arrays = with_entries(arrays, [word for word in spellings if word not in known])
    traits, stems, _, _ = entries_of(arrays)
    for word, stem in spellings.items():
        is_word = traits[word] & t.COMMON or len(word) == 1
        if not traits[word] & t.UNIT and not is_word and stems[word] == word:
            stems[word] = stems[stem]
        doubts = t.UNLISTED | t.RARE | t.SHORT | t.NAME * (len(word) <= _LONGEST_SYMBOL)
        traits[word] = traits[word] & ~doubts | t.UNIT
    entry, measures = {word: n for n, word in enumerate(traits)}, []
    for word, stem in stems.items():
        if word in MEASURES or (stem in MEASURES and traits[word] & t.UNIT):
            measures.append((entry[word], *(MEASURES.get(word) or MEASURES[stem])))
            traits[word] |= t.MEASURE
    return arrays | {
        "traits": np.array(list(traits.values()), np.uint32).view(np.int32),
        "stems": np.array([entry[stem] for stem in stems.values()], np.int32),
        "measures": np.array(measures, np.float64),
    }


def _with_opposites(arrays: Arrays, wordnet: WordNet) -> Arrays:
    """A participle that is its own stem, such as "granted", gets the opposites of its verb."""
    traits, stems, _, relations = entries_of(arrays)
    entry = {word: n for n, word in enumerate(traits)}
    listed = [pair for pair in REVERSALS if all(word in entry for word in pair)]
    forms: dict[str, set[str]] = {}
    for word, stem in stems.items():
        if word == stem and word.endswith(("ed", "ing")):
            for lemma, part in wordnet.readings(word):
                if part == "v" and lemma != word:
                    forms.setdefault(lemma, set()).add(word)
    opposites = [pair for pair, relation in relations.items() if relation == t.OPPOSITE] + listed

    def in_all_forms(pairs: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
        for pair in pairs:
            yield from product(*((word, *sorted(forms.get(word, ()))) for word in pair))

    for word, rival in in_all_forms(opposites):
        ways = [way for way in ((word, rival), (rival, word)) if way in relations]
        if (word, rival) in listed or not ways:
            relations |= dict.fromkeys(ways or [(word, rival)], t.OPPOSITE)
    with_middle = set(map(frozenset, in_all_forms(WITH_A_MIDDLE)))
    relatives: list[list[int]] = [[] for _ in entry]
    for (word, other), relation in relations.items():
        relatives[entry[word]].append(entry[other] << 4 | relation)
        if relation == t.OPPOSITE and {word, other} in with_middle:
            relatives[entry[word]].append(entry[other] << 4 | t.MIDDLE)
    lists = [sorted(found, key=lambda each: each & 15)[:MOST_RELATIVES] for found in relatives]
    return arrays | {
        "relative_counts": np.array([len(found) for found in lists], np.uint8),
        "relatives": np.array([relative for found in lists for relative in found], np.int32),
    }

"""Lays a vocabulary out as the arrays of a model folder. See docs/internals/model.md."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.stored import traits as t
from likewise.scoring.aligning.stored.lexicon import NONE, ONE
from likewise.text.folding import build_folding
from likewise.training.distil import grammar
from likewise.training.distil.closed_classes import PERSONS
from likewise.training.distil.listing import MOST_RELATIVES, with_lists
from likewise.training.distil.relations import (
    Pair,
    abbreviations,
    families,
    negatives,
    particle_pairs,
)
from likewise.training.distil.vocabulary import Vocabulary
from likewise.training.distil.wordnet import WordNet

Arrays = dict[str, NDArray[Any]]


def lexicon_arrays(
    vocabulary: Vocabulary, wordnet: WordNet, relations: dict[Pair, int], phrasal: dict[Pair, int]
) -> Arrays:
    """Everything but the vectors and the head. Rows are the endings, then `with_rows`."""
    words = vocabulary.words
    entry = {word: position for position, word in enumerate(words)}
    row = {word: n for n, word in enumerate(vocabulary.with_rows, len(vocabulary.endings))}
    family, shortened = families(vocabulary, wordnet), abbreviations(vocabulary, wordnet)
    particles, negative = {word for pair in particle_pairs() for word in pair}, negatives(relations)

    relatives: dict[str, list[int]] = defaultdict(list)
    for (word, other), relation in relations.items():
        relatives[word].append(entry[other] << 4 | relation)
        if word in particles and other in particles:
            relatives[other].append(entry[word] << 4 | relation)
    for short, word in shortened:
        relatives[short].append(entry[word] << 4 | t.FORM)
    for word, full in grammar.CONTRACTIONS.items():
        relatives[word] = [entry[part] << 4 for part in full]
    lists = [sorted(relatives[word], key=lambda r: r & 15)[:MOST_RELATIVES] for word in words]

    stems = [vocabulary.stems.get(word, word) for word in words]
    shorts, persons = {short for short, _ in shortened}, " ".join(PERSONS).split()
    heads = {term.split("_")[0] for pair in phrasal for term in pair if "_" in term}
    traits = [
        vocabulary.traits[word]
        | t.PARTICLE * (word in particles)
        | t.NEGATIVE * (word in negative or stem in negative)
        | t.PHRASAL * (stem in heads)
        | t.MOVABLE * (word in grammar.MOVABLE)
        | t.LISTED_SHORT * (word in shorts)
        | t.PERSON * (word in persons)
        for word, stem in zip(words, stems, strict=True)
    ]
    numbers = grammar.NUMBERS | {"k": 1_000}
    folding = build_folding()
    arrays = {
        **_packed("word", words),
        **_packed("ending", vocabulary.endings),
        "rows": np.array([row.get(vocabulary.twins.get(w, w), NONE) for w in words], np.int32),
        "stems": np.array([entry[stem] for stem in stems], np.int32),
        "traits": np.array(traits, np.uint32).view(np.int32),
        "families": np.array([family.get(vocabulary.twins.get(w, w), 0) for w in words], np.int16),
        "numerals": np.array([(entry[w], int(n * ONE)) for w, n in numbers.items()], np.int64),
        "relative_counts": np.array([len(found) for found in lists], np.uint8),
        "relatives": np.array([relative for found in lists for relative in found], np.int32),
        **_phrase_arrays(phrasal, entry),
        "folding_codes": folding.codes,
        "folding_offsets": folding.offsets,
        "folding_bytes": folding.data,
    }
    return with_lists(arrays, wordnet)


def _phrase_arrays(relations: dict[Pair, int], entry: dict[str, int]) -> Arrays:
    """A phrase is a stem or a shorter phrase, and one more stem. It is related to itself."""
    numbers, phrases, related = dict(entry), [], {}

    def number(term: str) -> int:
        if term not in numbers:
            opening, _, last = term.rpartition("_")
            phrases.append((number(opening), entry[last]))
            numbers[term] = len(numbers)
        return numbers[term]

    for pair, relation in relations.items():
        for phrase, other in (pair, pair[::-1]):
            if "_" in phrase:
                related[number(phrase), number(other)] = relation
                related[number(phrase), number(phrase)] = t.SAME
    rows = [(*pair, relation) for pair, relation in related.items()]
    return {
        "phrases": np.array(phrases, np.int32).reshape(-1, 2),
        "phrase_relations": np.array(rows, np.int32).reshape(-1, 3),
    }


def _packed(name: str, words: list[str]) -> Arrays:
    encoded = [word.encode() for word in words]
    return {
        f"{name}_bytes": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}_lengths": np.array([len(word) for word in encoded], np.uint8),
    }

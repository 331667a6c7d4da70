"""Lays a vocabulary out as the arrays of a model folder. See docs/model.md."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning import traits as t
from likewise.scoring.aligning.lexicon import NOISE_ROWS, NONE, ONE, WIDTH
from likewise.text.folding import build_folding
from likewise.training.distil import grammar
from likewise.training.distil.relations import families, negatives, particle_pairs, relate
from likewise.training.distil.vocabulary import Vocabulary
from likewise.training.distil.wordnet import WordNet

Arrays = dict[str, NDArray[Any]]
_MOST_RELATIVES = 255


def lexicon_arrays(vocabulary: Vocabulary, wordnet: WordNet) -> Arrays:
    """Everything but the vectors and the head. Rows are the endings, then `with_rows`."""
    words = vocabulary.words
    entry = {word: position for position, word in enumerate(words)}
    row = {word: n for n, word in enumerate(vocabulary.with_rows, len(vocabulary.endings))}
    relations, family = relate(vocabulary, wordnet), families(vocabulary, wordnet)
    particles, negative = {word for pair in particle_pairs() for word in pair}, negatives(relations)

    relatives: dict[str, list[int]] = defaultdict(list)
    for (word, other), relation in relations.items():
        relatives[word].append(entry[other] << 4 | relation)
        if word in particles and other in particles:
            relatives[other].append(entry[word] << 4 | relation)
    for word, full in grammar.CONTRACTIONS.items():
        relatives[word] = [entry[part] << 4 for part in full]
    lists = [sorted(relatives[word], key=lambda r: r & 15)[:_MOST_RELATIVES] for word in words]

    stems = [vocabulary.stems.get(word, word) for word in words]
    traits = [
        vocabulary.traits[word]
        | t.PARTICLE * (word in particles)
        | t.NEGATIVE * (word in negative or stem in negative)
        for word, stem in zip(words, stems, strict=True)
    ]
    numbers = grammar.NUMBERS | {"k": 1_000}
    folding = build_folding()
    return {
        **_packed("word", words),
        **_packed("ending", vocabulary.endings),
        "rows": np.array([row.get(vocabulary.twins.get(w, w), NONE) for w in words], np.int32),
        "stems": np.array([entry[stem] for stem in stems], np.int32),
        "traits": np.array(traits, np.int32),
        "families": np.array([family.get(vocabulary.twins.get(w, w), 0) for w in words], np.int16),
        "numerals": np.array([(entry[w], int(n * ONE)) for w, n in numbers.items()], np.int64),
        "relative_counts": np.array([len(found) for found in lists], np.uint8),
        "relatives": np.array([relative for found in lists for relative in found], np.int32),
        "folding_codes": folding.codes,
        "folding_offsets": folding.offsets,
        "folding_bytes": folding.data,
    }


def table_arrays(vectors: NDArray[np.float32]) -> Arrays:
    """Add the noise rows, and round each row to int8 on a scale of its own."""
    noise = np.random.default_rng(0).standard_normal((NOISE_ROWS, WIDTH), np.float32)
    table = np.vstack([vectors, noise / np.linalg.norm(noise, axis=1, keepdims=True)])
    rounded = np.rint(127 * table / np.abs(table).max(axis=1, keepdims=True))
    weights = np.linalg.norm(table, axis=1)
    factors = weights / np.linalg.norm(rounded, axis=1)
    return {"vectors": rounded.astype(np.int8), "weights": weights, "factors": factors}


def _packed(name: str, words: list[str]) -> Arrays:
    encoded = [word.encode() for word in words]
    return {
        f"{name}_bytes": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}_lengths": np.array([len(word) for word in encoded], np.uint8),
    }

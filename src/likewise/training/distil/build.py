"""Builds a model of the bundled kind: lexicon, table, then head. See docs/internals/model.md."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.score.settings import new_settings
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.scoring.aligning.stored import traits as t
from likewise.scoring.aligning.stored.constants import CURRENT
from likewise.scoring.aligning.stored.lexicon import WIDTH, open_lexicon
from likewise.scoring.scorer import Scorer, Table
from likewise.training.distil import corpus, lessons
from likewise.training.distil.counts import count_words
from likewise.training.distil.edits import Editor
from likewise.training.distil.head import blank_head, fit_head
from likewise.training.distil.lexicon import lexicon_arrays
from likewise.training.distil.listing import entries_of, with_lists
from likewise.training.distil.phrases import Thesaurus
from likewise.training.distil.relations import relate
from likewise.training.distil.table import fit_table, projection
from likewise.training.distil.teacher import Teacher
from likewise.training.distil.vocabulary import Vocabulary, build_vocabulary
from likewise.training.distil.wordnet import WordNet, read_wordnet
from likewise.training.student.arrays import Arrays, student_arrays, table_arrays
from likewise.training.student.learning import linear_map
from likewise.training.student.network import Floats, unit
from likewise.training.student.sequences import sequences_of
from likewise.vectors.folder import Folder

# The earlier model is a second teacher, with this weight: it keeps what its own teachers knew.
EARLIER_WEIGHT = 0.5
OWN_START = 0.5  # How far a word starts from its earlier vector, towards the teacher's.
SMALL_FILE = 62_000  # One with fewer texts is shown twice, since the large ones are all prose.

Say = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Sources:
    files: list[list[str]]
    teacher: Teacher
    earlier: Scorer  # A model of this kind, whose word endings and vectors are the start.
    graded: lessons.LabelledPairs
    near_misses: lessons.LabelledPairs  # 1 for a paraphrase, 0 for another meaning.
    wordnet: Path


class Words(NamedTuple):
    vocabulary: Vocabulary
    arrays: Arrays


def build(sources: Sources, say: Say) -> Arrays:
    wordnet = read_wordnet(sources.wordnet)
    files = [*sources.files, corpus.wordnet_examples(sources.wordnet)]
    pieces = sources.earlier.piece_vectors()
    assert pieces is not None
    words = build_words(files, pieces, wordnet, sources.teacher)
    say(f"lexicon: {len(words.vocabulary.words):,} words")
    parts = _parts(files)
    arrays = words.arrays | build_table(parts, words, pieces, sources, say)
    say("fitting the head")
    return arrays | build_head(arrays, parts, sources)


def rebuild_head(sources: Sources, say: Say) -> Arrays:
    """The earlier model with today's lists and a new head. Its embeddings stay as they are."""
    arrays = with_lists(sources.earlier.contents().arrays, read_wordnet(sources.wordnet))
    parts = _parts([*sources.files, corpus.wordnet_examples(sources.wordnet)])
    say("fitting the head")
    return arrays | build_head(arrays, parts, sources)


def _parts(files: list[list[str]]) -> list[list[str]]:
    return [*map(corpus.shuffled, files), *corpus.short_texts(files)]


def build_words(files: list[list[str]], pieces: Table, wordnet: WordNet, teacher: Teacher) -> Words:
    texts = [text for lines in files for text in lines]
    vocabulary = build_vocabulary(count_words(texts), pieces.keys, wordnet)
    found = Thesaurus(vocabulary, wordnet, texts, teacher.read).relations()
    opposites = [pair for pair, relation in found.items() if relation == t.OPPOSITE]
    relations = relate(vocabulary, wordnet, opposites)
    return Words(vocabulary, lexicon_arrays(vocabulary, wordnet, relations, found))


def build_table(
    parts: list[list[str]], words: Words, pieces: Table, sources: Sources, say: Say
) -> Arrays:
    parts = parts + [part for part in parts if len(part) < SMALL_FILE]

    def both(texts: list[str]) -> NDArray[np.float16]:
        earlier = EARLIER_WEIGHT * sources.earlier.embed(texts)[0]
        return np.hstack([sources.teacher.read(texts), earlier.astype(np.float16)])

    texts, embeddings = [text for part in parts for text in part], np.vstack(list(map(both, parts)))
    project = projection(embeddings)
    targets = project(embeddings)
    carry = linear_map(unit(embeddings[::8, -WIDTH:].astype(np.float32)), targets[::8])
    del embeddings
    endings, with_rows = words.vocabulary.endings, words.vocabulary.with_rows
    keys = [*(f"##{ending}" for ending in endings), *with_rows]
    start = _start(keys, pieces, carry, project(both([*endings, *with_rows])))
    lexicon = open_lexicon(Folder(Path(), {}, words.arrays | table_arrays(start)))
    return student_arrays(fit_table(start, sequences_of(lexicon, texts), targets, say))


def _start(keys: list[str], pieces: Table, carry: Floats, alone: Floats) -> Floats:
    """A new word starts at the teachers' vector for it. An ending keeps its earlier vector."""
    rows = {key: row for row, key in enumerate(pieces.keys)}
    known = np.array([row for row, key in enumerate(keys) if key in rows])
    earlier = pieces.vectors[[rows[keys[row]] for row in known]]
    own = OWN_START * np.array([[not keys[row].startswith("##")] for row in known], np.float32)
    blend = unit((1 - own) * unit(earlier @ carry) + own * alone[known])
    alone[known] = blend * np.linalg.norm(earlier, axis=1, keepdims=True)
    return alone


def build_head(arrays: Arrays, parts: list[list[str]], sources: Sources) -> Arrays:
    constants = CURRENT | {"known_below": 1.0}  # No text is foreign, so all is left to the head.
    settings = new_settings() | {"name": "", "constants": constants}
    model = AligningScorer(Folder(Path(), settings, arrays | blank_head()))

    def closeness(word: str, other: str) -> float:
        return float(model.embed([word, other])[0].prod(axis=0).sum())

    taught = [
        lessons.graded(model, sources.graded),
        *lessons.edited(model, Editor(entries_of(arrays), closeness), parts),
        *lessons.neighbours(model, parts, sources.teacher),
    ]
    return fit_head(taught, lessons.ranked(model, sources.near_misses))

"""Builds a model of the bundled kind: lexicon, table, then head. See docs/model.md."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.head import HIDDEN
from likewise.scoring.aligning.lexicon import WIDTH, open_lexicon
from likewise.scoring.aligning.scorer import AligningScorer
from likewise.training.distil import corpus, teacher
from likewise.training.distil.edits import Editor
from likewise.training.distil.head import Lesson, blank_head, fit_head
from likewise.training.distil.lexicon import Arrays, lexicon_arrays, table_arrays
from likewise.training.distil.relations import families, relate
from likewise.training.distil.table import bags_of, fit_table, projection
from likewise.training.distil.vocabulary import Vocabulary, build_vocabulary
from likewise.training.distil.wordnet import WordNet, read_wordnet
from likewise.vectors.folder import Folder

# Chosen on dev Pearson and the FAQ task.
STRESS = 2  # How many times an epoch shows each stressed text.
EDIT_WEIGHT, EDITS_EACH = 0.3, 1_000
NEIGHBOUR_WEIGHT = 1.5
QUERIES, POOL, NEIGHBOURS = 12_000, 30_000, 10
POINTS_PER_COSINE = 5.7  # The slope from the teachers' cosine to graded scores.

LabelledPairs = tuple[list[str], list[str], NDArray[np.float64]]


@dataclass(frozen=True, slots=True)
class Sources:
    files: list[list[str]]  # All of these give the vocabulary; a sample goes to the teachers.
    sample_size: int
    stressed: list[list[str]]  # These go to the teachers whole.
    intents: list[tuple[str, str]]  # Text and intent.
    graded: LabelledPairs
    near_misses: LabelledPairs  # 1 for a paraphrase, 0 for the same words with another meaning.
    wordnet: Path


def build(sources: Sources, work: Path, say: Callable[[str], None]) -> Arrays:
    wordnet = read_wordnet(sources.wordnet)
    files = [*sources.files, corpus.wordnet_examples(sources.wordnet)]
    everything = (text for lines in files for text in lines)
    vocabulary = build_vocabulary(everything, teacher.word_pieces(), wordnet)
    arrays = lexicon_arrays(vocabulary, wordnet)
    say(f"lexicon: {len(vocabulary.words):,} words, {len(vocabulary.with_rows):,} with rows")

    parts = [corpus.sample(files)[: sources.sample_size], *sources.stressed * STRESS]
    texts = [text for part in parts for text in part]
    embeddings = np.vstack([teacher.teach(part, work, say) for part in parts])
    alone = teacher.teach(vocabulary.endings + vocabulary.with_rows, work, say)
    project = projection(embeddings)
    reader = open_lexicon(
        Folder(work, {}, arrays | table_arrays(np.ones((len(alone), WIDTH), "f4")))
    )
    bags = bags_of(reader, texts + [text for text, _ in sources.intents])
    intents = np.unique([intent for _, intent in sources.intents], return_inverse=True)[1]
    arrays |= table_arrays(fit_table(project(alone), bags, project(embeddings), intents, say))

    model = AligningScorer(Folder(work, {"name": "headless"}, arrays | blank_head()))
    lefts, rights, grades = sources.graded
    gold = grades.astype(np.float32)
    lessons = [
        Lesson(_features(model, lefts, rights), gold, gold, 1.0),
        _edit_lesson(model, texts, vocabulary, wordnet),
        _neighbour_lesson(model, texts, embeddings),
    ]
    lefts, rights, labels = sources.near_misses
    features = _features(model, lefts, rights)
    say("fitting the head")
    return arrays | fit_head(lessons, (features[labels == 1], features[labels == 0]))


def _features(model: AligningScorer, lefts: list[str], rights: list[str]) -> NDArray[np.float32]:
    return model.signals(lefts, rights)[:, HIDDEN:]


def _edit_lesson(
    model: AligningScorer, texts: list[str], vocabulary: Vocabulary, wordnet: WordNet
) -> Lesson:
    def closeness(word: str, other: str) -> float:
        return float(model.embed([word, other])[0].prod(axis=0).sum())

    editor = Editor(
        vocabulary, families(vocabulary, wordnet), relate(vocabulary, wordnet), closeness
    )
    lefts, rights, low, high = map(list, zip(*editor.pairs(texts, EDITS_EACH), strict=True))
    bounds = np.array([low, high], np.float32)
    return Lesson(_features(model, lefts, rights), bounds[0], bounds[1], EDIT_WEIGHT)


def _neighbour_lesson(
    model: AligningScorer, texts: list[str], embeddings: NDArray[np.float16]
) -> Lesson:
    """Among a text's nearest neighbours, prefer those that the teachers do. Search needs this."""
    distinct = np.array(list({text: row for row, text in enumerate(texts)}.values()))
    # Later rows are the stressed ones, and are drawn more often.
    order = distinct[np.argsort(-np.random.default_rng(0).random(len(distinct)) * distinct**0.5)]
    queries = order[: 2 * QUERIES : 2]
    pool = order[~np.isin(order, queries)][:POOL]
    candidates = model.embed([texts[row] for row in pool])[0]
    nearest = np.vstack(
        [
            np.argpartition(
                -model.embed([texts[row] for row in block])[0] @ candidates.T, NEIGHBOURS
            )[:, :NEIGHBOURS]
            for block in np.array_split(queries, len(queries) // 1_000 + 1)
        ]
    )
    lefts, rights = np.repeat(queries, NEIGHBOURS), pool[nearest].ravel()
    products = np.einsum("ij,ij->i", embeddings[lefts], embeddings[rights], dtype=np.float32)
    cosines = products / sum(weight**2 for weight in teacher.TEACHERS.values())
    features = _features(model, [texts[row] for row in lefts], [texts[row] for row in rights])
    scores = POINTS_PER_COSINE * cosines.reshape(nearest.shape)
    return Lesson(features.reshape(*nearest.shape, -1), scores, scores, NEIGHBOUR_WEIGHT)

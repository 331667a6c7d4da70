"""Gives rows of their own to the words that a model has to spell from pieces."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from likewise.scoring.aligning.stored.lexicon import NONE, open_lexicon
from likewise.scoring.aligning.stored.traits import ACTOR, CONTRACTION, UNLISTED
from likewise.training.student.arrays import Arrays, student_arrays, student_of
from likewise.training.student.sequences import sequences_of
from likewise.vectors.folder import Folder
from likewise.vectors.keys import key_words

_WORD = re.compile(r"(?<![^\W\d_])[a-z]{3,24}(?![^\W\d_])|(?<![\d.,])\d{3,6}(?![\d]|[.,]\d)")
_FEWEST_TEXTS, _MOST_WORDS = 3, 20_000


def with_new_words(arrays: Arrays, texts: list[str]) -> tuple[Arrays, int]:
    """Each starts as the sum of its pieces. Also returns how many there are."""
    lexicon, student = open_lexicon(Folder(Path(), {}, arrays)), student_of(arrays)
    entries = {word: entry for entry, word in enumerate(key_words(lexicon.words))}
    is_spelled = (arrays["rows"] == NONE) & (arrays["traits"] & CONTRACTION == 0)
    seen = Counter(word for text in texts for word in dict.fromkeys(_WORD.findall(text.lower())))
    words = [
        word
        for word, count in seen.most_common()
        if count >= _FEWEST_TEXTS and (word not in entries or is_spelled[entries[word]])
    ][:_MOST_WORDS]
    pieces = sequences_of(lexicon, words)
    words = [word for word, size in zip(words, np.diff(pieces.offsets), strict=True) if size]
    pieces = sequences_of(lexicon, words)
    rows, starts = len(student.words) + np.arange(len(words)), pieces.offsets[:-1]
    if words:
        student.words = np.vstack(
            [student.words, np.add.reduceat(student.words[pieces.rows], starts)]
        )
        student.cue_rows = np.append(student.cue_rows, student.cue_rows[pieces.rows[starts]])
    unlisted = [word for word in words if word not in entries]
    grown = with_entries(arrays, unlisted) | student_arrays(student)
    entries |= {word: entry for entry, word in enumerate(unlisted, len(entries))}
    grown["rows"][[entries[word] for word in words]] = rows
    return grown, len(words)


def with_entries(arrays: Arrays, words: list[str]) -> Arrays:
    """The rules go on to treat them as unknown words, which may be names or typos."""
    count = len(arrays["rows"])
    added = {
        "word_bytes": list("".join(words).encode()),
        "word_lengths": [len(word.encode()) for word in words],
        "rows": [NONE] * len(words),
        "stems": range(count, count + len(words)),
        "traits": [ACTOR | UNLISTED * word.isalpha() for word in words],
        "families": [0] * len(words),
        "relative_counts": [0] * len(words),
    }
    grown = arrays | {
        name: np.append(arrays[name], np.array(new, arrays[name].dtype))
        for name, new in added.items()
    }
    for name in {"phrases", "phrase_relations"} & set(arrays):  # Phrases are numbered after words.
        grown[name] = arrays[name] + np.int32(len(words)) * (arrays[name] >= count)
    return grown

"""Takes shared sentences, such as a greeting, a signature or a prompt, out of texts.

This is for judging a pair, so it takes any sentence, wherever it stands. `cleaning.shared` changes
the text that is compared, and so takes only what many texts start or end with.
"""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.collection.copies import first_equal, number_rows
from likewise.text.columns import Column
from likewise.text.rows import NONE, Rows
from likewise.text.sentences import split_sentences

# A sentence is boilerplate if a quarter of the texts have it, within these bounds. Two texts may
# share one by chance, and a large test set may have many prompts.
_FEWEST_SHARING, _ENOUGH_SHARING = 3, 20
# A prompt may run into its question without a stop. Fewer words are just a way to ask.
_FEWEST_IN_PROMPT = 10


class _Sentences(NamedTuple):
    texts: Column
    keys: Column  # Equal whatever the case.
    owners: Rows  # The text that each is from.


def has_several_sentences(texts: Column) -> NDArray[np.bool_]:
    return pc.match_substring_regex(texts, r"([.!?:]\s|\n)\s*\S").to_numpy(zero_copy_only=False)


def unshared(lefts: Column, rights: Column) -> tuple[Rows, Column, Column]:
    """The pairs that share some sentences while both have others; and those others."""
    left, right = _split(lefts), _split(rights)
    numbers = number_rows([pa.concat_arrays([left.keys, right.keys])])[1]
    ours = pack_pairs(left.owners, numbers[: len(left.keys)])
    theirs = pack_pairs(right.owners, numbers[len(left.keys) :])
    lefts, is_left_cut = _without(left, np.isin(ours, theirs), len(lefts))
    rights, is_right_cut = _without(right, np.isin(theirs, ours), len(rights))
    rows = np.flatnonzero(is_left_cut & is_right_cut)
    return rows, lefts.take(rows), rights.take(rows)


class Boilerplate:
    """The sentences and prompts that many distinct texts share. False if there are none."""

    def __init__(self, texts: Column) -> None:
        sentences = _split(texts)
        firsts, numbers = number_rows([sentences.keys])
        counts = np.bincount(unpack_pairs(pack_pairs(sentences.owners, numbers))[1])
        fewest = np.clip(len(texts) // 4, _FEWEST_SHARING, _ENOUGH_SHARING)
        self._keys = sentences.keys.take(firsts[counts >= fewest])
        self._ends = _shared_ends(self._without_sentences(texts), fewest)

    def __bool__(self) -> bool:
        return bool(len(self._keys) or self._ends)

    def strip(self, texts: Column) -> Column:
        """A text that has nothing else stays whole."""
        texts = self._without_sentences(texts)
        for pattern in self._ends:
            texts = pc.replace_substring_regex(texts, pattern, "", max_replacements=1)
        return texts

    def _without_sentences(self, texts: Column) -> Column:
        if not len(self._keys):
            return texts
        sentences = _split(texts)
        is_shared = first_equal(sentences.keys, self._keys) != NONE
        stripped, is_cut = _without(sentences, is_shared, len(texts))
        return pc.if_else(is_cut, stripped, texts)


def _split(texts: Column) -> _Sentences:
    sentences, owners = split_sentences(texts)
    return _Sentences(sentences, pc.utf8_lower(sentences), owners)


def _shared_ends(texts: Column, fewest: int) -> list[str]:
    """Patterns for the openings and endings that `fewest` texts have, and that are no sentence."""
    patterns, rows = [], [text.split() for text in texts.to_pylist()]
    for step, frame in ((1, r"^\s*{}\s+"), (-1, r"\s+{}\s*$")):
        groups = defaultdict(list)
        for words in (words[::step] for words in rows if len(words) > _FEWEST_IN_PROMPT):
            groups[tuple(words[:_FEWEST_IN_PROMPT])].append(words)
        for group in (group for group in groups.values() if len(group) >= fewest):
            places = takewhile(lambda place: len(set(place)) == 1, zip(*group, strict=False))
            shared = [place[0] for place in places][::step]
            patterns.append(frame.format(r"\s+".join(map(re.escape, shared))))
    return patterns


def _without(
    sentences: _Sentences, is_dropped: NDArray[np.bool_], count: int
) -> tuple[Column, NDArray[np.bool_]]:
    """What remains of each of `count` texts, and whether it lost some sentences but not all."""
    offsets = sentences.owners[~is_dropped].searchsorted(np.arange(count + 1))
    kept = pa.LargeListArray.from_arrays(offsets, sentences.texts.filter(~is_dropped))
    lost = np.bincount(sentences.owners[is_dropped], minlength=count)
    joined = pc.binary_join(kept, pa.scalar(" ", pa.large_string()))
    return joined, (lost > 0) & (np.diff(offsets) > 0)

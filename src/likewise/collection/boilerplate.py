"""Takes shared sentences, such as a greeting, a signature or a prompt, out of texts."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection.candidates.nearest import NONE, Rows
from likewise.collection.candidates.search import pack_pairs, unpack_pairs
from likewise.collection.copies import first_equal, number_rows
from likewise.text.columns import Column

# A sentence is boilerplate if a quarter of the texts have it, within these bounds. Two texts may
# share one by chance, and a large test set may have many prompts.
_FEWEST_SHARING, _ENOUGH_SHARING = 3, 20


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
    """The sentences that many of some distinct texts share. False if there are none."""

    def __init__(self, texts: Column) -> None:
        sentences = _split(texts)
        firsts, numbers = number_rows([sentences.keys])
        counts = np.bincount(unpack_pairs(pack_pairs(sentences.owners, numbers))[1])
        fewest = np.clip(len(texts) // 4, _FEWEST_SHARING, _ENOUGH_SHARING)
        self._keys = sentences.keys.take(firsts[counts >= fewest])

    def __bool__(self) -> bool:
        return len(self._keys) > 0

    def strip(self, texts: Column) -> Column:
        """A text that has nothing else stays whole."""
        if not self:
            return texts
        sentences = _split(texts)
        is_shared = first_equal(sentences.keys, self._keys) != NONE
        stripped, is_cut = _without(sentences, is_shared, len(texts))
        return pc.if_else(is_cut, stripped, texts)


def _split(texts: Column) -> _Sentences:
    """A line break or a colon ends a sentence too."""
    lines = pc.split_pattern(pc.replace_substring_regex(texts, r"([.!?:])\s", "\\1\n"), "\n")
    sentences = pc.utf8_trim_whitespace(lines.flatten())
    rows = np.flatnonzero(pc.binary_length(sentences).to_numpy())
    sentences, owners = sentences.take(rows), pc.list_parent_indices(lines).to_numpy()[rows]
    return _Sentences(sentences, pc.utf8_lower(sentences), owners)


def _without(
    sentences: _Sentences, is_dropped: NDArray[np.bool_], count: int
) -> tuple[Column, NDArray[np.bool_]]:
    """What remains of each of `count` texts, and whether it lost some sentences but not all."""
    offsets = sentences.owners[~is_dropped].searchsorted(np.arange(count + 1))
    kept = pa.LargeListArray.from_arrays(offsets, sentences.texts.filter(~is_dropped))
    lost = np.bincount(sentences.owners[is_dropped], minlength=count)
    joined = pc.binary_join(kept, pa.scalar(" ", pa.large_string()))
    return joined, (lost > 0) & (np.diff(offsets) > 0)

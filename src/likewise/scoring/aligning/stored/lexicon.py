"""The model's words and vectors, as the kernel reads them. See docs/internals/model.md."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.native.memory import on_cache_line
from likewise.native.vectors import LANES
from likewise.scoring.aligning.stored.constants import constant_record, prefix_table
from likewise.scoring.aligning.stored.context import Context, open_context
from likewise.scoring.aligning.stored.pair_table import PairTable, index_pairs
from likewise.scoring.aligning.stored.traits import ANCHORS, CONTRACTION, MEASURE, MIDDLE, UNRELATED
from likewise.text.folding import GROWTH, Folding
from likewise.vectors.folder import Folder
from likewise.vectors.keys import Keys, index_keys

WIDTH = 4 * LANES
NOISE_ROWS = 256  # The table's last rows are random. Words that cannot be spelled mix them.
NONE = -1

# Words are equal when their keys are. A key's last two bits say what the rest of it is.
STEM_KEY, VALUE_KEY, HASH_KEY = range(3)
ONE = 1_000_000  # Values are whole millionths, so that they compare exactly.

ENTRY = np.dtype(
    [
        ("key", "i8"),
        ("row", "i4"),  # NONE for a word that is split into pieces.
        ("traits", "u4"),
        ("weight", "f4"),
        ("factor", "f4"),
        ("family", "i2"),  # Words of one family exclude each other, as weekdays do. 0 for none.
        ("measure", "i2"),  # Its place in `measures`. The first of those stands for none.
        ("relatives", "i4"),  # Where its relatives start; the next entry says where they end.
    ],
    align=True,
)
MEASURED = np.dtype([("dimension", "i8"), ("scale", "f8")])


class Lexicon(NamedTuple):
    folding: Folding
    words: Keys
    endings: Keys  # Pieces that continue a word. Ending i has row i.
    entries: NDArray[Any]  # One ENTRY for each word, and one to close the last.
    relatives: NDArray[np.int32]  # entry << 4 | relation
    vectors: NDArray[np.int8]  # Flat. A row times its factor is the word's vector.
    weights: NDArray[np.float32]  # The length of each row's vector; about 1 for a content word.
    factors: NDArray[np.float32]
    noise: int  # The first noise row.
    context: Context
    measures: NDArray[Any]
    phrases: PairTable  # From a stem or a phrase, and a further stem, to a phrase.
    phrase_relations: PairTable  # From a phrase, and a stem or a phrase, to their relation.
    constants: NDArray[Any]  # One CONSTANTS record.
    prefixes: NDArray[np.int64]  # See `prefix_table`.
    prefix_pairs: int


def open_lexicon(folder: Folder) -> Lexicon:
    """Kernels do not check their indices, so every stored index is checked here."""
    vectors = folder.array("vectors", np.int8, None, WIDTH)
    weights = folder.array("weights", np.float32, len(vectors))
    factors = folder.array("factors", np.float32, len(vectors))
    words, endings = _keys(folder, "word"), _keys(folder, "ending")
    count = len(words.offsets) - 1
    _check(len(endings.offsets) - 1 + NOISE_ROWS <= len(vectors) and count >= len(ANCHORS))
    _check(np.isfinite(factors).all() and (weights > 0).all())

    entries = on_cache_line(count + 1, ENTRY)
    listed = entries[:count]
    rows = listed["row"] = _within(folder.array("rows", np.int32, count), NONE, len(vectors))
    listed["key"] = 4 * _within(folder.array("stems", np.int32, count), 0, count) + STEM_KEY
    listed["traits"] = folder.array("traits", np.int32, count)
    listed["family"] = folder.array("families", np.int16, count)
    listed["weight"], listed["factor"] = weights[rows], factors[rows]
    numerals, values = folder.array("numerals", np.int64, None, 2).T
    entries["key"][_within(numerals, 0, count)] = 4 * values + VALUE_KEY
    np.cumsum(folder.array("relative_counts", np.uint8, count), out=entries["relatives"][1:])
    relatives = folder.array("relatives", np.int32, entries["relatives"][-1])
    _within(relatives >> 4, 0, count)
    contractions = np.flatnonzero(listed["traits"] & CONTRACTION)
    _check((entries["relatives"][contractions + 1] - entries["relatives"][contractions] == 2).all())
    _check((rows[relatives[entries["relatives"][contractions, None] + [0, 1]] >> 4] != NONE).all())
    prefixes = prefix_table(folder.settings)
    phrases = _optional(folder, "phrases", np.int32, 2)
    related = _optional(folder, "phrase_relations", np.int32, 3)
    _within(related[:, 2], 0, UNRELATED)
    return Lexicon(
        _folding(folder), words, endings, entries, relatives, vectors.reshape(-1), weights, factors,
        len(vectors) - NOISE_ROWS, open_context(folder, len(vectors) - NOISE_ROWS),
        _measures(folder, listed), index_pairs(phrases, count + np.arange(len(phrases))),
        index_pairs(related[:, :2], related[:, 2]),
        constant_record(folder.settings), prefixes, len(prefixes) // 4,
    )  # fmt: skip


def _optional(folder: Folder, name: str, dtype: type, columns: int) -> NDArray[Any]:
    """An array that format 1 lacks."""
    if name not in folder.arrays:
        return np.zeros((0, columns), dtype)
    return folder.array(name, dtype, None, columns)


def _measures(folder: Folder, entries: NDArray[Any]) -> NDArray[Any]:
    words, dimensions, scales = _optional(folder, "measures", np.float64, 3).T
    _check(len(words) < 1 << 15)
    entries["measure"][_within(words, 0, len(entries)).astype(int)] = 1 + np.arange(len(words))
    return np.array([(0, 0), *zip(dimensions, scales, strict=True)], MEASURED)


def _keys(folder: Folder, name: str) -> Keys:
    lengths = folder.array(f"{name}_lengths", np.uint8, None)
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return index_keys(folder.array(f"{name}_bytes", np.uint8, None), offsets)


def _folding(folder: Folder) -> Folding:
    codes = folder.array("folding_codes", np.int32, None)
    offsets = folder.array("folding_offsets", np.int32, len(codes) + 1)
    data = folder.array("folding_bytes", np.uint8, None)
    encoded_lengths = 2 + (codes >= 0x800) + (codes >= 0x10000)
    _check((np.diff(_within(offsets, 0, len(data) + 1)) <= GROWTH * encoded_lengths).all())
    return Folding(codes, offsets, data, len(codes))


def _within(indices: NDArray[Any], low: int, high: int) -> NDArray[Any]:
    _check(not indices.size or (low <= indices.min() and indices.max() < high))
    return indices


def _check(holds: Any) -> None:
    if not holds:
        raise ValueError("a value is out of range")


@inline
def stem_of(lexicon: Lexicon, entry: int) -> int:
    key = lexicon.entries[entry].key
    return key >> 2 if key & 3 == STEM_KEY else entry


@inline
def measure_of(lexicon: Lexicon, word: Any) -> tuple[int, float]:
    """A word's dimension and scale, or zeros."""
    has_one = word.traits & MEASURE != 0 and word.entry != NONE
    measure = lexicon.measures[lexicon.entries[word.entry].measure if has_one else 0]
    return measure.dimension, measure.scale


@inline
def listed_relation(lexicon: Lexicon, entry: int, other: int) -> int:
    """How the lexicon relates two entries, or else their stems."""
    return _first_relation(lexicon, entry, other, 0)


@inline
def have_middle(lexicon: Lexicon, entry: int, other: int) -> bool:
    """Of two opposites: whether a thing can be neither."""
    one_way = _first_relation(lexicon, entry, other, MIDDLE) == MIDDLE
    return one_way or _first_relation(lexicon, other, entry, MIDDLE) == MIDDLE


@inline
def _first_relation(lexicon: Lexicon, entry: int, other: int, lowest: int) -> int:
    if entry == NONE or other == NONE:
        return UNRELATED
    stem, other_stem = stem_of(lexicon, entry), stem_of(lexicon, other)
    while True:
        for at in range(lexicon.entries[entry].relatives, lexicon.entries[entry + 1].relatives):
            relative = lexicon.relatives[at] >> 4
            relation = lexicon.relatives[at] & 15
            if ((relative == other) | (relative == other_stem)) & (relation >= lowest):
                return relation
        if entry == stem:
            return UNRELATED
        entry = stem

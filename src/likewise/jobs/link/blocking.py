"""Finds the pairs of records that are worth comparing: by rare keys, and by meaning."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from likewise.collection.candidates.search import Candidates, Reach, pack_pairs, unpack_pairs
from likewise.jobs.link.records import CODE, Records, weigh, word_matrix
from likewise.native.jit import kernel
from likewise.native.threads import in_blocks
from likewise.progress import progress
from likewise.scoring.model import Model, embed_for_search
from likewise.scoring.scorer import Embedded
from likewise.text.rows import NONE, Rows

_SMALL = 30_000  # Up to this many records, a wider search costs a second or two.
_NEAREST, _NEAREST_IF_LARGE = 10, 5
_VISITS, _VISITS_IF_LARGE = 3_000, 300  # The records that one record's keys may lead to.
_NEAR_BEST = 0.3  # A candidate has at least this share of the best one's keys.
_PIECE = 4  # The letters of a key that is a piece of a word, and so survives a slip elsewhere.
_COMBINED = 5  # A record's rarest words that make keys two by two, as a name and a town do.
_BY_MEANING = Reach(nearest=3, floor=0.6)
_BLOCK = 2_000


class _Keys(NamedTuple):
    """Each record's keys, the rarest first, and the records that can be found by each key."""

    firsts: NDArray[np.int32]
    keys: NDArray[np.int32]
    holder_firsts: NDArray[np.int32]
    holders: NDArray[np.int32]
    weights: NDArray[np.float32]
    scales: NDArray[np.float32]  # For each record, so that a long one is not near to all.


def propose(records: Records, model: Model) -> tuple[Rows, Rows]:
    """Pairs of records, sorted, each once, with the earlier on the left."""
    matrix = _key_matrix(records)
    everyone = range(records.size)
    first, second = everyone[: records.split], everyone[records.split :]
    searches = [(first, second), (second, first)] if records.split else [(everyone, everyone)]
    found = [_by_keys(matrix, asking, among) for asking, among in searches]
    if records.size <= _SMALL:
        found.append(_by_meaning(records, model, *searches[0]))
    return distinct_pairs(*np.concatenate(found, axis=1))


def distinct_pairs(ones: Rows, others: Rows) -> tuple[Rows, Rows]:
    packed = pack_pairs(np.minimum(ones, others), np.maximum(ones, others))
    return unpack_pairs(packed[ones != others])


def _by_keys(matrix: sparse.csr_array, asking: range, among: range) -> Rows:
    is_small = matrix.shape[0] <= _SMALL
    holders = matrix[among.start : among.stop].tocsc()
    weights = weigh(np.bincount(matrix.indices, minlength=matrix.shape[1]), matrix.shape[0])
    scales = (1 + matrix[among.start : among.stop] @ weights) ** np.float32(-0.5)
    keys = _Keys(matrix.indptr, matrix.indices, holders.indptr, holders.indices, weights, scales)
    nearest = np.full((len(asking), _NEAREST if is_small else _NEAREST_IF_LARGE), NONE)
    visits = _VISITS if is_small else _VISITS_IF_LARGE

    with progress("Finding similar records", len(asking)) as show:

        def search(start: int, stop: int) -> None:
            sums, met = np.zeros(len(among), np.float32), np.empty(visits, np.int32)
            first, best = asking.start + start, np.empty(nearest.shape[1], np.float32)
            _nearest(keys, first, among.start, sums, met, best, nearest[start:stop])
            show(stop)

        in_blocks(search, len(asking), _BLOCK if is_small else 10 * _BLOCK)
    askers, ranks = np.nonzero(nearest != NONE)
    return np.stack([askers + asking.start, nearest[askers, ranks] + among.start])


@kernel
def _nearest(
    keys: _Keys,
    first: int,
    first_holder: int,
    sums: NDArray[np.float32],
    met: NDArray[np.int32],
    best: NDArray[np.float32],
    nearest: Rows,
) -> None:
    """For the records from `first` on: those with which each shares the most weight of keys."""
    for row in range(len(nearest)):
        record, count, visits = first + row, 0, 0
        for key in keys.keys[keys.firsts[record] : keys.firsts[record + 1]]:
            start = keys.holder_firsts[key]
            stop = min(keys.holder_firsts[key + 1], start + len(met) - visits)
            if stop < keys.holder_firsts[key + 1] and count > len(best):
                break
            visits += stop - start
            for holder in keys.holders[start:stop]:
                if sums[holder] == 0:
                    met[count], count = holder, count + 1
                sums[holder] += keys.weights[key]
        best[:] = 0
        for holder in met[:count]:
            score, sums[holder] = sums[holder] * keys.scales[holder], 0
            place = len(best) - 1
            if score > best[place] and holder + first_holder != record:
                while place and score > best[place - 1]:
                    best[place], nearest[row, place] = best[place - 1], nearest[row, place - 1]
                    place -= 1
                best[place], nearest[row, place] = score, holder
        for place in range(2, len(best)):
            if best[place] < _NEAR_BEST * best[0]:
                nearest[row, place] = NONE


def _key_matrix(records: Records) -> sparse.csr_array:
    """Which records have which keys. Keys are numbered from the rarest; a lone one is left out."""
    words = word_matrix(records.cells, len(records.spellings))
    parts = [words]
    if records.size > _SMALL:
        parts += _word_pairs(words)
    parts.append(words @ _pieces(records))
    matrix = sparse.hstack([_shared(part) for part in parts], format="csr")
    del parts
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    ranks = np.empty(len(counts), np.int32)
    ranks[np.argsort(counts, kind="stable")] = np.arange(len(counts))
    matrix = sparse.csr_array(
        (matrix.data, ranks[matrix.indices], matrix.indptr.astype(np.int32)), shape=matrix.shape
    )
    matrix.sort_indices()
    return matrix


def _shared(matrix: sparse.csr_array) -> sparse.csr_array:
    """Without the keys of one record alone, and those of too many to lead anywhere."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return matrix[:, np.flatnonzero((counts > 1) & (counts <= _VISITS))]


def _pieces(records: Records) -> sparse.csr_array:
    """Which words have which pieces: the two ends of any word, and every piece of a code."""
    spellings = records.spellings
    lengths = pc.utf8_length(spellings).to_numpy()
    is_code = records.vocabulary.shapes == CODE
    is_code |= ~pc.string_is_ascii(spellings).to_numpy(zero_copy_only=False)
    long = np.flatnonzero(lengths >= _PIECE)
    owners = [long, long]
    pieces = [
        pc.utf8_slice_codeunits(spellings.take(long), 0, _PIECE),
        pc.utf8_slice_codeunits(spellings.take(long), -_PIECE),
    ]
    for start in range(1, 12):
        owners.append(np.flatnonzero(is_code & (lengths > start + _PIECE)))
        pieces.append(pc.utf8_slice_codeunits(spellings.take(owners[-1]), start, start + _PIECE))
    return _marks(np.concatenate(owners), pa.concat_arrays(pieces), len(spellings))


def _word_pairs(words: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """Keys of two words each, which are rare even where every single word is common."""
    counts = np.bincount(words.indices, minlength=words.shape[1])
    shared = np.flatnonzero(counts > 1)
    ranked = words[:, shared[np.argsort(counts[shared], kind="stable")]]
    ranked.sort_indices()
    lengths = np.diff(ranked.indptr)
    owners, keys = [], []
    for one, other in combinations(range(_COMBINED), 2):
        owners.append(np.flatnonzero(lengths > other).astype(np.int32))
        firsts = ranked.indptr[owners[-1]]
        rarer = ranked.indices[firsts + one].astype(np.int64)
        keys.append(pack_pairs(rarer, ranked.indices[firsts + other]))
    yield _marks(np.concatenate(owners), pa.array(np.concatenate(keys)), words.shape[0])


def _marks(owners: Rows, keys: pa.Array, count: int) -> sparse.csr_array:
    encoded = pc.dictionary_encode(keys)
    places = owners.astype(np.int32), encoded.indices.to_numpy()
    shape = count, len(encoded.dictionary)
    return sparse.csr_array((np.ones(len(owners), np.bool_), places), shape=shape)


def _by_meaning(records: Records, model: Model, asking: range, among: range) -> Rows:
    """Finds what is worded differently, and so shares no rare key."""
    worded = [i for i, field in enumerate(records.fields) if field.kind in ("text", "company")]
    if not worded:
        return np.empty((2, 0), np.int64)
    columns = [records.texts(field, np.arange(records.size)) for field in worded]
    texts = pc.binary_join_element_wise(*columns, pa.scalar(" ", pa.large_string()))
    embedded = Embedded(texts, embed_for_search(model, texts))
    readable = np.flatnonzero(embedded.vectors.any(axis=1))
    queries, others = (
        readable[(readable >= r.start) & (readable < r.stop)] for r in (asking, among)
    )
    if not len(queries) or not len(others):
        return np.empty((2, 0), np.int64)
    lefts, rights = Candidates(embedded.take(others)).propose(embedded.take(queries), _BY_MEANING)
    return np.stack([queries[lefts], others[rights]])

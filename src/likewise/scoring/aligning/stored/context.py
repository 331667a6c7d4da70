"""What a text's sum gains from the order of its rows: a row for each known pair, and context.

    hidden[p] = relu(own[p] + before[p - 1] + after[p + 1] + the mean of overall)
    sum = the sum of max(1 + hidden[p] . gate, 0) * row[p]
        + the row of each listed pair of neighbours
        + the sum of hidden[p], on the first LANES dimensions

`own`, `before`, `after` and `overall` are the four parts of a row's cue, so all is look-ups.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline
from likewise.native.memory import CACHE_LINE, address, keep_scalar, prefetch
from likewise.native.vectors import LANES, add_scaled, lane_sum, load, maximum, zeros
from likewise.scoring.aligning.stored.pair_table import PairTable, expect, index_pairs, look_up
from likewise.vectors.folder import Folder
from likewise.vectors.keys import ABSENT

_OWN, _BEFORE, _AFTER, _OVERALL = range(4)
_WIDTH = 4 * LANES


class Context(NamedTuple):
    pairs: PairTable  # From two rows to their pair's.
    pair_vectors: NDArray[np.int8]
    pair_factors: NDArray[np.float32]
    cue_rows: NDArray[np.int32]  # For each row; rare ones share.
    cue_vectors: NDArray[np.int8]
    cue_factors: NDArray[np.float32]  # One for each part.
    gate: NDArray[np.float32]
    rows: int  # The rows below this have a cue. 0 in a model without context.


class Terms(NamedTuple):
    """What a text's sum adds up."""

    rows: NDArray[np.int64]  # Addresses.
    factors: NDArray[np.float32]
    cued: NDArray[Any]  # One CUED for each term that has a cue, in the text's order.


CUED = np.dtype([("row", "i8"), ("term", "i4"), ("cue", "i4")], align=True)


def blank_context(rows: int) -> dict[str, NDArray[Any]]:
    """The arrays of a context that changes nothing."""
    return {
        "pairs": np.zeros((0, 2), np.int32),
        "pair_vectors": np.zeros((0, _WIDTH), np.int8),
        "pair_factors": np.zeros(0, np.float32),
        "cue_rows": np.zeros(rows, np.int32),
        "cue_vectors": np.zeros((1, _WIDTH), np.int8),
        "cue_factors": np.zeros((1, 4), np.float32),
        "gate": np.zeros(LANES, np.float32),
    }


def open_context(folder: Folder, rows: int) -> Context:
    """`rows` counts the table's rows but for the noise."""
    if "gate" not in folder.arrays:
        folder, rows = Folder(folder.path, {}, blank_context(0)), 0
    pairs = folder.array("pairs", np.int32, None, 2)
    cues = folder.array("cue_vectors", np.int8, None, _WIDTH)
    cue_rows = folder.array("cue_rows", np.int32, rows)
    for indices, limit in ((pairs, rows), (cue_rows, len(cues))):
        if indices.size and not 0 <= indices.min() <= indices.max() < limit:
            raise ValueError("a value is out of range")
    arrays = (
        folder.array("pair_vectors", np.int8, len(pairs), _WIDTH),
        folder.array("pair_factors", np.float32, len(pairs)),
        cue_rows,
        cues,
        folder.array("cue_factors", np.float32, len(cues), 4),
        folder.array("gate", np.float32, LANES),
    )
    table = index_pairs(pairs, np.arange(len(pairs)))
    return Context(table, *map(_frozen, arrays), rows)  # type: ignore[call-arg,arg-type]


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Flat, and of one type to Numba wherever it came from."""
    flat = array.reshape(-1)
    flat.setflags(write=False)
    return flat


@inline
def _fetch(where: int) -> None:
    for line in range(0, _WIDTH, CACHE_LINE):
        prefetch(where + line)


@inline
def add_cue(context: Context, terms: Terms, cued: int, term: int, previous: int, row: int) -> None:
    """Note that a term is `row`, after the row `previous`, and start to fetch what it needs."""
    this = terms.cued[cued]
    this.row, this.term, this.cue = row, term, context.cue_rows[row]
    expect(context.pairs, previous, row)
    _fetch(address(context.cue_vectors, this.cue * _WIDTH))
    prefetch(address(context.cue_factors, 4 * this.cue))


@inline
def add_pairs(context: Context, terms: Terms, cued: int, first: int) -> int:
    """Add a term, from `first` on, for each listed pair. Returns how many."""
    count = first
    for at in range(1, cued):
        pair = look_up(context.pairs, terms.cued[at - 1].row, terms.cued[at].row)
        # No branch, since which pairs are listed cannot be guessed.
        terms.rows[count] = address(context.pair_vectors, pair * _WIDTH)
        count += pair != ABSENT
    for term in range(first, count):
        _fetch(terms.rows[term])
        prefetch(address(context.pair_factors, _pair_at(context, terms.rows[term])))
    return count - first


@inline
def _pair_at(context: Context, where: int) -> int:
    return (where - address(context.pair_vectors, 0)) // _WIDTH


@inline
def weigh_pairs(context: Context, terms: Terms, first: int, last: int) -> None:
    for term in range(first, last):
        terms.factors[term] = context.pair_factors[_pair_at(context, terms.rows[term])]
        keep_scalar()


@inline
def _add_part(total: Any, context: Context, cue: int, which: int) -> Any:
    part = 4 * cue + which
    return add_scaled(total, load(context.cue_vectors, part * LANES), context.cue_factors[part])


@inline
def apply_gates(context: Context, terms: Terms, cued: int) -> Any:
    """Scale each cued term by its gate. Returns the sum of the hidden units."""
    overall, units, gate, one = zeros(), zeros(), load(context.gate, 0), np.float32(1)
    for at in range(cued):
        overall = _add_part(overall, context, terms.cued[at].cue, _OVERALL)
    overall = add_scaled(zeros(), overall, one / np.float32(max(cued, 1)))
    for at in range(cued):
        hidden = _add_part(overall, context, terms.cued[at].cue, _OWN)
        if at:
            hidden = _add_part(hidden, context, terms.cued[at - 1].cue, _BEFORE)
        if at + 1 < cued:
            hidden = _add_part(hidden, context, terms.cued[at + 1].cue, _AFTER)
        hidden = maximum(hidden, zeros())
        units = add_scaled(units, hidden, one)
        opening = one + lane_sum(add_scaled(zeros(), hidden, gate))
        terms.factors[terms.cued[at].term] *= max(opening, np.float32(0))
    return units

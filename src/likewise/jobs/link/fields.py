"""Chooses the columns that say which thing a row is, and pairs those of two tables."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection.words import read_words
from likewise.jobs.link import values
from likewise.text.columns import Column

Cells = Mapping[str, Column]

_ID_NAME = re.compile(r"(^|[\W_])(id|uuid|guid|pk|key|row|index|idx)$|^unnamed|^#?$", re.I)
_CAMEL_ID = re.compile(r"[a-z](Id|ID)$")
_NUMBER_NAME = re.compile(r"(^|[\W_])(no|nr|num|number|ref|code)\W?$", re.I)
_STAMP_NAME = re.compile(r"creat|updat|modif|import|last.?(seen|login)", re.I)
_ROWS_TO_TELL = 20  # In fewer rows, codes that all differ may do so by chance.
_SAMPLE = 20_000  # The rows whose words show what a column is about.
_ALIKE = 0.1  # The overlap of words from which two columns hold the same kind of thing.
_CONTAINED = 0.3  # The share of a spare column's words that makes it a part of another.


class Field(NamedTuple):
    """One thing that records are compared on. The second table's rows follow the first's."""

    names: tuple[tuple[str, ...], ...]  # For each table, the columns that hold it.
    paired_by: str  # With two tables: "name", "content" or "order".
    kind: values.Kind
    numbers: NDArray[np.int32]  # For each row, which of the distinct values it has.
    texts: Column  # The distinct values, as they were given.
    words: Column  # The same, as they are compared; blank if unknown.
    amounts: NDArray[np.float32] | None

    @property
    def label(self) -> str:
        return " / ".join(dict.fromkeys(" + ".join(names) for names in self.names))


class Choice(NamedTuple):
    fields: list[Field]
    left_out: dict[str, str]  # Each column that is not used, with the reason.


def choose_fields(tables: list[Cells], in_order: bool = False) -> Choice:
    """The fields of one table, or those that two have in common, or face `in_order`."""
    left_out: dict[str, str] = {}
    pairings: list[tuple[tuple[tuple[str, ...], ...], str]]
    if len(tables) == 1:
        pairings = [(((name,),), "") for name in tables[0]]
    elif in_order:
        pairings = [(((one,), (other,)), "order") for one, other in zip(*tables, strict=False)]
    else:
        pairings = _pair_columns(tables[0], tables[1])
        for side, table in enumerate(tables):
            paired = {name for names, _ in pairings for name in names[side]}
            left_out |= {name: "in one table only" for name in table if name not in paired}
    fields, ids, blanks = [], [], []
    for names, paired_by in pairings:
        sides = [_joined(table, own) for table, own in zip(tables, names, strict=True)]
        field = _read_field(names, paired_by, pa.concat_arrays(sides))
        if not pc.any(pc.not_equal(field.words, "")).as_py():
            blanks.append(field)
        elif field.kind == "date" and _STAMP_NAME.search(field.label) and len(pairings) > 1:
            left_out[field.label] = "when the row was written"
        elif _is_row_id(field, sides):
            ids.append(field)
        else:
            fields.append(field)
    if not fields:  # A list of codes is all that there is to go by.
        return Choice(ids or blanks, left_out)
    left_out |= {field.label: "blank" for field in blanks}
    return Choice(fields, left_out | {field.label: "a row id" for field in ids})


def _read_field(names: tuple[tuple[str, ...], ...], paired_by: str, cells: Column) -> Field:
    encoded = pc.dictionary_encode(cells)
    folded = values.folded(encoded.dictionary)
    kind = values.kind_of(folded.take(encoded.indices))
    return Field(
        names=names,
        paired_by=paired_by,
        kind=kind,
        numbers=encoded.indices.to_numpy(),
        texts=encoded.dictionary,
        words=values.standard(folded, kind),
        amounts=values.amounts(folded) if kind == "amount" else None,
    )


def _joined(table: Cells, names: tuple[str, ...]) -> Column:
    if len(names) == 1:
        return table[names[0]]
    columns = [table[name] for name in names]
    return pc.binary_join_element_wise(*columns, pa.scalar(" ", pa.large_string()))


def _is_row_id(field: Field, sides: list[Column]) -> bool:
    """Whether a column numbers the rows. A key that two tables share, such as an ISBN, does not."""
    if any(len(side.unique()) < len(side) for side in sides):
        return False
    if any(map(_counts_up, sides)):
        return True
    is_shared = len(field.texts) < len(field.numbers)
    is_named = any(_is_id_name(name) for names in field.names for name in names)
    is_plain = len(field.numbers) >= _ROWS_TO_TELL and len(sides) == 1
    is_code = field.kind == "code" and (is_plain or bool(_NUMBER_NAME.search(field.label)))
    return not is_shared and (is_named or is_code)


def _is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name) or _CAMEL_ID.search(name))


def _counts_up(cells: Column) -> bool:
    """Whether these distinct values are 1, 2, 3 or C-17, C-18, C-19, in any order and with gaps."""
    if len(cells) < 2 or values.share_matching(cells, r"^[A-Za-z]{0,8}[-_#]?\d{1,15}$") < 1:
        return False
    numbers = pc.replace_substring_regex(cells, r"\D", "").cast(pa.int64()).to_numpy()
    room = 3 if len(cells) >= _ROWS_TO_TELL else 1
    return bool(np.ptp(numbers) < room * len(numbers))


def _pair_columns(left: Cells, right: Cells) -> list[tuple[tuple[tuple[str, ...], ...], str]]:
    """By name, then by the words that they hold. A spare column may be part of a paired one."""
    from scipy.optimize import linear_sum_assignment

    by_name = {_plain(name): name for name in right}
    pairs = {
        name: ([name], [by_name.pop(_plain(name))], "name")
        for name in left
        if _plain(name) in by_name
    }
    if len(pairs) < max(len(left), len(right)):
        words = [{name: _profile(table[name]) for name in table} for table in (left, right)]
        lefts, rights = (_spare(words[side], pairs, side) for side in (0, 1))
        overlaps = np.array(
            [[_overlap(words[0][one], words[1][other]) for other in rights] for one in lefts]
        ).reshape(len(lefts), len(rights))
        for one, other in zip(*linear_sum_assignment(overlaps, maximize=True), strict=True):
            if overlaps[one, other] >= _ALIKE or len(left) == len(right) == 1:
                pairs[lefts[one]] = ([lefts[one]], [rights[other]], "content")
        for side in (0, 1):
            for name in _spare(words[side], pairs, side):
                _add_as_part(name, side, words, pairs)
    return [
        (
            (tuple(sorted(own, key=list(left).index)), tuple(sorted(other, key=list(right).index))),
            by,
        )
        for own, other, by in (pairs[name] for name in left if name in pairs)
    ]


class _Profile(NamedTuple):
    """What a column holds."""

    kind: values.Kind
    words: NDArray[np.int64]
    shares: NDArray[np.float64]
    is_id: bool


_Pairs = dict[str, tuple[list[str], list[str], str]]


def _profile(cells: Column) -> _Profile:
    folded = values.folded(cells.take(np.arange(0, len(cells), len(cells) // _SAMPLE + 1)))
    kind = values.kind_of(folded)
    words, counts = np.unique(read_words(values.standard(folded, kind)).hashes, return_counts=True)
    is_id = len(cells.unique()) == len(cells) and _counts_up(cells)
    return _Profile(kind, words, counts / max(counts.sum(), 1), is_id)


def _spare(profiles: dict[str, _Profile], pairs: _Pairs, side: int) -> list[str]:
    taken = {name for pair in pairs.values() for name in pair[side]}
    return [name for name, profile in profiles.items() if name not in taken and not profile.is_id]


def _overlap(one: _Profile, other: _Profile) -> float:
    """Bhattacharyya's coefficient of two columns' words, with a start for being of one kind."""
    _, here, there = np.intersect1d(one.words, other.words, True, return_indices=True)
    is_same_kind = one.kind == other.kind and one.kind in ("date", "phone", "e-mail", "amount")
    return float(np.sqrt(one.shares[here] * other.shares[there]).sum()) + _ALIKE * is_same_kind


def _add_as_part(name: str, side: int, profiles: list[dict[str, _Profile]], pairs: _Pairs) -> None:
    """Join a spare column, such as a surname, to the one whose partner holds it: a full name."""
    part = profiles[side][name]

    def contained(key: str) -> float:
        whole = profiles[1 - side][pairs[key][1 - side][0]]
        own = profiles[side][pairs[key][side][0]]
        is_new = np.isin(part.words, whole.words) & ~np.isin(part.words, own.words)
        return float(part.shares[is_new].sum()) if whole.kind in ("text", "company") else 0.0

    if pairs and contained(best := max(pairs, key=contained)) >= _CONTAINED:
        (pairs[best][1] if side else pairs[best][0]).append(name)
        pairs[best] = (pairs[best][0], pairs[best][1], "content")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())

"""The distinct records of the tables, as words that are weighed by their rarity."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from likewise.collection import copies
from likewise.collection.rarity import rarity
from likewise.collection.words import read_words
from likewise.jobs.link.fields import Field
from likewise.jobs.link.values import PART, share_matching
from likewise.text.columns import Column, Utf8, utf8
from likewise.text.rows import NONE, Rows

PLAIN, INITIAL, NUMBER, CODE = range(4)  # The shapes of words. A code has letters and digits.

# A table counts as at least this long, so that in a tiny one a word in every row is still rare.
FEWEST_ROWS = 300
_COMMON_WORDS = ("a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to", "with")
_TITLES = ("mr", "mrs", "ms", "miss", "dr", "prof")
_LIKE_INITIAL = r"^([a-z]|jr|sr|x+[sl])$"  # Sizes too tell things apart, and are never slips.
# Of given names: masculine, either, and feminine.
_ENDINGS = (r"[cdklnrso]$", r"y$", r"(a|elle|ette)$|^(mrs|ms|miss)$")
CHOICES = ("yes", "no", "true", "false", "male", "female")
COMMON_WEIGHT = 1.0
# A placeholder is in this many rows, and so many times as frequent as the next value.
_CROWD, _GULF, _MOST_CROWDS = 25, 6, 4
_MANY_VALUES = 50  # A column with more is no list of categories, however often they repeat.
_MOST_WORDS = 200  # Of a cell. A long description has said by then which thing it is about.


class Vocabulary(NamedTuple):
    spellings: Utf8
    weights: NDArray[np.float32]
    shapes: NDArray[np.uint8]
    numbers_parts: NDArray[np.bool_]  # Whether a number after the word tells parts of a work apart.
    nicknames: NDArray[np.int64]  # Sorted pairs of words, each packed into one number.
    endings: NDArray[np.int8]  # From 1, the kind of ending of a title or a given name; else 0.


class Cells(NamedTuple):
    """Cell `record * width + field` has the words from `firsts[cell]` to `firsts[cell + 1]`."""

    firsts: NDArray[np.int64]
    words: NDArray[np.int32]
    width: int


class Answered(NamedTuple):
    """Pairs of rows that a person has decided. The second table's rows follow the first's."""

    ones: Rows
    others: Rows
    is_yes: NDArray[np.bool_]

    @classmethod
    def none(cls) -> "Answered":
        return cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.bool_))


class Records(NamedTuple):
    """Rows that read alike are one record. The second table's records follow the first's."""

    fields: list[Field]
    rows: Rows  # Where each record first occurs.
    numbers: Rows  # For each row, its record; NONE if it says too little to be linked.
    split: int  # The first record of the second table; 0 if there is one table.
    values: NDArray[np.int32]  # By record and field: one number for equal cells; NONE if unknown.
    cells: Cells
    vocabulary: Vocabulary
    spellings: Column

    @property
    def size(self) -> int:
        return len(self.rows)

    def texts(self, field: int, records: Rows) -> Column:
        """One field of these records, as it was given."""
        return self.fields[field].texts.take(self.fields[field].numbers[self.rows[records]])


def read_records(fields: list[Field], first_rows: int | None, answered: Answered) -> Records:
    """`first_rows` is the length of the first table, if there are two."""
    values = np.column_stack([_numbered(field) for field in fields])
    _blank_placeholders(values)
    is_second = np.arange(len(values)) >= (len(values) if first_rows is None else first_rows)
    keys = [is_second.astype(np.int32), *(values.T + 1)]
    rows, numbers = copies.number_rows([pa.array(key) for key in keys])
    says_enough = _says_enough(fields, values)
    if len(answered.ones):
        rows, numbers = _parted(numbers, says_enough, answered)
        says_enough[answered.ones] = says_enough[answered.others] = True
    rows, numbers = copies.keep_numbered(rows, numbers, says_enough[rows])
    values = values[rows]
    cells, spellings = _read_cells(fields, values)
    split = 0 if first_rows is None else int(rows.searchsorted(first_rows))
    vocabulary = _vocabulary(cells, spellings)
    return Records(fields, rows, numbers, split, values, cells, vocabulary, spellings)


def _parted(numbers: Rows, says_enough: NDArray[np.bool_], answered: Answered) -> tuple[Rows, Rows]:
    """Rows that read alike are not one record if answers tell them apart, or if they say little."""
    ones, others, is_yes = answered
    pairs = np.minimum(numbers[ones], numbers[others]) << 32 | np.maximum(
        numbers[ones], numbers[others]
    )
    is_telling = ~is_yes & (numbers[ones] == numbers[others])
    is_telling |= np.isin(pairs, np.intersect1d(pairs[is_yes], pairs[~is_yes]))
    named = np.append(ones, others)
    named = named[np.tile(is_telling, 2) | ~says_enough[named]]
    own = np.zeros(len(numbers), np.int64)
    own[named] = named + 1
    return copies.number_rows([pa.array(numbers), pa.array(own)])


def word_matrix(cells: Cells, words: int) -> sparse.csr_array:
    """Which records have which words."""
    marks = np.ones(len(cells.words), np.bool_)
    firsts = cells.firsts[:: cells.width].astype(np.int32)
    matrix = sparse.csr_array((marks, cells.words.copy(), firsts), shape=(len(firsts) - 1, words))
    matrix.sum_duplicates()
    return matrix


def weigh(counts: NDArray[np.integer], records: int) -> NDArray[np.float32]:
    """The rarity of what so many of the records have."""
    return rarity(counts + 0.5, max(records, FEWEST_ROWS))


def _numbered(field: Field) -> NDArray[np.int32]:
    """For each row, the first of the field's values that reads as its own does."""
    firsts = copies.first_equal(field.words, field.words)
    is_blank = pc.equal(field.words, "").to_numpy(zero_copy_only=False)
    return np.where(is_blank, NONE, firsts).astype(np.int32)[field.numbers]


def _blank_placeholders(values: NDArray[np.int32]) -> None:
    """Forget a value that a crowd of rows has, in a column whose other values are far rarer.

    Such is "Cash sale", or a head office's phone. Rows that share two such values are rather one
    frequent thing, and a table of one column cannot show either.
    """
    if values.shape[1] > 1:
        in_crowd = np.column_stack([np.isin(column, _crowds(column)) for column in values.T])
        values[in_crowd & (in_crowd.sum(axis=1, keepdims=True) == 1)] = NONE


def _crowds(column: NDArray[np.int32]) -> Rows:
    """The commonest values, if there is a gulf below them. A common surname has none."""
    counts = np.bincount(column[column != NONE])
    order = np.argsort(-counts)[: np.count_nonzero(counts)]
    most = counts[order[: _MOST_CROWDS + 1]]
    gulfs = np.flatnonzero((most[:-1] >= _CROWD) & (most[:-1] >= _GULF * most[1:]))
    if not len(gulfs) or len(order) <= _MOST_CROWDS or np.median(counts[order]) > 2:
        return order[:0]
    return order[: gulfs[-1] + 1]


def _says_enough(fields: list[Field], values: NDArray[np.int32]) -> NDArray[np.bool_]:
    """False for a row that is blank but for a city or the like: its copies are other things."""
    is_known = values != NONE
    variety = np.array([np.count_nonzero(np.bincount(column + 1)[1:]) for column in values.T])
    first = next((field for field in fields if field.kind in ("text", "company")), fields[0])
    can_tell = [field is first or _can_identify(field) for field in fields]
    is_telling = can_tell & (variety >= np.minimum(0.3 * is_known.sum(axis=0), _MANY_VALUES))
    tells = np.log1p(variety)
    is_mostly_known = is_known @ tells > 0.6 * tells.sum()
    return (is_known & is_telling).any(axis=1) | is_mostly_known


def _can_identify(field: Field) -> bool:
    """Whether one value may belong to one thing only, as a phone or a title does."""
    if field.kind in ("text", "code"):
        return share_matching(field.words, r"^.{16}|\d.{5}|.{5}\d") > 0.5
    return field.kind in ("company", "phone", "e-mail")


def _read_cells(fields: list[Field], values: NDArray[np.int32]) -> tuple[Cells, Column]:
    """Each distinct value is read once."""
    blank = pa.array([""], pa.large_string())
    texts = pa.concat_arrays([blank, *(field.words for field in fields)])
    read = read_words(texts)
    rows, words = copies.number_rows([pa.array(read.hashes)])
    spans = np.column_stack([read.starts[rows], read.ends[rows]]).ravel()
    pieces = pa.LargeStringArray.from_buffers(
        max(len(spans) - 1, 0), pa.py_buffer(np.append(spans, 0)), texts.buffers()[2]
    )
    spellings = pieces.take(np.arange(0, len(spans), 2))
    starts = np.cumsum([1, *(len(field.words) for field in fields[:-1])], dtype=np.int32)
    lists = pa.LargeListArray.from_arrays(read.firsts, words.astype(np.int32))
    lists = pc.list_slice(lists, 0, _MOST_WORDS).take(
        np.where(values == NONE, 0, values + starts).ravel()
    )
    return Cells(np.array(lists.offsets), np.array(lists.values), len(fields)), spellings


def _vocabulary(cells: Cells, spellings: Column) -> Vocabulary:
    matrix = word_matrix(cells, len(spellings))
    weights = weigh(np.bincount(matrix.indices, minlength=len(spellings)), matrix.shape[0])
    common = _positions([*_COMMON_WORDS, *_TITLES, *CHOICES], spellings)
    common = common[common != NONE]
    weights[common] = np.minimum(weights[common], COMMON_WEIGHT)
    shapes = np.full(len(spellings), PLAIN, np.uint8)
    for shape, pattern in ((INITIAL, _LIKE_INITIAL), (CODE, r"\d"), (NUMBER, r"^\d+$")):
        shapes[pc.match_substring_regex(spellings, pattern).to_numpy(zero_copy_only=False)] = shape
    numbers_parts = pc.match_substring_regex(spellings, f"^({PART})$").to_numpy(False)
    names, nicknames = (_positions(side, spellings) for side in _nicknames())
    are_used = (names != NONE) & (nicknames != NONE)
    names, nicknames = names[are_used], nicknames[are_used]
    packed = np.sort(np.concatenate([names << 32 | nicknames, nicknames << 32 | names]))
    return Vocabulary(utf8(spellings), weights, shapes, numbers_parts, packed, _endings(spellings))


def _endings(spellings: Column) -> NDArray[np.int8]:
    """So that Maria is not taken for a slip of Mario, nor Mary of Mark, nor Mr of Mrs."""
    full, short = _nicknames()
    stems = {name[:-1] for name in [*full, *short] if name.endswith("a")}
    given = {*full, *short, *(stem + ending for stem in stems for ending in "ao")}
    names = _positions([*given, "mr", "mrs", "ms", "miss"], spellings)
    names, endings = names[names != NONE], np.zeros(len(spellings), np.int8)
    for kind, ending in enumerate(_ENDINGS, 1):
        has_ending = pc.match_substring_regex(spellings.take(names), ending).to_numpy(False)
        endings[names[has_ending]] = kind
    return endings


def _positions(words: list[str], spellings: Column) -> Rows:
    return copies.first_equal(pa.array(words, pa.large_string()), spellings)


@cache
def _nicknames() -> tuple[list[str], list[str]]:
    """Given names, and a nickname for each."""
    from nicknames import NickNamer

    pairs = [(name, nick) for name, nicks in NickNamer().nickname_lookup.items() for nick in nicks]
    return [name for name, _ in pairs], [nick for _, nick in pairs]

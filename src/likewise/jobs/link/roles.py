"""Tells what each field means in these tables: which names the thing, and how much each matters."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.jobs.link import comparing
from likewise.jobs.link.comparing import Compared, Floats
from likewise.jobs.link.grouping import best_pairs
from likewise.jobs.link.records import CHOICES, INITIAL, Records
from likewise.jobs.link.values import share_matching
from likewise.text.rows import NONE

_PROSE = 30  # A column with this many words in a cell describes a thing, and does not name it.
_SEVERAL_PEOPLE = 3.5  # Words in a cell, on average.
CONTACTS = ("phone", "e-mail")
_KEPT = {"date": 1.0, "code": 1.0, "phone": 0.8, "e-mail": 0.5}  # How far a thing keeps its own.
_STREET = r"^\d+[a-z]? .*[a-z]{2}"
_YEAR = r"^(18|19|20)\d\d$"
_FEW_LETTERS = 4  # Shorter values cannot vary much, even if a few rows seem to say so.
_WIDE = 5_000  # So many values vary fully. Given names do not grow in number with the table.
_TYPICAL_AGREEMENT = 0.7


class Roles(NamedTuple):
    """What each field means in these tables."""

    importance: Floats  # Sums to 1.
    exactness: Floats  # From 0 to 1: how far it holds a value that a thing keeps.
    is_name: NDArray[np.bool_]  # Whether it names the thing.
    is_person: NDArray[np.bool_]  # Whether it has given names.
    is_contact: NDArray[np.bool_]  # Whether it says where to reach the thing.
    is_year: NDArray[np.bool_]


def find_roles(compared: Compared) -> Roles:
    """A field matters as far as its values vary, and the likest records agree in it."""
    records = compared.records
    if not len(compared.lefts):
        ones = np.ones(len(records.fields), np.float32)
        return Roles(ones, ones, ones > 0, ones < 0, ones < 0, ones < 0)
    variety = np.array([_variety(column[column != NONE]) for column in records.values.T])
    variety = np.minimum(variety, _letters(records) / _FEW_LETTERS)
    words = np.diff(records.cells.firsts).reshape(records.values.shape).sum(axis=0)
    is_person = _given_names(records) > 0.2 * words
    is_name = _names(records, variety, words, is_person)
    cosines = compared.cosines()
    best = best_pairs(records.size, np.append(compared.lefts, compared.rights), np.tile(cosines, 2))
    best = np.unique(best[best != NONE] % len(cosines))
    likest = compared.take(best[cosines[best] >= np.quantile(cosines[best], 0.6)])
    agreeing = likest.measures[comparing.LESS_COVERED].sum(axis=0, dtype=np.float32)
    reliability = (agreeing + 3 * 0.8) / (likest.known().sum(axis=0) + 3) / _TYPICAL_AGREEMENT
    reliability[is_name] = 1
    importance = (variety**2 + 0.02) * np.clip(reliability, 0.05, 1) ** 2
    exactness = np.array([_KEPT.get(field.kind, 0.0) for field in records.fields])
    exactness *= np.clip(2.5 * reliability - 0.5, 0, 1)
    importance /= importance.sum()
    is_contact = [field.kind in CONTACTS for field in records.fields] | _holds(records, _STREET)
    return Roles(
        importance.astype(np.float32),
        exactness.astype(np.float32),
        is_name,
        is_person,
        is_contact & ~is_name,
        _holds(records, _YEAR) & ~is_name,
    )


def _names(
    records: Records,
    variety: NDArray[np.float64],
    words: NDArray[np.int64],
    is_person: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """The first field of text whose values vary widely; with the next, if each holds one word."""
    known = (records.values != NONE).sum(axis=0)
    can_name = is_text(records) & (words < _PROSE * known) & (known >= 0.5 * records.size)
    are_people = (words >= _SEVERAL_PEOPLE * known) & is_person
    if (can_name & ~are_people & (words >= _SEVERAL_PEOPLE * known)).any():
        can_name &= ~are_people  # Authors, who may come before the title.
    is_name = np.zeros(len(variety), np.bool_)
    if not can_name.any():
        is_name[variety.argmax()] = True
        return is_name
    first = int((can_name & (variety >= 0.6 * variety[can_name].max())).argmax())
    is_word = can_name & (words < 1.5 * known)
    is_name[first : first + 2] = is_word[first] & is_word[first : first + 2]
    is_name[first] = True
    return is_name


def _given_names(records: Records) -> NDArray[np.int64]:
    """For each field, how many of its words are initials or given names."""
    cells, vocabulary = records.cells, records.vocabulary
    is_given = (vocabulary.shapes == INITIAL) | (vocabulary.endings > 0)
    is_given[vocabulary.nicknames >> 32] = True
    before = np.append(0, np.cumsum(is_given[cells.words], dtype=np.int32))
    return np.diff(before[cells.firsts]).reshape(records.values.shape).sum(axis=0)


def _letters(records: Records) -> NDArray[np.float64]:
    """For each field, the mean letters of its distinct values, without words such as "yes"."""
    found = []
    for field in records.fields:
        known = field.words.filter(pc.not_equal(field.words, ""))
        is_choice = pc.is_in(known, pa.array(CHOICES, known.type))
        found.append(pc.mean(pc.if_else(is_choice, 1, pc.binary_length(known))).as_py() or 0)
    return np.array(found)


def _variety(values: NDArray[np.int32]) -> float:
    """The values' entropy as a share of the most that it could be. A few rows show little."""
    if not len(values):
        return 0.0
    entropy = np.log(len(values) / np.bincount(values)[values]).mean()
    benefit = 30 / len(values)
    return min(float((entropy + benefit) / (np.log(min(len(values), _WIDE)) + benefit)), 1.0)


def _holds(records: Records, pattern: str) -> NDArray[np.bool_]:
    """For each field, whether most of its distinct values match."""
    return np.array([share_matching(field.words[:500], pattern) > 0.6 for field in records.fields])


def is_text(records: Records) -> NDArray[np.bool_]:
    """For each field, whether it holds words."""
    return np.array([field.kind in ("text", "company") for field in records.fields])

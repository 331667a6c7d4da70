"""What each field says for and against a pair, in terms that mean the same in any table."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.jobs.link import comparing
from likewise.jobs.link.comparing import Measures
from likewise.jobs.link.grouping import best_pairs
from likewise.jobs.link.records import CHOICES, COMMON_WEIGHT, FEWEST_ROWS, INITIAL, Records
from likewise.text.rows import NONE, Rows

Floats = NDArray[np.float32]

# How two cells compare, from the best to the worst.
LEVELS = ("same", "nearly the same", "one holds the other", "partly the same", "another number",
          "different", "unknown")  # fmt: skip
UNKNOWN = len(LEVELS) - 1
DOUBT, APART = 1, 2

_AGREES, _DIFFERS = 0.72, 0.35  # Covers: a cell with a slip agrees, one with a shared word differs.
_PROSE = 30  # A column with this many words in a cell describes a thing, and does not name it.
_SHORT_NAME = 4  # Words.
_SEVERAL_PEOPLE = 3.5  # Words in a cell, on average.
_CONTACTS = ("phone", "e-mail")
_KEPT = {"date": 1.0, "code": 1.0, "phone": 0.8, "e-mail": 0.5}  # How far a thing keeps its own.
_FEW_LETTERS = 4  # Shorter values cannot vary much, even if a few rows seem to say so.
_TYPICAL_AGREEMENT = 0.7


class Roles(NamedTuple):
    """What each field means in these tables."""

    importance: Floats  # Sums to 1.
    exactness: Floats  # From 0 to 1: how far it holds a value that a thing keeps.
    is_name: NDArray[np.bool_]  # Whether it names the thing.


class Compared(NamedTuple):
    """Pairs of records, with all that was measured on them."""

    records: Records
    lefts: Rows
    rights: Rows
    measures: Measures

    def take(self, pairs: Rows | slice) -> "Compared":
        return Compared(
            self.records, self.lefts[pairs], self.rights[pairs], self.measures[:, pairs]
        )

    def known(self) -> NDArray[np.bool_]:
        """By pair and field: whether both records have a value, if only in another field."""
        values, is_found = self.records.values, self.measures[comparing.MORE_COVERED] > 0
        return (values[self.lefts] != NONE) & (values[self.rights] != NONE) | is_found

    def cosines(self) -> Floats:
        return self.measures[comparing.TRIGRAMS].sum(axis=1, dtype=np.float32)


def find_roles(compared: Compared) -> Roles:
    """A field matters as far as its values vary, and the likest records agree in it."""
    records = compared.records
    if not len(compared.lefts):
        ones = np.ones(len(records.fields), np.float32)
        return Roles(ones, ones, ones > 0)
    variety = np.array([_variety(column[column != NONE]) for column in records.values.T])
    variety = np.minimum(variety, _letters(records) / _FEW_LETTERS)
    is_name = _names(records, variety)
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
    return Roles(importance.astype(np.float32), exactness.astype(np.float32), is_name)


def signals(compared: Compared, roles: Roles) -> dict[str, Floats]:
    """By pair and field. Each is the higher, the more it speaks for a link."""
    shared, more, less, trigrams, number, word, code, meaning, conflict = compared.measures.astype(
        np.float32
    )
    known, is_text = compared.known(), _is_text(compared.records)
    # The weight of an agreement that only one record in the tables would show by chance.
    unique = np.float32(np.log(max(compared.records.size, FEWEST_ROWS)))
    share = known * roles.importance
    share /= share.sum(axis=1, keepdims=True) + 1e-3
    count = known * (roles.importance / roles.importance.max())
    naming = known * (roles.is_name / np.float32(roles.is_name.sum()))
    number = np.minimum(number, 1)
    rarity, word = shared / unique, np.minimum(word / unique, 1)
    rarity = np.minimum(rarity, 1 + np.log(np.maximum(rarity, 1)) / 2)  # Its words come together.
    agreeing = count * (less > _AGREES)
    is_contact = np.array([field.kind in _CONTACTS for field in compared.records.fields])
    contact = is_contact * (less > 0.97) * np.minimum(rarity, 1)
    is_named_alike = naming * (less > _AGREES) * (number + word == 0)
    return {
        "letters": trigrams,
        "rarity": _shared_out(rarity, np.log1p(5 * rarity.sum(axis=1))),
        "enough rarity": _shared_out(rarity, np.minimum(rarity.sum(axis=1), 2)),
        "shared code": _shared_out(code, code.max(axis=1) / unique),
        "agreeing fields": _shared_out(agreeing, np.log1p(agreeing.sum(axis=1))),
        "several agree": _shared_out(agreeing, np.clip(agreeing.sum(axis=1) - 1, 0, 3)),
        "differing fields": -count * (more < _DIFFERS),
        "other date or code": -roles.exactness * known * (more < 0.5),
        "both covered": share * (less - 0.5),
        "one covered": share * (more - 0.5),
        "meaning": share * (meaning - 0.5),
        "conflict": -share * conflict,
        "other number": -share * number * is_text,
        "other word": -share * word,
        "name covered": naming * (less - 1),
        "name held": naming * (more - 1),
        "name meaning": naming * (meaning - 1),
        "name conflict": -naming * conflict,
        "name number": -naming * number,
        "name but for a number": -naming * number * (word == 0) * more,
        "name word": -naming * word,
        "name agrees": is_named_alike,
        "name and contact": _shared_out(contact, contact.max(axis=1) * is_named_alike.sum(axis=1)),
        "name known": naming,
    }


def levels(compared: Compared) -> NDArray[np.uint8]:
    """By pair and field: the position in `LEVELS`."""
    more, less = (compared.measures[at] for at in (comparing.MORE_COVERED, comparing.LESS_COVERED))
    has_number = (compared.measures[comparing.OTHER_NUMBER] > 0) & _is_text(compared.records)
    tests = {
        "unknown": ~compared.known(),
        "different": more < _DIFFERS,
        "another number": has_number,
        "same": less > 0.97,
        "nearly the same": less > 0.65,
        "one holds the other": more > _AGREES,
    }
    choices = [np.uint8(LEVELS.index(level)) for level in tests]
    return np.select(list(tests.values()), choices, np.uint8(LEVELS.index("partly the same")))


def distinctions(compared: Compared, roles: Roles) -> NDArray[np.uint8]:
    """By pair and field: `DOUBT` or `APART` where a difference outweighs all agreement, else 0."""
    measures, known = compared.measures, compared.known()
    kinds = np.array([field.kind for field in compared.records.fields])
    agrees = measures[comparing.MORE_COVERED] > _AGREES
    differs = known & (measures[comparing.MORE_COVERED] < _DIFFERS)
    is_renamed = _is_renamed(compared) & roles.is_name
    # Namesakes: a birthday or a phone differs, and nothing but the name agrees.
    is_weighty = (roles.importance > 0.3 * roles.importance.max()) & ~roles.is_name
    is_namesake = differs & (roles.exactness > 0.6) & ~_in_any(agrees & is_weighty)
    # Kin: they share a home, but neither their name nor their birthday.
    is_kin = is_renamed & _in_any(differs & (kinds == "date") & (roles.exactness > 0))
    is_other_part = measures[comparing.OTHER_NUMBER] == comparing.NUMBER_OF_A_PART
    # No names to compare, and one field at most agrees, such as the city.
    agreeing = agrees @ (1 + np.isin(kinds, _CONTACTS)) + measures[comparing.SHARED_CODE].any(
        axis=1
    )
    is_nameless = roles.is_name & ~_in_any(known & roles.is_name) & (agreeing < 2)[:, None]
    tests = [is_kin | is_other_part | is_nameless, is_renamed | is_namesake]
    return np.select(tests, [APART, DOUBT]).astype(np.uint8)


def _is_renamed(compared: Compared) -> NDArray[np.bool_]:
    """Short and with another word, long and mostly different, or the same but for a number."""
    measures, (firsts, _, width) = compared.measures, compared.records.cells
    cells = np.stack([compared.lefts, compared.rights])[:, :, None] * width + np.arange(width)
    is_short = (firsts[cells + 1] - firsts[cells]).max(axis=0) <= _SHORT_NAME
    word, number = measures[comparing.OTHER_WORD], measures[comparing.OTHER_NUMBER]
    is_other = (word > COMMON_WEIGHT) & (is_short | (measures[comparing.MORE_COVERED] < 0.5))
    return (is_other | (number > 0) & (word == 0)) & (measures[comparing.SHARED_CODE] == 0)


def _in_any(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(marks.any(axis=1, keepdims=True))


def _names(records: Records, variety: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The first field of text whose values vary widely; with the next, if each holds one word."""
    known = (records.values != NONE).sum(axis=0)
    words = np.diff(records.cells.firsts).reshape(records.values.shape).sum(axis=0)
    can_name = _is_text(records) & (words < _PROSE * known) & (known >= 0.5 * records.size)
    are_people = (words >= _SEVERAL_PEOPLE * known) & (_given_names(records) > 0.2 * words)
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
    is_given = vocabulary.shapes == INITIAL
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
    return float((entropy + benefit) / (np.log(len(values)) + benefit))


def _is_text(records: Records) -> NDArray[np.bool_]:
    return np.array([field.kind in ("text", "company") for field in records.fields])


def _shared_out(parts: Floats, totals: Floats) -> Floats:
    """Each pair's total, split among its fields as `parts` are."""
    return parts * (totals / (parts.sum(axis=1) + 1e-9))[:, None]

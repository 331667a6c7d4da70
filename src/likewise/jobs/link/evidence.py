"""What each field says for and against a pair, in terms that mean the same in any table."""

import numpy as np
from numpy.typing import NDArray

from likewise.jobs.link import comparing, variants
from likewise.jobs.link.comparing import Compared, Floats
from likewise.jobs.link.records import COMMON_WEIGHT, FEWEST_ROWS
from likewise.jobs.link.roles import CONTACTS, Roles, is_text

# How two cells compare, from the best to the worst.
LEVELS = ("same", "nearly the same", "one holds the other", "partly the same", "another number",
          "different", "unknown")  # fmt: skip
UNKNOWN = len(LEVELS) - 1
# The ceilings: no link unless the table shows otherwise; no link, but a question; two things.
DOUBT, HELD, APART = 1, 2, 3

_AGREES, _DIFFERS = 0.72, 0.35  # Covers: a cell with a slip agrees, one with a shared word differs.
# How far a name that is only longer counts as a variant, where no other field helps. In lists of
# Wikipedia's names, it is about as often the same thing.
_ONLY_LONGER = np.float32(0.4)
_SHORT_NAME = 4  # Words.


def signals(compared: Compared, roles: Roles) -> dict[str, Floats]:
    """By pair and field. Each is the higher, the more it speaks for a link."""
    measures = compared.measures.astype(np.float32, copy=False)
    shared, more, less, trigrams, number, _, word, _, code, meaning, conflict = measures
    known = compared.known()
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
    is_contact = np.array([field.kind in CONTACTS for field in compared.records.fields])
    contact = is_contact * (less > 0.97) * np.minimum(rarity, 1)
    is_named_alike = naming * (less > _AGREES) * (number + word == 0)
    found = {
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
        "other number": -share * number * is_text(compared.records),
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
        "other year": -(known & roles.is_year & (more < 0.5)).astype(np.float32),
    }
    if not compared.records.split:  # Two sources may each have their own way to write a name.
        contrasts, is_tidy, is_reached = variants.variation(compared, roles)
        variant = -naming * contrasts * (is_tidy & ~is_reached)[:, None]
        is_bare = (word + number == 0) & ~(known & ~roles.is_name).any(axis=1, keepdims=True)
        found["name variant"] = variant * np.where(is_bare, _ONLY_LONGER, np.float32(1))
    return found


def levels(compared: Compared) -> NDArray[np.uint8]:
    """By pair and field: the position in `LEVELS`."""
    more, less = (compared.measures[at] for at in (comparing.MORE_COVERED, comparing.LESS_COVERED))
    has_number = (compared.measures[comparing.OTHER_NUMBER] > 0) & is_text(compared.records)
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
    """By pair and field: which ceiling holds where a difference outweighs all agreement, or 0."""
    measures, known = compared.measures, compared.known()
    kinds = np.array([field.kind for field in compared.records.fields])
    agrees = measures[comparing.MORE_COVERED] > _AGREES
    differs = known & (measures[comparing.MORE_COVERED] < _DIFFERS)
    is_date, is_mail = kinds == "date", kinds == "e-mail"
    is_renamed = _is_renamed(compared) & roles.is_name
    # Namesakes: a birthday or a phone differs, and nothing but the name agrees. Where both differ,
    # one field more may agree, such as an e-mail address that is made from the name.
    is_weighty = (roles.importance > 0.3 * roles.importance.max()) & ~roles.is_name
    is_changed = differs & (roles.exactness > 0.6)
    are_both_changed = _in_any(is_changed & is_date) & _in_any(is_changed & (kinds == "phone"))
    support = (agrees & is_weighty).sum(axis=1, keepdims=True)
    is_namesake = is_changed & (support == 0)
    is_stranger = is_changed & are_both_changed & (support <= 1)
    # Kin: they share a home, but neither their name nor their birthday.
    is_kin = is_renamed & _in_any(differs & is_date & (roles.exactness > 0))
    is_other_part = measures[comparing.OTHER_NUMBER] == comparing.NUMBER_OF_A_PART
    # No names to compare, and one field at most agrees, such as the city.
    agreeing = agrees @ (1 + np.isin(kinds, CONTACTS)) + measures[comparing.SHARED_CODE].any(axis=1)
    is_nameless = roles.is_name & ~_in_any(known & roles.is_name) & (agreeing < 2)[:, None]
    # Housemates: another name at one address or phone. It may be a mistake only where the e-mail
    # address agrees, or the birthday does and the e-mail address is unknown.
    is_own = is_date & known & ~differs & ~_in_any(is_mail & differs) | is_mail & agrees
    is_housemate = (
        is_renamed & roles.is_person & _in_any(agrees & roles.is_contact) & ~_in_any(is_own)
    )
    is_sequel = (measures[comparing.SEQUEL] > 0) & roles.is_name
    is_sure_sequel = is_sequel & ~_in_any(~known)  # Else the number may be the blank's value.
    tests = [
        is_kin | is_other_part | is_nameless,
        is_housemate | is_stranger | is_sure_sequel,
        is_renamed | is_namesake | is_sequel,
    ]
    return np.select(tests, [APART, HELD, DOUBT]).astype(np.uint8)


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


def _shared_out(parts: Floats, totals: Floats) -> Floats:
    """Each pair's total, split among its fields as `parts` are."""
    return parts * (totals / (parts.sum(axis=1) + 1e-9))[:, None]

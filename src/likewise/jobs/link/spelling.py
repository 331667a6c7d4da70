"""How far one word stands for another: as a slip, an initial, a short form or a nickname."""

import numpy as np
from numpy.typing import NDArray

from likewise.jobs.link.records import CODE, INITIAL, NUMBER, PLAIN, Vocabulary
from likewise.native.jit import part

Letters = NDArray[np.uint8]

_A, _I = ord("a"), ord("i")
LONGEST = 40  # Longer words are equal or not.
SAME_WORD = 0.6  # From this credit on, two words are taken for one.
_NICKNAME, _SLIP, _SHORT_FORM, _INITIAL, _NEAR_NUMBER = 0.9, 0.85, 0.75, 0.7, 0.45


@part
def likeness(vocabulary: Vocabulary, one: int, other: int, table: NDArray[np.int32]) -> float:
    """From 0 to 1, for two different words. `table` is room for `_edits`."""
    letters, offsets = vocabulary.spellings
    short = letters[offsets[one] : offsets[one + 1]]
    long = letters[offsets[other] : offsets[other + 1]]
    if len(short) > len(long):
        short, long, one, other = long, short, other, one
    if len(long) > LONGEST:
        return 0.0
    shape, long_shape = vocabulary.shapes[one], vocabulary.shapes[other]
    is_same_start = short[0] == long[0]
    if shape >= NUMBER or long_shape >= NUMBER:
        if len(short) < 4 or len(long) - len(short) > 1 or _edits(short, long, table) > 1:
            return 0.0
        # A digit that strayed into a word is a slip. In a number or a code, it may be another.
        return (
            _SLIP if PLAIN in (shape, long_shape) and CODE in (shape, long_shape) else _NEAR_NUMBER
        )
    if shape == INITIAL:
        return _INITIAL if is_same_start and len(short) == 1 and long_shape == PLAIN else 0.0
    if _is_nickname(vocabulary.nicknames, np.int64(one) << 32 | other):
        return _NICKNAME
    ending, long_ending = vocabulary.endings[one], vocabulary.endings[other]
    if (ending > 0 and long_ending > 0 and ending != long_ending) or _is_derived(short, long):
        return 0.0
    allowed = 0 if len(long) < 4 else 1 if len(long) < 8 else 2
    if allowed and len(long) - len(short) <= allowed:
        edits = _edits(short, long, table)
        if edits <= allowed:
            # People seldom mistype a first letter: Jayden is not Kayden.
            return _SLIP - 0.1 * (edits - 1) if is_same_start or len(long) > 7 else _NEAR_NUMBER
        if edits == allowed + 1 and len(short) > 4 and is_same_start:
            return _NEAR_NUMBER
    return _SHORT_FORM if is_same_start and _is_short_form(short, long) else 0.0


@part
def _is_derived(short: Letters, long: Letters) -> bool:
    """Whether an ending in "a" makes another name of a name: Luisa of Luis, Nigeria of Niger."""
    added = len(long) - len(short)
    if len(short) < 4 or long[-1] != _A or added > 2:
        return False
    if added == 1 and short[-1] in (_A, _I):  # "Californi" is a slip.
        return False
    same = 0
    while same < len(short) and short[same] == long[same]:
        same += 1
    return same == len(short)


@part
def _is_nickname(pairs: NDArray[np.int64], pair: np.int64) -> bool:
    low, high = 0, len(pairs)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if pairs[middle] < pair else (low, middle)
    return low < len(pairs) and pairs[low] == pair


@part
def _is_short_form(short: Letters, long: Letters) -> bool:
    """A word's start, as "ave" is, or a few of its letters up to the last, as "blvd" is."""
    found, is_start = 0, True
    for letter in long:
        if found < len(short):
            is_start &= letter == short[found]
            found += letter == short[found]
    return found == len(short) and (is_start or (found <= 4 and short[-1] == long[-1]))


@part
def _edits(short: Letters, long: Letters, table: NDArray[np.int32]) -> int:
    """The letters to add, drop, change or swap. No library's can be called from a kernel."""
    here = there = 0
    for letter in short:
        here |= 1 << (letter & 63)
    for letter in long:
        there |= 1 << (letter & 63)
    odd = here ^ there
    for _ in range(5):
        odd &= odd - 1
    if odd:  # Too many letters are in one word only.
        return LONGEST
    for j in range(len(long) + 1):
        table[0, j] = j
    for i in range(1, len(short) + 1):
        table[i, 0] = i
        for j in range(1, len(long) + 1):
            changed = table[i - 1, j - 1] + (short[i - 1] != long[j - 1])
            least = min(changed, table[i - 1, j] + 1, table[i, j - 1] + 1)
            if i > 1 and j > 1 and short[i - 1] == long[j - 2] and short[i - 2] == long[j - 1]:
                least = min(least, table[i - 2, j - 2] + 1)
            table[i, j] = least
    return table[len(short), len(long)]

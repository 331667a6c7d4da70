"""Finds emoticons and emoji in a folded text."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import part
from likewise.text.folding import is_space

_EYES, _NOSES = tuple(b":;="), tuple(b"-'")
_COLON, _SMILE, _FROWN = b":)("
_GLAD, _SAD, _ENDS = tuple(b")]dp"), tuple(b"([/|"), tuple(b".,!?")
_STARS = (0x9885, 0x9886, 0xAD90)  # Their number is a rating.


@part
def emoticon_end(text: NDArray[np.uint8], start: int) -> int:
    """Where an emoticon from here ends, or 0."""
    stop = start + 1 + (text[start + 1] in _NOSES)
    mouth = text[stop]
    if text[start] not in _EYES or not (mouth in _GLAD or mouth in _SAD):
        return 0
    # Only the plainest may touch a word, since code has the others too.
    if not is_space(text[start - 1]) and not (text[start] == _COLON and mouth in (_SMILE, _FROWN)):
        return 0
    while text[stop] == mouth:
        stop += 1
    if not (is_space(text[stop]) or text[stop] in _ENDS):
        return 0
    return stop


@part
def mouth_of(mouth: int) -> int:
    """Every emoticon is read as :) or as :(."""
    return _SMILE if mouth in _GLAD else _FROWN


@part
def adds_nothing(text: NDArray[np.uint8], start: int, length: int, previous: int) -> bool:
    """Whether a token is a skin tone, or repeats the emoji that starts at `previous`."""
    is_new = length == 4 and text[start] == 0xF0 and text[start + 1] == 0x9F
    is_old = length == 3 and text[start] == 0xE2 and 0x98 <= text[start + 1] <= 0xAD
    is_old = is_old and np.int64(text[start + 1]) << 8 | text[start + 2] not in _STARS
    if is_new and text[start + 2] == 0x8F and text[start + 3] >= 0xBB:
        return True
    repeats = (is_new or is_old) and previous > 0 and is_space(text[previous + length])
    for at in range(length):
        repeats = repeats and text[previous + at] == text[start + at]
    return repeats

"""Lists a text's URLs, e-mail addresses, paths, dotted names and flags as spans."""

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import inline, part
from likewise.native.memory import eight_bytes
from likewise.scoring.aligning.read.scanning import (
    DOT,
    HASH,
    HYPHEN,
    SLASH,
    is_alphanumeric,
    is_letter,
)
from likewise.scoring.aligning.read.spans import ADDRESS, FLAG, add_span
from likewise.scoring.aligning.workspace import Side
from likewise.text.folding import is_space
from likewise.vectors.keys import mix

_AT, _BACKSLASH, _QUERY, _AMPERSAND, _TILDE = map(ord, "@\\?&~")
_BEFORE, _AFTER = tuple(b"\"'`([{<*"), tuple(b"\"'`()]}>*.,;:!?/")


def _packed(*texts: str) -> tuple[tuple[int, int], ...]:
    return tuple((int.from_bytes(text.encode(), "little"), len(text)) for text in texts)


# What can be left out of an address: at its start, and as a parameter of its query.
_OPENINGS = _packed("http://", "https:/", "/", "mailto:", "www.")
_TRACKERS = _packed("utm_", "fbclid=", "gclid=")


@inline
def _starts(text: NDArray[np.uint8], at: int, packed: tuple[int, int]) -> bool:
    return eight_bytes(text, at) & ((1 << 8 * packed[1]) - 1) == packed[0]


@inline
def _fingerprint(text: NDArray[np.uint8], at: int, stop: int) -> float:
    """A hash, in as many bits as a span's value compares exactly."""
    state, first, pending = 0, at, 0
    for opening in _OPENINGS:
        if _starts(text, at, opening) and (opening[1] > 1 or at > first):
            at += opening[1]
    while at < stop:
        byte, is_tracker = text[at], False
        if byte in (_QUERY, _AMPERSAND):
            for tracker in _TRACKERS:
                is_tracker |= _starts(text, at + 1, tracker)
            byte = _QUERY
        at += 1
        if is_tracker:
            while at < stop and text[at] != _AMPERSAND and text[at] != HASH:
                at += 1
        elif byte == SLASH:  # It counts only once more of the path follows.
            pending += 1
        else:
            state, pending = mix(state, byte + 256 * pending * (byte != _QUERY)), 0
    return float(state >> 20 & (1 << 44) - 1)


@inline
def _add_literal(side: Side, first: int, last: int, start: int, stop: int) -> None:
    text = side.folded
    while text[start] in _BEFORE and start < side.words[last].start:
        start += 1
    while stop > start and text[stop - 1] in _AFTER:
        stop -= 1
    dots = slashes = letters = 0
    is_sure = text[start] in (SLASH, _TILDE, DOT)
    for at in range(start, stop):
        between = is_alphanumeric(text[at - 1]) and is_alphanumeric(text[at + 1])
        letters += is_letter(text[at])
        dots += text[at] == DOT and between and is_letter(text[at + 1])
        slashes += text[at] in (SLASH, _BACKSLASH) and is_alphanumeric(text[at + 1])
        is_sure |= between and text[at] in (_AT, _BACKSLASH)
    dashes = (text[start] == HYPHEN) + (text[start] == HYPHEN and text[start + 1] == HYPHEN)
    is_flag = dashes > 0 and is_letter(text[start + dashes])
    if letters and (is_flag or dots or slashes > 1 or (slashes and is_sure)):
        is_sure |= is_flag or (dots > 0 and slashes > 0)
        value = _fingerprint(text, start, stop)
        span = add_span(side, FLAG if is_flag else ADDRESS, first, last, value, is_sure)
        span.start, span.stop = start, stop


@part
def list_literals(side: Side) -> None:
    """Looks at each run of bytes between spaces that is more than one word."""
    text, words, count, first = side.folded, side.words, side.tally[0].words, 0
    while first < count:
        start, stop, last = words[first].start, words[first].stop, first
        while not is_space(text[start - 1]) and (not first or start > words[first - 1].stop):
            start -= 1
        while not is_space(text[stop]):
            stop += 1
            while last + 1 < count and words[last + 1].start < stop:
                last += 1
                stop = max(stop, words[last].stop)
        if last > first or start < words[first].start:
            _add_literal(side, first, last, start, stop)
        first = last + 1

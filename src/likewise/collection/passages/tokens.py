"""Reads texts closely enough that any change of meaning shows.

A token is a word, with its accents, or any other character by itself. Only layout is left out:
white space, the shapes of quotes and dashes, a word's first capital, the marks that quote a line of
mail, and the commas and stops between words. Where those stood is kept, as `breaks`.

`collection.words` folds too much away for this, and `sameness.tokens` is too slow for documents.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from likewise.collection.passages.runs import Numbers
from likewise.collection.words import BREAK, PASSED_OVER, Words, alphabet, split_words
from likewise.native.jit import inline, kernel
from likewise.native.memory import pointers
from likewise.text.columns import Column, Utf8, utf8
from likewise.text.folding import decode

# What may stand before a token: one line break or more, and the end of a sentence.
LINE, PARAGRAPH, STOP, COLON, QUESTION = 1, 2, 4, 8, 16

_SHAPES = {
    **dict.fromkeys("'‘’‚‛ʼ´′“”„‟«»「」", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("。।۔", "."),
    **dict.fromkeys("、،", ","),
    "؟": "?",
}
# The first two bytes of accents, and of parts of Hangul and kana. A pattern is far slower.
_COMBINING_STARTS = (*range(0xCC80, 0xCDB0), 0xE185, 0xE186, 0xE187, 0xE382)
_DOT, _COMMA, _COLON, _SEMICOLON, _ELLIPSIS, _QUOTE, _CLOSE, _CITES, _ASKS, _CRIES, _NEWLINE = map(
    ord, '.,:;…")>?!\n'
)


class Tokens(NamedTuple):
    """Text `i` has the tokens from `firsts[i]` up to before `firsts[i + 1] - 1`.

    One more place follows each text, for the `breaks` at its end.
    """

    firsts: Numbers
    hashes: Numbers  # Odd for a token with a digit in it.
    starts: Numbers  # In `data`.
    ends: Numbers
    breaks: NDArray[np.uint8]
    capitals: NDArray[np.uint8]  # A bit for each, in a word that has one after its first letter.
    is_cased: NDArray[np.uint8]  # For each text: 1 if it has both capitals and small letters.
    data: NDArray[np.uint8]

    def words(self) -> Words:
        return Words(self.firsts, self.hashes, self.starts, self.ends)

    def text(self, number: int) -> str:
        """A text from its first token on."""
        first, end = self.firsts[number], self.firsts[number + 1] - 1
        return self.data[self.starts[first] : self.ends[end]].tobytes().decode()

    def spelling(self, start: int, stop: int) -> str:
        """The text's own words from one token up to before another, on one line."""
        if start == stop:
            return ""
        spelled = self.data[self.starts[start] : self.ends[stop - 1]].tobytes().decode()
        return " ".join(spelled.split())


def read_tokens(texts: Column) -> Tokens:
    texts = _composed(texts)
    words, encoded = split_words(texts, _alphabet()), utf8(texts)
    size = len(words.hashes) + len(texts)
    tokens = Tokens(
        firsts=np.zeros_like(words.firsts),
        hashes=np.zeros(size, np.int64),
        starts=np.zeros(size, np.int64),
        ends=np.zeros(size, np.int64),
        breaks=np.zeros(size, np.uint8),
        capitals=np.zeros(size, np.uint8),
        is_cased=np.zeros(len(texts), np.uint8),
        data=encoded.data,
    )
    _leave_out_layout(encoded, words, _alphabet(), tokens)
    used = ("hashes", "starts", "ends", "breaks", "capitals")
    return tokens._replace(**{name: getattr(tokens, name)[: tokens.firsts[-1]] for name in used})


def _composed(texts: Column) -> Column:
    """With one encoding for each accented letter."""
    data, offsets = utf8(texts)
    own = data[offsets[0] : offsets[-1]]
    places = np.flatnonzero(own >= min(_COMBINING_STARTS) >> 8)
    places = places[np.isin(own[places].astype(int) << 8 | own[places + 1], _COMBINING_STARTS)]
    is_apart = np.zeros(len(texts), bool)
    is_apart[offsets.searchsorted(offsets[0] + places, "right") - 1] = True
    if not is_apart.any():
        return texts
    joined = [unicodedata.normalize("NFC", text) for text in texts.filter(is_apart).to_pylist()]
    return pc.replace_with_mask(texts, is_apart, pa.array(joined, texts.type))


@cache
def _alphabet() -> NDArray[np.int64]:
    def value(character: str) -> int:
        if character >= "\uff00":
            character = unicodedata.normalize("NFKC", character)[0]
        category = unicodedata.category(character)
        if character.isspace():
            return BREAK
        if category in ("Cf", "Cc") or "\ufe00" <= character <= "\ufe0f":
            return PASSED_OVER
        if category == "Nd":
            return ord(str(unicodedata.digit(character)))
        if character not in _SHAPES and category[0] in "LM":
            return ord(character.upper().lower()[0] if character != "ß" else character)
        return -ord(_SHAPES.get(character, character))

    return alphabet(value)


@inline
def is_small(byte: int) -> bool:
    return 97 <= byte <= 122


@inline
def is_capital(byte: int) -> bool:
    return 65 <= byte <= 90


@kernel
def _leave_out_layout(texts: Utf8, words: Words, letters: Numbers, tokens: Tokens) -> None:
    data, given, out, count = pointers(texts.data), pointers(words), pointers(tokens), 0
    for text in range(len(texts.offsets) - 1):
        at, stop = texts.offsets[text], texts.offsets[text + 1]
        pending, has_capital, has_small, previous = LINE, False, False, 0
        for word in range(given.firsts[text], given.firsts[text + 1]):
            start, end = given.starts[word], given.ends[word]
            for space in range(at, start):
                if data[space] == _NEWLINE:
                    pending |= PARAGRAPH if pending & LINE else LINE
            is_glued, at = at == start, end
            code = np.int64(data[start]) if data[start] < 128 else decode(data, start, stop)[0]
            mark = -letters[code] if code < len(letters) else 0
            follower = data[end] if end < stop and code < 128 else 0
            is_inside = is_small(follower) or 48 <= follower <= 57  # As in 1.5 and a.b.
            trails_off = mark == _ELLIPSIS or (mark == _DOT == previous and is_glued)
            previous = mark
            if trails_off:
                pending &= ~STOP
            elif mark in (_DOT, _COLON, _COMMA, _SEMICOLON) and not is_inside:
                pending |= STOP if mark == _DOT else COLON if mark == _COLON else 0
            elif not (mark == _CITES and pending & LINE):
                capitals = 0
                for letter in range(start, end):
                    capitals |= is_capital(data[letter]) << (letter - start & 7)
                    has_small |= is_small(data[letter])
                has_capital |= capitals != 0
                out.hashes[count], out.starts[count] = given.hashes[word], start
                out.ends[count], out.capitals[count] = end, capitals if capitals > 1 else 0
                # A sentence ends after its closing quote or bracket.
                is_closing = mark in (_QUOTE, _CLOSE) and is_glued and not pending & LINE
                out.breaks[count], count = 0 if is_closing else pending, count + 1
                pending = pending if is_closing else 0
                if mark in (_ASKS, _CRIES) and (follower <= 32 or follower == _QUOTE):
                    pending |= STOP | (QUESTION if mark == _ASKS else 0)
        out.breaks[count], out.starts[count], out.ends[count] = pending | LINE, stop, stop
        count += 1
        out.firsts[text + 1], out.is_cased[text] = count, has_capital and has_small

"""Reads each text with the transformer once, and remembers the most recent ones."""

import hashlib
import os
import re
import threading
import unicodedata
from collections import OrderedDict
from functools import lru_cache

import numpy as np

from likewise.scoring.foreign.scorer import ForeignScorer
from likewise.text.rows import Vectors

_MOST_BYTES = 256 << 20
_ENTRY_BYTES = 200  # Python's own, beside the vector.
_WORD, _MOST_WORDS = re.compile(r"[^\W\d_]+"), 100_000
_lock = threading.Lock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def plain(text: str) -> str:
    """One spelling, whatever the case and the white space."""
    if text.isascii():
        return " ".join(text.lower().split())
    lowered = unicodedata.normalize("NFC", text).casefold().upper().lower()
    return unicodedata.normalize("NFC", " ".join(lowered.replace("i\u0307", "i").split()))


class Reader:
    """A multilingual model heeds case, so it gets each word as it knows it best: Hund, Straße."""

    def __init__(self, transformer: ForeignScorer, is_multilingual: bool) -> None:
        self._transformer, self._is_multilingual = transformer, is_multilingual
        self._spelled = lru_cache(_MOST_WORDS)(transformer.usual_spelling)
        self._kept: OrderedDict[bytes, bytes] = OrderedDict()
        self._room = _MOST_BYTES // (4 * transformer.dimensions + _ENTRY_BYTES)

    def _recased(self, text: str) -> str:
        if not self._is_multilingual:
            return text
        text = _WORD.sub(lambda word: self._spelled(word[0]), text)
        return text[:1].upper() + text[1:]

    def __call__(self, texts: list[str]) -> Vectors:
        """The unit vectors of texts that are already `plain`."""
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        with _lock:
            found = {key: self._kept.get(key, b"") for key in keys}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if not found[key]}:
            vectors, _ = self._transformer.embed(list(map(self._recased, new.values())))
            found.update(zip(new, map(np.ndarray.tobytes, vectors), strict=True))
        with _lock:
            for key, vector in found.items():
                self._kept[key] = vector
                self._kept.move_to_end(key)
            while len(self._kept) > self._room:
                self._kept.popitem(last=False)
        joined = bytearray().join(found[key] for key in keys)
        return np.frombuffer(joined, np.float32).reshape(len(keys), self._transformer.dimensions)

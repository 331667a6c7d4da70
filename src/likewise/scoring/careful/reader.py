"""Reads each text with the transformer once, and remembers the most recent ones."""

import hashlib
import os
import threading
import unicodedata
from collections import OrderedDict

import numpy as np

from likewise.scoring.scorer import Scorer, Vectors

_MOST_BYTES = 256 << 20
_ENTRY_BYTES = 200  # Python's own, beside the vector.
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
    def __init__(self, transformer: Scorer) -> None:
        self._transformer = transformer
        self._kept: OrderedDict[bytes, bytes] = OrderedDict()
        self._room = _MOST_BYTES // (4 * transformer.dimensions + _ENTRY_BYTES)

    def __call__(self, texts: list[str]) -> Vectors:
        """The unit vectors of texts that are already `plain`."""
        keys = [hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]
        with _lock:
            found = {key: self._kept.get(key, b"") for key in keys}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if not found[key]}:
            vectors, _ = self._transformer.embed(list(new.values()))
            found.update(zip(new, map(np.ndarray.tobytes, vectors), strict=True))
        with _lock:
            for key, vector in found.items():
                self._kept[key] = vector
                self._kept.move_to_end(key)
            while len(self._kept) > self._room:
                self._kept.popitem(last=False)
        joined = bytearray().join(found[key] for key in keys)
        return np.frombuffer(joined, np.float32).reshape(len(keys), self._transformer.dimensions)

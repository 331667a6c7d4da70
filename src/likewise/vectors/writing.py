"""Writes the word2vec formats, as gensim and the C toolkit read them."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from likewise.errors import warn
from likewise.text.files import packed_like

_SEPARATOR = re.compile(r"[ \t\n\r\v\f]|^$")


def write_word2vec(
    path: Path, name: str, words: list[str], vectors: NDArray[np.float32], binary: bool
) -> None:
    """Write to `path` a file that will be called `name`, whose ending may ask for compression."""
    # Nine digits give any float32 back exactly.
    numbers = b" ".join([b"%.9g"] * vectors.shape[1])
    with path.open("wb") as raw, packed_like(name, raw) as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(_unbroken(words), vectors.astype("<f4", copy=False), strict=True):
            values = row.tobytes() if binary else numbers % tuple(row.tolist())
            file.write(b"%s %s\n" % (word.encode(), values))


def _unbroken(words: list[str]) -> list[str]:
    """Other readers end a key at its first space. word2vec joins its own phrases with _."""
    spaced = [row for row, word in enumerate(words) if _SEPARATOR.search(word)]
    if not spaced:
        return words
    keys, taken = list(words), set(words)
    for row in spaced:
        key = _SEPARATOR.sub("_", words[row])
        while key in taken:
            key += "_"
        taken.add(key)
        keys[row] = key
    warn(
        f"other tools cannot read keys with spaces, so these ({len(spaced):,}) are written with "
        f"underscores: {words[spaced[0]]!r:.40} is {keys[spaced[0]]!r:.40}."
    )
    return keys

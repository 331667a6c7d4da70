"""Word vectors in memory, and their arrays in a model folder. See docs/word-vectors.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.text.columns import Utf8, pack
from likewise.vectors.folder import Folder, damaged

FOLDER_KIND = "word-vectors"
# Real values are below 100. Past this, the square of a long text's sum could overflow.
LARGEST_VALUE = 1e9


@dataclass(frozen=True, slots=True)
class WordTable:
    """Row `i` of `vectors` belongs to word `i`. No word occurs twice."""

    words: Utf8
    vectors: NDArray[np.float32]
    counts: NDArray[np.int64] | None = None  # In the training text, if that is known.

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "vectors": self.vectors,
            "word_bytes": self.words.data,
            "word_offsets": self.words.offsets,
            **({} if self.counts is None else {"counts": self.counts}),
        }


def packed(words: Sequence[str]) -> Utf8:
    return pack([word.encode() for word in words])


def unpacked_words(words: Utf8) -> list[str]:
    data = words.data.tobytes()
    return [data[start:end].decode() for start, end in pairwise(words.offsets.tolist())]


def table_in(folder: Folder) -> WordTable:
    vectors = folder.array("vectors", np.float32, None, None)
    if not vectors.size:
        raise damaged(folder.path, "it has no vectors")
    words = Utf8(
        folder.array("word_bytes", np.uint8, None),
        folder.array("word_offsets", np.int64, len(vectors) + 1),
    )
    counts = folder.array("counts", np.int64, len(vectors)) if "counts" in folder.arrays else None
    if counts is not None and (counts.min() < 0 or counts.sum() <= 0):
        raise damaged(folder.path, "its words' counts are not positive")
    if max(-vectors.min(), vectors.max()) > LARGEST_VALUE:
        raise damaged(folder.path, f"its vectors have a value beyond ±{LARGEST_VALUE:g}")
    try:
        np.insert(words.data, words.offsets, ord(" ")).tobytes().decode()
    except (IndexError, UnicodeError) as error:
        raise damaged(folder.path, "its words are not UTF-8") from error
    return WordTable(words, vectors, counts)

"""Static models: a text is the mean of its tokens' vectors."""

import json
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.native.jit import kernel
from likewise.native.threads import in_blocks
from likewise.scoring.foreign.files import Files

_BLOCK_TEXTS = 2048


class StaticEncoder:
    """Reads whole texts, however long."""

    limit: int | None = None

    def __init__(self, files: Files, module: str, prompt: str) -> None:
        arrays = files.weights(module)
        self._tokenizer, self._prompt = files.tokenizer(module), prompt
        is_model2vec = "embedding.weight" not in arrays
        table = arrays["embeddings" if is_model2vec else "embedding.weight"]
        self._table = np.array(table, np.float32)
        self._rows = np.array(arrays.get("mapping", np.arange(len(table))), np.int64)
        self._weights = np.array(arrays.get("weights", np.ones(len(self._rows))), np.float32)
        tokens = max(self._tokenizer.get_vocab().values()) + 1
        # The kernel checks no index.
        if not (
            table.ndim == 2
            and self._rows.ndim == 1
            and self._weights.shape == self._rows.shape
            and tokens <= len(self._rows)
            and 0 <= self._rows.min() <= self._rows.max() < len(table)
        ):
            raise ValueError(f"its vectors do not fit its {tokens:,} tokens")
        # Model2Vec leaves unknown words out; sentence-transformers gives them a vector.
        self._ignored = _unknown_token(self._tokenizer) if is_model2vec else -1

    def encode(self, texts: list[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_], int]:
        means = np.zeros((len(texts), self._table.shape[1]), np.float32)

        def encode_block(start: int, stop: int) -> None:
            block = [self._prompt + text for text in texts[start:stop]]
            encodings = self._tokenizer.encode_batch_fast(block, add_special_tokens=False)
            tokens = np.fromiter(chain.from_iterable(text.ids for text in encodings), np.int64)
            offsets = np.cumsum([0, *map(len, encodings)])
            table = self._table, self._rows, self._weights
            _average(*table, self._ignored, tokens, offsets, means[start:stop])

        in_blocks(encode_block, len(texts), _BLOCK_TEXTS)
        return means, np.count_nonzero(means, axis=1) == 0, 0


def _unknown_token(tokenizer: Any) -> int:
    model = json.loads(tokenizer.to_str())["model"]
    name = model.get("unk_token")
    token = tokenizer.token_to_id(name) if name else model.get("unk_id")
    return -1 if token is None else int(token)


@kernel
def _average(
    table: NDArray[np.float32],
    rows: NDArray[np.int64],
    weights: NDArray[np.float32],
    ignored: int,
    tokens: NDArray[np.int64],
    offsets: NDArray[np.int64],
    means: NDArray[np.float32],
) -> None:
    """means[i] += the mean of weights[t] * table[rows[t]] over the tokens t of text i."""
    for text in range(len(means)):
        count = 0
        for position in range(offsets[text], offsets[text + 1]):
            token = tokens[position]
            if token != ignored:
                count += 1
                row, weight = rows[token], weights[token]
                for column in range(table.shape[1]):
                    means[text, column] += weight * table[row, column]
        for column in range(table.shape[1]):
            means[text, column] /= max(count, 1)

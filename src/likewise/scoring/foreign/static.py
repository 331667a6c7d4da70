"""Static models: a text is the mean of its tokens' vectors."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from likewise.errors import require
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
        table = arrays["embeddings" if is_model2vec else "embedding.weight"].astype(np.float32)
        rows = np.array(arrays.get("mapping", np.arange(len(table))), np.int64)
        weights = np.array(arrays.get("weights", np.ones(len(rows))), np.float32)
        tokens = max(self._tokenizer.get_vocab().values()) + 1
        if not (
            table.ndim == 2
            and rows.ndim == 1
            and weights.shape == rows.shape
            and tokens <= len(rows)
            and 0 <= rows.min() <= rows.max() < len(table)
        ):
            raise ValueError(f"its vectors do not fit its {tokens:,} tokens")
        self._width = table.shape[1]
        if is_model2vec:
            model = require("model2vec_rs", "models").StaticModel.from_arrays(
                self._tokenizer.to_str(), table, False, weights, rows, None
            )
            self._means = model.encode
        else:  # sentence-transformers gives unknown words a vector, where Model2Vec drops them.
            self._table, self._means = table, self._means_of_all

    def encode(self, texts: list[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_], int]:
        texts = [self._prompt + text for text in texts] if self._prompt else texts
        means = np.empty((len(texts), self._width), np.float32)

        def encode_block(start: int, stop: int) -> None:
            means[start:stop] = self._means(texts[start:stop])

        in_blocks(encode_block, len(texts), _BLOCK_TEXTS)
        return means, np.asarray(~means.any(axis=1)), 0

    def _means_of_all(self, texts: list[str]) -> NDArray[np.float32]:
        from scipy.sparse import csr_array

        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        tokens = np.fromiter(chain.from_iterable(text.ids for text in encodings), np.int64)
        counts = np.array([len(text) for text in encodings])
        shares = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
        bags = csr_array(
            (shares, tokens, np.append(0, counts.cumsum())), (len(texts), len(self._table))
        )
        return bags @ self._table

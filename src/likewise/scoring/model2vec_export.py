"""Writes a model's vectors as a Model2Vec folder, which sentence-transformers also reads.

The format is a tokenizer and one vector for each token. So weights and centring are multiplied into
the vectors, and the tokenizer is built to cut a text as the model's own reader does.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, require, warn
from likewise.scoring.model import Model
from likewise.scoring.word_vectors import WordVectorScorer
from likewise.text.recipes import stop_words
from likewise.text.tokens import is_word, token_pattern
from likewise.text.whole_file import updated_folder
from likewise.vectors.folder import write_arrays
from likewise.vectors.notices import write_notices

_UNKNOWN = "[UNK]"
_MODULES = [
    {"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"},
    {
        "idx": 1,
        "name": "1",
        "path": "1_Normalize",
        "type": "sentence_transformers.models.Normalize",
    },
]
# What the bundled model's reader passes over: see scoring/aligning/read/scanning.py.
_UNREAD = (
    r"(?<=\d),(?=\d{3}(?!\d))",  # 1,200
    r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\d{3}0)s\b",  # 3rd, 1990s
    r"(?<=\d):00(?!\d)",
    r"(?<=[a-z])(?<![a-z][a-z])\.(?=[a-z](?![a-z]))",  # u.s.a
)


def export_model2vec(model: Model, path: Path) -> None:
    """Write the folder whole or not at all."""
    library = require("tokenizers", "models")
    _check_destination(path)
    if pieces := model.scorer.piece_vectors():
        tokenizer, vectors = _from_pieces(library, *pieces)
        if "gate" in model.scorer.contents().arrays:
            warn(
                "word pairs and context are left out, since Model2Vec only adds up words. Its "
                f"vectors are less accurate than those of {model.name}, and do not mix with them."
            )
    elif isinstance(model.scorer, WordVectorScorer):
        tokenizer, vectors = _from_words(library, model.scorer)
    else:
        raise InputError(
            f"{model.name} is another library's model, with no table of ours to export. Name word "
            "vectors, or leave --model out for the bundled model."
        )
    config = {"model_type": "model2vec", "architectures": ["StaticModel"], "normalize": True}
    config |= {"hidden_dim": vectors.shape[1], "max_length": None, "exported_from": model.signature}
    with updated_folder(path) as draft:
        (draft / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
        for name, settings in (("config.json", config), ("modules.json", _MODULES)):
            (draft / name).write_text(json.dumps(settings, indent=2) + "\n", "utf-8")
        write_arrays(draft / "model.safetensors", {"embeddings": vectors})
        if pieces:
            write_notices(draft)


def _check_destination(path: Path) -> None:
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    config = path / "config.json"
    if not (config.is_file() and b'"exported_from"' in config.read_bytes()):
        raise InputError(f"{path} exists and is not an earlier export. Choose a new folder.")


def _with_unknown(
    tokens: list[str], vectors: NDArray[np.float32]
) -> tuple[dict[str, int], NDArray[np.float32]]:
    rows = {token: row for row, token in enumerate(tokens) if token != _UNKNOWN}
    table = np.pad(vectors[list(rows.values())], ((1, 0), (0, 0)))
    return {token: number for number, token in enumerate([_UNKNOWN, *rows])}, table


def _from_pieces(
    library: Any, pieces: list[str], vectors: NDArray[np.float32]
) -> tuple[Any, NDArray[np.float32]]:
    vocabulary, table = _with_unknown(pieces, vectors)
    tokenizer = library.Tokenizer(library.models.WordPiece(vocabulary, unk_token=_UNKNOWN))
    steps = library.normalizers
    tokenizer.normalizer = steps.Sequence(
        [
            steps.Replace(library.Regex("[‘’ʼ´]"), "'"),
            steps.NFKC(),
            steps.BertNormalizer(strip_accents=True, lowercase=True),
            *(steps.Replace(library.Regex(pattern), "") for pattern in _UNREAD),
        ]
    )
    joined = [piece for piece in pieces if re.fullmatch(r"[a-z]*'[a-z]+|[a-z][+#]+", piece)]
    word = "|".join(
        [*(rf"{re.escape(piece)}(?!\p{{L}})" for piece in joined), r"\p{L}+|\d+(?:\.\d+)*|\S"]
    )
    tokenizer.pre_tokenizer = _matches(library, word)
    return tokenizer, table


def _from_words(library: Any, model: WordVectorScorer) -> tuple[Any, NDArray[np.float32]]:
    recipe = model.reading
    if recipe.needs_tagger:
        raise InputError(
            f"the recipe {recipe.name} needs a tagger, which the Model2Vec format cannot hold. "
            "Export the vectors that this model was fitted from."
        )
    # Keys of several words are left out, since no tokenizer of this format would find them.
    words = [word for word in model.word_vectors().keys if is_word(word) and " " not in word]
    if recipe.no_stop_words:
        words = [word for word in words if word.lower() not in stop_words()]
    if not words:
        raise InputError(f"{model.name} has no single words to export. Name other vectors.")
    # With any case allowed, a word's commonest spelling stands for all of them.
    spellings = {word.lower() if recipe.any_case else word: word for word in reversed(words)}
    vectors, _ = model.sums([[word] for word in spellings.values()])
    vocabulary, table = _with_unknown(list(spellings)[::-1], vectors[::-1])
    tokenizer = library.Tokenizer(library.models.WordLevel(vocabulary, unk_token=_UNKNOWN))
    steps = library.normalizers
    lowering = [steps.Lowercase()] if recipe.any_case else []
    quotes = [steps.Replace(library.Regex(f"[{a}]"), b) for a, b in (("‘’", "'"), ("“”", '"'))]
    tokenizer.normalizer = steps.Sequence([steps.NFC(), *quotes, *lowering])
    tokenizer.pre_tokenizer = _matches(library, "(?x)" + token_pattern(r"\w").pattern)
    return tokenizer, table


def _matches(library: Any, pattern: str) -> Any:
    """A pre-tokenizer whose words are the pattern's matches."""
    return library.pre_tokenizers.Split(library.Regex(pattern), "removed", invert=True)

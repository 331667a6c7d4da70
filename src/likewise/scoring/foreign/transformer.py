"""Transformers, through ONNX Runtime."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.native.threads import in_blocks
from likewise.scoring.foreign import bert
from likewise.scoring.foreign.exported import Network, open_exported, start
from likewise.scoring.foreign.files import Files, within
from likewise.scoring.foreign.layers import pooling, unsupported

_GRAPH_FILES = ("onnx/model.onnx", "model.onnx")
# sentence-transformers takes the first of these that says anything.
_SETTINGS_FILES = [
    f"sentence_{kind}_config.json"
    for kind in ("bert", "roberta", "distilbert", "camembert", "albert", "xlm-roberta", "xlnet")
]
_PLAIN_TOKENIZERS = ("PreTrainedTokenizerFast", "TokenizersBackend")  # They only read their file.
_UNCASED_UNLESS_SET = ("bert", "distilbert", "electra", "mpnet")
_NORMALIZER_SETTINGS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
# Enough rows for efficient matrix products, and few enough for them to stay in the CPU's cache.
_BATCH_TOKENS = 512
# For a model that states no limit; attention costs the square of the length.
_DEFAULT_LIMIT = 512


class TransformerEncoder:
    """Runs texts of equal length together, so that no padding costs time or changes a result.

    A `whole` one reads a long text in parts, and to afford that, in int8 where it can.
    """

    limit: int | None

    def __init__(
        self, files: Files, module: str, prompt: str, pool: dict[str, Any], whole: bool
    ) -> None:
        config = files.settings(within(module, "config.json"))
        if any("ForSequenceClassification" in name for name in config.get("architectures") or ()):
            raise unsupported(files, "the head of a classifier or cross-encoder")
        self._session, self._feed, mixes_texts = _open_network(files, module, config, whole)
        self._batch_tokens = 1 if mixes_texts else _BATCH_TOKENS
        outputs = [each.name for each in self._session.get_outputs() if len(each.shape) == 3]
        if not outputs:
            raise unsupported(files, "an ONNX graph that does not give its tokens' vectors")
        self._output = outputs[:1]

        settings = _own_settings(files, module)
        tokenizer_settings = files.settings(within(module, "tokenizer_config.json"))
        self._tokenizer, self._prompt = files.tokenizer(module), prompt
        _configure_normalizer(self._tokenizer, tokenizer_settings, config.get("model_type") or "")
        self._lower_case = bool(settings.get("do_lower_case"))
        self._side = tokenizer_settings.get("truncation_side", "right")
        sample = self._tokenizer.encode("a")
        marks = sample.special_tokens_mask
        self._opening = sample.ids[: marks.index(0)]
        self._closing = sample.ids[len(marks) - marks[::-1].index(0) :]
        limit = _limit(config, settings, tokenizer_settings)
        self.limit = None if whole else limit
        self._room = limit - len(self._opening) - len(self._closing)
        (self._prompt_tokens,) = self._tokens([""])
        skipped = len(self._opening) + len(self._prompt_tokens) if prompt else 0
        self._pool = pooling(pool, skipped)

    def encode(self, texts: list[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_], int]:
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        tokens = self._tokens(list(distinct))
        parts = [self._parts(each) for each in tokens]
        marked = [self._opening + x + self._closing or [0] for each in parts for x in each]
        counts = np.array([len(each) for each in parts])
        sums = np.add.reduceat(self._read(marked), np.cumsum(counts) - counts)
        rows = np.array([distinct[text] for text in texts])
        lengths = np.array([len(each) for each in tokens])[rows]
        cut = int((lengths > self._room).sum()) if self.limit else 0
        return (sums / counts[:, None].astype(np.float32))[rows], lengths == 0, cut

    def rarity(self, word: str) -> tuple[int, int]:
        """Its pieces, and a whole word's id: a vocabulary lists the commoner ones first."""
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return len(ids), ids[0] if len(ids) == 1 else 0

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        texts = [self._prompt + text for text in texts]
        return [
            self._tokenizer.encode(
                x.lower() if self._lower_case else x, add_special_tokens=False
            ).ids
            for x in texts
        ]

    def _parts(self, tokens: list[int]) -> list[list[int]]:
        """What the model reads of a text. Parts are equally long, and each has the prompt."""
        if len(tokens) <= self._room:
            return [tokens]
        if self.limit:
            return [tokens[: self._room] if self._side == "right" else tokens[-self._room :]]
        shared = min(len(self._prompt_tokens), self._room // 2)
        count = -(-(len(tokens) - shared) // (self._room - shared))
        return [tokens[:shared] + part.tolist() for part in np.array_split(tokens[shared:], count)]

    def _read(self, parts: list[list[int]]) -> NDArray[np.float32]:
        batches = _batches(parts, self._batch_tokens)
        pooled: list[Any] = [None] * len(batches)

        def run(first: int, stop: int) -> None:
            for number in range(first, stop):
                inputs = self._feed(np.array([parts[part] for part in batches[number]], np.int64))
                (states,) = self._session.run(self._output, inputs)
                pooled[number] = self._pool(states.astype(np.float32, copy=False))

        in_blocks(run, len(batches), 1)
        return np.concatenate(pooled)[np.argsort(np.concatenate(batches))]


def _own_settings(files: Files, module: str) -> dict[str, Any]:
    names = [within(module, name) for name in _SETTINGS_FILES]
    # A partial download of a sentence-transformers model must not pass for one without settings.
    is_there = files.has if files.has("modules.json") else files.offers
    return next(filter(None, map(files.settings, filter(is_there, names))), {})


def _configure_normalizer(tokenizer: Any, settings: dict[str, Any], model_type: str) -> None:
    """Transformers builds BERT's normalizer from tokenizer_config.json, not from tokenizer.json."""
    normalizer, kind = tokenizer.normalizer, settings.get("tokenizer_class") or ""
    if type(normalizer).__name__ == "BertNormalizer" and kind not in _PLAIN_TOKENIZERS:
        if (kind or model_type).lower().startswith(_UNCASED_UNLESS_SET):
            settings = {"do_lower_case": True} | settings
        for setting, attribute in _NORMALIZER_SETTINGS.items():
            if setting in settings:
                setattr(normalizer, attribute, settings[setting])


def _batches(tokens: list[list[int]], most_tokens: int) -> list[list[int]]:
    by_length = defaultdict(list)
    for number, text in enumerate(tokens):
        by_length[len(text)].append(number)
    return [
        numbers[first : first + size]
        for length, numbers in sorted(by_length.items(), reverse=True)
        for size in [max(most_tokens // length, 1)]
        for first in range(0, len(numbers), size)
    ]


def _limit(config: dict[str, Any], settings: dict[str, Any], tokenizer: dict[str, Any]) -> int:
    """The most tokens that the model reads, the marks around a text included."""
    calls = settings.get("processing_kwargs") or {}
    called = (calls.get("text") or {}) | (calls.get("common") or {})
    stated = called.get("max_length") or settings.get("max_seq_length")
    stated = stated or tokenizer.get("model_max_length") or np.inf
    positions = config.get("max_position_embeddings", -1)
    if positions > 0:
        return int(min(stated, positions - bert.first_position(config)))
    return int(stated) if stated < 1e9 else _DEFAULT_LIMIT  # Transformers writes 1e30 for none.


def _open_network(files: Files, module: str, config: dict[str, Any], int8: bool) -> Network:
    can_build = bert.can_build(config)
    weights = [within(module, f"model.safetensors{ending}") for ending in ("", ".index.json")]
    int8 = int8 and can_build and any(map(files.has, weights))
    graphs = [] if int8 else [within(module, name) for name in _GRAPH_FILES]
    # The two forms give the same vectors, so offline, whichever was downloaded will do.
    if name := next(filter(files.offers, graphs), None):
        return open_exported(files, name)
    if not can_build:
        for name in filter(files.has, graphs):
            files.path(name)  # Says that it was not downloaded.
        raise InputError(
            f"{files.label} has no onnx/model.onnx, and likewise cannot build one for this "
            f"{config.get('model_type', 'kind of')} model. Export it in sentence-transformers: "
            'SentenceTransformer(model, backend="onnx").save("folder"), and name that folder.'
        )
    arrays = bert.plain_names(files.weights(module))
    return Network(start(bert.build_graph(config, arrays, int8)), bert.Inputs(config, arrays))

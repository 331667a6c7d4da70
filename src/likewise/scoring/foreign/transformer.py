"""Transformers, through ONNX Runtime."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError, require
from likewise.native.threads import in_blocks
from likewise.scoring.foreign import bert
from likewise.scoring.foreign.files import Files, within
from likewise.scoring.foreign.layers import pooling, unsupported

Feed = Callable[[NDArray[np.int64]], dict[str, NDArray[Any]]]

_GRAPH_FILES = ("onnx/model.onnx", "model.onnx")
# Enough rows for efficient matrix products, and few enough for them to stay in the CPU's cache.
_BATCH_TOKENS = 512
# For a model that states no limit; attention costs the square of the length.
_DEFAULT_LIMIT = 512


class TransformerEncoder:
    """Runs texts of equal length together, so that no padding costs time or changes a result."""

    limit: int | None

    def __init__(self, files: Files, module: str, prompt: str, pool: dict[str, Any]) -> None:
        config = files.settings(within(module, "config.json"))
        if any("ForSequenceClassification" in name for name in config.get("architectures") or ()):
            raise unsupported(files, "the head of a classifier or cross-encoder")
        self._session, self._feed = _open_graph(files, module, config)
        outputs = [each.name for each in self._session.get_outputs() if len(each.shape) == 3]
        if not outputs:
            raise unsupported(files, "an ONNX graph that does not give its tokens' vectors")
        self._output = outputs[:1]

        settings = files.settings(within(module, "sentence_bert_config.json"))
        tokenizer_settings = files.settings(within(module, "tokenizer_config.json"))
        self._tokenizer, self._prompt = files.tokenizer(module), prompt
        self._lower_case = bool(settings.get("do_lower_case"))
        self._marks = self._tokenizer.num_special_tokens_to_add(False)
        self._side = tokenizer_settings.get("truncation_side", "right")
        self.limit = _limit(config, settings, tokenizer_settings)
        opening = self._tokenizer.encode(prompt)
        self._pool = pooling(pool, len(opening) - opening.special_tokens_mask[-1] if prompt else 0)

    def encode(self, texts: list[str]) -> tuple[NDArray[np.float32], NDArray[np.bool_], int]:
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        tokens, counts = zip(*map(self._tokens, distinct), strict=True)
        batches = _batches(tokens)
        pooled: list[Any] = [None] * len(batches)

        def run(start: int, stop: int) -> None:
            for number in range(start, stop):
                inputs = self._feed(np.array([tokens[text] for text in batches[number]], np.int64))
                (states,) = self._session.run(self._output, inputs)
                pooled[number] = self._pool(states.astype(np.float32, copy=False))

        in_blocks(run, len(batches), 1)
        rows = np.array([distinct[text] for text in texts])
        vectors = np.concatenate(pooled)[np.argsort(np.concatenate(batches))[rows]]
        lengths = np.array(counts)[rows]
        return vectors, lengths == 0, int((lengths + self._marks > self.limit).sum())

    def _tokens(self, text: str) -> tuple[list[int], int]:
        """What the model reads, and how many tokens the whole text has."""
        text = self._prompt + text
        encoding = self._tokenizer.encode(
            text.lower() if self._lower_case else text, add_special_tokens=False
        )
        count = len(encoding)
        encoding.truncate(self.limit - self._marks, direction=self._side)
        return self._tokenizer.post_process(encoding).ids or [0], count


def _batches(tokens: tuple[list[int], ...]) -> list[list[int]]:
    by_length = defaultdict(list)
    for number, text in enumerate(tokens):
        by_length[len(text)].append(number)
    return [
        numbers[start : start + size]
        for length, numbers in sorted(by_length.items(), reverse=True)
        for size in [max(_BATCH_TOKENS // length, 1)]
        for start in range(0, len(numbers), size)
    ]


def _limit(config: dict[str, Any], settings: dict[str, Any], tokenizer: dict[str, Any]) -> int:
    """The most tokens that the model reads, the marks around a text included."""
    stated = settings.get("max_seq_length") or tokenizer.get("model_max_length") or np.inf
    positions = config.get("max_position_embeddings", -1)
    if positions > 0:
        return int(min(stated, positions - bert.first_position(config)))
    return int(stated) if stated < 1e9 else _DEFAULT_LIMIT  # Transformers writes 1e30 for none.


def _open_graph(files: Files, module: str, config: dict[str, Any]) -> tuple[Any, Feed]:
    runtime = require("onnxruntime", "models")
    options = runtime.SessionOptions()
    # Our own threads run one batch each: they obey set_threads, and survive a fork.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # Errors are raised as well.

    def start(graph: str | bytes) -> Any:
        return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    for name in (within(module, name) for name in _GRAPH_FILES):
        if files.has(name):
            for weights in filter(files.has, (f"{name}_data", f"{name}.data")):
                files.path(weights)
            session = start(str(files.path(name)))
            return session, _exported_inputs(files, session)
    if not bert.can_build(config):
        raise InputError(
            f"{files.label} has no onnx/model.onnx, and likewise cannot build one for this "
            f"{config.get('model_type', 'kind of')} model. Export it in sentence-transformers: "
            'SentenceTransformer(model, backend="onnx").save("folder"), and name that folder.'
        )
    arrays = bert.plain_names(files.weights(module))
    return start(bert.build_graph(config, arrays)), bert.Inputs(config, arrays)


def _exported_inputs(files: Files, session: Any) -> Feed:
    makers: dict[str, Callable[[NDArray[np.int64]], NDArray[np.int64]]] = {
        "input_ids": np.asarray,
        "attention_mask": np.ones_like,
        "token_type_ids": np.zeros_like,
        "position_ids": lambda tokens: np.indices(tokens.shape)[1],
    }
    # A type reads like "tensor(int64)".
    types = {each.name: each.type[len("tensor(") : -1] for each in session.get_inputs()}
    if unknown := types.keys() - makers.keys():
        raise unsupported(files, f"an ONNX graph with the input {min(unknown)}")
    return lambda tokens: {name: makers[name](tokens).astype(types[name]) for name in types}

"""The modules that follow a sentence-transformers model's first: pooling, then plain layers."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from likewise.errors import InputError
from likewise.scoring.foreign.files import Files, within

Layer = Callable[[NDArray[Any]], NDArray[Any]]

# Each takes (texts, tokens, width) and the tokens' positions, counted from 1.
_POOLS: dict[str, Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]]] = {
    "cls": lambda tokens, _: tokens[:, 0],
    "max": lambda tokens, _: tokens.max(axis=1),
    "mean": lambda tokens, _: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens, _: tokens.sum(axis=1) / math.sqrt(tokens.shape[1]),
    "weightedmean": lambda tokens, positions: np.average(tokens, axis=1, weights=positions),
    "lasttoken": lambda tokens, _: tokens[:, -1],
}
# Before version 6, each mode had a flag of its own.
_FLAGS = {"cls": "cls_token", "max": "max_tokens", "mean": "mean_tokens"}
_FLAGS["weightedmean"] = "weightedmean_tokens"

_ACTIVATIONS: dict[str, Layer] = {
    "Identity": lambda x: x,
    "Tanh": np.tanh,
    "ReLU": lambda x: np.maximum(x, 0),
    "Sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "GELU": lambda x: x * (1 + np.vectorize(math.erf, "f")(x / math.sqrt(2))) / 2,
}


def pooling(settings: dict[str, Any], prompt_tokens: int) -> Layer:
    """From the vectors of tokens, without padding, to one vector for each text."""
    flagged = [mode for mode in _POOLS if settings.get(f"pooling_mode_{_FLAGS.get(mode, mode)}")]
    modes = settings.get("pooling_mode") or flagged or "mean"
    pools = [_POOLS[mode] for mode in ([modes] if isinstance(modes, str) else modes)]
    first = 0 if settings.get("include_prompt", True) else prompt_tokens

    def pool(tokens: NDArray[Any]) -> NDArray[Any]:
        start = min(first, tokens.shape[1] - 1)
        positions = np.arange(start, tokens.shape[1], dtype=np.float32) + 1
        return np.hstack([each(tokens[:, start:], positions) for each in pools])

    return pool


def normalise(vectors: NDArray[Any]) -> NDArray[Any]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def read_layer(files: Files, kind: str, module: str) -> Layer:
    if kind == "Normalize":
        return normalise
    if kind == "Dropout":
        return _ACTIVATIONS["Identity"]
    if kind == "Dense":
        return _dense(files, module)
    if kind == "LayerNorm":
        return _layer_norm(files.weights(module))
    raise unsupported(files, f"a {kind} module")


def unsupported(files: Files, feature: str) -> InputError:
    return InputError(
        f"{files.label} has {feature}, which likewise cannot run. Choose a model that gives one "
        "dense vector for each text; docs/other-models.md lists the kinds."
    )


def _dense(files: Files, module: str) -> Layer:
    arrays = files.weights(module)
    settings = files.required_settings(within(module, "config.json"))
    activation = settings.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in _ACTIVATIONS:
        raise unsupported(files, f"a {activation} activation")

    def dense(x: NDArray[Any]) -> NDArray[Any]:
        y = _ACTIVATIONS[activation](
            _times(x, arrays["linear.weight"]) + arrays.get("linear.bias", 0)
        )
        if not settings.get("use_residual"):
            return y
        return y + (_times(x, arrays["residual.weight"]) if "residual.weight" in arrays else x)

    return dense


def _times(vectors: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    # Row by row, since BLAS rounds a row differently according to how many others there are.
    return (vectors[:, None] @ weights.T)[:, 0]


def _layer_norm(arrays: dict[str, NDArray[Any]]) -> Layer:
    def layer_norm(x: NDArray[Any]) -> NDArray[Any]:
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        return x * arrays["norm.weight"] + arrays["norm.bias"]

    return layer_norm

"""Builds the ONNX graph of a BERT-type encoder from its weights, for models that ship none.

The texts of one batch have equally many tokens, so the graph needs no mask.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from likewise.errors import require


class _Names(NamedTuple):
    """What an architecture calls the parts of one layer."""

    layer: str
    query: str
    key: str
    value: str
    attended: str
    attended_norm: str
    widened: str = "intermediate.dense"
    narrowed: str = "output.dense"
    narrowed_norm: str = "output.LayerNorm"


_BERT = _Names(
    "encoder.layer", "attention.self.query", "attention.self.key", "attention.self.value",
    "attention.output.dense", "attention.output.LayerNorm",
)  # fmt: skip
_MPNET = _Names(
    "encoder.layer", "attention.attn.q", "attention.attn.k", "attention.attn.v",
    "attention.attn.o", "attention.LayerNorm",
)  # fmt: skip
_DISTILBERT = _Names(
    "transformer.layer", "attention.q_lin", "attention.k_lin", "attention.v_lin",
    "attention.out_lin", "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm",
)  # fmt: skip
_ARCHITECTURES = {"bert": _BERT, "distilbert": _DISTILBERT, "mpnet": _MPNET}
_ARCHITECTURES |= dict.fromkeys(("roberta", "xlm-roberta", "camembert"), _BERT)
_ACTIVATIONS = {
    "gelu": ("Gelu", {}),
    "gelu_new": ("Gelu", {"approximate": "tanh"}),
    "gelu_pytorch_tanh": ("Gelu", {"approximate": "tanh"}),
    "relu": ("Relu", {}),
}
_RUNTIME = "com.microsoft"  # The domain of ONNX Runtime's own operators.
_TINY = 1e-20
_WORDS = "embeddings.word_embeddings.weight"


def can_build(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in _ARCHITECTURES
        and _activation(config) in _ACTIVATIONS
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and "auto_map" not in config  # The model brings code of its own, whatever its type says.
    )


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa and its kin count positions from just after the padding token's number."""
    counts_on = config.get("model_type") in ("roberta", "xlm-roberta", "camembert", "mpnet")
    return int(config.get("pad_token_id", 1)) + 1 if counts_on else 0


def _activation(config: dict[str, Any]) -> str:
    return str(config.get("hidden_act", config.get("activation", "gelu")))


def plain_names(arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    """Without the prefix that a task's head adds, and with today's names for a norm's parts."""
    prefix = next((key for key in arrays if key.endswith(_WORDS)), _WORDS).removesuffix(_WORDS)
    return {
        key.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): array
        for key, array in arrays.items()
    }


class Inputs:
    """Looks tokens up outside the graph: their table could take it past ONNX's 2 GB."""

    def __init__(self, config: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> None:
        self._words = arrays[_WORDS]
        self._positions = arrays["embeddings.position_embeddings.weight"][first_position(config) :]
        if (types := arrays.get("embeddings.token_type_embeddings.weight")) is not None:
            self._positions = self._positions + types[0]
        self._bias = arrays.get("encoder.relative_attention_bias.weight")

    def __call__(self, tokens: NDArray[np.int64]) -> dict[str, NDArray[Any]]:
        length = tokens.shape[1]
        inputs = {"embedded": self._words[tokens] + self._positions[:length]}
        if self._bias is not None:
            inputs["bias"] = np.ascontiguousarray(self._bias[_buckets(length)].transpose(2, 0, 1))
        return inputs


def _buckets(length: int) -> NDArray[np.int64]:
    """MPNet's class of each offset: 16 each way, exact below 8, and then by half octaves."""
    offsets = np.arange(length) - np.arange(length)[:, None]
    distances = np.abs(offsets)
    far = 8 + np.log2(np.maximum(distances, 8) ** 2 / 64).astype(np.int64)
    return np.where(distances < 8, distances, np.minimum(far, 15)) + 16 * (offsets > 0)


def build_graph(
    config: dict[str, Any], arrays: dict[str, NDArray[Any]], int8: bool = False
) -> bytes:
    """A serialised ONNX model from `Inputs` to the last layer's vectors."""
    names = _ARCHITECTURES[config["model_type"]]
    heads = config.get("num_attention_heads") or config["n_heads"]
    width = arrays[_WORDS].shape[1]
    graph = (_Int8Graph if int8 else _Graph)(arrays, config.get("layer_norm_eps", 1e-12))
    embedded = graph.input("embedded", "texts", "tokens", width)
    has_bias = config["model_type"] == "mpnet"
    bias = graph.input("bias", heads, "tokens", "tokens") if has_bias else None

    def by_head(x: str, *order: int) -> str:
        split = graph.node("Reshape", x, np.array([0, 0, heads, -1], np.int64))
        return graph.node("Transpose", split, perm=order)

    x = graph.norm(embedded, "embeddings.LayerNorm")
    activation, options = _ACTIVATIONS[_activation(config)]
    for number in range(config.get("num_hidden_layers") or config["n_layers"]):
        part = _Names(*(f"{names.layer}.{number}.{name}" for name in names))
        queries = by_head(graph.linear(x, part.query), 0, 2, 1, 3)
        keys = by_head(graph.linear(x, part.key), 0, 2, 3, 1)
        values = by_head(graph.linear(x, part.value), 0, 2, 1, 3)
        scale = np.array((width // heads) ** -0.5, np.float32)
        scores = graph.node("Mul", graph.node("MatMul", queries, keys), scale)
        shares = graph.node("Softmax", graph.node("Add", scores, bias) if bias else scores)
        mixed = graph.node("Transpose", graph.node("MatMul", shares, values), perm=(0, 2, 1, 3))
        mixed = graph.node("Reshape", mixed, np.array([0, 0, width], np.int64))
        x = graph.norm(graph.node("Add", graph.linear(mixed, part.attended), x), part.attended_norm)
        wide = graph.node(activation, graph.linear(x, part.widened), **options)
        x = graph.norm(graph.node("Add", graph.linear(wide, part.narrowed), x), part.narrowed_norm)
    return graph.finish(x, "texts", "tokens", width)


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, arrays: dict[str, NDArray[Any]], epsilon: float) -> None:
        self._onnx = require("onnx", "models")
        self._helper = self._onnx.helper
        self._model = self._helper.make_model(
            self._helper.make_graph([], "encoder", [], []),
            opset_imports=[self._helper.make_opsetid(*each) for each in (("", 20), (_RUNTIME, 1))],
            ir_version=9,  # The newest that onnx writes is often newer than ONNX Runtime reads.
        )
        self._graph = self._model.graph
        self._arrays, self._epsilon = arrays, float(epsilon)

    def input(self, name: str, *shape: str | int) -> str:
        self._graph.input.append(self._described(name, shape))
        return name

    def node(self, operation: str, *inputs: str | NDArray[Any], **options: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"value{len(self._graph.node)}"
        self._graph.node.append(self._helper.make_node(operation, names, [result], **options))
        return result

    def linear(self, x: str, name: str) -> str:
        product = self.node("MatMul", x, self._arrays[f"{name}.weight"].T)
        return self.node("Add", product, self._arrays[f"{name}.bias"])

    def norm(self, x: str, name: str) -> str:
        weight, bias = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
        return self.node("LayerNormalization", x, weight, bias, epsilon=self._epsilon)

    def finish(self, result: str, *shape: str | int) -> bytes:
        self._graph.output.append(self._described(result, shape))
        return bytes(self._model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(self._onnx.numpy_helper.from_array(array, name))
        return name

    def _described(self, name: str, shape: tuple[str | int, ...]) -> Any:
        return self._helper.make_tensor_value_info(name, self._onnx.TensorProto.FLOAT, shape)


class _Int8Graph(_Graph):
    """Rounds each token's vector by a scale of its own, so no text changes another's result."""

    def __init__(self, arrays: dict[str, NDArray[Any]], epsilon: float) -> None:
        super().__init__(arrays, epsilon)
        self._rounded: dict[str, tuple[str, str]] = {}

    def linear(self, x: str, name: str) -> str:
        middle, step = np.array(128, np.uint8), np.array(1 / 127, np.float32)
        if x not in self._rounded:
            largest = self.node("ReduceMax", self.node("Abs", x), np.array([-1], np.int64))
            largest = self.node("Max", largest, np.array(_TINY, np.float32))
            shrunk = self.node("Mul", x, self.node("Reciprocal", largest))
            self._rounded[x] = self.node("QuantizeLinear", shrunk, step, middle), largest
        rounded, largest = self._rounded[x]
        weights = self._arrays[f"{name}.weight"]
        # Seven bits: without VNNI, a CPU adds two products in 16 bits, which eight would overflow.
        steps = np.maximum(np.abs(weights).max(axis=1), _TINY) / 63
        whole = np.rint(weights / steps[:, None]).astype(np.int8).T
        product = self.node(
            "MatMulIntegerToFloat", rounded, whole, step, steps, middle, domain=_RUNTIME
        )
        return self.node("Add", self.node("Mul", product, largest), self._arrays[f"{name}.bias"])
